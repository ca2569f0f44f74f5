"""One post, with a button for each word and a list of the classes."""

import hashlib
from collections.abc import Iterable, Sequence
from html import escape

from fac_bert.app.forms import form_html, select_html
from fac_bert.app.reporting.desk import Labelled
from fac_bert.app.wording import class_name
from fac_bert.model.processing import Span, split_words, words_in_spans

SCRIPT = """
const words = () => [...element.querySelectorAll(".words button")];
const field = (name) => element.querySelector(`[name=${name}]`);
function send(action) {
  const card = element.querySelector(".card");
  if (action === "save") card.dataset.guessed = "no";
  trigger("input", {
    action,
    key: card.dataset.key,
    label: field("own").value.trim() || field("label").value,
    words: words().flatMap((word, at) => (word.ariaPressed === "true" ? [at] : [])),
  });
}
element.addEventListener("click", ({ target }) => {
  if (target.matches(".words button")) {
    target.ariaPressed = target.ariaPressed !== "true";
    send("save");
  } else if (target.matches("button")) send(target.value);
});
element.addEventListener("change", ({ target }) => {
  if (target.name === "label") field("own").value = "";
  // The model's highlight was its reason for another class.
  if (target.closest(".card").dataset.guessed === "yes") {
    for (const word of words()) word.ariaPressed = false;
  }
  send("save");
});
// The words are one stop of the Tab key, and the arrows move among them.
element.addEventListener("keydown", ({ target, key }) => {
  if (!target.matches(".words button")) return;
  const step = { ArrowRight: 1, ArrowLeft: -1 }[key] * (target.matches(":dir(rtl)") ? -1 : 1);
  const next = words()[words().indexOf(target) + step];
  if (!next) return;
  for (const word of words()) word.tabIndex = word === next ? 0 : -1;
  next.focus();
});
"""


def key_of(text: str) -> str:
    """How the page names a post, since HTML doesn't give every text back as it was."""
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:16]


def spans_of(text: str, chosen: Iterable[int]) -> list[Span]:
    """Neighbouring words make one span."""
    marked, spans = set(chosen), list[Span]()
    for at, word in enumerate(split_words(text)):
        if at in marked:
            spans.append((spans.pop()[0] if at - 1 in marked else word.start, word.end))
    return spans


def editor_html(
    post: Labelled, labels: Sequence[str], number: int, total: int, *, is_checked: bool
) -> str:
    words = split_words(post.text)
    marked, parts, position = words_in_spans(words, post.spans), [], 0
    for at, word in enumerate(words):
        parts.append(
            f'{escape(post.text[position : word.start])}<button type="button" '
            f'tabindex="{-1 if at else 0}" aria-pressed="{str(at in marked).lower()}">'
            f"{escape(post.text[word.start : word.end])}</button>"
        )
        position = word.end
    classes = {label: class_name(label) for label in [*labels, post.label]}
    state = "as you saved it" if is_checked else "as the model labelled it"
    return form_html(f"""<div class="card" data-key="{key_of(post.text)}"
        data-guessed="{"no" if is_checked else "yes"}">
        <p>Post {number:,} of {total:,}, {state}. Press a word to highlight it, or to clear it.</p>
        <p class="words" dir="auto" role="group"
        aria-label="Highlighted words">{"".join(parts)}{escape(post.text[position:])}</p>
        <div class="line">{select_html("Label", "label", classes, post.label)}
        <label><span>Or a new class</span><input name="own" maxlength="60"></label></div>
        <div class="line actions">
        <button type="button" class="main" value="confirm">Right as shown</button>
        <button type="button" value="previous">Previous</button>
        <button type="button" value="next">Next</button>
        <button type="button" value="forget">Forget my answer</button></div></div>""")
