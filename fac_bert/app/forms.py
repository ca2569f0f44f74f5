"""Plain HTML forms inside the page. A browser's own lists work by keyboard and on a phone."""

import secrets
from collections.abc import Mapping
from html import escape
from typing import Any

import gradio as gr

# Gradio patches new HTML into the old, which leaves each control as the user last set it.
RESET = """
let stamp;
new MutationObserver(() => {
  const form = element.querySelector("form");
  if (form && form.dataset.stamp !== stamp) {
    stamp = form.dataset.stamp;
    form.reset();
  }
}).observe(element, { subtree: true, childList: true, attributeFilter: ["data-stamp"] });
element.addEventListener("submit", (event) => event.preventDefault());
"""
# For an event that only the page sends. Each one counts, however fast they come.
OWN_EVENT: dict[str, Any] = {
    "api_visibility": "private",
    "show_progress": "hidden",
    "trigger_mode": "multiple",
}
ONCE: dict[str, Any] = OWN_EVENT | {"trigger_mode": "once"}  # A second press is ignored.


def form_component(script: str) -> gr.HTML:
    return gr.HTML(js_on_load=RESET + script)


def form_html(content: str) -> str:
    return f'<form class="plain" data-stamp="{secrets.token_hex(4)}">{content}</form>'


def select_html(title: str, name: str, options: Mapping[str, str], chosen: str) -> str:
    """`options` has what each value is shown as."""
    items = "".join(
        f'<option value="{escape(value)}"{" selected" * (value == chosen)}>{escape(shown)}</option>'
        for value, shown in options.items()
    )
    field = f'<select name="{name}" aria-label="{title}">{items}</select>'
    return f"<label><span>{title}</span>{field}</label>"
