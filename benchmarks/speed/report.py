"""The benchmark's record as a table, and as a plot of accuracy against speed."""

from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter

NAMES = {
    "ours": "fac-bert, PyTorch",
    "onnx": "fac-bert, ONNX",
    "onnx-int8": "fac-bert, ONNX int8",
    "student": "fac-bert student, PyTorch",
    "student-onnx": "fac-bert student, ONNX",
    "stock": "Stock pipeline",
    "captum": "Stock with Captum",
    "setfit": "SetFit",
    "model2vec": "model2vec",
    "stock-tuned": "Stock, sorted and in 16 bits",
    "bare-encoder": "Bare encoder, ONNX",
}
HEADER = ("", "Posts a second", "Times stock", "Peak MB", "Macro-F1", "Token-F1")
MARKERS = "osD^vPX*h"  # For the rows that have a score.


def table(found: dict[str, Any]) -> str:
    rows = found["classifying"]
    lines = [HEADER, ("---", *["---:"] * (len(HEADER) - 1))]
    for key in (key for key in NAMES if key in rows):
        row, speed = rows[key], rows[key]["posts_per_second"]
        ratio = speed / rows["stock"]["posts_per_second"]
        lines.append(
            (
                NAMES[key],
                f"{speed:,.0f}" if speed >= 10 else f"{speed:.1f}",
                f"{ratio:,.0f}"
                if ratio >= 100
                else f"{ratio:.1f}"
                if ratio >= 1
                else f"{ratio:.2f}",
                f"{row['peak_memory_mb']:,}" if key != "bare-encoder" else "",
                *(f"{row[name]:.3f}" if name in row else "" for name in ("macro_f1", "token_f1")),
            )
        )
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def plot(found: dict[str, Any], path: Path) -> None:
    figure = Figure(figsize=(10, 3.6), layout="constrained")
    labels, highlights = figure.subplots(1, 2, sharex=True)
    rows = found["classifying"]
    for key, marker in zip(NAMES, MARKERS, strict=False):
        is_ours = NAMES[key].startswith("fac-bert")
        style = {"marker": marker, "color": "#0b62a4" if is_ours else "#c2571a", "alpha": 0.85}
        for axes, score in ((labels, "macro_f1"), (highlights, "token_f1")):
            if score in rows.get(key, ()):
                name = NAMES[key] if axes is labels else None
                axes.scatter(
                    rows[key]["posts_per_second"], rows[key][score], 55, label=name, **style
                )
    for axes, title in ((labels, "Labels: Macro-F1"), (highlights, "Highlights: Token-F1")):
        axes.set(xscale="log", xlabel="Posts a second", title=title)
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
        axes.grid(alpha=0.25)
    figure.legend(loc="outside right center", frameon=False)
    with matplotlib.rc_context({"svg.fonttype": "none", "svg.hashsalt": "speed"}):
        figure.savefig(path, metadata={"Date": None, "Creator": None})


def report(found: dict[str, Any], record: Path) -> None:
    plot(found, record.with_suffix(".svg"))
    print(table(found))
