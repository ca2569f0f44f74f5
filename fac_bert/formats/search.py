"""What a reader is told to look for, by which it finds a file's header, sheet or array."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from fac_bert.errors import FacBertError, listing

UsualNames = Sequence[Sequence[str]]  # Best first. Two names of one group in a file are ambiguous.


def plain_name(name: str) -> str:
    """A name without its letter case and spacing: " Tweet Text" is "tweet_text"."""
    return re.sub(r"[\s_-]+", "_", name.strip().casefold())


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
            if found := [name for name in names if plain_name(name) in group]:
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
    part: str | None  # The sheet or array that the user chose.
    encoding: str
    is_record: Callable[[dict[str, Any]], bool]  # Of a JSON object that is not to be unwrapped.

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
