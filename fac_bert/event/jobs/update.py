"""Adding to a file of results the posts that it doesn't have yet."""

import logging
from pathlib import Path

from fac_bert.event.file.event import open_event
from fac_bert.event.jobs.bulk import BulkJob, claiming
from fac_bert.event.jobs.earlier import EarlierResults, results_search
from fac_bert.event.jobs.files import only, post_files
from fac_bert.formats.appending import GrowingFile
from fac_bert.formats.writers import check_output
from fac_bert.platforms.times.dating import need_spelling_out

logger = logging.getLogger(__name__)


def update_results(job: BulkJob, path: Path, *, resume: bool) -> None:
    """The file is replaced only by a whole one, so a killed run leaves it as it was."""
    check_output(path, 0)
    with claiming(path, job.streams):
        growing, given = GrowingFile(path, results_search(job.prefix)), job.count
        files = post_files(job.streams, job.options)
        habits, earlier = [file.dating.habit for file in files], None
        spells_out = need_spelling_out(habits)
        with open_event(None) as event:
            if stream := growing.earlier:
                earlier = EarlierResults(stream, event, job.prefix, job.options)
                earlier.check_run(job.model, job.layout())
                spells_out = earlier.needs_spelling_out(habits)
            job.streams = []
            for file in files:
                intake = file.intake(event, words_suffice=True)
                entries = (entry for block in intake.add_all(file.blocks()) for entry in block)
                are_new = bytes(entry is not None for entry in entries)
                job.streams.append(only(file.spelled_out() if spells_out else file.stream, are_new))
                intake.warn_of_edits()
        check_output(path, job.count + (earlier.stream.count if earlier else 0))
        if job.count < given:
            skipped = f"{given - job.count:,} of the {given:,} posts"
            logger.info("%s are %s.", skipped, f"in {path} already" if earlier else "repeats")
        if job.count:
            job.text_columns += earlier.text_columns if earlier else ()
            layout = job.layout(path, earlier.taken, earlier.held) if earlier else job.layout(path)
            job.fill(path, layout, growing.extending, resume=resume, after=growing.earlier)
