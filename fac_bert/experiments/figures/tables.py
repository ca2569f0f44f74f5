"""Each experiment's table, from records alone. "Published" is the paper's figure."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from statistics import mean, stdev
from typing import Any, NamedTuple

from fac_bert.experiments.events import ACTIONABLE
from fac_bert.experiments.figures import published
from fac_bert.experiments.figures.runs import USUAL, Runs
from fac_bert.experiments.systems import SYSTEMS
from fac_bert.training.recipes import RECIPES

MEASURES = {"macro_f1": "Macro-F1", "token_f1": "Token-F1"}
PAPER_FIRST = sorted(RECIPES, reverse=True)


class Table(NamedTuple):
    header: list[str]
    rows: list[list[Any]]

    def markdown(self) -> str:
        lines = [self.header, ["---"] * len(self.header), *self.rows]
        return "".join(f"| {' | '.join(line)} |\n" for line in lines)

    def without_empty_columns(self) -> "Table":
        kept = [at for at in range(len(self.header)) if any(r[at] != "" for r in self.rows)]
        return Table([self.header[at] for at in kept], [[r[at] for at in kept] for r in self.rows])


def in_domain(runs: Runs) -> Table:
    runs = runs.where(**USUAL)
    pairs = [(corpus, corpus) for corpus in runs.corpora]
    header, rows = _systems_table(runs, pairs)
    floor = ["Marking every word", ""]
    for corpus in runs.corpora:
        by_system = (runs.where(corpus=corpus).scores(s, "all_words_floor") for s in SYSTEMS)
        floor += ["", "", _cell(max(by_system, key=len)), ""]
    return Table(header, [*rows, floor] if any(floor[1:]) else rows)


def cross_event(runs: Runs) -> Table:
    return _systems_table(runs.where(**USUAL), runs.transfers)


def budget(runs: Runs) -> Table:
    rows, tested_on = [], sorted({event for _, event in runs.transfers})
    for recipe, corpus in product(PAPER_FIRST, runs.corpora):
        for share, group in budget_runs(runs, recipe, corpus).items():
            cells = [_cell(group.scores(recipe, measure)) for measure in MEASURES]
            cells.append(_published_token_f1(corpus, share) if recipe == "paper" else "")
            cells += [
                _cell(group.scores(recipe, "token_f1", event)) if event != corpus else ""
                for event in tested_on
            ]
            rows.append([recipe, corpus.upper(), _percent(share), str(len(group)), *cells])
    others = [f"Token-F1 on {event.upper()}" for event in tested_on]
    header = ["Recipe", "Corpus", "Budget", "Splits", *MEASURES.values(), "published"]
    return Table([*header, *others], rows)


def alignment(runs: Runs) -> Table:
    rows = []
    for (recipe, corpus, share), groups in alignment_runs(runs).items():
        for weight, group in groups.items():
            with_it, without = (each.scores(recipe, "token_f1") for each in (group, groups[0.0]))
            gains = [a - b for a, b in zip(with_it, without, strict=True)] if weight else []
            figure = published.ALIGNMENT_GAIN.get(corpus) if recipe == "paper" and weight else None
            rows.append(
                [
                    *(recipe, corpus.upper(), _percent(share), f"{weight:g}", str(len(group))),
                    *(_cell(group.scores(recipe, measure)) for measure in MEASURES),
                    *(_cell(gains), _figure(figure)),
                    *(_cell(group.scores(recipe, name), 2) for name in ("spans", "human_spans")),
                    _cell(group.drops("without")),
                ]
            )
    header = ["Recipe", "Corpus", "Budget", "λ", "Splits", *MEASURES.values(), "gain", "published"]
    return Table([*header, "Spans a post", "people's", "Comprehensiveness"], rows)


def faithfulness(runs: Runs) -> Table:
    rows = []
    for corpus, system in product(runs.corpora, ("raclc", "paper", "default")):
        if group := runs.where(corpus=corpus, system=system, **USUAL):
            row = [SYSTEMS[system].rows[system], corpus.upper(), str(len(group))]
            for erasures, figure in zip(
                (("without", "without_random"), ("alone", "random_alone")),
                published.FAITHFULNESS.get((corpus, system), (None, None)),
                strict=True,
            ):
                row += [*(_cell(group.drops(name)) for name in erasures), _figure(figure)]
            rows.append(row)
    measures = ["Comprehensiveness", "random", "published", "Sufficiency", "random", "published"]
    return Table(["System", "Corpus", "Splits", *measures], rows)


def actionable(runs: Runs) -> Table:
    whole, without, alone = map(_figure, published.ACTIONABLE)
    rows = [["published", "", whole, without, "", alone, ""]]
    for recipe in PAPER_FIRST:
        if group := runs.where(corpus=ACTIONABLE, system=recipe):
            erased = map(group.erased, ("without", "without_random", "alone", "random_alone"))
            scores = group.scores(recipe, "macro_f1"), *erased
            rows.append([recipe, str(len(group)), *map(_cell, scores)])
    return Table(["Recipe", "Splits", "X", "X\\R", "random", "R", "random"], rows)


def rates(runs: Runs) -> Table:
    """The learning rate that each system chose. The SVM's is its cost."""
    chosen = {name: runs.where(system=name).settings("rate") for name in SYSTEMS}
    return Table(list(chosen), [[", ".join(f"{r:g}" for r in each) for each in chosen.values()]])


TABLES: dict[str, Callable[[Runs], Table]] = {
    "in-domain": in_domain,
    "cross-event": cross_event,
    "budget": budget,
    "alignment": alignment,
    "faithfulness": faithfulness,
    "actionable": actionable,
}


def table(experiment: str, runs: Runs) -> Table:
    return TABLES[experiment](runs).without_empty_columns()


def budget_runs(runs: Runs, recipe: str, corpus: str) -> dict[float, Runs]:
    usual = runs.where(system=recipe, corpus=corpus, alignment_weight=USUAL["alignment_weight"])
    return usual.paired("budget")


def alignment_runs(runs: Runs) -> dict[tuple[str, str, float], dict[float, Runs]]:
    """By recipe, corpus and budget, the runs of each λ, where they have splits in common."""
    found = {}
    for recipe, corpus in product(PAPER_FIRST, runs.corpora):
        own = runs.where(system=recipe, corpus=corpus)
        for share in own.settings("budget"):
            groups = own.where(budget=share).paired("alignment_weight")
            if len(groups) > 1 and len({tuple(g.settings("seed")) for g in groups.values()}) == 1:
                found[recipe, corpus, share] = groups
    return found


def _systems_table(runs: Runs, pairs: Sequence[tuple[str, str]]) -> Table:
    header = ["System", "Splits"]
    for source, target in pairs:
        title = source.upper() + (f" → {target.upper()}" if target != source else "")
        header += [f"{title}, Macro-F1", "published", "Token-F1", "published"]
    rows = []
    for name, system in SYSTEMS.items():
        groups = [runs.where(system=name, corpus=source) for source, _ in pairs]
        for row, title in system.rows.items() if any(groups) else ():
            cells = []
            for ((source, target), group), measure in product(
                zip(pairs, groups, strict=True), MEASURES
            ):
                figure = published.TABLE_2.get((source, target, row, measure))
                cells += [_cell(group.scores(row, measure, target)), _figure(figure)]
            scored = zip(groups, pairs, strict=True)
            splits = (len(group.scores(row, "macro_f1", target)) for group, (_, target) in scored)
            rows.append([title, counts(splits), *cells])
    return Table(header, rows)


def _published_token_f1(corpus: str, share: float) -> str:
    usual = published.TABLE_2.get((corpus, corpus, "paper", "token_f1"))
    if usual and share in published.CLAIMED_TOKEN_F1:
        return f"{published.CLAIMED_TOKEN_F1[share]:.2f} or more"
    return _figure(usual if share == USUAL["budget"] else None)


def _cell(values: Sequence[float], decimals: int = 3) -> str:
    if not values:
        return ""
    deviation = f" ± {stdev(values):.{decimals}f}" if len(values) > 1 else ""
    return f"{mean(values):z.{decimals}f}{deviation}"


def _figure(value: float | None) -> str:
    return _cell([] if value is None else [value])


def _percent(share: float) -> str:
    return f"{100 * share:g}%"


def counts(splits: Iterable[int]) -> str:
    """One number, or one for each column's corpus if they differ."""
    each = list(map(str, splits))
    return each[0] if len(set(each)) == 1 else ", ".join(each)
