"""Streams of rows through an engine, and out again in order with the results' columns."""

import filecmp
import logging
import os
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from fac_bert import __version__
from fac_bert.errors import FacBertError, listing
from fac_bert.formats.stream import Stream, block_limits
from fac_bert.formats.table import Row, Table
from fac_bert.formats.writers import (
    RowWriter,
    check_destination,
    check_output,
    is_device,
    row_writer,
)
from fac_bert.inference.engines import EngineChoice
from fac_bert.inference.jobs.journal import Journal, open_journal, sole_writer
from fac_bert.inference.jobs.rows import Posts, added_columns, check_free, labelled, with_results
from fac_bert.inference.labelling import Engine
from fac_bert.inference.progress import progress
from fac_bert.inference.results import as_written
from fac_bert.model.results import Result
from fac_bert.platforms.columns import ReadOptions
from fac_bert.store.locating import fingerprint

logger = logging.getLogger(__name__)

Writer = Callable[[Path, Table, Callable[[], Iterable[Table]]], AbstractContextManager[RowWriter]]


class BulkJob:
    def __init__(
        self, streams: list[Stream], engine: EngineChoice, options: ReadOptions, prefix: str = ""
    ) -> None:
        self.streams, self.engine, self.options, self.prefix = streams, engine, options, prefix
        self.added = added_columns(engine, prefix)
        self._kept_engine: Engine | None = None
        for stream in streams:
            stream.check_texts(options.text_column)
            check_free(stream.head.name, stream.head.columns, self.added)
        self.text_columns = [each.head.require("text", options.text_column) for each in streams]

    @property
    def count(self) -> int:
        return sum(stream.count for stream in self.streams)

    def blocks(self) -> Iterator[tuple[list[str], list[Row]]]:
        """Each block's texts, and its rows with their results."""
        with progress(self.count) as advance:
            for posts, results in self._labelled(self._posts(), 0):
                yield posts[1], with_results(*posts, results, self.added)
                advance(len(results))

    def tables(self, out: Path | None = None) -> list[Table]:
        """Each source whole, with its results. With `out`, the same rows are also written there."""
        if out:
            check_output(out, self.count)
        with self.claiming(out) if out else nullcontext(), progress(self.count) as advance:
            sources = [list(stream.blocks()) for stream in self.streams]
            blocks = list(chain.from_iterable(sources))
            rows, texts, results = list[Row](), list[str](), list[Result]()
            for posts, answers in self._labelled(map(self._posts_of, blocks), 0):
                rows += posts[0]
                texts += posts[1]
                results += answers
                advance(len(answers))
            if out:
                with row_writer(out, self._head(), lambda: blocks) as write:
                    write(with_results(rows, texts, results, as_written(self.added, out)))
        answered = iter(with_results(rows, texts, results, self.added))
        return [
            replace(t, columns=[*t.columns, *self.added], rows=[*islice(answered, len(t.rows))])
            for t in map(Stream.joined, self.streams, sources)
        ]

    def write(self, out: str | os.PathLike[str], *, resume: bool = False) -> None:
        check_output(path := Path(out), self.count)
        with self.claiming(path):
            self.fill(path, resume=resume)

    def claiming(self, path: Path) -> AbstractContextManager[None]:
        """Refuse an output that is an input, or that another run is writing."""
        check_destination(path, [stream.head.name for stream in self.streams])
        # A pipe doesn't say where it is from, as in `cat book.xlsx | …`, but its bytes do.
        for copy in (stream.copy for stream in self.streams):
            if copy and path.is_file() and filecmp.cmp(copy.path, path, shallow=False):
                raise FacBertError(
                    f"{path} is what was piped in, which would be lost. Give another name."
                )
        return sole_writer(path)

    @contextmanager
    def keeping_engine(self) -> Iterator[Engine]:
        """For a caller that needs the model too, so that it is loaded once."""
        with self.engine.open() as self._kept_engine:
            yield self._kept_engine
        self._kept_engine = None

    def fill(
        self, path: Path, *, resume: bool, writer: Writer = row_writer, after: Stream | None = None
    ) -> None:
        """Write to a path that has been claimed. `after` has the rows that `writer` puts first."""
        statuses: Counter[str] = Counter()
        run = None if is_device(path) else self._run(after)
        with (
            open_journal(path, run, resume=resume) if run else nullcontext() as journal,
            writer(path, self._head(), self._tables) as write,
            progress(self.count) as advance,
        ):
            for posts, results in self._kept_and_new(journal):
                write(with_results(*posts, results, as_written(self.added, path)))
                statuses.update(result.status for result in results)
                advance(len(results))
        counts = listing(f"{count:,} {status}" for status, count in statuses.most_common())
        verb = "Added" if after else "Wrote"
        logger.info("%s %s rows to %s (%s).", verb, f"{self.count:,}", path, counts)

    def _head(self) -> Table:
        heads = [stream.head for stream in self.streams]
        columns = list(dict.fromkeys(column for head in heads for column in head.columns))
        types = heads[0].arrow_types if len(heads) == 1 else {}
        types = types | {name: column.arrow_type for name, column in self.added.items()}
        head = Table("results", [*columns, *self.added], [], arrow_types=types)
        head.highlights = dict.fromkeys(self.text_columns, f"{self.prefix}rationale_spans")
        return head

    def _run(self, after: Stream | None) -> dict[str, str]:
        """What a resumed run must share with the one that it finishes."""
        return {
            "input": " ".join(stream.digest() for stream in [*self.streams, after] if stream),
            "model": fingerprint(self.engine.model),
            "options": repr((self.options, list(self.added))),
            "release of fac-bert": f"{__version__} {block_limits()}",
        }

    def _tables(self) -> Iterator[Table]:
        return (table for stream in self.streams for table in stream.blocks())

    def _posts(self) -> Iterator[Posts]:
        return map(self._posts_of, self._tables())

    def _posts_of(self, block: Table) -> Posts:
        return block.rows, block.texts(self.options.text_column)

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
        with nullcontext(kept) if (kept := self._kept_engine) else self.engine.open() as engine:
            if self.engine.reads_everything_first:  # Then a second pass spares holding the rows.
                ahead = (posts[1] for posts in islice(self._posts(), done, None))
                yield from zip(blocks, engine(ahead), strict=True)
            else:
                yield from labelled(engine, blocks)
