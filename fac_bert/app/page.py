"""The page and its tabs."""

from html import escape
from pathlib import Path

import gradio as gr

from fac_bert.app.forms import OWN_EVENT
from fac_bert.app.models import ModelInUse
from fac_bert.app.post import add_post_tab
from fac_bert.app.reporting.route import add_report_route
from fac_bert.app.reporting.tab import ReportTab
from fac_bert.store.locating import ModelSource

KEPT_SECONDS = (600, 4 * 3600)  # How often old uploads and results are removed, and at what age.


def build_page(source: ModelSource, notice: str, served: Path, *, saves: bool) -> gr.Blocks:
    """Reports are written in `served`. Unless it `saves`, the page has no way to correct."""
    model = ModelInUse(source)
    if saves:
        # A Space has neither this code nor the libraries that train.
        from fac_bert.app.correcting.tab import add_correcting_tab
        from fac_bert.app.correcting.workspace import Workspace

        workspace = Workspace(source)
        model.kept = workspace.kept_model
    _ = model.pipeline  # A model that can't be loaded is refused before the page opens.

    def heading_html() -> str:
        name = escape(model.name)
        return f'<div class="heading"><h1>fac-bert</h1><p>Model: {name}. {notice}</p></div>'

    with gr.Blocks(title="fac-bert", analytics_enabled=False, delete_cache=KEPT_SECONDS) as page:
        heading = gr.HTML(heading_html())
        with gr.Tabs(selected="report" if saves else "post") as tabs:
            with gr.Tab("Report", id="report"):
                report = ReportTab(page, model, served, corrects=saves)
            if saves:
                changes = add_correcting_tab(page, tabs, report, workspace)
            with gr.Tab("One post", id="post"):
                answer = add_post_tab(model)
        if saves:
            for event in (page.load, *(change.then for change in changes)):
                event(lambda: (heading_html(), ""), None, [heading, answer], **OWN_EVENT)
        add_report_route(model, served)
    return page
