"""The posts of some files or of an event, each once and with its answer, and their export."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from fac_bert.errors import FacBertError
from fac_bert.event.answers import Layout, Model
from fac_bert.event.file.event import Entry, Event, open_event
from fac_bert.event.file.readers import is_being_read
from fac_bert.event.file.unanswered import count_unanswered
from fac_bert.event.jobs.adding import use_model
from fac_bert.event.jobs.amending import position_cells
from fac_bert.event.jobs.answering import answer_texts
from fac_bert.event.jobs.bulk import Writer
from fac_bert.event.jobs.files import PostFile
from fac_bert.event.jobs.filling import answer_event
from fac_bert.event.jobs.transcribing import Transcriber
from fac_bert.formats.stream import stream_of
from fac_bert.formats.table import Table
from fac_bert.inference.engines import EngineChoice
from fac_bert.inference.progress import progress
from fac_bert.inference.results import Column
from fac_bert.platforms.columns import table_from_rows
from fac_bert.platforms.media import WAITING
from fac_bert.platforms.parsed import Post
from fac_bert.store.locating import BUILTIN, ModelSource
from fac_bert.store.naming import same_answers


@dataclass
class Gathered:
    entries: Callable[[], Iterable[Entry]]  # An event's are read a block at a time.
    repeats: int  # Rows that were a post that an earlier row had been.
    model: Model | None  # That was given or used.
    classified: Callable[[], Iterable[Entry]]  # Those that didn't come from results,
    heads: list[Table]  # the columns of their sources,
    habits: list[str]  # how those give their times,
    kinds: dict[str, Column]  # and the columns of their answers.
    unread: Sequence[Entry] = ()  # Whose pictures or recordings `read_media` is still to read.
    completed: Collection[int] = ()  # Numbers of posts that a later file may have added to.
    last: int = 0  # An event's last post,
    left: int = 0  # and how many of its posts another command or a desk is still to read.


def gather_files(files: Sequence[PostFile], source: ModelSource | None) -> Gathered:
    entries, classified, completed = list[Entry](), list[Entry](), set[int]()
    with open_event(None) as event:
        for file in files:
            blocks = (intake := file.intake(event)).add_all(file.blocks())
            entries += (new := list(filter(None, chain.from_iterable(blocks))))
            for number, post in intake.newly_placed.items():
                own = entries[number - 1].post  # They are numbered from 1.
                own.position = post.position
                own.fields = own.fields | position_cells(post, own.fields)
            for number, post in intake.with_media:
                _take_media(entries[number - 1], post)
            completed.update(intake.newly_placed)
            completed.update(number for number, _ in intake.with_media if number <= intake.known)
            if (results := file.results) is None:
                classified += new
                continue
            for entry in new:
                if results.is_answered(entry.post.fields):
                    entry.answer.update(results.answer(entry.post.fields))
    unread = list(_due(entries))
    raw = [file for file in files if not file.results]
    unanswered = [entry for entry in entries if not entry.answer]
    model = Model.at(source or BUILTIN) if raw or source or unanswered else None
    if model and unanswered:
        _classify(unanswered, model)
    return Gathered(
        entries.__iter__,
        sum(file.stream.count for file in files) - len(entries),
        model,
        classified.__iter__,
        [file.stream.head for file in raw],
        [file.dating.habit for file in raw],
        model.columns(probabilities=model.ranks_by_class) if model else {},
        unread,
        completed,
    )


def read_media(gathered: Gathered) -> None:
    transcriber, changed = Transcriber(), []
    with progress(len(gathered.unread)) as advance:
        for entry in gathered.unread:
            if (post := entry.post).media:
                post.media, text, _ = transcriber(post.media)
                changed += [entry] * (text != post.text)
                _rewrite(post, text)
            advance(1)
    transcriber.tell()
    if changed and gathered.model:
        _classify(changed, gathered.model)


def _due(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Results have said already why theirs weren't read."""
    for entry in entries:
        if (media := entry.post.media) and not media.is_read and (media.load or not entry.answer):
            entry.post.media = replace(media, status=WAITING)
            yield entry


def _take_media(entry: Entry, other: Post) -> None:
    """A later export may have the file of a known post, and later results may have its words."""
    post, media = entry.post, other.media
    if not media or post is other or (post.media and post.media.is_read and post.media.load):
        return
    if post.media and post.media.is_read:
        post.media = replace(post.media, load=media.load)
    elif media.is_read or media.load:
        post.media = media
        _rewrite(post, other.text)
        entry.answer.clear()


def _rewrite(post: Post, text: str) -> None:
    cells = post.media.cells() if post.media else {}
    post.text, post.fields = text, post.fields | cells | {post.text_column: text}


def gather_event(event: Event, source: ModelSource | None) -> Gathered:
    """It answers the posts that a stopped run has left, but not those that others are reading."""
    last, model = event.count, event.model
    if not (last and model):
        raise FacBertError(f"{event.path} has no posts yet. Add some with `fac-bert classify`.")
    # First, since a run that ends between the two has answered its posts.
    is_read_by_others = is_being_read(event.path)
    left = count_unanswered(event, model.name, 0, last)
    if source is not None or (left and not is_read_by_others):
        source, own = model.source if source is None else source, model
        try:
            model = Model.at(source)
        except FacBertError as error:
            raise FacBertError(f"{event.path} has posts to classify, but {error}") from error
        if not (is_read_by_others and same_answers(own.name, model.name)):
            answer_event(event, use_model(event, EngineChoice(source), model), model)
            left = 0
    if not (last_turn := event.last_turn):  # So that the page and the results have the same posts.
        raise FacBertError(f"the reading of {event.path} has just begun. Try again in a moment.")

    def entries() -> Iterable[Entry]:
        return chain.from_iterable(event.entries(last, last_turn))

    head = Table(str(event.path), event.setting("columns"), [])
    habits = event.setting("habits", [])
    kinds = event.result_columns()
    return Gathered(entries, 0, model, entries, [head], habits, kinds, last=last, left=left)


def export(
    entries: Sequence[Entry],
    heads: Sequence[Table],
    layout: Layout,
    writer: Writer,
    *,
    spells_out: bool,
) -> None:
    own = [entry.post.spelled_out() if spells_out else entry.post.fields for entry in entries]
    table = table_from_rows("results", own)
    if spells_out or not {column for head in heads for column in head.columns} >= {*table.columns}:
        heads = [*heads, table]
    head = layout.head(heads, (entry.post.text_column for entry in entries))
    blocks = stream_of(table).blocks
    with writer(head, lambda: map(layout.own_table, blocks())) as write:
        for block in blocks():
            answered = entries[block.first_row : block.first_row + len(block.rows)]
            # While an event is read again, some of its answers have another model's columns.
            answers = [{name: each.answer.get(name) for name in layout.kinds} for each in answered]
            write(layout.rows(block.rows, answers))


def _classify(entries: Sequence[Entry], model: Model) -> None:
    choice = EngineChoice(model.source, probabilities=model.ranks_by_class)
    answers = answer_texts([entry.post.text for entry in entries], choice, model)
    for entry, answer in zip(entries, answers, strict=True):
        entry.answer.update(answer)
