"""Adding files to an event. A post is stored before it is read, and typed ones are read first."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from fac_bert.event.answers import Model
from fac_bert.event.file.event import Event, open_event
from fac_bert.event.file.media import count_unread
from fac_bert.event.jobs.answering import answering
from fac_bert.event.jobs.files import PostFile, post_files
from fac_bert.event.jobs.filling import answer_event, filling, is_current
from fac_bert.event.jobs.transcribing import Transcriber, store_media
from fac_bert.event.result_columns import ResultColumns, prefixes_of
from fac_bert.formats.stream import Stream
from fac_bert.formats.table import Table
from fac_bert.inference.engines import EngineChoice
from fac_bert.inference.progress import progress
from fac_bert.platforms.columns import ReadOptions
from fac_bert.platforms.parsed import Post
from fac_bert.platforms.times.dating import refuse_doubts
from fac_bert.store.naming import same_answers

logger = logging.getLogger(__name__)


class StoredFile(NamedTuple):
    added: int  # How many of its posts are new.
    with_media: list[tuple[int, Post]]  # Their files are still to be given to `store_media`.


def add_to_event(
    streams: Sequence[Stream],
    choice: EngineChoice,
    options: ReadOptions,
    path: Path,
    prefix: str,
    *,
    words_suffice: bool,
) -> None:
    model, files = Model.at(choice.model), files_to_add(streams, options, prefix)
    with open_event(path, create=True) as event:
        choice = use_model(event, choice, model)
        with filling(event, choice, model) as filler:
            stored = [
                store_file(event, file, words_suffice=words_suffice, between=filler.glance)
                for file in files
            ]
            added = sum(each.added for each in stored)
            _tell(event, added, sum(stream.count for stream in streams) - added)
            store_media(event, [post for each in stored for post in each.with_media], filler.glance)
            filler.finish()
        _answer_media(event, choice, model)
        answer_event(event, choice, model)


def _tell(event: Event, added: int, known: int) -> None:
    others = f", which had the other {known:,}" * bool(known)
    logger.info(
        "Added %s post(s) to %s%s. It now has %s.",
        *(f"{added:,}", event.path, others, f"{event.count:,}"),
    )


def _answer_media(event: Event, choice: EngineChoice, model: Model) -> None:
    """Each is answered as soon as it is read, for whoever reports the event meanwhile."""
    if not (count := count_unread(event)):
        return
    logger.info("Typed posts are done. Reading %s picture(s) or recording(s).", f"{count:,}")
    local, transcriber = EngineChoice(choice.model, probabilities=True), Transcriber()
    with answering(local, model) as answerer, progress(count) as advance:
        for number in transcriber.fill(event):
            if is_current(event, model):
                sum(answerer.fill(event, number - 1, number))
            advance(1)
    transcriber.tell()


def files_to_add(streams: Sequence[Stream], options: ReadOptions, prefix: str) -> list[PostFile]:
    def results_in(head: Table) -> ResultColumns | None:
        whole = prefixes_of(head.columns)
        return ResultColumns(head, prefix if prefix in whole else whole[-1]) if whole else None

    files = post_files(streams, options, results_in)
    refuse_doubts([file.dating for file in files])
    return files


def store_file(
    event: Event,
    file: PostFile,
    *,
    words_suffice: bool = False,
    between: Callable[[], None] = lambda: None,
) -> StoredFile:
    """`between` is called between two blocks."""
    event.note_habit(file.dating.habit)
    intake, added, rows = file.intake(event, words_suffice=words_suffice), 0, 0
    for block in intake.add_all(_own_posts(file)):
        added, rows = added + sum(each is not None for each in block), rows + len(block)
        if rows < file.stream.count:
            between()
    intake.warn_of_edits()
    return StoredFile(added, intake.with_media)


def use_model(event: Event, choice: EngineChoice, model: Model) -> EngineChoice:
    """Makes it the event's, and returns the choice that gives all that an event keeps."""
    if (earlier := event.model) and event.count and not same_answers(earlier.name, model.name):
        logger.info(
            "%s was classified by %s. %s does it again.", event.path, earlier.name, model.name
        )
    event.use(model, probabilities=choice.probabilities)
    return replace(choice, probabilities=True)


def _own_posts(file: PostFile) -> Iterator[list[Post]]:
    """Results are added as their posts, and the event's model answers them."""
    for posts in file.blocks():
        if results := file.results:
            posts = [replace(post, fields=results.own_fields(post.fields)) for post in posts]
        yield posts
