"""The differences that the verdicts rest on, each with its interval over the paired splits."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from math import sqrt
from statistics import mean, stdev
from typing import Any, NamedTuple

from scipy.stats import t

from fac_bert.experiments.events import ACTIONABLE
from fac_bert.experiments.figures.published import CLAIMED_TOKEN_F1
from fac_bert.experiments.figures.runs import USUAL, Runs
from fac_bert.experiments.figures.tables import MEASURES, PAPER_FIRST, Table, counts
from fac_bert.experiments.systems import SYSTEMS

CONFIDENCE = 0.95

Figure = Callable[[Runs], Sequence[float]]  # From one split of one corpus: its value, if any.


class Comparison(NamedTuple):
    title: str
    measure: str
    first: Figure
    second: Figure

    def by_split(self, runs: Runs) -> list[float]:
        """The first minus the second, on each split that has both."""
        splits = (runs.where(seed=seed) for seed in runs.settings("seed"))
        found = ((self.first(split), self.second(split)) for split in splits)
        return [mean(first) - mean(second) for first, second in found if first and second]


def interval(differences: Sequence[float]) -> tuple[float, float] | None:
    """Student's, for their mean. One difference has none."""
    if (count := len(differences)) < 2:
        return None
    margin = float(t.ppf((1 + CONFIDENCE) / 2, count - 1)) * stdev(differences) / sqrt(count)
    return mean(differences) - margin, mean(differences) + margin


def in_domain() -> Iterator[Comparison]:
    baselines = [name for name in SYSTEMS if name not in PAPER_FIRST]
    pairs = [*product(["paper"], baselines), *product(["default"], ["paper", *baselines])]
    for (measure, title), (ours, other) in product(MEASURES.items(), pairs):
        rival = other if other in PAPER_FIRST else SYSTEMS[other].rows[other]
        yield Comparison(
            f"{ours} minus {rival}", title, *(_score(s, measure) for s in (ours, other))
        )
    for recipe in PAPER_FIRST:
        whole, raclc = _score(recipe, "token_f1", budget=1.0), _score("raclc", "token_f1")
        yield Comparison(f"{recipe} with every rationale minus RACLC", "Token-F1", whole, raclc)


def budget() -> Iterator[Comparison]:
    for recipe in PAPER_FIRST:
        for measure, title in MEASURES.items():
            whole, half = (_score(recipe, measure, budget=share) for share in (1.0, 0.5))
            yield Comparison(f"{recipe} at 100% minus at 50%", title, whole, half)
        for share, claim in CLAIMED_TOKEN_F1.items():
            found, title = _score(recipe, "token_f1", budget=share), f"{recipe} at {share:.0%}"
            yield Comparison(f"{title} minus {claim:.2f}", "Token-F1", found, _constant(claim))


def alignment() -> Iterator[Comparison]:
    figures: dict[str, Callable[..., Figure]] = {
        "Token-F1": partial(_score, measure="token_f1"),
        "Spans a post": partial(_score, measure="spans"),
        "Comprehensiveness": partial(_drop, erasure="without"),
    }
    for recipe, (title, figure) in product(PAPER_FIRST, figures.items()):
        unaligned = figure(recipe, alignment_weight=0.0)
        yield Comparison(f"{recipe} at λ = 0.5 minus at λ = 0", title, figure(recipe), unaligned)


def faithfulness() -> Iterator[Comparison]:
    for recipe in PAPER_FIRST:
        for title, erasure, random in (
            ("Comprehensiveness", "without", "without_random"),
            ("Sufficiency", "alone", "random_alone"),
        ):
            drop = _drop(recipe, erasure)
            yield Comparison(f"{recipe} minus random words", title, drop, _drop(recipe, random))
            yield Comparison(f"{recipe} minus RACLC", title, drop, _drop("raclc", erasure))


def actionable() -> Iterator[Comparison]:
    for recipe in PAPER_FIRST:
        drops = (_drop(recipe, erasure, budget=1.0) for erasure in ("random_alone", "alone"))
        yield Comparison(f"{recipe} on R minus on random words", "Macro-F1", *drops)
    scores = (_score(recipe, "macro_f1", budget=1.0) for recipe in ("default", "paper"))
    yield Comparison("default minus paper, on X", "Macro-F1", *scores)


COMPARISONS: dict[str, Callable[[], Iterator[Comparison]]] = {
    "in-domain": in_domain,
    "budget": budget,
    "alignment": alignment,
    "faithfulness": faithfulness,
    "actionable": actionable,
}


def differences(experiment: str, runs: Runs) -> Table:
    """A row for each of the experiment's comparisons that the records allow."""
    corpora = [ACTIONABLE] if experiment == "actionable" else runs.corpora
    rows = []
    for comparison in COMPARISONS[experiment]():
        found = [comparison.by_split(runs.where(corpus=corpus)) for corpus in corpora]
        if any(found):
            splits = counts(map(len, found))
            rows.append([comparison.title, comparison.measure, splits, *map(_cell, found)])
    return Table(["Difference", "In", "Splits", *map(str.upper, corpora)], rows)


def _score(system: str, measure: str, **settings: Any) -> Figure:
    return lambda runs: runs.where(system=system, **USUAL | settings).scores(system, measure)


def _drop(system: str, erasure: str, **settings: Any) -> Figure:
    return lambda runs: runs.where(system=system, **USUAL | settings).drops(erasure)


def _constant(value: float) -> Figure:
    return lambda _: [value]


def _cell(found: Sequence[float]) -> str:
    """Bold if the interval leaves out zero."""
    middle = f"{mean(found):+z.3f}" if found else ""
    if (ends := interval(found)) is None:
        return middle
    low, high = ends
    return f"{middle if low <= 0 <= high else f'**{middle}**'} ({low:+.3f} to {high:+.3f})"
