"""What becomes of a label when the words that were said to decide it are erased, or kept alone."""

import math
from collections.abc import Sequence

import numpy as np

from fac_bert.audit.cases import NO_LABEL, Case, Measures, Passage, Subject
from fac_bert.evaluation.metrics import macro_f1

AOPC_PERCENTAGES = (1, 5, 10, 20, 50)  # Of a post's words, rounded up.

# Each case's words, the most important first.
Ranking = Sequence[np.ndarray]


def own_ranking(cases: Sequence[Case]) -> Ranking:
    """The highlight and then the rest, each in the order of its attention."""
    return [np.lexsort((-case.attention_before_cut, ~case.highlight)) for case in cases]


def own_and_random(cases: Sequence[Case], seed: int) -> dict[str, Ranking]:
    generator = np.random.default_rng(seed)
    shuffled = [generator.permutation(len(case.words)) for case in cases]
    return {"highlight": own_ranking(cases), "random": shuffled}


def erasure_measures(
    subject: Subject, cases: Sequence[Case], rankings: dict[str, Ranking], *, quick: bool
) -> dict[str, Measures]:
    """Every test of this file that is taken post by post, for each ranking."""
    tests = [highlight_measures] if quick else [highlight_measures, aopc_measures, flip_measures]
    return {
        name: {k: v for test in tests for k, v in test(subject, cases, ranking).items()}
        for name, ranking in rankings.items()
    }


def _tops(cases: Sequence[Case], ranking: Ranking) -> list[list[int]]:
    """As many words as the model highlights."""
    return [order[: c.highlight.sum()].tolist() for c, order in zip(cases, ranking, strict=True)]


def _effect(
    subject: Subject, cases: Sequence[Case], passages: Sequence[Passage]
) -> tuple[np.ndarray, np.ndarray]:
    """Each passage's label, and how much less probable than in its case that case's label is."""
    labels, found = subject.read(passages)
    drops = [(case.probabilities - p)[case.label] for case, p in zip(cases, found, strict=True)]
    return labels, np.array(drops)


def highlight_measures(subject: Subject, cases: Sequence[Case], ranking: Ranking) -> Measures:
    """ERASER's comprehensiveness and sufficiency, and the same as changes of label."""
    pairs = list(zip(cases, _tops(cases, ranking), strict=True))
    labels = np.array([case.label for case in cases])
    erased, comprehensiveness = _effect(subject, cases, [c.without(top) for c, top in pairs])
    alone, sufficiency = _effect(subject, cases, [c.only(top) for c, top in pairs])
    return {
        "label_changed_by_erasing": (erased != labels).astype(float),
        "nothing_left_by_erasing": (erased == NO_LABEL).astype(float),
        "label_kept_alone": (alone == labels).astype(float),
        "eraser_comprehensiveness": comprehensiveness,
        "eraser_sufficiency": sufficiency,
    }


def paper_scores(
    subject: Subject, cases: Sequence[Case], ranking: Ranking, gold: Sequence[str | None]
) -> dict[str, float | None]:
    """Nguyen & Rudra's versions: the fall in Macro-F1, with a star for each erased word."""
    rows = [row for row in zip(cases, _tops(cases, ranking), gold, strict=True) if row[2]]
    truth = [str(label) for _, _, label in rows]
    whole = macro_f1(truth, [case.prediction.label for case, _, _ in rows])

    def fall(passages: list[Passage]) -> float | None:
        labels = map(subject.config.id2label.get, subject.read(passages)[0].tolist())
        score = macro_f1(truth, list(labels))
        return None if whole is None or score is None else whole - score

    return {
        "paper_comprehensiveness": fall([c.without(top, starred=True) for c, top, _ in rows]),
        "paper_sufficiency": fall([c.only(top, starred=True) for c, top, _ in rows]),
    }


def aopc_measures(subject: Subject, cases: Sequence[Case], ranking: Ranking) -> Measures:
    """Comprehensiveness and sufficiency, averaged over highlights of several lengths."""
    erased, alone = [], []
    for percentage in AOPC_PERCENTAGES:
        pairs = [
            (case, order[: math.ceil(percentage * len(order) / 100)].tolist())
            for case, order in zip(cases, ranking, strict=True)
        ]
        erased.append(_effect(subject, cases, [case.without(top) for case, top in pairs])[1])
        alone.append(_effect(subject, cases, [case.only(top) for case, top in pairs])[1])
    return {"aopc_comprehensiveness": np.mean(erased, 0), "aopc_sufficiency": np.mean(alone, 0)}


def flip_measures(subject: Subject, cases: Sequence[Case], ranking: Ranking) -> Measures:
    """How much of a post must go, from the top of the ranking, before its label changes."""
    sizes = np.array([len(case.words) for case in cases])
    needed = sizes.copy()
    for count in range(1, sizes.max(initial=0)):
        undecided = np.flatnonzero((needed == sizes) & (count < sizes)).tolist()
        labels, _ = subject.read([cases[i].without(ranking[i][:count]) for i in undecided])
        needed[
            [i for i, label in zip(undecided, labels, strict=True) if label != cases[i].label]
        ] = count
    muted = [share_muted_to_flip(_evidence(c)[o]) for c, o in zip(cases, ranking, strict=True)]
    return {
        "top_word_flips": np.where(sizes > 1, needed == 1, np.nan),
        "share_erased_to_flip": needed / sizes,
        "share_muted_to_flip": np.array(muted),
    }


def _evidence(case: Case) -> np.ndarray:
    attention = case.by_token("attention_before_cut")
    return np.array([case.by_word(attention * votes) for votes in case.by_token("votes").T]).T


def share_muted_to_flip(evidence: np.ndarray) -> float:
    """Serrano & Smith's test, which zeroes attention and leaves the input. 1 if nothing flips.

    `evidence` is (words, labels): attention times vote, in the order of muting.
    """
    # Renormalising the attention would scale all logits alike, and so change no label.
    labels = evidence[::-1].cumsum(0)[::-1].argmax(-1)
    flips = np.flatnonzero(labels != labels[0])
    return flips[0] / len(evidence) if len(flips) else 1.0
