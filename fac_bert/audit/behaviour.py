"""Behavioural tests, in the manner of CheckList (Ribeiro et al. 2020).

The posts in `denials.jsonl` and the templates here are English, invented and model-labelled.
"""

import json
import random
import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from fac_bert.audit.cases import Case
from fac_bert.inference.predict import predict_texts
from fac_bert.model.processing import split_words, words_in_spans
from fac_bert.model.results import Prediction

DENIALS = Path(__file__).with_name("denials.jsonl")
TYPO_MIN_LETTERS = 5  # In a shorter word, two swapped letters often make another word.
PLACES = ("Nepal", "Manila", "Texas", "Mozambique", "Sumatra", "Lower Teska")
EVENTS = ("Hagupit", "Harvey", "Idai", "Orsolya")
TEMPLATES = (
    "At least 40 people dead in {place} after {event}, officials say",
    "Dozens injured in {place}, hospitals are full #{event}",
    "Two bridges and a school collapsed in {place} #{event}",
    "{event} has knocked out power and phone lines across {place}",
    "Thousands of families evacuated from {place} as {event} hits",
    "Still no word from 30 hikers missing in {place} since {event}",
    "Please donate blankets and rice for {event} survivors in {place}",
    "Volunteers and medical teams reach {place} with aid #{event}",
    "Warning for {place}: stay indoors and keep away from the coast #{event}",
    "Map of the areas of {place} that {event} has reached so far",
    "Thoughts and prayers for everyone in {place} #{event}",
    "My cat sleeps through anything, even the news about {event} in {place}",
)


@dataclass
class Outcome:
    """The trials of one test. A failure is a post, after the one that it should have equalled."""

    trials: int
    failures: list[tuple[Prediction, ...]]

    def summary(self) -> dict[str, Any]:
        passed = 1 - len(self.failures) / self.trials if self.trials else None
        return {"passed": passed, "trials": self.trials}


def behaviour(model: Any, cases: Sequence[Case], seed: int) -> dict[str, Outcome]:
    generator = random.Random(seed)
    texts = [case.prediction.post.text for case in cases]
    typos = [(text, _with_typo(case, generator)) for text, case in zip(texts, cases, strict=True)]
    names = [
        (each.format(place=PLACES[0], event=EVENTS[0]), each.format(place=place, event=event))
        for each, place, event in product(TEMPLATES, PLACES, EVENTS)
    ]
    return {
        "denials": denials(model),
        "names": _same_label(model, names),
        "typos": _same_label(model, typos),
        "capitals": _same_label(model, [(text, _in_capitals(text)) for text in texts]),
    }


def denials(model: Any) -> Outcome:
    """Where any word of a denied claim is highlighted, one of its denials must be too, whole."""
    rows = list(map(json.loads, DENIALS.read_text(encoding="utf-8").splitlines()))
    outcome = Outcome(0, [])
    for row, each in zip(rows, predict_texts(model, [row["text"] for row in rows]), strict=True):
        denying = [_words_of(phrase, each) for phrase in row["denial"]]
        if _words_of(row["claim"], each).difference(*denying) & each.highlight:
            outcome.trials += 1
            if not any(words <= each.highlight for words in denying):
                outcome.failures.append((each,))
    return outcome


def _words_of(phrase: str, prediction: Prediction) -> set[int]:
    post = prediction.post
    matches = re.finditer(rf"(?<!\w){re.escape(phrase)}(?!\w)", post.text)
    touched = words_in_spans(post.words, [match.span() for match in matches])
    return {index for index in touched if not post.words[index].is_punctuation}


def _with_typo(case: Case, generator: random.Random) -> str:
    """Two neighbouring letters swapped, inside any one word."""
    post = case.prediction.post
    places = [
        place
        for word in post.words
        if word.end - word.start >= TYPO_MIN_LETTERS and post.text[word.start : word.end].isalpha()
        for place in range(word.start + 1, word.end - 2)
    ]
    if not places:
        return post.text
    text, at = post.text, generator.choice(places)
    return text[:at] + text[at + 1] + text[at] + text[at + 2 :]


def _in_capitals(text: str) -> str:
    """Word by word, since `&amp;` and an escaped line break would not survive it."""
    for word in reversed(split_words(text)):
        if not word.is_punctuation:
            text = text[: word.start] + text[word.start : word.end].upper() + text[word.end :]
    return text


def _same_label(model: Any, pairs: Sequence[tuple[str, str]]) -> Outcome:
    pairs = [(before, after) for before, after in pairs if before != after]
    texts = list(dict.fromkeys(text for pair in pairs for text in pair))
    read = dict(zip(texts, predict_texts(model, texts), strict=True))
    trials = [(read[before], read[after]) for before, after in pairs if read[before].label]
    return Outcome(len(trials), [(a, b) for a, b in trials if a.label != b.label])
