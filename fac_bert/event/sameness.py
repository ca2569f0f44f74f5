"""The one rule of when two rows are the same post. In doubt they are two.

They are the same if they have the same words and the same long id. Otherwise they must have the
same words, agree in all that both state, and both state an id or a time of day. Rows with neither
must also stand beside the same words. And each known post accounts for one row of an export, since
people do send the same words twice.

A message that was sent in, and has no long id, is known by its `delivery` as if that were one.
Two pictures or recordings that differ are two posts, whatever else they share.
"""

import re
import unicodedata
from collections import defaultdict, deque
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from hashlib import blake2b
from itertools import product
from typing import NamedTuple

from fac_bert.platforms.parsed import Post
from fac_bert.platforms.times.parsing import DAY_FIRST, read_time

LONG_ID_CHARACTERS = 7  # A shorter id may be a row's number, which any other file has too.
IDS = frozenset({"id", "number"})
TELLING = IDS | {"minute"}
# Half of an emoji, as it is read and as CSV writes it, and the "?" that Parquet writes for it.
STORED_HALF = re.compile(r"[\ud800-\udfff]|\\ud[89a-f][0-9a-f]{2}")
NO_LETTER = re.compile(r"[\W_]")

Facts = dict[str, str | int]


class Signs(NamedTuple):
    """What a post is known by. Events store these, so a change to them needs a migration."""

    words: int
    facts: Facts
    before: int | None = None  # The words of the rows beside it, in its export.
    after: int | None = None

    @property
    def id(self) -> str | int | None:
        return self.facts.get("id", self.facts.get("number"))

    def without_number(self) -> "Signs":
        return self._replace(facts={k: v for k, v in self.facts.items() if k != "number"})


def words_of(text: str) -> int:
    """The same however a format has stored the text. Of a million, two collide once in 10^7."""
    if not text.isascii() or "\\" in text:
        text = unicodedata.normalize("NFC", STORED_HALF.sub("?", text))
    digest = blake2b(" ".join(text.split()).encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def facts_of(post: Post) -> Facts:
    facts: Facts = {}
    id_ = post.id and post.id.removesuffix(".0")
    if post.delivery and len(id_ or "") < LONG_ID_CHARACTERS:
        facts["id"] = post.delivery
    elif id_:
        is_number = id_.isdecimal() and len(id_) < LONG_ID_CHARACTERS
        facts |= {"number": int(id_)} if is_number else {"id": ascii(id_)[1:-1]}
    if when := post.when or (post.written_time and read_time(post.written_time, DAY_FIRST)):
        at = when.at
        # A file may leave open which is the day and which the month.
        facts["date"] = at.year * 10_000 + min(at.month, at.day) * 100 + max(at.month, at.day)
        if post.when:
            facts["month"] = at.month
        if when.precision != "day":
            facts["minute"] = at.hour * 60 + at.minute
        if when.precision == "seconds":
            facts["second"] = at.second
    elif post.written_time:  # A time that can't be read is the same only as one written alike.
        facts["date"] = facts["minute"] = words_of(post.written_time)
    for name, cell in (("author", post.author), ("contact", post.contact)):
        if cell:  # A spreadsheet drops the "+" of a number, and some exports the "@" of a name.
            facts[name] = NO_LETTER.sub("", cell.casefold()) or cell
    if post.position:
        facts["position"] = "{:.5f} {:.5f}".format(*post.position)
    if post.media and post.media.checksum:
        facts["file"] = post.media.checksum
    return facts


def firsts(rows: Sequence[Signs]) -> list[int]:
    """For each row of an export, the first that is the same post. Only an id can show that."""
    seen: dict[Hashable, int] = {}
    return [
        at if row.id is None else seen.setdefault(_long_id(row) or _key(row, row.facts), at)
        for at, row in enumerate(rows)
    ]


def pair_up(
    rows: Mapping[int, Signs], known: Mapping[int, Signs], met: set[int], *, words_suffice: bool
) -> dict[int, int]:
    """For the rows that are known, their posts. `met` has those that earlier rows were, and grows.

    With `words_suffice`, the user has said that the export is a later one of the same posts.
    """
    by_id = {key: post for post, signs in known.items() if (key := _long_id(signs))}
    pairs = {at: by_id[key] for at, row in rows.items() if (key := _long_id(row)) in by_id}
    met.update(pairs.values())
    row_kinds, known_kinds = _by_kind(rows, but=pairs), _by_kind(known)
    # Those with the most in common choose first.
    for own, other in sorted(product(row_kinds, known_kinds), key=lambda p: -len(p[0] & p[1])):
        shared = sorted(own & other)
        has_id = not IDS.isdisjoint(shared)
        if "file" in own | other and TELLING.isdisjoint(shared):  # Its words are none, or few.
            continue
        is_enough = words_suffice or not TELLING.isdisjoint(shared)
        for sides in [()] if is_enough else [("before", "after"), ("before",), ("after",)]:
            waiting = defaultdict[Hashable, deque[int]](deque)
            for post in known_kinds[other]:
                if has_id or post not in met:
                    waiting[_key(known[post], shared, sides)].append(post)
            waiting.pop(None, None)
            for at in row_kinds[own]:
                if at not in pairs and (posts := waiting.get(_key(rows[at], shared, sides))):
                    pairs[at] = posts[0] if has_id else posts.popleft()
                    met.add(pairs[at])
    return pairs


class Numbering:
    """Whether an export's short ids only number its rows, and so change from one to the next."""

    def __init__(self) -> None:
        self.is_meaningless = False  # Most of its numbers are those of other posts.
        self.has_moved = False  # Or a known post has the number of another.
        self._counts_rows: bool | None = None
        self._clashes = False

    def look_at(self, rows: Sequence[Signs], known: Collection[Signs]) -> None:
        if self._counts_rows is None:
            numbers = [row.facts.get("number") for row in rows]
            self._counts_rows = any(numbers == [*range(n, n + len(rows))] for n in (0, 1))
        words = defaultdict[object, set[int]](set)
        for signs in known:
            if "number" in signs.facts:
                words[signs.id].add(signs.words)
        reused = [row for row in rows if row.id in words]
        changed = [row.words for row in reused if row.words not in words[row.id]]
        self._clashes |= any(words[row.id] != {row.words} for row in reused)
        self.is_meaningless |= len(changed) > max(1, len(reused) / 2)
        self.has_moved |= self.is_meaningless or not {s.words for s in known}.isdisjoint(changed)

    def may_differ(self, row: Signs) -> bool:
        """Whether the row may be a known post that has another number."""
        says_more = "minute" in row.facts
        return self.has_moved or bool(self._counts_rows and (self._clashes or says_more))

    def lasting(self, row: Signs) -> Signs:
        """Without a number that the next export may change."""
        return row.without_number() if self.has_moved or self._counts_rows else row


def _long_id(signs: Signs) -> Hashable:
    id_ = str(signs.facts.get("id", ""))
    return (signs.words, id_) if len(id_) >= LONG_ID_CHARACTERS else None


def _key(signs: Signs, facts: Iterable[str], sides: Sequence[str] = ()) -> Hashable:
    beside = [getattr(signs, side) for side in sides]
    return None if None in beside else (signs.words, *map(signs.facts.get, facts), *beside)


def _by_kind(
    signs: Mapping[int, Signs], but: Collection[int] = ()
) -> dict[frozenset[str], list[int]]:
    kinds = defaultdict(list)
    for at, own in signs.items():
        if at not in but:
            kinds[frozenset(own.facts)].append(at)
    return kinds
