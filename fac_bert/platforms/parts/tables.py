"""A table of SMS with a row for each message, however many parts it came in."""

import json
import logging
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

from fac_bert.formats.formulas import is_guarded
from fac_bert.formats.search import chosen_column, chosen_names
from fac_bert.formats.stream import Record, Stream
from fac_bert.formats.table import Row, is_missing
from fac_bert.platforms.columns import ReadOptions, detail_finder, matching_columns
from fac_bert.platforms.parts.numbering import Part, part_in
from fac_bert.platforms.parts.senders import sender_finder
from fac_bert.platforms.parts.sets import Arrival, numbers_of, sets_of
from fac_bert.platforms.parts.texts import text_of
from fac_bert.platforms.times.parsing import DAY_FIRST, read_time

logger = logging.getLogger(__name__)

MISSING_COLUMN, OTHERS_COLUMN = "missing_parts", "other_parts"
NEAR_SECONDS = 30 * 60  # A jammed network delivers a part late.
NEAR_ROWS = 200  # Where there are no times to go by.
MAX_HELD, MAX_HELD_BYTES = 20_000, 2**25  # Of rows that wait behind a part.


@dataclass(slots=True, eq=False)
class _Held:
    record: Record | None  # None once another row has its words.
    size: int
    index: int
    part: Part | None = None
    key: Hashable = None


@dataclass
class _Joiner:
    column: str
    sender_of: Callable[[Row], Hashable]
    seconds_of: Callable[[Row], float | None]
    counts: Counter[str]
    bursts: dict[Hashable, list[Arrival[_Held]]] = field(default_factory=dict)

    def joined(self, records: Iterable[Record]) -> Iterator[Record]:
        """In their order, with each message where its first part to arrive was."""
        held, size = deque[_Held](), 0
        for index, record in enumerate(records):
            held.append(new := _Held(record, record[1], index))
            size += new.size
            self._add(new, record[2])
            while held and (held[0].key is None or len(held) > MAX_HELD or size > MAX_HELD_BYTES):
                size -= held[0].size
                yield from self._released(held.popleft())
        while held:
            yield from self._released(held.popleft())

    def _released(self, first: _Held) -> Iterator[Record]:
        if first.key is not None:
            self._settle(first.key)
        if first.record:
            yield first.record

    def _add(self, new: _Held, row: Row) -> None:
        part = part_in(text) if isinstance(text := row.get(self.column), str) else None
        if not part or (sender := self.sender_of(row)) is None:
            return
        key = sender, part.style
        arrival = Arrival(new, (part.number,), part.words, part.certainty, self.seconds_of(row))
        if key in self.bursts and not _are_near(self.bursts[key][-1], arrival):
            self._settle(key)
        new.part, new.key = part, key
        self.bursts.setdefault(key, []).append(arrival)

    def _settle(self, key: Hashable) -> None:
        burst = self.bursts.pop(key)
        parts = {each: each.owner.part for each in burst if each.owner.part}
        total = parts[burst[0]].total
        for each in burst:
            each.owner.key = None
        for own in (found := sets_of(burst, total)):
            self._join([each.owner for each in own], [parts[each] for each in own])
            self.counts["incomplete"] += len(numbers_of(own)) < total
        if len(burst) > 1:
            self.counts["apart"] += len(burst) - sum(map(len, found))

    def _join(self, own: Sequence[_Held], parts: Sequence[Part]) -> None:
        first, *others = rows = [each.record[2] for each in own if each.record]
        row = dict(first)
        if others:
            row |= _cells_of_others(rows, self.column) | {self.column: text_of(parts)}
            self.counts.update(parts=len(rows), messages=1)
        total, numbers = parts[0].total, {part.number for part in parts}
        if missing := [str(n) for n in range(1, total + 1) if n not in numbers]:
            row[MISSING_COLUMN] = f"{', '.join(missing)} of {total}"
        earliest = min(own, key=lambda each: each.index)
        line = earliest.record[0] if earliest.record else 0
        for each in own:
            each.record = None
        earliest.record = line, sum(each.size for each in own), row


def with_parts_joined(stream: Stream, options: ReadOptions) -> Stream:
    columns = stream.head.columns
    texts = matching_columns(columns, "text", chosen_column(options.text_column))
    sender_of = sender_finder(columns)
    if len(texts) != 1 or not sender_of or _is_worked_on(columns, options):
        return stream
    cells = ((row.get(texts[0]), row) for _, _, row in stream.records())
    if not any(isinstance(text, str) and part_in(text) and sender_of(row) for text, row in cells):
        return stream
    joiner, counts = partial(_Joiner, texts[0], sender_of, _timer(stream, options)), Counter[str]()
    joined = stream.remade(lambda: joiner(counts).joined(stream.records()))
    _tell(stream.head.name, counts)
    return joined if counts["messages"] or counts["incomplete"] else stream


def _is_worked_on(columns: Sequence[str], options: ReadOptions) -> bool:
    """A label, a rationale or a result is of the text that its row has."""
    return bool(
        is_guarded(columns)
        or {MISSING_COLUMN, OTHERS_COLUMN} & {*columns}
        or matching_columns(columns, "label", options.label_column)
        or matching_columns(columns, "rationale", options.rationale_column)
    )


def _timer(stream: Stream, options: ReadOptions) -> Callable[[Row], float | None]:
    named = [name for name in chosen_names(options.time_column) if name in stream.head.columns]
    cell_of = detail_finder(stream.head.columns, "time", named)

    def seconds(row: Row) -> float | None:
        # Either order keeps the parts of one day together.
        time = read_time(str(cell_of(row)).strip(), DAY_FIRST)
        return time.seconds if time and time.precision != "day" else None

    return seconds


def _are_near(a: Arrival[_Held], b: Arrival[_Held]) -> bool:
    if a.seconds is None or b.seconds is None:
        return b.owner.index - a.owner.index <= NEAR_ROWS
    return abs(a.seconds - b.seconds) <= NEAR_SECONDS


def _cells_of_others(rows: Sequence[Row], column: str) -> Row:
    """What the later parts' rows say and the first one's doesn't, such as their ids."""
    cells, rest = dict(rows[0]), []
    for row in rows[1:]:
        filled = {n: cell for n, cell in row.items() if n != column and not _is_blank(cell)}
        cells |= {name: cell for name, cell in filled.items() if _is_blank(cells.get(name))}
        rest.append({name: cell for name, cell in filled.items() if cell != cells[name]})
    return cells | {OTHERS_COLUMN: json.dumps(rest, ensure_ascii=False, default=str)}


def _is_blank(cell: object) -> bool:
    return is_missing(cell) or cell == ""


def _tell(name: str, counts: Counter[str]) -> None:
    if counts["messages"]:
        logger.info(
            "%s: joined %d numbered part(s) into %d message(s). --format raw keeps them apart.",
            *(name, counts["parts"], counts["messages"]),
        )
    if counts["incomplete"]:
        logger.warning(
            "%s: %d message(s) lack a numbered part, which the column %s names.",
            *(name, counts["incomplete"], MISSING_COLUMN),
        )
    if counts["apart"]:
        logger.info(
            "%s: %d row(s) may be numbered parts, but came twice or fit no one message. Each "
            "keeps its row.",
            *(name, counts["apart"]),
        )
