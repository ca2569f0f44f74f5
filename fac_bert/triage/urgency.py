"""How likely a post is to be about life and safety: the order of "Read first"."""

from collections.abc import Sequence

from fac_bert.data.labels import chosen_label
from fac_bert.data.table import plain_name
from fac_bert.errors import FacBertError, listing
from fac_bert.inference.engines import EngineChoice
from fac_bert.inference.labelling import in_blocks
from fac_bert.inference.locating import ModelSource, read_labels

# Those of the general model, then those of the paper's corpora and the sample.
URGENT_NAMES = (
    "requests_or_urgent_needs",
    "missing_or_found_people",
    "displaced_people_and_evacuations",
    "injured_or_dead_people",
    "caution_and_advice",
    "affected_people_and_evacuations",
)
PRIORITY_WEIGHTS = {"critical": 1.0, "high": 0.5, "urgent": 1.0}


def urgent_labels(labels: Sequence[str], chosen: Sequence[str] | None) -> list[str]:
    """The classes that the user names, or else the preset ones. There may be none."""
    if chosen:
        return list(dict.fromkeys(chosen_label(labels, name, "--urgent") for name in chosen))
    return [label for label in labels if plain_name(label) in URGENT_NAMES]


def priority_scores(model: ModelSource, texts: Sequence[str]) -> list[float | None]:
    """From 0 to 1, by a model whose classes are priorities. None for a post that it can't read."""
    weights = _priority_weights(model)
    with EngineChoice(model, probabilities=True).open() as engine:
        return [
            sum(p * weight for p, weight in zip(result.probabilities, weights, strict=True))
            if result.probabilities
            else None
            for results in engine(in_blocks(texts))
            for result in results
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
