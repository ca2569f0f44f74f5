"""Results with every column, from a few keywords, to measure the report without a model.

The labels are poor. They only give the report about as much to do as a model's would.
"""

import re
from typing import Any

from fac_bert.model.finders.needs import NEEDS

CLASSES = {
    "requests_or_urgent_needs": r"need|help|ayuda|necesit",
    "injured_or_dead_people": r"dead|kill|injur|muert|herid",
    "caution_and_advice": r"warn|alert|prepar|evacua",
    "sympathy_and_support": r"pray|safe|fuerza",
    "other_relevant_information": r"\w",
}
NEED_WORDS = (
    "rescue|trapped|atrapad",
    "medic|injur",
    "water|agua",
    "food|comida",
    "shelter|evacua",
)
PLACE = re.compile(r"\b(?:in|at|near|to|en) (#?[A-Z]\w+(?:[ -][A-Z]\w+)*)")
HIGHLIGHTED_CHARACTERS = 30


def answers(text: str) -> dict[str, Any]:
    found = ((label, re.search(words, text, re.IGNORECASE)) for label, words in CLASSES.items())
    label, start = next(((label, m.start()) for label, m in found if m), (list(CLASSES)[-1], 0))
    end = min(len(text), start + HIGHLIGHTED_CHARACTERS)
    need_spans = {
        need: [list(match.span())]
        for need, words in zip(NEEDS, NEED_WORDS, strict=True)
        if (match := re.search(rf"(?:{words})\w*", text, re.IGNORECASE))
    }
    places = list(PLACE.finditer(text))
    return {
        "predicted_label": label,
        "confidence": 0.8,
        "rationale_spans": [[start, end]],
        "rationale_text": text[start:end],
        "status": "ok",
        "urgency": 0.6 + 0.3 * bool(need_spans) if label == next(iter(CLASSES)) else 0.1,
        "needs": ", ".join(need_spans),
        "need_spans": need_spans,
        "places": "; ".join(place[1] for place in places),
        "place_spans": [list(place.span(1)) for place in places],
    }
