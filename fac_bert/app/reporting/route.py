"""`/report`, for a program that calls the page: one file in, its report and results out."""

from collections.abc import Iterator
from pathlib import Path

import gradio as gr

from fac_bert.app.models import ModelInUse
from fac_bert.app.reporting.desk import SHARING, WHOLE, Desk, Settings
from fac_bert.app.reporting.making import Making
from fac_bert.app.reporting.uploads import Choice, Upload
from fac_bert.report.urgency import urgent_weights
from fac_bert.store.locating import read_labels


def add_report_route(model: ModelInUse, served: Path) -> None:
    labels = read_labels(model.source)
    preset = list(urgent_weights(labels, None))

    def run(
        upload: str | None, sharing: str, urgent: list[str], *typed: str | None
    ) -> Iterator[tuple[list[str] | None, str]]:
        text, encoding, prefix, time, order = ((each or "").strip() for each in typed)
        choice = Choice(text_column=text, encoding=encoding, time_column=time, date_order=order)
        urgent = [] if set(urgent) == set(preset) else urgent
        desk = Desk(settings=Settings(sharing, urgent=urgent))
        if upload is not None:
            desk.uploads.append(Upload(Path(upload), choice))
            desk.uploads[0].examine()
        making = Making(desk, model, served, prefix)
        for progress in making.progress():
            yield None, progress
        made = [desk.report.page, *making.results] if desk.report else making.results
        yield list(map(str, made)) or None, making.notes()

    with gr.Row(visible=False):
        given = [
            gr.File(),
            gr.Radio(list(SHARING), value=WHOLE),
            gr.CheckboxGroup(labels, value=preset),
            *(gr.Textbox() for _ in range(4)),
            gr.Dropdown(["", "day-first", "month-first"]),
        ]
        gr.Button().click(
            run, given, [gr.File(file_count="multiple"), gr.HTML()], api_name="report"
        )
