"""Adding to a file of results the posts that it lacks, and to its rows what they lack."""

import logging
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from fac_bert.event.file.event import open_event
from fac_bert.event.jobs.amending import Amendments, Late
from fac_bert.event.jobs.answering import answer_texts
from fac_bert.event.jobs.bulk import BulkJob, claiming
from fac_bert.event.jobs.earlier import EarlierResults, results_search
from fac_bert.event.jobs.files import only, post_files
from fac_bert.formats.appending import GrowingFile
from fac_bert.formats.stream import Record, Stream
from fac_bert.formats.table import Row
from fac_bert.formats.writers import check_output
from fac_bert.platforms.times.dating import need_spelling_out

logger = logging.getLogger(__name__)


def update_results(job: BulkJob, path: Path, *, resume: bool) -> None:
    """The file is replaced only by a whole one, so a killed run leaves it as it was."""
    check_output(path, 0)
    with claiming(path, job.streams):
        growing, given = GrowingFile(path, results_search(job.prefix)), job.count
        earlier, late = _leave_known(job, growing.earlier)
        check_output(path, job.count + (earlier.stream.count if earlier else 0))
        if job.count < given:
            skipped = f"{given - job.count:,} of the {given:,} posts"
            logger.info("%s are %s.", skipped, f"in {path} already" if earlier else "repeats")
        job.streams = list(_completed(job, late, earlier.count + 1 if earlier else 1))
        layout, found = job.layout(path), Amendments()
        if earlier:
            job.text_columns += earlier.text_columns
            layout = job.layout(path, earlier.taken, earlier.held)
            found = late.amendments(earlier.records, transcriber=job.transcriber)
            earlier.answer_anew(found, answer_texts(found.texts(), job.engine, job.model), layout)
        if job.count:
            writer = partial(growing.extending, amended=found.cells)
            job.fill(path, layout, writer, resume=resume, after=growing.earlier)
        else:
            growing.amend(found.cells, layout.head([], job.text_columns))
            job.transcriber.tell()
        found.tell(path)


def _leave_known(job: BulkJob, results: Stream | None) -> tuple[EarlierResults | None, Late]:
    """The job keeps only the rows of new posts."""
    files, late = post_files(job.streams, job.options), Late()
    habits, earlier = [file.dating.habit for file in files], None
    spells_out = need_spelling_out(habits)
    with open_event(None) as event:
        if results:
            earlier = EarlierResults(results, event, job.prefix, job.options)
            earlier.check_run(job.model, job.layout())
            spells_out = earlier.needs_spelling_out(habits)
        job.streams = []
        for file in files:
            intake = file.intake(event, words_suffice=True)
            entries = (entry for block in intake.add_all(file.blocks()) for entry in block)
            are_new = bytes(entry is not None for entry in entries)
            job.streams.append(only(file.spelled_out() if spells_out else file.stream, are_new))
            intake.warn_of_edits()
            late.note(intake)
    return earlier, late


def _completed(job: BulkJob, late: Late, first: int) -> Iterator[Stream]:
    """A post that is new in one export may have its pin or its file only in the next."""
    for stream in job.streams:
        cells = late.amendments(partial(_by_place, stream), first, job.transcriber).cells
        yield stream.remade(partial(_with_cells, stream, cells)) if cells else stream
        first += stream.count


def _by_place(stream: Stream) -> Iterator[Record]:
    """The posts of one line of an export share that line's number."""
    return ((at, size, row) for at, (_, size, row) in enumerate(stream.records()))


def _with_cells(stream: Stream, cells: dict[int, Row]) -> Iterator[Record]:
    for at, (line, size, row) in enumerate(stream.records()):
        yield line, size, row | cells.get(at, {})
