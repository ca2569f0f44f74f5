"""What a report is made of: its files or its event, and the results that it compares and keeps."""

import logging
import os
from collections.abc import Collection, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from itertools import compress
from pathlib import Path

from fac_bert.cases.posts import ReportedPost
from fac_bert.corpora.sources import Sources, each_source, open_streams
from fac_bert.errors import FacBertError
from fac_bert.event.answers import Layout
from fac_bert.event.file.database import is_event
from fac_bert.event.file.event import Event, open_event
from fac_bert.event.file.reports import last_report
from fac_bert.event.jobs.bulk import claiming
from fac_bert.event.jobs.earlier import Comparison, EarlierResults, results_search
from fac_bert.event.jobs.files import PostFile, post_files
from fac_bert.event.jobs.gathering import Gathered, export, gather_event, gather_files
from fac_bert.event.result_columns import PROBABILITY, ResultColumns, has_results
from fac_bert.formats import readers
from fac_bert.formats.appending import GrowingFile
from fac_bert.formats.stream import Stream
from fac_bert.formats.table import Row
from fac_bert.formats.writers import check_destination, check_output, is_input, row_writer
from fac_bert.platforms.columns import ReadOptions
from fac_bert.platforms.parsed import Post
from fac_bert.platforms.times.dating import given_orders, need_spelling_out, refuse_doubts
from fac_bert.report.reading import since as news
from fac_bert.store.locating import ModelSource

logger = logging.getLogger(__name__)


class Sourcing:
    """Opens it all into `stack`, and refuses what it must before any post is classified."""

    def __init__(
        self,
        stack: ExitStack,
        sources: Sources,
        options: ReadOptions,
        prefix: str | None,
        since: str | None,
        keep: Path | None,
    ) -> None:
        self._stack, self._options, self._prefix = stack, options, prefix
        self._since, self._keep = since, keep
        self._order = next(iter(given_orders(options)), None)
        self.event = _event_among(stack, each_source(sources), options)
        self._files = [] if self.event else _files(sources, options, prefix)
        self._growing: GrowingFile | None = None
        self._kept: EarlierResults | None = None  # If they grow.
        self._compared: EarlierResults | None = None
        self._comparison: Comparison | None = None
        if keep:
            self._claim(keep)
        if since:
            self._open_since(since)

    def gather(self, model: ModelSource | None) -> Gathered:
        return gather_event(self.event, model) if self.event else gather_files(self._files, model)

    def compare(self, posts: Sequence[ReportedPost], *, is_whole: bool) -> str | None:
        if self._compared:
            words = self._compared.words()
            self._comparison = self._compared.compare(posts)
            return news.since_results(posts, words, self._comparison)
        if self.event and self._since == news.LAST:
            return news.since_last_report(posts, last_report(self.event, is_whole=is_whole))
        return news.since_time(posts, self._since, self._order) if self._since else None

    def keep(self, gathered: Gathered, posts: Sequence[ReportedPost]) -> None:
        """Results that the report has read only grow. Any others are replaced."""
        if not (path := self._keep):
            return
        entries, layout = list(gathered.classified()), self._layout(gathered, path)
        growing, earlier = self._growing, self._kept
        if not (growing and earlier):
            writer = growing.extending if growing else partial(row_writer, path)
            spells_out = need_spelling_out(gathered.habits)
            export(entries, gathered.heads, layout, writer, spells_out=spells_out)
            return
        if not (earlier is self._compared and (comparison := self._comparison)):
            numbers = {*gathered.completed, *(entry.number for entry in entries)}
            posts = [post for post in posts if post.number in numbers]
            comparison = earlier.compare(posts)
        new = {post.number for post in compress(posts, comparison.are_new)}
        found = comparison.amendments
        earlier.answer_anew(found, _answers(gathered, posts, found.reworded.values()), layout)
        if entries := [entry for entry in entries if entry.number in new]:
            writer = partial(growing.extending, amended=found.cells)
            spells_out = earlier.needs_spelling_out(gathered.habits)
            export(entries, gathered.heads, layout, writer, spells_out=spells_out)
        else:
            growing.amend(found.cells, layout.head([], earlier.text_columns))
        found.tell(path)

    def _layout(self, gathered: Gathered, path: Path) -> Layout:
        own = {column for head in gathered.heads for column in head.columns}
        prefix, kinds = self._prefix, gathered.kinds
        if earlier := self._kept:
            prefix = earlier.prefix
            if not any(c.startswith(prefix + PROBABILITY) for c in earlier.stream.head.columns):
                kinds = {name: kinds[name] for name in kinds if not name.startswith(PROBABILITY)}
            own |= earlier.taken
        layout = Layout(kinds, own, prefix, path, earlier.held if earlier else None)
        for head in gathered.heads:
            layout.check_free(head.name, head.columns)
        return layout

    def _claim(self, path: Path) -> None:
        raw = [file.stream for file in self._files if not file.results]
        if not (raw or self.event):
            raise FacBertError("the posts are classified already. Leave out --results.")
        check_output(path, self.event.count if self.event else sum(each.count for each in raw))
        check_destination(path, self.event.sources() if self.event else [])
        self._stack.enter_context(claiming(path, raw))
        if is_input(path, [self._since, *(file.stream.head.name for file in self._files)]):
            self._growing = GrowingFile(path, results_search(self._prefix))
            if stream := self._growing.earlier:
                self._kept = self._earlier(stream)

    def _open_since(self, name: str) -> None:
        if name == news.LAST:
            if not self.event:
                raise FacBertError("--since last is for an event. Give earlier results, or a time.")
        elif is_event(name):
            raise FacBertError(f"--since is {name}, an event. Report it with --since last.")
        elif self._kept and self._keep and is_input(self._keep, [name]):
            self._compared = self._kept
        elif os.path.exists(name):
            stream = readers.open_file(Path(name), results_search(self._prefix))
            self._compared = self._earlier(stream)
        elif name.lower().endswith(readers.INPUT_EXTENSIONS):
            raise FacBertError(f"--since is {name}, which was not found. Give results, or a time.")
        else:
            news.start_of(name, self._order)

    def _earlier(self, stream: Stream) -> EarlierResults:
        event = self._stack.enter_context(open_event(None))
        return EarlierResults(stream, event, self._prefix, self._options)


def _answers(
    gathered: Gathered, posts: Sequence[ReportedPost], chosen: Collection[Post]
) -> list[Row]:
    if not chosen:
        return []
    answers = {entry.number: entry.answer for entry in gathered.entries()}
    by_identity = {id(post): answers[post.number] for post in posts}
    return [by_identity[id(post)] for post in chosen]


def _event_among(stack: ExitStack, sources: Sequence[object], options: ReadOptions) -> Event | None:
    if not (events := [Path(str(source)) for source in sources if is_event(source)]):
        return None
    if len(sources) > 1:
        raise FacBertError(
            "an event is reported on its own. Add files to it first, with "
            f"`fac-bert classify POSTS --out {events[0]}`."
        )
    if replace(options, date_order=None) != ReadOptions():
        logger.warning(
            "The posts of %s have been read already, so the flags for reading a file do nothing. "
            "Give them to the `fac-bert classify` that adds it.",
            events[0],
        )
    return stack.enter_context(open_event(events[0]))


def _files(sources: Sources, options: ReadOptions, prefix: str | None) -> list[PostFile]:
    """The report holds all posts anyway, so each file is read once."""
    streams = [
        replace(stream, records=list(stream.records()).__iter__)
        for stream in open_streams(sources, options, usual_split="test")
    ]
    files = post_files(
        streams,
        options,
        lambda head: ResultColumns(head, prefix) if has_results(head.columns) else None,
    )
    refuse_doubts([file.dating for file in files])
    return files
