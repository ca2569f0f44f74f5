"""What people said of a post beside its label: the answers that the finders learn from."""

import json
import logging
import re
from collections.abc import Callable, Collection, Iterable
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, Self

from fac_bert.corpora.rationales import SNIPPET_JOINER, find_snippet
from fac_bert.corpora.sheets import NO, YES
from fac_bert.errors import listing
from fac_bert.formats.search import plain_name
from fac_bert.formats.table import Table, is_missing
from fac_bert.model.finders.finder import with_fields
from fac_bert.model.finders.known import FINDERS, FOUND_PREFIX
from fac_bert.model.processing import Span

logger = logging.getLogger(__name__)

FINDINGS_COLUMN = "findings"  # Of a corpus, if any of its posts has some. It holds JSON.
NOTHING = "none"
ANSWERS = list(dict.fromkeys(name for finder in FINDERS for name in finder.answers))


@dataclass
@with_fields(ANSWERS)
class Findings:
    """A field for each answer: a number, spans or a dict of spans. None is "not labelled"."""

    if TYPE_CHECKING:

        def __init__(self, *args: Any, **answers: Any) -> None: ...
        def __getattr__(self, name: str) -> Any: ...

    def with_answers(self, **answers: Any) -> Self:
        return type(self)(**vars(self) | answers)

    def with_spans(self, moved: Callable[[list[Span]], list[Span]]) -> Self:
        """For the post after its text was edited."""

        def fitted(answer: Any) -> Any:
            if isinstance(answer, dict):
                return {name: moved(spans) for name, spans in answer.items()}
            return moved(answer) if isinstance(answer, list) else answer

        return type(self)(*map(fitted, vars(self).values()))

    def without_spans(self) -> Self:
        return type(self)(**{k: v for k, v in vars(self).items() if not isinstance(v, list | dict)})

    def stored(self) -> str | None:
        return None if self == Findings() else json.dumps(asdict(self))

    @classmethod
    def load(cls, stored: str | None) -> Self:
        return cls(**json.loads(stored or "{}"))


def finders_taught_by(stored: Iterable[str | None]) -> set[str]:
    """A head can only learn from posts of which some have what it looks for."""
    posts = list(map(Findings.load, stored))
    given = {name for post in posts for name, answer in vars(post).items() if answer}
    return {finder.name for finder in FINDERS if not given.isdisjoint(finder.answers)}


def read_findings(table: Table, texts: list[str]) -> list[Findings]:
    """From the columns that each finder names.

    A file may use those names for something else, so a cell that can't be read is only reported.
    """
    columns = {plain_name(column): column for column in table.columns}
    found: list[dict[str, Any]] = [{} for _ in texts]
    for finder, (name, read, takes) in ((f, each) for f in FINDERS for each in f.taught):
        # `classify` writes its guesses under some of the same names, always with their spans.
        *guessed, spans = finder.columns
        is_guessed = name in guessed and {"predicted_label", spans} <= columns.keys()
        is_guessed &= plain_name(FOUND_PREFIX + name) not in columns
        if name not in columns or is_guessed or finder.is_retired:
            continue
        unread = []
        for index, cell in enumerate(table.cells(columns[name])):
            if not (is_missing(cell) or (isinstance(cell, str) and not cell.strip())):
                try:
                    found[index] |= read(Cell(cell, texts[index]))
                except ValueError:
                    unread.append(table.place(index))
        if unread:
            logger.warning(
                "%s: %d cell(s) of %s can't be read, and are not used: %s. Write %s, or %s.",
                *(table.name, len(unread), columns[name], listing(unread), takes, NOTHING),
            )
    return [Findings(**answers) for answers in found]


@dataclass
class Cell:
    """The ways in which a finder may read a cell. Each raises ValueError for one that it can't."""

    value: Any
    text: str  # Its post's.

    @property
    def word(self) -> str:
        return str(self.value).replace("\ufe0f", "").strip().casefold()

    def is_yes(self, *, yes: str = "yes", no: str = "no") -> bool:
        """`yes` and `no` count beside the usual ways of saying them."""
        if self.word not in (*YES, yes, *NO, NOTHING, no):
            raise ValueError(self.value)
        return self.word in (*YES, yes)

    def count(self) -> int:
        number = 0.0 if self.word == NOTHING else float(self.word)
        if not (number >= 0 and number.is_integer()):
            raise ValueError(self.value)
        return int(number)

    def choices(self, allowed: Collection[str]) -> list[str]:
        names = [name for name in map(str.casefold, self._items(r"[\s,;/|+&]+")) if name != "and"]
        if not set(names) <= set(allowed):
            raise ValueError(self.value)
        return names

    def spans(self) -> list[Span]:
        """Wherever the post has the words that the cell lists."""
        text, spans = self.text, []
        for item in self._items(rf"[;|\r\n]|{SNIPPET_JOINER}"):
            # A comma may part two names, or belong to one.
            for name in [item] if find_snippet(text, item) else filter(str.strip, item.split(",")):
                if not (span := find_snippet(text, name)):
                    raise ValueError(name)
                again = re.finditer(rf"(?<!\w){re.escape(text[slice(*span)])}(?!\w)", text, re.I)
                spans += [span, *(match.span() for match in again)]
        return sorted(set(spans))

    def _items(self, separator: str) -> list[str]:
        """A list, or one as it is typed or as a program writes it into a cell."""
        cell = self.value
        if isinstance(cell, str) and cell.lstrip().startswith("["):
            with suppress(ValueError):
                cell = json.loads(cell if '"' in cell else cell.replace("'", '"'))
        items = re.split(separator, cell) if isinstance(cell, str) else cell
        if not (isinstance(items, list | tuple) and all(isinstance(item, str) for item in items)):
            raise ValueError(cell)
        return [item.strip() for item in items if item.strip().casefold() not in ("", NOTHING)]
