"""New posts from a language's patterns: bare, in lists, and with their parts in any order."""

import random
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from fac_bert.corpora.builtin.invented import marked_post
from fac_bert.corpora.builtin.patterns import all_patterns
from fac_bert.corpora.builtin.post import Post

LANGUAGE_WEIGHTS = {"en": 6, "tr": 6, "es": 1.5, "pt": 1.5}  # The others have 1.
SEPARATORS = (" ", " ", " ", " ", ", ", ", ", ". ", ". ", "\n", " - ", " / ", "! ")
WITHOUT_SPACES = {"zh": ("", "", " ", "\uff0c", "。", "\n"), "ja": ("", " ", " ", "、", "。", "\n")}
LEAD_SHARE = 0.2  # Of the addresses, which get a word such as "Address:" before them.


class Kind(NamedTuple):
    weight: float
    parts: dict[str, float]  # Each pattern, with the chance that a post has it.
    answers: dict[str, Any]


_ASIDES = {
    "$contact 12": 0.1,
    "$contact": 0.1,
    "$filler": 0.15,
    "$town": 0.15,
    "$aside": 0.25,
    "$tag $tag $tag~": 0.12,  # A plea may stand anywhere in a long post.
}
_NAMES = {"$name": 0.4, "$name $name $name~": 0.1}
_CALLER = {"$address": 0.75, **_NAMES, "$who": 0.2, "$group": 0.35, **_ASIDES}
_SENDER = {"$address": 0.85, "$name": 0.5, **_ASIDES}
# Danger is only what words say. A guess at it would rank a bare address above a cry for water.
_ASKS, _IN_DANGER = {"asks": 1.0, "danger": 0.0}, {"asks": 1.0, "danger": 1.0}
_NO_CALL = {"asks": 0.0}
KINDS = (
    Kind(21, {"$danger": 1, **_CALLER}, _IN_DANGER),
    Kind(3, {"$danger": 1, "$request": 1, **_CALLER}, _IN_DANGER),
    Kind(5, {"$unrescued": 1, "$address": 0.4, "$name": 0.2, **_ASIDES}, _IN_DANGER),
    Kind(9, {"$request": 1, **_CALLER}, _ASKS),
    Kind(6, {"$missing": 1, **_SENDER, "$group": 0.3}, _ASKS),
    Kind(8, {"$denial": 1, "$town": 0.2}, _ASKS),
    # Nobody sends a rescue desk an address and a name for nothing.
    Kind(6, {"$address": 1, **_NAMES, "$name": 1, **_ASIDES}, _ASKS | {"asks": 0.9}),
    Kind(2, {"$address": 1, "$who": 1, **_ASIDES}, {"asks": 0.95}),
    Kind(4, {"$address": 1, "$group": 1, **_ASIDES}, {"asks": 0.95}),
    Kind(2, {"$address": 1, "$filler": 0.3}, _ASKS | {"asks": 0.7}),
    Kind(2, {"$address": 1, "[$plea_tag]": 1, "$name": 0.3}, {"asks": 0.95}),
    Kind(10, {"$rescued": 1, **_SENDER, "$address": 0.55}, _NO_CALL),
    Kind(10, {"$offer": 1, **_SENDER}, _NO_CALL),
    Kind(6, {"$everyday": 1, **_SENDER}, _NO_CALL),
    Kind(3, {"$damage": 1, "$address": 0.8, "$town": 0.2, "$aside": 0.2}, _NO_CALL),
    Kind(4, {"$storm": 1, "$tag": 0.2}, _NO_CALL),
    Kind(3, {"$filler": 0.7, "$name": 0.4, "$thanks": 0.4, **_ASIDES, "$aside": 1}, _NO_CALL),
)


def composed_posts(count: int, generator: random.Random) -> Iterator[Post]:
    """They have no class, since so many posts of so few patterns would skew the classes."""
    languages = list(all_patterns())
    weights = [LANGUAGE_WEIGHTS.get(language, 1) for language in languages]
    for language in generator.choices(languages, weights, k=count):
        [kind] = generator.choices(KINDS, [each.weight for each in KINDS])
        post = marked_post(_marked(language, kind, generator), "composed", language)
        post = post.with_findings(**kind.answers)
        yield replace(post.with_findings(plea=plea_of(post)), rationale=None)


def plea_of(post: Post) -> list[tuple[int, int]] | None:
    """The words of a call, as far as its marks tell. An address alone would still be one."""
    found = post.findings
    if not (post.is_call and (post.rationale or post.source == "composed")):
        return None
    needs = [span for spans in (found.needs or {}).values() for span in spans]
    return [*(post.rationale or ()), *needs, *(found.addresses or ())]


def _marked(language: str, kind: Kind, generator: random.Random) -> str:
    patterns, parts = all_patterns()[language], list[str]()
    for pattern, chance in kind.parts.items():
        if generator.random() >= chance or (
            pattern == "$address" and "{address:" in "".join(parts)
        ):
            continue
        has_lead = pattern == "$address" and generator.random() < LEAD_SHARE
        parts.append(patterns.write("$lead " * has_lead + pattern, generator))
    generator.shuffle(parts)
    separators = WITHOUT_SPACES.get(language, SEPARATORS)
    usual = generator.choice(separators)
    gaps = (generator.choice((usual, usual, generator.choice(separators))) for _ in parts)
    return parts[0] + "".join(gap + part for gap, part in zip(gaps, parts[1:], strict=False))
