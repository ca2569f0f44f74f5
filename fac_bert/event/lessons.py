"""An event's decisions as what a model can learn: one lesson for each wording."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from fac_bert.corpora.findings import Findings
from fac_bert.corpora.rationales import find_snippet
from fac_bert.event.decisions import CORRECTION, MARK, Decisions
from fac_bert.event.file.cells import storable
from fac_bert.event.file.event import Event
from fac_bert.event.sameness import words_of
from fac_bert.model.finders.counting import ENGLISH_NUMBERS, value_of
from fac_bert.model.finders.needs import NEEDS
from fac_bert.model.processing import Span

RETWEET = re.compile(r"^(?:RT @\w+:? +)+")


@dataclass(frozen=True)
class Lesson:
    text: str
    origin: str  # The event and the post, for messages.
    label: str | None  # Only ever a person's.
    rationale: list[Span] | None
    findings: Findings


def lessons_of(event: Event) -> list[Lesson]:
    reader = _Reader(event)
    lessons = map(reader.lesson, reader.copies.values())
    return [lesson for lesson in lessons if lesson.label or lesson.findings != Findings()]


def wording_of(text: str) -> int:
    """What a post shares with its copies and retweets."""
    return words_of(RETWEET.sub("", text).casefold())


class _Reader:
    def __init__(self, event: Event) -> None:
        self._event, self._decisions = event, Decisions(event.decisions())
        decided = self._decisions.decided
        posts = event.database.execute("SELECT post, text FROM posts")
        self._texts = {number: text for number, text in posts if number in decided}
        self._wordings = {number: wording_of(text) for number, text in self._texts.items()}
        # For each wording, its posts in the order in which they were last decided. 0 is a sheet's.
        self.copies: defaultdict[int, list[tuple[int, str]]] = defaultdict(list)
        for text in self._decisions.of_texts:
            self.copies[wording_of(text)].append((0, text))
        standing = self._decisions.standing(MARK, CORRECTION)
        said = [d for d in standing if d.kind == CORRECTION or "call" in d.value]
        turns = {post: turn for turn, decision in enumerate(said) for post in decision.posts}
        for number in sorted(turns.keys() & self._texts.keys(), key=turns.__getitem__):
            self.copies[self._wordings[number]].append((number, self._texts[number]))

    def lesson(self, copies: list[tuple[int, str]]) -> Lesson:
        """Where copies disagree, the one that was decided last is right."""
        sayings = [(text, self._decisions.said_of(number, text)) for number, text in copies]
        marked = [text for text, own in sayings if own.get("spans") or own.get("plea")]
        text, said = (marked or [copies[-1][1]])[-1], dict[str, Any]()
        for own_text, own in sayings:
            if own.get("label", said.get("label")) != said.get("label"):
                said.pop("spans", None)  # They were the reason for another class.
            said |= {k: v for k, v in own.items() if own_text == text or k not in ("spans", "plea")}
        numbers = [number for number, _ in copies if number]
        text, label = storable(text), said.get("label") or None
        return Lesson(
            text,
            f"{self._event.path}, " + (f"post {numbers[0]}" if numbers else "a loaded correction"),
            label and storable(label),
            _within(said.get("spans"), text) if label else None,
            Findings(**self._call(said, text, numbers), **self._details(said, text, numbers)),
        )

    def _call(self, said: dict[str, Any], text: str, numbers: list[int]) -> dict[str, Any]:
        """Nobody was asked whether a life is in danger, so that is never taught."""
        plea = _within(said.get("plea"), text)
        if said.get("call") is False:
            return {"asks": 0.0}
        if plea or (said.get("call") and self._is_the_plea(numbers)):
            return {"asks": 1.0, "plea": plea}
        return {}

    def _is_the_plea(self, numbers: list[int]) -> bool:
        """A case is a call though it has a post of thanks, so its most urgent one stands for it."""

        def urgency(number: int) -> float:
            answers = self._event.answers(number - 1, number)
            return max((answer.get("urgency") or 0 for answer in answers), default=0)

        others = self._said_with("call", numbers)
        return not others or max(map(urgency, numbers)) >= max(map(urgency, others))

    def _details(self, said: dict[str, Any], text: str, numbers: list[int]) -> dict[str, Any]:
        """These were said of a whole case, and often learned by phone."""

        def is_alone(name: str) -> bool:
            return not self._said_with(name, numbers)

        found: dict[str, Any] = {}
        if said.get("needs") is not None:
            # No post shows a need that its case lacks, but any one of them may show the others.
            words: list[Span] | None = [] if is_alone("needs") else None
            found["needs"] = {need: words for need in NEEDS if need in said["needs"]}
        address = said.get("address") and find_snippet(text, said["address"])
        if address:
            found["addresses"] = [address]
        elif "address" in said and not said["address"] and is_alone("address"):
            found["addresses"] = []
        if said.get("people"):
            if len(counts := _numbers(text, said["people"], address or None)) == 1:
                found["people"] = {"count": counts}
        elif "people" in said and is_alone("people"):
            found["people"] = {}
        return found

    def _said_with(self, name: str, numbers: list[int]) -> list[int]:
        """The posts of other wordings that the last decision on `name` was about too."""
        standing = self._decisions.standing(MARK, CORRECTION, on=numbers)
        last = [decision for decision in standing if name in decision.value][-1:]
        own = {self._wordings[number] for number in numbers}
        posts = (post for decision in last for post in decision.posts if post in self._wordings)
        return [post for post in posts if self._wordings[post] not in own]


def _numbers(text: str, value: int, address: Span | None) -> list[Span]:
    """Where the text has this number, outside its address."""
    start, end = address or (0, 0)
    words = (word for word in re.finditer(r"\w+", text) if not start <= word.start() < end)
    return [word.span() for word in words if value_of(word[0], ENGLISH_NUMBERS) == value]


def _within(spans: Iterable[Span] | None, text: str) -> list[Span] | None:
    return [(start, end) for start, end in spans or () if 0 <= start < end <= len(text)] or None
