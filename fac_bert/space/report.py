"""The form for one file of posts, which is also the route `/report`."""

from collections.abc import Iterator
from html import escape
from pathlib import Path

import gradio as gr

from fac_bert.errors import FacBertError
from fac_bert.event.jobs.advice import kept_notes, without_flags
from fac_bert.event.jobs.uploads import Choice, Upload
from fac_bert.formats.disk.scratch import scratch_folder
from fac_bert.report.urgency import urgent_weights
from fac_bert.space.making import SHARING, WHOLE, results_and_report
from fac_bert.store.locating import ModelSource, read_labels

FIELDS = {
    "--text-column": "Text column",
    "--encoding": "Encoding",
    "--prefix": "Prefix",
    "--time-column": "Time column",
}
REMEDIES = {flag: f"Check “{title}” under “More settings”." for flag, title in FIELDS.items()} | {
    "--date-order": "Choose “Dates” under “More settings”.",
    "--urgent": "Tick the urgent classes under “More settings”.",
    "--split": "Save the sheet that has the posts as a file of its own.",
}


def add_report_tab(model: ModelSource) -> None:
    labels = read_labels(model)
    preset = list(urgent_weights(labels, None))

    # Programs rely on these parameters' names and order.
    def run(
        upload: str | None, sharing: str, urgent: list[str], *typed: str | None
    ) -> Iterator[tuple[list[str] | None, str]]:
        if upload is None:
            yield None, _notes_html([], "drop a file of posts first.", [])
            return
        text, encoding, prefix, time, order = ((each or "").strip() for each in typed)
        choice = Choice(text_column=text, encoding=encoding, time_column=time, date_order=order)
        urgent = [] if set(urgent) == set(preset) else urgent
        source, made, notes, fault = Upload(Path(upload), choice), list[Path](), list[str](), ""
        # Gradio copies the files as they are yielded, and the folder is removed after that.
        with scratch_folder() as folder:
            try:
                with kept_notes(notes):
                    for path in results_and_report(source, model, folder, sharing, urgent, prefix):
                        made.insert(0, path)  # The results are offered even if the report fails.
            except FacBertError as error:
                fault = str(error)
            yield list(map(str, made)) or None, _notes_html(notes, fault, [source.path, *made])

    file = gr.File(label="Posts: a sheet, a chat, or a platform's export", height=150)
    sharing = gr.Radio(
        list(SHARING),
        value=WHOLE,
        label="In the report",
        info="Removing details may miss a name or an address. The results have every post, whole.",
    )
    with gr.Accordion("More settings", open=False):
        urgent = gr.CheckboxGroup(labels, value=preset, label="Urgent classes")
        with gr.Row():
            fields = [gr.Textbox(label=title, max_lines=1) for title in FIELDS.values()]
            dates = gr.Dropdown(["", "day-first", "month-first"], label="Dates")
    button = gr.Button("Make the report", variant="primary")
    shown = [gr.File(label="The report and the results", file_count="multiple"), gr.HTML()]
    button.click(run, [file, sharing, urgent, *fields, dates], shown, api_name="report")


def _notes_html(notes: list[str], fault: str, paths: list[Path]) -> str:
    # The downloads show what was written.
    said = [without_flags(note, paths, REMEDIES) for note in notes if not note.startswith("Wrote ")]
    lines = [f"<p>{escape(note)}</p>" for note in dict.fromkeys(said) if note]
    if fault := without_flags(fault, paths, REMEDIES):
        lines.insert(0, f'<p class="fault" role="alert">Error: {escape(fault)}</p>')
    return f'<div class="notes">{"".join(lines)}</div>'
