"""The tab for a file of posts: its results as a workbook, and its report."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path
from typing import Any

import gradio as gr

from fac_bert.errors import FacBertError
from fac_bert.formats.disk.scratch import scratch_folder
from fac_bert.inference.jobs.classification import classify
from fac_bert.report.run import write_report
from fac_bert.report.urgency import urgent_weights
from fac_bert.store.locating import ModelSource, read_labels

SHARING = {
    "Every post, whole": {},
    "No handles, phone numbers or e-mail addresses": {"redact": True},
    "Counts only": {"counts_only": True},
}


def add_file_tab(model: ModelSource) -> None:
    labels = read_labels(model)
    preset = list(urgent_weights(labels, None))

    def run(upload: str | None, sharing: str, urgent: list[str], *typed: str) -> Iterator[Any]:
        names = ("text_column", "encoding", "prefix", "time_column", "date_order")
        given = {name: text.strip() for name, text in zip(names, typed, strict=True) if text}
        yield _shown(
            [], ["Working. A large file can take many minutes, depending on the processor."]
        )
        made: list[str] = []
        # Gradio copies what is yielded, and removes its copies in time.
        with scratch_folder() as folder:
            with _notes() as notes:
                try:
                    if upload is None:
                        raise FacBertError("drop a file of posts first.")
                    options = SHARING[sharing] | {
                        "urgent": None if set(urgent) == set(preset) else urgent
                    }
                    for path in _made(Path(upload), folder, model, given, options):
                        made.insert(0, str(path))
                except FacBertError as error:
                    notes.append(f"Error: {error}")
                    if "--" in str(error):
                        notes.append("The flags are under More settings.")
            yield _shown(made, [_without_folders(note, upload, *made) for note in notes])

    upload = gr.File(label="Posts: XLSX, CSV, text, JSON, JSONL or Parquet", height=160)
    sharing = gr.Radio(
        list(SHARING),
        value=next(iter(SHARING)),
        label="In the report",
        info="Names, and some addresses, stay in unless it has counts only. "
        "The workbook always has every post, whole.",
    )
    with gr.Accordion("More settings", open=False):
        urgent = gr.CheckboxGroup(labels, value=preset, label="Urgent classes")
        with gr.Row():
            typed: list[Any] = [
                gr.Textbox(label="Text column", info="--text-column"),
                gr.Textbox(label="Encoding", info="--encoding", placeholder="utf-8"),
                gr.Textbox(label="Prefix of the results", info="--prefix"),
                gr.Textbox(label="Time column", info="--time-column"),
                gr.Dropdown(["", "day-first", "month-first"], label="Dates", info="--date-order"),
            ]
    button = gr.Button("Make the report", variant="primary")
    notes = gr.HTML()
    made = gr.File(label="The report and the results", file_count="multiple", visible=False)
    button.click(run, [upload, sharing, urgent, *typed], [made, notes], api_name="report")


def _shown(files: list[str], notes: list[str]) -> tuple[gr.File, str]:
    lines = "".join(f"<p>{escape(note)}</p>" for note in notes)
    offered = gr.File(files or None, file_count="multiple", visible=bool(files))
    return offered, f'<div class="notes" aria-live="polite">{lines}</div>'


def _made(
    upload: Path, folder: Path, model: ModelSource, given: dict[str, Any], options: dict[str, Any]
) -> Iterator[Path]:
    """The results come first, so that a fault in the dates doesn't lose them."""
    stem = upload.name.partition(".")[0] or "posts"
    results, report = folder / f"{stem}-results.xlsx", folder / f"{stem}-report.html"
    reading = {name: given[name] for name in ("text_column", "encoding", "prefix") if name in given}
    classify(upload, model=model, out=results, probabilities=True, **reading)
    yield results
    given = {name: value for name, value in given.items() if name != "encoding"}
    write_report(results, out=report, model=model, **given, **options)
    yield report


@contextmanager
def _notes() -> Iterator[list[str]]:
    """What the command line would have printed for this request."""
    notes, thread = list[str](), threading.get_ident()

    class Keeper(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.thread == thread and not record.name.endswith("progress"):
                notes.append(record.getMessage())

    logger, keeper = logging.getLogger("fac_bert"), Keeper()
    logger.addHandler(keeper)
    try:
        yield notes
    finally:
        logger.removeHandler(keeper)


def _without_folders(note: str, *paths: str | None) -> str:
    for path in filter(None, paths):
        note = note.replace(path, Path(path).name)
    return note
