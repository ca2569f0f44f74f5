"""What a later export has for a row that is written already: a position, or a file's words."""

import logging
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from fac_bert.errors import listing
from fac_bert.event.intake import Intake
from fac_bert.event.jobs.transcribing import Transcriber
from fac_bert.formats.stream import Record
from fac_bert.formats.table import Row, is_missing
from fac_bert.platforms.media import MEDIA_COLUMNS, media_of
from fac_bert.platforms.parsed import Post
from fac_bert.platforms.positions import POSITION_COLUMNS, position_finder

logger = logging.getLogger(__name__)


@dataclass
class Amendments:
    """Rows go by their numbers in their stream's records."""

    cells: dict[int, Row] = field(default_factory=dict)
    placed: dict[int, Post] = field(default_factory=dict)
    reworded: dict[int, Post] = field(default_factory=dict)  # Their rows need another answer.

    def texts(self) -> list[str]:
        return [self.cells[line]["text"] for line in self.reworded]

    def tell(self, name: object) -> None:
        gains = {"a position": self.placed, "the words of a picture or a recording": self.reworded}
        if told := [f"{len(rows):,} got {what}" for what, rows in gains.items() if rows]:
            logger.info("Of the earlier rows of %s, %s.", name, listing(told))


class Late:
    """Posts that may say more than the first rows of the same posts did, by their numbers."""

    def __init__(self) -> None:
        self._placed, self._with_media = dict[int, Post](), dict[int, Post]()

    def note(self, intake: Intake) -> None:
        self._placed |= intake.newly_placed
        for number, post in intake.with_media:
            if number <= intake.known and post.media and (post.media.is_read or post.media.load):
                self._with_media.setdefault(number, post)

    def amendments(
        self,
        records: Callable[[], Iterable[Record]],
        first: int = 1,
        transcriber: Transcriber | None = None,
    ) -> Amendments:
        """For the rows of the posts from number `first` on. A `transcriber` reads their files."""
        found, occupied = Amendments(), 0
        numbers = range(first, max([0, *self._placed, *self._with_media]) + 1)
        for number, (line, _, row) in zip(numbers, records(), strict=False):
            cells: Row = {}
            if post := self._placed.get(number):
                if cells := position_cells(post, row):
                    found.placed[line] = post
                occupied += not cells
            if (post := self._with_media.get(number)) and _awaits_words(row):
                cells |= (new := _media_cells(post, row, transcriber))
                if "text" in new:
                    found.reworded[line] = post
            if cells:
                found.cells[line] = cells
        if occupied:
            logger.warning(
                "%s post(s) now have a position, but something else is typed in their rows' %s. "
                "Empty those cells, and the next run fills them.",
                *(f"{occupied:,}", " or ".join(POSITION_COLUMNS)),
            )
        return found


def position_cells(post: Post, row: Row) -> Row:
    """In the columns where the post has it, or else in the usual ones. None replaces a cell."""
    own, find = post.fields, position_finder(list(post.fields))
    needed = [name for name in own if find(own | {name: None}) != post.position]
    choices = [dict(zip(POSITION_COLUMNS, post.position or (), strict=False))]
    if needed and find(own) == post.position:
        choices.insert(0, {name: own[name] for name in needed})
    return next((cells for cells in choices if _are_blank(row, [*cells])), {})


def _awaits_words(row: Row) -> bool:
    if (media := media_of(row)) is None:
        return _are_blank(row, MEDIA_COLUMNS)
    return not media.is_read


def _media_cells(post: Post, row: Row, transcriber: Transcriber | None) -> Row:
    media, text = post.media, post.text
    if media and transcriber and not media.is_read:
        media, text, _ = transcriber(media)
    if media is None or media == media_of(row):
        return {}
    return media.cells() | ({"text": text} if media.has_words else {})


def _are_blank(row: Row, columns: Sequence[str]) -> bool:
    return all(is_missing(cell) or not str(cell).strip() for cell in map(row.get, columns))
