"""The page and its tabs."""

from html import escape

import gradio as gr

from fac_bert.inference.hardware import to_best_device
from fac_bert.model.pipeline import FacBertPipeline
from fac_bert.space.post import add_post_tab
from fac_bert.space.report import add_report_tab
from fac_bert.store.loading import load_classifier
from fac_bert.store.locating import ModelSource, public_name

KEPT_SECONDS = (600, 4 * 3600)  # How often old uploads and results are removed, and at what age.
NOTICE = "Posts are sent to this page's server, so enter nothing private."


def build_page(source: ModelSource) -> gr.Blocks:
    loaded = to_best_device(load_classifier(source))
    name = escape(public_name(source))
    with gr.Blocks(title="fac-bert", analytics_enabled=False, delete_cache=KEPT_SECONDS) as page:
        gr.HTML(f'<div class="heading"><h1>fac-bert</h1><p>Model: {name}. {NOTICE}</p></div>')
        with gr.Tab("One post"):
            add_post_tab(FacBertPipeline(loaded, device=loaded.device))
        with gr.Tab("Report"):
            add_report_tab(source)
    return page
