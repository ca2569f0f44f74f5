"""The page and its two tabs."""

from html import escape
from typing import Any

import gradio as gr

from fac_bert.app.files import add_file_tab
from fac_bert.app.post import CSS, add_post_tab
from fac_bert.corpora.language import foreign_languages
from fac_bert.inference.hardware import to_best_device
from fac_bert.store.loading import load_classifier
from fac_bert.store.locating import ModelSource, public_name
from pipeline_fac_bert import FacBertPipeline

KEPT_SECONDS = (600, 4 * 3600)  # How often old uploads and results are removed, and at what age.
STYLE: dict[str, Any] = {
    # The usual fonts would be fetched from the web.
    "theme": gr.themes.Base(font=["system-ui", "sans-serif"], font_mono=["monospace"]).set(
        block_info_text_color="*body_text_color"
    ),
    "css": CSS + ".gradio-container { max-width: 60rem !important; margin: auto; }",
    "footer_links": [],
}


def build_page(model: ModelSource, notice: str) -> gr.Blocks:
    loaded = to_best_device(load_classifier(model))
    pipeline, languages = FacBertPipeline(loaded, device=loaded.device), loaded.config.languages

    def caution(text: str) -> str:
        (found,) = foreign_languages([text], languages or ["en"])
        warning = f"This post seems to be in a language ({found}) that the model wasn't trained on."
        return warning if found else ""

    with gr.Blocks(title="fac-bert", analytics_enabled=False, delete_cache=KEPT_SECONDS) as page:
        gr.HTML(f"<h1>fac-bert</h1><p>Model: {escape(public_name(model))}. {notice}</p>")
        with gr.Tab("One post"):
            add_post_tab(lambda text: pipeline(text, top_k=None), caution)
        with gr.Tab("A file"):
            add_file_tab(model)
    return page
