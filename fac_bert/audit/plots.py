"""Jain & Wallace's plots, and one of calibration."""

import io
import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.figure import Figure

from fac_bert.audit.cases import Measures

COLOUR = "#1f5f8b"
PEAK_EDGES = (0.0, 0.25, 0.5, 0.75, 1.0)
MAX_DIVERGENCE = math.log(2)
SIZE_INCHES = (4.0, 2.8)


def attention_plots(measures: Measures) -> dict[str, Figure]:
    """By their captions."""
    peaks, divergence = measures["peak_attention"], measures["adversarial_divergence"]
    furthest = "Divergence of the furthest attention with the same output"
    return {
        "Attention against gradients": _histogram(measures["tau_gradient"], "Kendall's τ", -1, 1),
        "Attention against leave-one-out": _histogram(
            measures["tau_leave_one_out"], "Kendall's τ", -1, 1
        ),
        "Shuffled attention": _violins(measures["permutation"], peaks, "Median output change", 1),
        furthest: _histogram(divergence, "Jensen-Shannon divergence", 0, MAX_DIVERGENCE),
        "The same, by how peaked attention is": _violins(
            divergence, peaks, "Jensen-Shannon divergence", MAX_DIVERGENCE
        ),
    }


def calibration_plot(bins: Sequence[dict[str, float]]) -> Figure:
    figure, axes = _blank("Confidence", "Accuracy")
    axes.plot([0, 1], [0, 1], color="grey", linestyle="dashed", linewidth=1)
    columns = {name: np.array([each[name] for each in bins]) for name in bins[0]}
    sizes = 8 + 300 * columns["posts"] / columns["posts"].sum()
    axes.scatter(columns["confidence"], columns["accuracy"], sizes, COLOUR)
    return figure


def as_svg(figure: Figure) -> bytes:
    file = io.BytesIO()
    # With a fixed salt and no date, the same figure gives the same bytes.
    with rc_context({"svg.hashsalt": "fac-bert", "svg.fonttype": "none"}):
        figure.savefig(file, format="svg", metadata={"Date": None, "Creator": None})
    return file.getvalue()


def _blank(across: str, up: str) -> tuple[Figure, Any]:
    figure = Figure(SIZE_INCHES, layout="constrained")
    axes = figure.add_subplot(xlabel=across, ylabel=up)
    axes.spines[["top", "right"]].set_visible(False)
    return figure, axes


def _histogram(values: np.ndarray, name: str, low: float, high: float) -> Figure:
    figure, axes = _blank(name, "Posts")
    defined = values[~np.isnan(values)].clip(low, high)
    axes.hist(defined, bins=np.linspace(low, high, 21), color=COLOUR, edgecolor="white")
    axes.yaxis.get_major_locator().set_params(integer=True)
    return figure


def _violins(values: np.ndarray, peaks: np.ndarray, name: str, high: float) -> Figure:
    figure, axes = _blank(name, "Largest attention weight")
    bands = np.digitize(peaks, PEAK_EDGES[1:-1])
    for band in range(len(PEAK_EDGES) - 1):
        found = values[(bands == band) & ~np.isnan(values)]
        if len(found):
            axes.violinplot(
                found,
                [band],
                orientation="horizontal",
                widths=0.85,
                showmedians=True,
                facecolor=(COLOUR, 0.35),
                linecolor=COLOUR,
            )
    names = [f"{low:g} to {top:g}" for low, top in pairwise(PEAK_EDGES)]
    axes.set_yticks(range(len(names)), names)
    axes.set(xlim=(-0.02, high + 0.02), ylim=(-0.6, len(names) - 0.4))
    return figure
