"""Adding to a file of results the posts that it doesn't have yet."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import compress, repeat
from pathlib import Path

from fac_bert.formats.appending import extending
from fac_bert.formats.stream import BLOCK_BYTES, Record, Stream
from fac_bert.formats.table import Table
from fac_bert.formats.writers import RowWriter, check_output
from fac_bert.inference.jobs.bulk import BulkJob
from fac_bert.inference.jobs.earlier import EarlierResults, has_rows
from fac_bert.inference.jobs.known import KnownPosts, marks_of

logger = logging.getLogger(__name__)

HELD_BYTES = 8 * BLOCK_BYTES  # So few new posts are kept, which spares reading the export again.


def update_results(job: BulkJob, path: Path, *, resume: bool) -> None:
    """The file is replaced only by a whole one, so a killed run leaves it as it was."""
    with job.claiming(path):
        earlier = EarlierResults(path, job.prefix, job.text_columns) if has_rows(path) else None
        known, given = earlier.known if earlier else KnownPosts(), job.count
        job.streams = [_new_posts(stream, known, job) for stream in job.streams]
        check_output(path, job.count + (earlier.stream.count if earlier else 0))
        if job.count < given:
            skipped = f"{given - job.count:,} of the {given:,} posts"
            logger.info("%s are %s.", skipped, f"in {path} already" if earlier else "repeats")
        if known.edits:
            logger.warning(
                "%s post(s) have the id of another, with other words. Each gets a row of its own.",
                f"{known.edits:,}",
            )
        if earlier is None:
            job.fill(path, resume=resume)
            return

        @contextmanager
        def below_earlier(
            path: Path, head: Table, preview: Callable[[], Iterable[Table]]
        ) -> Iterator[RowWriter]:
            spans = job.prefix + "rationale_spans"
            head.highlights = dict.fromkeys(earlier.text_columns, spans)
            with extending(path, head, preview, earlier.stream) as write:
                yield write
                earlier.check_unchanged()

        with job.keeping_engine() as engine:
            earlier.check_run(job.engine.model, engine, job.added)
            if job.count:
                job.fill(path, resume=resume, writer=below_earlier, after=earlier.stream)


def _new_posts(stream: Stream, known: KnownPosts, job: BulkJob) -> Stream:
    known.start_source()
    is_new, held, size = bytearray(), list[Record](), 0
    for table in stream.blocks():
        marks = marks_of(table, table.texts(job.options.text_column))
        is_new.extend(answers := known.are_new(marks, remember=True))
        row_size = BLOCK_BYTES // len(table.rows)
        if (size := size + row_size * sum(answers)) <= HELD_BYTES:
            held += compress(zip(table.lines, repeat(row_size), table.rows), answers)

    def records() -> Iterable[Record]:
        return held if size <= HELD_BYTES else compress(stream.records(), is_new)

    return replace(stream, count=sum(is_new), records=records)
