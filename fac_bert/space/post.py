"""The tab for one typed post: its label, its highlight, each word's evidence and its findings."""

from html import escape
from typing import Any

import gradio as gr

from fac_bert.cases.posts import CALL_URGENCY
from fac_bert.corpora.language import foreign_languages
from fac_bert.model.pipeline import FacBertPipeline
from fac_bert.model.processing import marked_html

SHOWN_CLASSES = 4
# Invented.
EXAMPLES = [
    "Two families are trapped on the roof at 14 Mill Road, please send a boat",
    "The river bridge has collapsed and power lines are down along Mill Road #TeskaFloods",
    "Flash flood warning until 9pm, stay away from the river",
    "finally tried that new noodle place, 10/10 would go again",
]
DETAIL_TITLES = {
    "people": "People",
    "vulnerable": "Vulnerable",
    "animals": "Animals",
    "resolved": "Help has come",
}
UNREAD = {
    "empty": "There are no words in this post.",
    "unreadable": "The model knows none of this post's words, so it has no label.",
    "too_long": "This post is too long for the model.",
}

Entries = list[dict[str, Any]]  # The pipeline's result for a post, with `top_k=None`.


def add_post_tab(pipeline: FacBertPipeline) -> None:
    def answer(text: str) -> str:
        (found,) = foreign_languages([text], pipeline.model.config.languages or ["en"])
        warning = f"This post seems to be in a language ({found}) that the model wasn't trained on."
        return answer_html(text, pipeline(text, top_k=None), warning if found else "")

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
        <p class="post" dir="auto">{marked_html(text, spans)}</p>{_findings(text, best)}
        <div class="tables">
        <div><h3>Each word's evidence</h3><table class="evidence">{"".join(evidence)}</table>
        <p>Plus is for this class, and minus against it. Other words have no vote.</p></div>
        <div><h3>Likeliest classes</h3><table>{"".join(classes)}</table></div>
        </div></div>"""


def _findings(text: str, entry: dict[str, Any]) -> str:
    """Only what the model has heads for."""

    def quoted(spans: Any) -> str:
        return f" (“{', '.join(text[a:b] for a, b in spans)}”)" if spans else ""

    found = {}
    if (urgency := entry.get("urgency")) is not None:
        verdict = "a call for help" if urgency > CALL_URGENCY else "not a call for help"
        found["Urgency"] = (
            f"{urgency * 100:.0f} of 100: {verdict}{quoted(entry.get('urgency_spans'))}"
        )
    if "needs" in entry:
        needs = [need + quoted(entry["need_spans"].get(need)) for need in entry["needs"]]
        found["Needs"] = "; ".join(needs) or "none found"
    for name in filter(entry.__contains__, ("places", "addresses", "names")):
        found[name.title()] = "; ".join(entry[name]) or "none found"
    for name, spans in entry.get("detail_spans", {}).items():
        value = ", ".join(entry[name]) if isinstance(entry[name], list) else entry[name]
        found[DETAIL_TITLES[name]] = f"{'yes' if value is True else value}{quoted(spans)}"
    rows = [f"<tr><th>{name}</th><td>{escape(value)}</td></tr>" for name, value in found.items()]
    return f'<table class="findings">{"".join(rows)}</table>' if rows else ""


def _name(entry: dict[str, Any]) -> str:
    return str(entry["label"]).replace("_", " ")


def _row(name: str, figure: str, share: float) -> str:
    bar = f'<div class="bar{" against" * (share < 0)}" style="width:{abs(share):.0%}"></div>'
    return (
        f'<tr><th><bdi>{escape(name)}</bdi></th><td class="number">{figure}</td>'
        f'<td class="track">{bar}</td></tr>'
    )
