"""The tab that turns files into a report. Any change takes away what was made before it."""

from collections.abc import Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any
from urllib.parse import quote

import gradio as gr
import pycountry

from fac_bert.app.forms import ONCE, OWN_EVENT, form_component
from fac_bert.app.models import ModelInUse
from fac_bert.app.reporting import cards
from fac_bert.app.reporting.desk import SHARING, TITLE, WHOLE, Desk, Settings
from fac_bert.app.reporting.making import Making
from fac_bert.app.reporting.uploads import Choice
from fac_bert.app.wording import notes_html
from fac_bert.places.regions import country_name
from fac_bert.store.locating import read_finders, read_labels

READING = notes_html(["Reading…"])  # A large file takes a while, and the old report goes first.
# Gives each line of the report a button that opens its post under "Correct".
CORRECT_BUTTONS = """
element.addEventListener("load", ({ target }) => {
  if (!target.matches("iframe[data-corrects]")) return;
  const report = target.contentDocument;
  const addButtons = () => {
    for (const marks of report.querySelectorAll(".post .marking:not(:has(.correct))")) {
      const button = report.createElement("button");
      Object.assign(button, { type: "button", className: "link correct", textContent: "Correct" });
      button.onclick = () => {
        trigger("select", { text: marks.closest(".post").querySelector(".text").textContent });
      };
      marks.querySelector(".states").after(button);
    }
  };
  new MutationObserver(addButtons).observe(report.body, { subtree: true, childList: true });
  addButtons();
}, true);
"""


class ReportTab:
    def __init__(self, page: gr.Blocks, model: ModelInUse, served: Path, *, corrects: bool) -> None:
        self.model, self.served, self.corrects = model, served, corrects
        self.desk = gr.State(Desk())
        drop = gr.File(
            label="Exports: a sheet, a chat, or a platform's file",
            file_count="multiple",
            height=150,
        )
        listed = form_component(cards.SCRIPT)
        settings = self._add_settings()
        button = gr.Button("Make the report", variant="primary")
        status = gr.HTML()
        with gr.Row():
            reports = gr.File(label="The report", visible=False, interactive=False)
            results = gr.File(label="Results: every post, whole", visible=False, interactive=False)
        self.frame = gr.HTML(js_on_load=CORRECT_BUTTONS)
        self.outputs: list[Any] = [status, reports, results, self.frame]

        drop.upload(self._drop, [self.desk, drop], [drop, listed, *self.outputs], **OWN_EVENT)
        listed.input(self._choose, self.desk, [listed, *self.outputs], **OWN_EVENT)
        gr.on(
            [each.change for each in settings],
            self._set,
            [self.desk, *settings],
            self.outputs,
            **OWN_EVENT | {"trigger_mode": "always_last"},
        )
        button.click(self._make, [self.desk, *settings], self.outputs, **ONCE)
        page.load(self.classes, None, self.urgent, **OWN_EVENT)

    def _add_settings(self) -> list[Any]:
        """In the order of `Settings`."""
        finders = read_finders(self.model.source)
        sharing = gr.Radio(
            list(SHARING),
            value=WHOLE,
            label="In the report",
            info="Removing details may miss a name or an address. "
            "Outside your team, share counts only.",
        )
        countries = sorted((country_name(c.alpha_2), c.alpha_2) for c in pycountry.countries)
        with gr.Accordion("More settings", open=False):
            with gr.Row():
                title = gr.Textbox(label="Title", placeholder=TITLE, max_lines=1)
                country = gr.Dropdown(
                    [("Work it out from the posts", ""), *countries],
                    value="",
                    label="Country of the map",
                    visible="places" in finders,
                )
            with gr.Row():
                time = gr.Textbox(
                    label="New since",
                    info="A time, as the report shows times.",
                    placeholder="2031-03-14 18:00",
                    max_lines=1,
                )
                earlier = gr.File(label="Or new since these earlier results", height=140)
            self.urgent = gr.CheckboxGroup(
                read_labels(self.model.source),
                label="Urgent classes",
                info="Tick some to rank the posts by these, instead of in the usual way.",
            )
        return [sharing, title, country, time, earlier, self.urgent]

    def classes(self) -> gr.CheckboxGroup:
        """Retraining may add or drop a class."""
        return gr.CheckboxGroup(read_labels(self.model.source), value=[])

    def withdraw(self, desk: Desk, status: str = "") -> list[Any]:
        desk.changed()
        return _shown(status)

    def _drop(self, desk: Desk, paths: list[str] | None) -> Iterator[list[Any]]:
        yield [gr.skip(), gr.skip(), *self.withdraw(desk, READING)]
        for path in paths or ():
            desk.add(Path(path))
        desk.results = {}
        # An emptied drop zone takes the next drop.
        yield [None, cards.cards_html(desk.uploads), *self.withdraw(desk)]

    def _choose(self, desk: Desk, event: gr.EventData) -> Iterator[list[Any]]:
        yield [gr.skip(), *self.withdraw(desk, READING)]
        for upload in [each for each in desk.uploads if each.key == event.key]:
            if event.name == "remove":
                desk.uploads.remove(upload)
            elif event.name in (each.name for each in fields(Choice)):
                upload.choose(event.name, str(event.value))
        desk.results = {}
        yield [cards.cards_html(desk.uploads), *self.withdraw(desk)]

    def _set(self, desk: Desk, *values: Any) -> Any:
        if (settings := _settings(values)) == desk.settings:  # The button's event came first.
            return gr.skip()
        desk.settings = settings
        return self.withdraw(desk)

    def _make(self, desk: Desk, *values: Any) -> Iterator[list[Any]]:
        desk.settings = _settings(values)
        making = Making(desk, self.model, self.served)
        for progress in making.progress():
            yield _shown(progress)
        if not making.is_current():
            yield _shown(notes_html(["Something was changed. Make the report again."]))
        elif (report := desk.report) is None:
            yield _shown(making.notes(), [], making.results)
        else:
            # A redacted text is not the post that was classified.
            corrects = " data-corrects" * (self.corrects and desk.settings.sharing == WHOLE)
            source = f"gradio_api/file={quote(report.page.as_posix())}"
            frame = f'<iframe class="report" title="The report" src="{source}"{corrects}></iframe>'
            files = [report.page, *filter(None, [report.map])]
            yield _shown(making.notes(), files, making.results, frame)


def _settings(values: tuple[Any, ...]) -> Settings:
    sharing, title, country, time, earlier, urgent = values
    return Settings(sharing, title or "", country or None, time or "", earlier, tuple(urgent or ()))


def _shown(
    status: str,
    reports: list[Path] | None = None,
    results: list[Path] | None = None,
    frame: str = "",
) -> list[Any]:
    offers = [
        gr.File([*map(str, paths)] if paths else None, file_count="multiple", visible=bool(paths))
        for paths in (reports, results)
    ]
    return [status, *offers, frame]
