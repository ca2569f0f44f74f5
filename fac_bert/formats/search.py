"""What a reader is told to look for, by which it finds a file's header, sheet or array."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from fac_bert.errors import FacBertError, listing
from fac_bert.formats.paths import dig, root_of

# Best first. Two names of one group in a file are ambiguous. A name on its own must be exact.
UsualNames = Sequence[list[str] | str]
Chosen = str | Sequence[str] | None  # What the user named: a column, or several to be joined.

JOINED_COLUMN = "joined_text"


@lru_cache(1024)  # A live feed asks about the same names for every post.
def plain_name(name: str) -> str:
    """A name without its letter case and spacing: " Tweet Text" is "tweet_text"."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


def chosen_names(chosen: Chosen) -> list[str]:
    return [chosen] if isinstance(chosen, str) else list(dict.fromkeys(chosen or ()))


def chosen_column(chosen: Chosen) -> str | None:
    """The one column that holds what was chosen, once the file is open."""
    names = chosen_names(chosen)
    return JOINED_COLUMN if len(names) > 1 else next(iter(names), None)


@dataclass(frozen=True)
class Column:
    """The column that the user chose for a role, or else one that has a usual name."""

    role: str
    chosen: str | None
    usual_names: UsualNames

    @property
    def name(self) -> str:
        """What to call it where a file has no names."""
        return self.chosen or self.role

    def among(self, names: Sequence[str]) -> list[str]:
        if self.chosen is not None and self.chosen in names:
            return [self.chosen]
        for group in self.usual_names if self.chosen is None else [[plain_name(self.chosen)]]:
            is_exact = isinstance(group, str)
            if found := [n for n in names if (n == group if is_exact else plain_name(n) in group)]:
                return found
        return []

    def missing(self, source: str, found: Sequence[str]) -> FacBertError:
        wanted = f"{self.role} column" if self.chosen is None else f"column {self.chosen!r}"
        return FacBertError(
            f"{source} has no {wanted} (found: {listing(found)}). "
            f"Name it with --{self.role}-column."
        )


@dataclass(frozen=True)
class Search:
    column: Column  # The one that the rows must have.
    part: str | None = None  # The sheet, array or zipped file that the user chose.
    encoding: str = "utf-8"
    extension: str | None = None  # Of the format that the user chose, whatever the file's name.
    # What the caller knows and a format doesn't:
    is_record: Callable[[dict[str, Any]], bool] = lambda _: False  # A JSON object to leave whole.
    is_first_row: Callable[[dict[str, Any]], bool] = lambda _: False  # Under a header without text.
    # Given plain text's name and lines, a `Stream` of its messages if it is a chat.
    open_chat: Callable[[str, Callable[[], Iterable[str]]], Any] = lambda *_: None
    usual_files: Sequence[str] = ()  # Patterns of the files to read from a zip, best first.

    def names_column(self, names: Sequence[str]) -> bool:
        """Whether the column, or the one that it is nested in, is among `names`."""
        return bool(self.column.among(names) or root_of(self.column.name, names))

    def has_text(self, value: dict[str, Any]) -> bool:
        return isinstance(dig(value, self.column.name), str)

    def choose_part(self, source: str, kind: str, found: Sequence[str]) -> str:
        """Which of a file's sheets or arrays to read: the only one, or the chosen one."""
        if self.part is not None and self.part in found:
            return self.part
        matching = [each for each in found if self.part is None or self.is_chosen(each)]
        if len(matching) == 1:
            return matching[0]
        problem = f"several {kind}s of posts" if self.part is None else f"no {kind} {self.part!r}"
        raise FacBertError(
            f"{source} has {problem} (found: {listing(found)}). Choose one with --split."
        )

    def is_chosen(self, part: str) -> bool:
        return self.part is not None and plain_name(part) == plain_name(self.part)
