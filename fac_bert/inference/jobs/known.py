"""Telling the posts that results have already from those that are new.

A post is known by its id and its text together: in many files an id is a mere row number, and an
edit may be what makes a post urgent. A post without an id is known by its text and its time.
"""

import re
from collections import Counter
from typing import Any, NamedTuple

from fac_bert.formats.delimited import ROUNDED_ID
from fac_bert.formats.table import Table
from fac_bert.platforms.columns import details

# Half of an emoji, as it is read and as CSV writes it, and the "?" that Parquet writes for it.
HALF_CHARACTER = re.compile(r"[\ud800-\udfff]|\\ud[89a-f][0-9a-f]{2}")


class Marks(NamedTuple):
    """Hashes, which take far less memory than posts. Two of a million collide once in 10^7 runs."""

    id: int | None
    id_and_text: int
    text_and_time: int
    has_time: bool

    @property
    def identity(self) -> int | None:
        """None if the same words could as well be another post's."""
        if self.id is not None:
            return self.id_and_text
        return self.text_and_time if self.has_time else None


def marks_of(table: Table, texts: list[str]) -> list[Marks]:
    ids, times = (map(_plain, details(table, role)) for role in ("id", "time"))
    return [
        Marks(hash(id_) if id_ else None, hash((id_, text)), hash((text, time)), bool(time))
        for id_, text, time in zip(ids, map(_plain_text, texts), times, strict=True)
    ]


class KnownPosts:
    def __init__(self) -> None:
        self._ids: set[int] = set()
        self._ids_and_texts: set[int] = set()
        self._without_id: set[int] = set()
        # Counted, since two people may send the same words in the same minute.
        self._held, self._met = Counter[int](), Counter[int]()
        self._is_renumbered = False
        self.edits = 0  # New posts that have the id of a known one.

    def add(self, posts: list[Marks]) -> None:
        self._held.update([post.text_and_time for post in posts])
        self._ids.update([post.id for post in posts if post.id is not None])
        self._ids_and_texts.update([post.id_and_text for post in posts if post.id is not None])
        self._without_id.update([post.text_and_time for post in posts if post.id is None])

    def start_source(self) -> None:
        self._met.clear()
        self._is_renumbered = False

    def are_new(self, posts: list[Marks], *, remember: bool) -> list[bool]:
        """For the next posts of one source. With `remember`, the new ones are known afterwards."""
        self._is_renumbered = self._is_renumbered or self._are_renumbered(posts)
        answers = []
        for post in posts:
            answers.append(is_new := self._is_new(post))
            self.edits += is_new and post.id in self._ids and not self._is_renumbered
            if is_new and remember:
                self.add([post])
            if remember or not is_new:
                self._met[post.text_and_time] += 1
        return answers

    def _is_new(self, post: Marks) -> bool:
        if post.id is not None and not self._is_renumbered:
            if post.id_and_text in self._ids_and_texts:
                return False
            if post.text_and_time not in self._without_id:
                return True
        return self._met[post.text_and_time] >= self._held[post.text_and_time]

    def _are_renumbered(self, posts: list[Marks]) -> bool:
        """Whether known ids have other texts: most of them, or the text of another known post."""
        met = [post for post in posts if post.id in self._ids]
        changed = [post for post in met if post.id_and_text not in self._ids_and_texts]
        is_most = len(changed) > max(1, len(met) / 2)
        return is_most or any(post.text_and_time in self._held for post in changed)


def _plain(cell: Any) -> str:
    """The same for an id or a time, whichever format it has been stored in."""
    if cell is None:
        return ""
    text = str(int(cell) if type(cell) is float and cell.is_integer() else cell)
    if "E+" in text and ROUNDED_ID.fullmatch(text):  # Excel has saved it, and it names no post.
        return ""
    return f"{text[:10]} {text[11:]}" if text[10:11] == "T" else text.removesuffix(".0")


def _plain_text(text: str) -> str:
    return text if text.isascii() and "\\" not in text else HALF_CHARACTER.sub("?", text)
