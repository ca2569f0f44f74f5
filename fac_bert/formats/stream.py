"""Rows that are read a block at a time, so that memory doesn't grow with their number."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path

import pyarrow as pa

from fac_bert.errors import FacBertError
from fac_bert.formats.disk.scratch import TemporaryFile
from fac_bert.formats.search import Chosen
from fac_bert.formats.table import Row, Table

BLOCK_ROWS = 2048  # Enough to batch by length, and seconds of work for the slowest back end.
BLOCK_BYTES = 2**20
ARROW_BATCH_ROWS = 256

Record = tuple[int, int, Row]  # The row's line or number, about how many bytes it has, the row.


@dataclass
class Stream:
    """A source that has been checked and counted, and can be read any number of times."""

    head: Table  # Its name and columns, without rows.
    count: int
    records: Callable[[], Iterable[Record]]
    path: Path | None = None
    nested_rows: dict[str, Table] = field(default_factory=dict)  # A column's first list or object.
    example: Row = field(default_factory=dict)  # Of JSON: each column, filled if it is nested.
    copy: TemporaryFile | None = None  # Of a pipe, kept for as long as the stream.
    attached: Callable[[str], Callable[[], bytes] | None] | None = None  # Files that rows name.

    def blocks(self) -> Iterator[Table]:
        rows, lines, size = list[Row](), list[int](), 0
        for done, (line, row_size, row) in enumerate(self.records(), 1):
            lines.append(line)
            rows.append(row)
            size += row_size
            if size >= BLOCK_BYTES or len(lines) == BLOCK_ROWS or done == self.count:
                yield replace(self.head, rows=rows, lines=lines, first_row=done - len(rows))
                if done == self.count:
                    return
                rows, lines, size = [], [], 0
        if self.count:
            raise FacBertError(f"{self.head.name} got shorter while it was read. Run again.")

    def whole(self) -> Table:
        return self.joined(list(self.blocks()))

    def joined(self, blocks: list[Table]) -> Table:
        rows = [row for block in blocks for row in block.rows]
        return replace(self.head, rows=rows, lines=[n for block in blocks for n in block.lines])

    def first_row(self) -> Row:
        return next((row for _, _, row in self.records()), {})

    def remade(self, records: Callable[[], Iterable[Record]]) -> "Stream":
        """The same source, with other rows that are made from its own."""
        new = survey(self.head.name, records)
        head = replace(self.head, columns=new.head.columns)
        found = {"count": new.count, "nested_rows": new.nested_rows, "example": new.example}
        return replace(self, head=head, records=records, **found)  # type: ignore[arg-type]

    def check_texts(self, text_column: Chosen) -> None:
        """Refuse at the start what `Table.texts` would refuse after hours of work."""
        column = self.head.require("text", text_column)
        if column in self.nested_rows:
            self.nested_rows[column].texts(column)

    def digest(self) -> str:
        if self.path is not None:
            with self.path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
        digest = hashlib.sha256()
        for block in self.blocks():
            digest.update(ascii(block.rows).encode())
        return digest.hexdigest()


def survey(name: str, records: Callable[[], Iterable[Record]]) -> Stream:
    """Read through rows that have no header, to find their columns and their number."""
    columns: Row = {}
    filled: Row = {}
    nested: dict[str, Table] = {}
    count = 0
    for line, _, row in records():
        columns |= row
        for column, cell in row.items():
            if type(cell) in (list, dict) and not filled.get(column):
                filled[column] = cell
                if column not in nested:
                    nested[column] = Table(name, [column], [row], [line], first_row=count)
        count += 1
    head = Table(name, list(columns), [])
    return Stream(head, count, records, nested_rows=nested, example=columns | filled)


def stream_of(table: Table) -> Stream:
    def records() -> Iterator[Record]:
        for number, row in enumerate(table.rows, 1):
            yield number, sum(len(cell) for cell in row.values() if isinstance(cell, str)), row

    nested = dict.fromkeys(table.columns, table)
    return Stream(replace(table, rows=[]), len(table.rows), records, nested_rows=nested)


def arrow_records(batches: Iterable[pa.RecordBatch | pa.Table]) -> Iterator[Record]:
    done = 0
    for batch in filter(len, batches):
        size = batch.nbytes // len(batch)
        for number, row in enumerate(_rows(batch), done + 1):
            yield number, size, row
        done += len(batch)


def _rows(batch: pa.RecordBatch | pa.Table) -> list[Row]:
    try:
        return batch.to_pylist()
    except ValueError:  # Without pandas, Python has no type for a time in nanoseconds.
        table = pa.table(batch)
        return table.cast(pa.schema(map(_in_microseconds, table.schema)), safe=False).to_pylist()


def _in_microseconds(field: pa.Field) -> pa.Field:
    if pa.types.is_struct(kind := field.type):
        return field.with_type(pa.struct(map(_in_microseconds, kind)))
    if pa.types.is_list(kind) or pa.types.is_large_list(kind):
        return field.with_type(pa.large_list(_in_microseconds(kind.value_field)))
    if pa.types.is_timestamp(kind) and kind.unit == "ns":
        return field.with_type(pa.timestamp("us", kind.tz))
    coarser = {pa.duration("ns"): pa.duration("us"), pa.time64("ns"): pa.time64("us")}
    return field.with_type(coarser.get(kind, kind))
