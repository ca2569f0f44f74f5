"""The paper's Figures 3 to 5, from records alone."""

from collections.abc import Callable
from itertools import product
from statistics import mean, stdev
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, PercentFormatter

from fac_bert.experiments.figures.runs import Runs
from fac_bert.experiments.figures.tables import alignment_runs, budget_runs

SIZE_INCHES = (9.0, 3.4)
LINES: dict[str, dict[str, Any]] = {
    "paper": {"marker": "o"},
    "default": {"marker": "s", "markerfacecolor": "white", "linestyle": "dashed"},
}
BAR_WIDTH = 0.38


def budget(runs: Runs) -> Figure:
    figure, (within, across) = _panels("Within an event", "Across events")
    for (colour, corpus), recipe in product(enumerate(runs.corpora), LINES):
        groups = budget_runs(runs, recipe, corpus)
        for event in [corpus, *(target for source, target in runs.transfers if source == corpus)]:
            points = {k: group.scores(recipe, "token_f1", event) for k, group in groups.items()}
            if points and all(points.values()):
                tested = "" if event == corpus else f" → {event.upper()}"
                (across if tested else within).errorbar(
                    list(points),
                    list(map(mean, points.values())),
                    list(map(_deviation, points.values())),
                    label=f"{corpus.upper()}{tested}, {recipe}",
                    color=f"C{colour}",
                    **LINES[recipe],
                )
    shares = sorted({s for recipe in LINES for s in runs.where(system=recipe).settings("budget")})
    for axes in (within, across):
        axes.set(xscale="log", xticks=shares, xlabel="Posts with a rationale", ylabel="Token-F1")
        axes.xaxis.set(major_formatter=PercentFormatter(1, decimals=0), minor_locator=NullLocator())
        if axes.has_data():
            axes.legend(loc="lower right", frameon=False, fontsize="small")
    return figure


def alignment(runs: Runs) -> Figure:
    figure, panels = _panels("Token-F1", "Spans a post")
    found = alignment_runs(runs)
    names = [f"{corpus.upper()}\n{recipe}, {share:.0%}" for recipe, corpus, share in found]
    for axes, measure in zip(panels, ("token_f1", "spans"), strict=True):
        for side, weight in enumerate((0.0, 0.5)):
            scores = [groups[weight].scores(key[0], measure) for key, groups in found.items()]
            bars = axes.bar(
                [place + (side - 0.5) * BAR_WIDTH for place in range(len(found))],
                list(map(mean, scores)),
                BAR_WIDTH,
                yerr=list(map(_deviation, scores)),
                label=f"λ = {weight:g}",
            )
            axes.bar_label(bars, fmt="%.2f", fontsize="small")
        axes.margins(y=0.1)
        axes.set_xticks(range(len(found)), names, fontsize="small")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside right center", frameon=False)
    return figure


PLOTS: dict[str, Callable[[Runs], Figure]] = {"budget": budget, "alignment": alignment}


def _panels(*titles: str) -> tuple[Figure, Any]:
    figure = Figure(SIZE_INCHES, layout="constrained")
    panels = figure.subplots(1, len(titles))
    for axes, title in zip(panels, titles, strict=True):
        axes.set_title(title)
        axes.spines[["top", "right"]].set_visible(False)
    return figure, panels


def _deviation(values: list[float]) -> float:
    return stdev(values) if len(values) > 1 else 0.0
