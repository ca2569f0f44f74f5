"""Streams of rows through an engine, and out again in order with the results' columns."""

import logging
import os
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import islice
from pathlib import Path

from decoding_fac_bert import Result
from fac_bert import __version__
from fac_bert.errors import FacBertError, listing
from fac_bert.formats.stream import Stream, block_limits
from fac_bert.formats.table import Row, Table
from fac_bert.formats.writers import check_destination, check_output, is_device, row_writer
from fac_bert.inference.engines import EngineChoice
from fac_bert.inference.jobs.journal import Journal, open_journal, sole_writer
from fac_bert.inference.progress import progress
from fac_bert.inference.results import result_columns
from fac_bert.platforms.columns import ReadOptions
from fac_bert.store.locating import fingerprint, read_labels

logger = logging.getLogger(__name__)

Posts = tuple[list[Row], list[str]]  # A block's rows, and the text of each.


class BulkJob:
    def __init__(
        self, streams: list[Stream], engine: EngineChoice, options: ReadOptions, prefix: str = ""
    ) -> None:
        self.streams, self.engine, self.options, self.prefix = streams, engine, options, prefix
        self.count = sum(stream.count for stream in streams)
        self.added = result_columns(
            prefix, read_labels(engine.model) if engine.probabilities else []
        )
        for stream in streams:
            stream.check_texts(options.text_column)
            if taken := [column for column in stream.head.columns if column in self.added]:
                raise FacBertError(
                    f"{stream.head.name} already has the column {listing(taken)}, which the "
                    "results need. Rename the result columns with --prefix, as in --prefix model_."
                )

    def blocks(self) -> Iterator[tuple[list[str], list[Row]]]:
        """Each block's texts, and its rows with their results."""
        with progress(self.count) as advance:
            for posts, results in self._labelled(self._posts(), 0):
                yield posts[1], self._merged(posts, results)
                advance(len(results))

    def write(self, out: str | os.PathLike[str], *, resume: bool = False) -> None:
        path, heads = Path(out), [stream.head for stream in self.streams]
        check_output(path, self.count)
        check_destination(path, [head.name for head in heads])
        columns = list(dict.fromkeys(column for head in heads for column in head.columns))
        types = heads[0].arrow_types if len(heads) == 1 else {}
        types = types | {name: column.arrow_type for name, column in self.added.items()}
        head = Table("results", [*columns, *self.added], [], arrow_types=types)
        spans, chosen = f"{self.prefix}rationale_spans", self.options.text_column
        head.highlights = {each.require("text", chosen): spans for each in heads}
        statuses: Counter[str] = Counter()
        keeping = (
            nullcontext() if is_device(path) else open_journal(path, self._run(), resume=resume)
        )
        with (
            sole_writer(path),
            keeping as journal,
            row_writer(path, head, self._tables) as write,
            progress(self.count) as advance,
        ):
            for posts, results in self._kept_and_new(journal):
                write(self._merged(posts, results))
                statuses.update(result.status for result in results)
                advance(len(results))
        counts = listing(f"{count:,} {status}" for status, count in statuses.most_common())
        logger.info("Wrote %s rows to %s (%s).", f"{self.count:,}", out, counts)

    def _run(self) -> dict[str, str]:
        """What a resumed run must share with the one that it finishes."""
        return {
            "input": " ".join(stream.digest() for stream in self.streams),
            "model": fingerprint(self.engine.model),
            "options": repr((self.options, list(self.added))),
            "release of fac-bert": f"{__version__} {block_limits()}",
        }

    def _tables(self) -> Iterator[Table]:
        return (table for stream in self.streams for table in stream.blocks())

    def _posts(self) -> Iterator[Posts]:
        return ((table.rows, table.texts(self.options.text_column)) for table in self._tables())

    def _kept_and_new(self, journal: Journal | None) -> Iterator[tuple[Posts, list[Result]]]:
        blocks, kept_blocks, kept_rows = self._posts(), 0, 0
        for results in journal.replay() if journal else ():
            kept_blocks, kept_rows = kept_blocks + 1, kept_rows + len(results)
            yield next(blocks), results
        if kept_rows:
            logger.info("Resuming after row %s of %s.", f"{kept_rows:,}", f"{self.count:,}")
        for posts, results in self._labelled(blocks, kept_blocks):
            if journal:
                journal.add(results)
            yield posts, results

    def _labelled(self, blocks: Iterable[Posts], done: int) -> Iterator[tuple[Posts, list[Result]]]:
        """`blocks` are those that follow the first `done`."""
        waiting: deque[Posts] = deque()

        def texts() -> Iterator[list[str]]:
            for posts in blocks:
                waiting.append(posts)
                yield posts[1]

        with self.engine.open() as engine:
            if self.engine.reads_everything_first:  # Then a second pass spares holding the rows.
                ahead = (posts[1] for posts in islice(self._posts(), done, None))
                yield from zip(blocks, engine(ahead), strict=True)
            else:
                for results in engine(texts()):
                    yield waiting.popleft(), results

    def _merged(self, posts: Posts, results: list[Result]) -> list[Row]:
        rows = [{**row} for row in posts[0]]
        for name, column in self.added.items():
            for row, value in zip(rows, map(column.value, results, posts[1]), strict=True):
                row[name] = value
        return rows
