"""How likely a post is to be about life and safety: the order of "Read first"."""

from collections.abc import Mapping, Sequence
from operator import mul

from fac_bert.corpora.labels import chosen_label
from fac_bert.errors import FacBertError, listing
from fac_bert.formats.search import plain_name
from fac_bert.inference.engines import label_texts
from fac_bert.store.locating import ModelSource, read_labels

# Those of the general model, and one of the paper's corpora and the sample.
PRESET_WEIGHTS = {
    "requests_or_urgent_needs": 1.0,
    "missing_or_found_people": 1.0,
    "displaced_people_and_evacuations": 0.9,
    "caution_and_advice": 0.9,
    "injured_or_dead_people": 0.25,  # Mostly tolls in the news, which would crowd out all else.
    "affected_people_and_evacuations": 1.0,
}
PRIORITY_WEIGHTS = {"critical": 1.0, "high": 0.9, "urgent": 1.0}


def urgent_weights(labels: Sequence[str], chosen: Sequence[str] | None) -> dict[str, float]:
    """The classes that the user names, each in full, or else the preset ones. There may be none."""
    if chosen:
        return {chosen_label(labels, name, "--urgent"): 1.0 for name in chosen}
    weights = {label: PRESET_WEIGHTS.get(plain_name(label), 0.0) for label in labels}
    return {label: weight for label, weight in weights.items() if weight}


def urgency_score(
    label: str | None,
    confidence: float | None,
    probabilities: Mapping[str, float],
    urgent: Mapping[str, float],
) -> float | None:
    """The weighted probability of the urgent classes. None if the model couldn't read the post."""
    if label is None or confidence is None:
        return None
    if probabilities:
        return min(1.0, sum(probabilities.get(name, 0.0) * urgent[name] for name in urgent))
    # Only the label's own probability is known. Every urgent label comes before any other, and
    # among the others a doubtful one leaves most room for an urgent class.
    return (1 + confidence * urgent[label]) / 2 if label in urgent else (1 - confidence) / 2


def most_urgent_first(scores: Sequence[float | None]) -> list[int]:
    """The indices, from the highest score down to the posts that have none."""
    keys = [1.0 if score is None else -score for score in scores]
    return sorted(range(len(keys)), key=keys.__getitem__)


def priority_scores(model: ModelSource, texts: Sequence[str]) -> list[float | None]:
    """From 0 to 1, by a model whose classes are priorities. None for a post that it can't read."""
    weights = _priority_weights(model)
    return [
        sum(map(mul, result.probabilities, weights)) if result.probabilities else None
        for result in label_texts(model, texts)
    ]


def _priority_weights(model: ModelSource) -> list[float]:
    labels = read_labels(model)
    weights = [PRIORITY_WEIGHTS.get(plain_name(label), 0.0) for label in labels]
    if not any(weights):
        raise FacBertError(
            f"the classes of {model} ({listing(labels)}) are not priorities. Give "
            f"--priority-model a model with a class named {' or '.join(PRIORITY_WEIGHTS)}."
        )
    return weights
