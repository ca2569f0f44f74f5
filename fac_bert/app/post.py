"""The tab for one typed post: its label, its highlight and each word's evidence."""

from collections.abc import Callable
from html import escape
from typing import Any

import gradio as gr

from processing_fac_bert import marked_html

SHOWN_CLASSES = 4
# Invented.
EXAMPLES = [
    "Two families are trapped on the school roof in Lower Teska, please send a boat",
    "The river bridge has collapsed and power lines are down along Mill Road #TeskaFloods",
    "Flash flood warning until 9pm, stay away from the river",
    "finally tried that new noodle place, 10/10 would go again",
]
UNREAD = {
    "empty": "There are no words in this post.",
    "unreadable": "The model knows none of this post's words, so it has no label.",
    "too_long": "This post is too long for the model.",
}
CSS = """
.answer .post { font-size: 1.2rem; line-height: 1.8; white-space: pre-wrap; margin: 0 0 1rem; }
.answer { overflow-wrap: anywhere; }
.answer mark { background: #ffe066; color: #111; font-weight: 700; padding: .1em .15em; }
.answer .caution { border-inline-start: 4px solid #b45309; padding-inline-start: .6rem; }
.answer .tables { display: flex; flex-wrap: wrap; gap: 0 3rem; }
.answer .tables > div { flex: 1 1 18rem; }
.answer table, .answer tr, .answer th, .answer td { border: 0 !important; }
.answer table { width: 100%; }
.answer th, .answer td { padding: .15rem .5rem .15rem 0 !important; font-weight: 400; }
.answer th { text-align: start; }
.answer .number { text-align: end; white-space: nowrap; font-variant-numeric: tabular-nums; }
.answer .track { width: 40%; }
.answer .bar { height: .8rem; background: #2563eb; border-radius: 2px; }
.answer .bar.against { background: none; border: 2px solid #b45309; }
"""

Entries = list[dict[str, Any]]  # The pipeline's result for a post, with `top_k=None`.


def add_post_tab(classify: Callable[[str], Entries], caution: Callable[[str], str]) -> None:
    def answer(text: str) -> str:
        return answer_html(text, classify(text), caution(text))

    post = gr.Textbox(label="Post", placeholder="Type or paste a post", lines=1, max_lines=8)
    button = gr.Button("Classify", variant="primary")
    shown = gr.HTML()
    gr.on([button.click, post.submit], answer, post, shown, api_name="classify")
    gr.Examples(EXAMPLES, post, shown, answer, run_on_click=True, cache_examples=False)


def answer_html(text: str, entries: Entries, caution: str = "") -> str:
    best = entries[0]
    if best["label"] is None:
        return f'<div class="answer"><p class="caution">{UNREAD[best["status"]]}</p></div>'
    spans = [(span["start"], span["end"]) for span in best["rationale"]]
    voters = [word for word in best["words"] if word["attention"]]
    largest = max(abs(word["evidence"]) for word in voters) or 1.0
    evidence = [_row(w["text"], f"{w['evidence']:+.2f}", w["evidence"] / largest) for w in voters]
    classes = [_row(_name(e), f"{e['score']:.0%}", e["score"]) for e in entries[:SHOWN_CLASSES]]
    note = f'<p class="caution">{escape(caution)}</p>' if caution else ""
    return f"""<div class="answer" aria-live="polite">
        <h2>{escape(_name(best))} · {best["score"]:.0%}</h2>{note}
        <p class="post" dir="auto">{marked_html(text, spans)}</p>
        <div class="tables">
        <div><h3>Each word's evidence</h3><table class="evidence">{"".join(evidence)}</table>
        <p>Plus is for this class, and minus against it. Other words have no vote.</p></div>
        <div><h3>Likeliest classes</h3><table>{"".join(classes)}</table></div>
        </div></div>"""


def _name(entry: dict[str, Any]) -> str:
    return str(entry["label"]).replace("_", " ")


def _row(name: str, figure: str, share: float) -> str:
    bar = f'<div class="bar{" against" * (share < 0)}" style="width:{abs(share):.0%}"></div>'
    return (
        f'<tr><th><bdi>{escape(name)}</bdi></th><td class="number">{figure}</td>'
        f'<td class="track">{bar}</td></tr>'
    )
