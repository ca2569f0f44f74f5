"""The tab in which labels and highlights are corrected, and a model is retrained on them."""

import threading
import time
from collections.abc import Iterator
from functools import partial
from typing import Any

import gradio as gr

from fac_bert.app.correcting import editor, retraining
from fac_bert.app.correcting.checking import Checking
from fac_bert.app.correcting.sheet import Sheet
from fac_bert.app.correcting.workspace import Workspace
from fac_bert.app.forms import ONCE, OWN_EVENT, form_component
from fac_bert.app.models import ModelInUse
from fac_bert.app.reporting.desk import Desk
from fac_bert.app.reporting.tab import ReportTab
from fac_bert.app.watching import SECONDS_BETWEEN_LOOKS, Tell, Watched, progress_html
from fac_bert.app.wording import counted, notes_html, without_flags
from fac_bert.errors import FacBertError
from fac_bert.store.locating import read_labels

IN_ORDER: dict[str, Any] = OWN_EVENT | {"concurrency_id": "correcting"}  # One at a time.
CLASS_NOTES = ("New classes", "Most classes are new")
FOCUS_ON_POST = """() => setTimeout(() => document.querySelector(".words button")?.focus(), 200)"""


def add_correcting_tab(
    page: gr.Blocks, tabs: gr.Tabs, report: ReportTab, workspace: Workspace
) -> list[Any]:
    """Returns the events that change the model in use."""
    with gr.Tab("Correct", id="correct") as tab:
        posts = _Posts(report.model, Sheet(workspace), report.desk)
        training = _Training(report.model, workspace)
    tab.select(posts.resume, posts.inputs, posts.outputs, **IN_ORDER)
    report.frame.select(
        posts.open, posts.inputs[:2], [tabs, *posts.inputs[2:], *posts.outputs], **IN_ORDER
    ).then(None, js=FOCUS_ON_POST, api_visibility="private")
    page.load(training.follow, None, training.outputs, **ONCE)

    def withdraw(desk: Desk) -> list[Any]:
        desk.results = {}
        return [report.classes(), *report.withdraw(desk)]

    changes = [
        button.click(partial(training.change, keeps=keeps), None, training.outputs, **ONCE)
        for button, keeps in ((training.keep, True), (training.back, False))
    ]
    for change in changes:
        withdrawn = change.then(withdraw, report.desk, [report.urgent, *report.outputs], **ONCE)
        withdrawn.then(posts.start, posts.inputs, posts.outputs, **IN_ORDER)
    return changes


class _Posts:
    def __init__(self, model: ModelInUse, sheet: Sheet, desk: gr.State) -> None:
        self.model, self.sheet = model, sheet
        checking = gr.State(Checking())
        search = gr.Textbox(label="Find posts", placeholder="Any words", max_lines=1)
        only = gr.Checkbox(label="Only those that I have checked")
        form, status = form_component(editor.SCRIPT), gr.HTML()
        self.inputs: list[Any] = [checking, desk, search, only]
        self.outputs: list[Any] = [form, status]
        latest = IN_ORDER | {"trigger_mode": "always_last"}
        gr.on([search.input, only.input], self.start, self.inputs, self.outputs, **latest)
        form.input(self.act, checking, self.outputs, **IN_ORDER)

    def start(self, checking: Checking, desk: Desk, search: str | None, only: bool) -> list[Any]:
        checking.results = frozenset(desk.results)
        try:
            checking.start(desk.guesses(), self.sheet, search or "", only_checked=only)
            return [checking.html(self.sheet, read_labels(self.model.source)), self._status()]
        except FacBertError as error:
            return ["", notes_html([], without_flags(str(error)))]

    def resume(self, checking: Checking, desk: Desk, search: str | None, only: bool) -> Any:
        """A look at another tab doesn't lose the place."""
        if checking.posts and checking.results == frozenset(desk.results):
            return gr.skip()
        return self.start(checking, desk, search, only)

    def open(self, checking: Checking, desk: Desk, event: gr.EventData) -> list[Any]:
        """At the post whose line in the report asked for it."""
        form, status = self.start(checking, desk, "", only=False)
        if form:
            checking.go_to(str(event.text))
            form = checking.html(self.sheet, read_labels(self.model.source))
        return [gr.Tabs(selected="correct"), "", False, form, status]

    def act(self, checking: Checking, event: gr.EventData) -> list[Any]:
        labels, action = read_labels(self.model.source), event.action
        try:
            checking.act(self.sheet, labels, action, event.key, str(event.label), event.words)
            # Drawing the post again would undo a press that has been made since.
            form = gr.skip() if action == "save" else checking.html(self.sheet, labels)
            return [form, self._status()]
        except FacBertError as error:
            return [gr.skip(), notes_html([], f"not saved: {without_flags(str(error))}")]

    def _status(self) -> str:
        if count := len(self.sheet.corrections()):
            return notes_html([f"{counted(count, 'checked post')} saved in {self.sheet.path}"])
        return notes_html(["Each change is saved as you make it."])


class _Training:
    """There is one training for all windows, and it goes on if its window is closed."""

    def __init__(self, model: ModelInUse, workspace: Workspace) -> None:
        self.model, self.workspace = model, workspace
        self.running: Watched[retraining.Comparison] | None = None
        self.bar = ""  # The progress, for as long as it trains.
        self.lock = threading.Lock()
        gr.HTML(
            "<h2>Retrain</h2><p>Confirm right answers as well as correcting wrong ones, in every "
            "class that matters to you. One post in four is held out, to score the new model.</p>"
        )
        start, shown = gr.Button("Retrain", variant="primary"), gr.HTML()
        with gr.Row():
            self.keep = gr.Button("Keep the new model", variant="primary", visible=False)
            drop = gr.Button("Drop it", visible=False)
            self.back = gr.Button("Go back to the original model", visible=False)
        self.outputs: list[Any] = [shown, start, self.keep, drop, self.back]
        start.click(self.start, None, self.outputs, **ONCE)
        drop.click(self.drop, None, self.outputs, **ONCE)

    def start(self) -> Iterator[list[Any]]:
        if self.lock.acquire(blocking=False):
            self.running, self.bar = Watched(self._retrain), progress_html("Starting", None, 0)
            threading.Thread(target=self._watch, args=[self.running], daemon=True).start()
        yield from self.follow()

    def _retrain(self, tell: Tell) -> retraining.Comparison:
        return retraining.retrain(self.model, self.workspace, tell)

    def _watch(self, running: Watched[retraining.Comparison]) -> None:
        for bar in running.progress():
            self.bar = bar
        self.bar = ""
        self.lock.release()

    def follow(self) -> Iterator[list[Any]]:
        while bar := self.bar:
            yield self._shown(bar)
            time.sleep(SECONDS_BETWEEN_LOOKS)
        if (ended := self.running) is None:
            yield self._shown("")
            return
        # Only what may change the decision: the rest is about the training's own files.
        notes = [without_flags(note) for note in ended.notes if note.startswith(CLASS_NOTES)]
        html = retraining.comparison_html(ended.made) if ended.made else ""
        yield self._shown(html + notes_html(notes, without_flags(ended.error)))

    def drop(self) -> list[Any]:
        if self.bar:
            return self._shown(self.bar)
        retraining.drop_new_model(self.workspace)
        self.running = None
        return self._shown(notes_html(["The new model is dropped. Your corrections are kept."]))

    def change(self, *, keeps: bool) -> list[Any]:
        if self.bar:
            return self._shown(self.bar)
        try:
            (retraining.keep_new_model if keeps else retraining.go_back)(self.model, self.workspace)
        except FacBertError as error:
            return self._shown(notes_html([], str(error)))
        self.running = None
        note = f"The {'new' if keeps else 'original'} model is in use. Make the report again."
        return self._shown(notes_html([note]))

    def _shown(self, html: str) -> list[Any]:
        is_idle = not self.bar
        is_choosing = is_idle and self.running is not None and self.running.made is not None
        goes_back = is_idle and not is_choosing and self.model.is_retrained
        buttons = [gr.Button(visible=each) for each in (is_choosing, is_choosing, goes_back)]
        return [html, gr.Button(interactive=is_idle), *buttons]
