"""Who a call is about: how many, who is vulnerable, animals, and whether help has come.

The head only marks words. Counts are added up and ages compared here, from the text as written.
"""

import re
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any

import numpy as np

from fac_bert.model.blocks import Block
from fac_bert.model.finders.counting import ENGLISH_NUMBERS, value_of
from fac_bert.model.finders.finder import (
    FOUND_LOGIT,
    SPANS,
    Arrays,
    Fields,
    Finder,
    Reported,
    Taught,
    Tokens,
    as_lists,
)
from fac_bert.model.finders.signs import peak_logits, sign_loss, sign_targets
from fac_bert.model.processing import SENTENCE_END, Span, merged

VULNERABLE = ("child", "elderly", "pregnant", "disabled", "ill")
# The kinds of words behind each column. "one" is a single person who is listed beside a count.
DETAILS = {
    "people": ("count", "one"),
    "vulnerable": ("age", *VULNERABLE),
    "animals": ("animals",),
    "resolved": ("resolved",),
}
KINDS = [kind for kinds in DETAILS.values() for kind in kinds]
THRESHOLDS = {"count": 0.0, "one": -1.5}  # No number is better than a wrong or a low one.
AGES = {"child": range(18), "elderly": range(65, 120)}
MOST_ADDED_COUNTS = 3

_NEXT_WORD = re.compile(r" ?(\w{1,4})")
_COPULA = re.compile(r" (?:are|is|son|são|sont) (?:an? )?", re.I)
_PART_AFTER = re.compile(r" (?:of them|of whom|de ellos|deles|davon|tanesi)\b", re.I)
_PART_BEFORE = re.compile(r"\b(?:including|incl\.?|incluyendo|incluindo|dont|darunter) \Z", re.I)

Marked = Mapping[str, Sequence[Span]]


def _head(config: Any) -> Any:
    from fac_bert.model.finders.heads import TokenHead

    return TokenHead(config, len(KINDS))


def _decode(
    block: Block,
    batches: list[np.ndarray],
    logits: list[np.ndarray],
    urgency: Sequence[float | None] = (),
    address_spans: Sequence[Sequence[Span]] = (),
) -> Fields:
    peaks = peak_logits(block, batches, logits, KINDS)
    shown = {kind: each > THRESHOLDS.get(kind, FOUND_LOGIT) for kind, each in peaks.items()}
    shown["count"] &= peaks["count"] >= peaks["age"]
    shown["age"] &= ~shown["count"]
    shown["one"] &= ~shown["count"]
    shown["resolved"] &= ~_is_refuted(block, shown["resolved"])
    found = [dict[str, Any]() for _ in block.texts]
    if posts := np.unique(block.words.post[np.any([*shown.values()], 0)]).tolist():
        spans = {kind: block.spans(marked) for kind, marked in shown.items()}
        for post in posts:
            marked: dict[str, Sequence[Span]] = {kind: each[post] for kind, each in spans.items()}
            for kind in ("count", "age") if address_spans else ():  # Neither is a house's number.
                marked[kind] = [s for s in marked[kind] if not _is_within(s, address_spans[post])]
            if urgency and (urgency[post] or 0) > 0.5:  # Help hasn't come to one who still calls.
                marked["resolved"] = ()
            found[post] = details_of(block.texts[post], marked, block.config.number_words or {})
    return {"details": found}


def _is_refuted(block: Block, claims: np.ndarray) -> np.ndarray:
    """For each word, whether its post goes on to say something like "not true" after its claims."""
    words = block.words
    refutes = block.lexicon.opens(words.reading, block.config.refutations or ())
    return np.isin(words.post, words.post[refutes & words.is_after_all(claims, len(block.texts))])


def _is_within(span: Span, addresses: Sequence[Span]) -> bool:
    """Not at an address's end, where the address more likely took in a number too many."""
    return any(start <= span[0] and span[1] < end for start, end in addresses)


def details_of(text: str, marked: Marked, number_words: Mapping[str, int]) -> dict[str, Any]:
    """The value and the spans of each column that the post has something for."""

    def values(kind: str) -> dict[Span, int]:
        found = {span: value_of(text[slice(*span)], number_words) for span in marked[kind]}
        return {span: value for span, value in found.items() if value is not None}

    details: dict[str, Any] = {}
    of_animals = {start - gap for start, _ in marked["animals"] for gap in (0, 1)}  # "3 dogs"
    if counts := {
        s: value for s, value in values("count").items() if value and s[1] not in of_animals
    }:
        new = (span for span in counts if not _is_said_again(text, span, counts))
        apart = (span for span in new if not _is_among_earlier(text, span, counts, marked))
        people = sum(counts[span] for span in apart) + len(marked["one"])
        details["people"] = people, sorted([*counts, *marked["one"]])
    ages = values("age")
    groups = {
        group: [*marked[group], *(span for span in ages if ages[span] in AGES.get(group, ()))]
        for group in VULNERABLE
    }
    if spans := merged([span for own in groups.values() for span in own]):
        details["vulnerable"] = [group for group in groups if groups[group]], spans
    return details | {
        name: (True, marked[name]) for name in ("animals", "resolved") if marked[name]
    }


def _is_said_again(text: str, span: Span, counts: Mapping[Span, int]) -> bool:
    """Whether an earlier sentence has the same count, and not of something else."""

    def counted(end: int) -> str:
        return found[1].casefold() if (found := _NEXT_WORD.match(text, end)) else ""

    return any(
        value == counts[span]
        and SENTENCE_END.search(text, end, span[0])
        and len({counted(end), counted(span[1])} - {""}) < 2
        for (_, end), value in counts.items()
    )


def _is_among_earlier(text: str, span: Span, counts: Mapping[Span, int], marked: Marked) -> bool:
    """As the second is in "5 of us, two are kids"."""
    copula = _COPULA.match(text, span[1])
    is_part = (
        (copula and any(start == copula.end() for g in VULNERABLE for start, _ in marked[g]))
        or _PART_AFTER.match(text, span[1])
        or _PART_BEFORE.search(text, max(0, span[0] - 20), span[0])
    )
    return bool(is_part) and any(n > counts[span] for own, n in counts.items() if own < span)


def _column(name: str, kind: Any, otherwise: Any, joiner: str | None = None) -> Reported:
    def value(result: Any, _: str) -> Any:
        found = result.details or {}
        return found[name][0] if name in found else otherwise()

    return Reported(kind, value, joiner)


def _read_people(cell: Any) -> dict[str, Any]:
    """The numbers in the post that add up to the cell's, if there are such."""
    if not (people := cell.count()):
        return {"people": {}}
    numbers = {each.span(): int(each[0]) for each in re.finditer(r"\b\d{1,6}\b", cell.text[:1000])}
    small = [span for span in numbers if 0 < numbers[span] <= people][:20]
    for size in range(1, MOST_ADDED_COUNTS + 1):
        sums = [s for s in combinations(small, size) if sum(map(numbers.__getitem__, s)) == people]
        if len(sums) == 1:
            return {"people": {"count": list(sums[0])}}
        if sums:
            break
    return {"people": {"count": [], "one": None}}


def _read_vulnerable(cell: Any) -> dict[str, Any]:
    groups: dict[str, Any] = {name: [] for name in cell.choices(VULNERABLE)}
    return {"vulnerable": groups | {"age": None} if groups else {}}


def _yes_or_no(name: str) -> Taught:
    return Taught(name, lambda cell: {name: {name: []} if cell.is_yes() else {}}, "yes, no")


def _targets(known: Any, tokens: Tokens, config: Any) -> Arrays:
    answers = {kind: getattr(known, name) for name, kinds in DETAILS.items() for kind in kinds}
    return sign_targets(answers, tokens)


DETAIL_FINDER = Finder(
    name="details",
    output="detail_logits",
    head=_head,
    settings={"number_words": ENGLISH_NUMBERS},
    fields=("details",),
    decode=_decode,
    consults=("urgency", "address_spans"),
    columns={
        "people": _column("people", int, lambda: None),
        "vulnerable": _column("vulnerable", [str], list, ", "),
        "animals": _column("animals", bool, bool),
        "resolved": _column("resolved", bool, bool),
        "detail_spans": Reported(
            dict.fromkeys(DETAILS, SPANS),
            lambda result, _: {
                k: as_lists(spans) for k, (_, spans) in (result.details or {}).items()
            },
        ),
    },
    answers=tuple(DETAILS),
    taught=(
        Taught("people", _read_people, "a whole number"),
        Taught("vulnerable", _read_vulnerable, f"any of {', '.join(VULNERABLE)}"),
        *map(_yes_or_no, ("animals", "resolved")),
    ),
    targets=_targets,
    loss=sign_loss,
    loss_weight=0.8,
)
