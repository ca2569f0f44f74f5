"""Streams of rows through a model, and out again in order with the results' columns."""

import filecmp
import logging
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from itertools import islice
from pathlib import Path

from fac_bert import __version__
from fac_bert.errors import FacBertError, listing
from fac_bert.event.answers import NAME_COLUMN, Layout, Model
from fac_bert.event.file.event import Event
from fac_bert.event.jobs.answering import Show, answering
from fac_bert.event.jobs.transcribing import Transcriber
from fac_bert.event.jobs.unfinished import unfinished
from fac_bert.formats.disk.locking import sole_writer
from fac_bert.formats.disk.replacing import is_device
from fac_bert.formats.stream import Stream
from fac_bert.formats.table import Row, Table
from fac_bert.formats.writers import RowWriter, check_destination, check_output, row_writer
from fac_bert.inference.engines import EngineChoice
from fac_bert.inference.progress import progress
from fac_bert.platforms.columns import ReadOptions
from fac_bert.platforms.media import FILE, media_of

logger = logging.getLogger(__name__)

Writer = Callable[[Table, Callable[[], Iterable[Table]]], AbstractContextManager[RowWriter]]
Answered = tuple[list[Row], list[str], list[Row]]  # A block's rows, their texts and their answers.


class BulkJob:
    def __init__(
        self, streams: list[Stream], engine: EngineChoice, options: ReadOptions, prefix: str = ""
    ) -> None:
        self.streams, self.engine, self.options, self.prefix = streams, engine, options, prefix
        self.model, self.transcriber = Model.at(engine.model), Transcriber()
        for stream in streams:
            stream.check_texts(options.text_column)
            self.layout().check_free(stream.head.name, stream.head.columns)
        self.text_columns = [each.head.require("text", options.text_column) for each in streams]

    @property
    def count(self) -> int:
        return sum(stream.count for stream in self.streams)

    def layout(
        self,
        out: Path | None = None,
        taken: Collection[str] = (),
        held: dict[str, str] | None = None,
    ) -> Layout:
        own = {*taken, *(column for stream in self.streams for column in stream.head.columns)}
        kinds = self.model.columns(probabilities=self.engine.probabilities)
        return Layout(kinds, own, self.prefix, out, held)

    def show(self, show: Show) -> None:
        layout = self.layout()
        for rows, texts, answers in self._answered(None):
            show(texts, layout.rows(rows, answers))

    def write(self, path: Path, *, resume: bool = False) -> None:
        check_output(path, self.count)
        with claiming(path, self.streams):
            self.fill(path, self.layout(path), partial(row_writer, path), resume=resume)

    def fill(
        self,
        path: Path,
        layout: Layout,
        writer: Writer,
        *,
        resume: bool,
        after: Stream | None = None,
    ) -> None:
        """Write to a path that has been claimed. `after` has the rows that `writer` puts first."""
        statuses: Counter[str] = Counter()
        head = layout.head([stream.head for stream in self.streams], self.text_columns)
        run = None if is_device(path) else self._run(layout, after)
        with (
            unfinished(path, run, resume=resume) if run else nullcontext() as event,
            writer(head, lambda: map(layout.own_table, self._tables())) as write,
        ):
            for rows, _, answers in self._answered(event):
                write(layout.rows(rows, answers))
                statuses.update([answer["status"] for answer in answers])
        counts = listing(f"{count:,} {status}" for status, count in statuses.most_common())
        verb = "Added" if after else "Wrote"
        logger.info("%s %s rows to %s (%s).", verb, f"{self.count:,}", path, counts)

    def _run(self, layout: Layout, after: Stream | None) -> dict[str, str]:
        """What a resumed run must share with the one that it finishes."""
        return {
            "input": " ".join(stream.digest() for stream in [*self.streams, after] if stream),
            "model": self.model.name.rpartition("@")[2],
            "options": repr((self.options, list(layout.names.values()), self.count)),
            "release of fac-bert": __version__,
        }

    def _tables(self) -> Iterator[Table]:
        return (table for stream in self.streams for table in stream.blocks())

    def _blocks(self, start: int = 0) -> Iterator[tuple[list[Row], list[str]]]:
        tables = ((stream, table) for stream in self.streams for table in stream.blocks())
        for stream, table in islice(tables, start, None):
            if FILE in table.columns and table.require("text", self.options.text_column) == "text":
                table.rows = [self.transcriber.row(row, stream.attached) for row in table.rows]
            yield table.rows, table.texts(self.options.text_column)

    def _answered(self, event: Event | None) -> Iterator[Answered]:
        """`event` has the answers of the first rows, and gets those of the others."""
        done = kept_blocks = 0
        with progress(self.count) as advance:
            for rows, texts in self._blocks() if event and event.answered else ():
                answers = event.answers(done, done + len(rows)) if event else []
                # A machine may read or hear other words than it did in the stopped run.
                if len(answers) < len(rows) or any(map(media_of, rows)):
                    break
                # The model's folder may have another name by now.
                yield rows, texts, [answer | {NAME_COLUMN: self.model.name} for answer in answers]
                done, kept_blocks = done + len(rows), kept_blocks + 1
                advance(len(rows))
            if done:
                logger.info("Resuming after row %s of %s.", f"{done:,}", f"{self.count:,}")
            with answering(self.engine, self.model) as answerer:
                for rows, texts, answers in answerer(partial(self._blocks, kept_blocks)):
                    if event:
                        event.keep(range(done + 1, done + len(rows) + 1), answers)
                    yield rows, texts, answers
                    done += len(rows)
                    advance(len(rows))
        self.transcriber.tell()


def claiming(path: Path, streams: Sequence[Stream]) -> AbstractContextManager[None]:
    """Refuse an output that is an input, or that another run is writing."""
    check_destination(path, [stream.head.name for stream in streams])
    # A pipe doesn't say where it is from, as in `cat book.xlsx | …`, but its bytes do.
    for copy in (stream.copy for stream in streams):
        if copy and path.is_file() and filecmp.cmp(copy.path, path, shallow=False):
            raise FacBertError(
                f"{path} is what was piped in, which would be lost. Give another name."
            )
    return sole_writer(path)
