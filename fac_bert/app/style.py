"""How the page looks."""

from typing import Any

import gradio as gr

CSS = """
.gradio-container { width: 100%; max-width: 84rem !important; margin: auto; }
.app.fillable { padding-inline: min(2rem, 3vw) !important; }
.heading h1 { margin: 0; }
.html-container { padding: 0 !important; }
.answer, .notes, .plain, .heading, .comparison { overflow-wrap: anywhere; }
.notes p { margin: .15rem 0; }
.fault, .answer .caution { border-inline-start: 4px solid #b45309; padding-inline-start: .6rem; }
.working { display: block; font-variant-numeric: tabular-nums; }
.working progress { display: block; width: 100%; height: 1rem; }
iframe.report { width: 100%; height: 90vh; border: 1px solid #94a3b8; border-radius: 6px; }

.plain fieldset, .plain .card { border: 1px solid var(--border-color-primary); border-radius: 6px;
  padding: .75rem; margin: 0 0 .5rem; min-width: 0; }
.plain .line { display: flex; flex-wrap: wrap; gap: .5rem .75rem; align-items: end; }
.plain .top { display: flex; gap: .75rem; align-items: center; justify-content: space-between; }
.plain p { margin: .25rem 0; }
.plain label { flex: 1 1 9rem; min-width: 0; }
.plain label span { display: block; font-size: .85rem; }
.plain select, .plain input, .plain button { min-height: 2.5rem; padding: .3rem .7rem;
  font: inherit; border: 1px solid #94a3b8; border-radius: 4px; margin: 0;
  color: var(--body-text-color);
  background-color: var(--background-fill-primary); }
.plain select, .plain input { width: 100%; padding-inline-end: 2rem; }
.plain button { cursor: pointer; flex: none; }
.plain button:disabled { opacity: .45; cursor: default; }
.plain button.main { background: #2563eb; border-color: #2563eb; color: #fff; font-weight: 600; }
.plain :focus-visible { outline: 3px solid #2563eb; outline-offset: 1px; }
.plain .words { font-size: 1.2rem; line-height: 2.1; white-space: pre-wrap; margin: .5rem 0; }
.plain .words button { min-height: 0; padding: 0 .1em; border: 0; line-height: 1.7; }
.plain .words button:hover { text-decoration: underline; }
.plain .words button[aria-pressed=true] { background: #ffe066; color: #111; font-weight: 700; }
.plain .actions { margin-top: .75rem; }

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

.comparison table, .comparison tr { border: 0 !important; }
.comparison th, .comparison td { border: 0 !important; text-align: start;
  border-bottom: 1px solid var(--border-color-primary) !important; overflow-wrap: normal; }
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
