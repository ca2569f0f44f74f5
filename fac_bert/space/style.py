"""How the page looks."""

from typing import Any

import gradio as gr

CSS = """
.gradio-container { width: 100%; max-width: 84rem !important; margin: auto; }
.app.fillable { padding-inline: min(2rem, 3vw) !important; }
.heading h1 { margin: 0; }
.html-container { padding: 0 !important; }
.answer, .notes, .heading { overflow-wrap: anywhere; }
.notes p { margin: .15rem 0; }
.fault, .answer .caution { border-inline-start: 4px solid #b45309; padding-inline-start: .6rem; }

.answer .post { font-size: 1.2rem; line-height: 1.8; white-space: pre-wrap; margin: 0 0 1rem; }
.answer mark { background: #ffe066; color: #111; font-weight: 700; padding: .1em .15em; }
.answer .tables { display: flex; flex-wrap: wrap; gap: 0 3rem; }
.answer .tables > div { flex: 1 1 18rem; }
.answer table, .answer tr, .answer th, .answer td { border: 0 !important; }
.answer table { width: 100%; }
.answer th, .answer td { padding: .15rem .5rem .15rem 0 !important; font-weight: 400; }
.answer th { text-align: start; }
.answer .findings { width: auto; margin-bottom: 1rem; }
.answer .findings th { font-weight: 600; white-space: nowrap; vertical-align: top; }
.answer .number { text-align: end; white-space: nowrap; font-variant-numeric: tabular-nums; }
.answer .track { width: 40%; }
.answer .bar { height: .8rem; background: #2563eb; border-radius: 2px; }
.answer .bar.against { background: none; border: 2px solid #b45309; }
"""
STYLE: dict[str, Any] = {
    # The usual fonts would be fetched from the web.
    "theme": gr.themes.Base(font=["system-ui", "sans-serif"], font_mono=["monospace"]).set(
        block_info_text_color="*body_text_color",
        block_title_text_color="*body_text_color",
        button_primary_background_fill="*primary_600",
    ),
    "css": CSS,
    "footer_links": [],
}
