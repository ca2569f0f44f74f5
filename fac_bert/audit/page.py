"""`audit.html`: one file, with no script and nothing to fetch."""

import base64
from collections.abc import Iterator
from typing import Any

import numpy as np
from markupsafe import Markup

from fac_bert.audit.findings import Findings
from fac_bert.audit.plots import as_svg, attention_plots, calibration_plot
from fac_bert.model.processing import marked_html
from fac_bert.model.results import Prediction
from fac_bert.templates import html_template

WORST_SHOWN = 5
FAILURE_TITLES = {
    "denials": "The highlight leaves out the denial",
    "names": "Other names change the label",
    "typos": "A typo changes the label",
    "capitals": "Capitals change the label",
}

Shown = tuple[str, tuple[Prediction, ...]]  # A note, and a post or a pair of them.


def render_page(report: dict[str, Any], findings: Findings) -> str:
    template = html_template("fac_bert.audit", "page.html.jinja", figure=_figure, marked=_marked)
    plots = attention_plots({k: v[findings.is_relevant] for k, v in findings.attention.items()})
    if bins := report["accuracy"]["calibration_bins"]:
        plots["Calibration: a dot's area shows its posts"] = calibration_plot(bins)
    return template.render(
        report,
        plots={name: base64.b64encode(as_svg(plot)).decode() for name, plot in plots.items()},
        worst={title: shown for title, shown in _worst_cases(findings) if shown},
    )


def _figure(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.3f}"


def _marked(prediction: Prediction) -> Markup:
    return Markup(marked_html(prediction.post.text, prediction.spans))


def _worst_cases(findings: Findings) -> Iterator[tuple[str, list[Shown]]]:
    attention, erased = findings.attention, findings.erasure["highlight"]
    unchanged, lost = erased["label_changed_by_erasing"] == 0, erased["label_kept_alone"] == 0
    for title, name, values, sign, among in (
        ("Least like leave-one-out", "τ", attention["tau_leave_one_out"], 1, True),
        ("Least moved by shuffled attention", "change", attention["permutation"], 1, True),
        (
            "The label stays without the highlight",
            *("comprehensiveness", erased["eraser_comprehensiveness"], 1, unchanged),
        ),
        (
            "The highlight alone gets another label",
            "sufficiency",
            erased["eraser_sufficiency"],
            -1,
            lost,
        ),
    ):
        places = np.flatnonzero(findings.is_relevant & ~np.isnan(values) & among)
        worst = places[np.argsort(sign * values[places], kind="stable")[:WORST_SHOWN]]
        cases = [(findings.cases[place], values[place]) for place in worst]
        yield title, [(f"Post {c.row + 1}, {name} {v:.2f}", (c.prediction,)) for c, v in cases]
    for test, outcome in findings.behaviour.items():
        # Spread over the failures, since neighbours often come from one template.
        step = max(1, len(outcome.failures) // WORST_SHOWN)
        yield FAILURE_TITLES[test], [("", each) for each in outcome.failures[::step][:WORST_SHOWN]]
