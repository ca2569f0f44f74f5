"""From answered posts and decisions to what the screens show.

One thread calls `update`. Decisions come from any thread, through `note`.
"""

import sys
import threading
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from typing import Any

from fac_bert.app.board.caseload import Caseload
from fac_bert.app.board.doubts import Doubts
from fac_bert.app.board.folds import Folds
from fac_bert.app.board.placing import Surveyed, renamed, surveyed
from fac_bert.app.board.screen import Kinds, Screen, shown_of
from fac_bert.cases.case import Case
from fac_bert.cases.corrections import corrected_posts, meanings_in
from fac_bert.cases.locating import Locator
from fac_bert.cases.messages import Said
from fac_bert.cases.posts import ReportedPost
from fac_bert.event.answers import Model
from fac_bert.event.decisions import MARK, NOTE, Decisions, posts_of
from fac_bert.event.file.event import Decision, Entry
from fac_bert.event.marks import numbered
from fac_bert.formats.search import plain_name
from fac_bert.model.processing import Span
from fac_bert.report.counts import kinds_of
from fac_bert.report.lines import Line, case_line, lines_of
from fac_bert.report.reading.answers import reported
from fac_bert.report.reading.results import Source, source_of
from fac_bert.report.scoring import Scorer
from fac_bert.report.settings import Settings
from fac_bert.report.urgency import urgent_weights

FEW_LINES = 150  # So few are surveyed with every change, in a moment.
STALE_AT_ONCE = 300  # Lines that are placed again between two looks for new posts.
_NOTHING: dict[str, Any] = {}


@lru_cache(maxsize=2**14)
def _shared(spans: tuple[Span, ...]) -> tuple[Span, ...]:
    """One object for the highlights of all copies."""
    return spans


class Board:
    def __init__(self, settings: Settings, model: Model, screen: Screen) -> None:
        self.settings, self.screen, self.decisions = settings, screen, Decisions()
        self.lock = threading.RLock()  # Whoever holds it sees no case change.
        self.kinds: Kinds = {}  # Cards count in this and in the next, so they only grow.
        self.sources: dict[str, int] = {}
        self.lines: dict[int, Line] = {}  # The folded ones, corrected and placed.
        self.survey = surveyed({}, settings, {}).survey
        self.next_survey: Surveyed | None = None
        self.unsurveyed = 0  # Lines that have changed since the last one.
        self._folds, self._keys = Folds(), Counter[str]()
        locate = Locator(settings.gazetteer, settings.streets, ())
        self._caseload = Caseload(self.decisions, locate, self._folds.ids)
        self._doubts = Doubts(self.decisions)
        self._noted: list[Decision] = []
        self._stale: dict[int, None] = {}
        self.use(model)

    def use(self, model: Model) -> None:
        self.model, self.has_calls = model, not model.ranks_by_class
        self.urgent = {} if self.has_calls else urgent_weights(model.labels, None)
        self._score = Scorer(model.labels, self.urgent, self.has_calls)
        for kind in kinds_of((), model.labels, self.urgent, None):
            self.kinds.setdefault((kind.label, kind.status), len(self.kinds))

    @property
    def has_work(self) -> bool:
        return bool(self._noted or self._stale or self.next_survey or self._doubts.is_due)

    def label_like(self, typed: str) -> str:
        """The class that it spells, or else a new one."""
        known = {plain_name(label): label for label, _ in list(self.kinds) if label}
        return known.get(plain_name(typed), typed)

    def note(self, decisions: Sequence[Decision]) -> None:
        """Marks and notes show at once, and the rest with the next update."""
        with self.lock:
            for decision in decisions:
                self.decisions.add(decision)
            self._noted += decisions
            homes = self.screen.homes(post for each in decisions for post in posts_of(each))
            if homes:
                self.screen.publish([shown_of(s.line, self.kinds, self.decisions) for s in homes])

    def update(self, entries: Iterable[Entry], *, learns: bool) -> None:
        with self.lock:
            noted, self._noted = [each for each in self._noted if each.kind != NOTE], []
        posts = list(map(self._post, entries))
        changed = self._folds.put(posts)
        doubted = self._doubts.update(posts, learns=learns, is_decided=bool(noted))
        decided = {*doubted, *(post for each in noted for post in each.posts), *self._told(noted)}
        ids = changed | {self._folds.ids[post] for post in decided if post in self._folds.ids}
        lines = self._place(self._corrected(ids, changed), is_decided=bool(noted))
        regrouped = {post for each in noted if each.kind != MARK for post in each.posts}
        said = {
            id_: Said(line.posts, line.places, line.is_outside) if line and self.has_calls else None
            for id_, line in lines.items()
        }
        self._publish(lines, *self._caseload.change(said, regrouped))
        checked = self._doubts.worth_checking
        self.screen.tell(check=[shown.id for shown in self.screen.homes(checked)], learns=learns)

    def _post(self, entry: Entry) -> ReportedPost:
        known = self._folds.posts.get(entry.number)
        keys = list(known.keys) if known else numbered(entry.keys.split(), self._keys)
        post = reported(entry, self.sources.setdefault(entry.post.source, len(self.sources)), keys)
        post.score = self._score(post)
        # What the page never shows would take half of the memory.
        post.fields = post.probabilities = _NOTHING
        post.detail_spans, post.written_time = post.detail_spans or _NOTHING, None
        post.status, post.label = sys.intern(post.status), post.label and sys.intern(post.label)
        post.text, post.spans = sys.intern(post.text), _shared(tuple(post.spans))
        return post

    def _told(self, decisions: Sequence[Decision]) -> list[int]:
        """The posts that a sheet's corrections name by their text."""
        texts = {each.value.get("text") for each in decisions if not each.posts}
        return [p.number for p in self._folds.posts.values() if p.text in texts] if texts else []

    def _corrected(self, ids: Iterable[int], refolded: set[int]) -> dict[int, Line | None]:
        """Those of the lines that differ now, and None for one that is gone."""
        groups, lines = {}, dict[int, Line | None]()
        for id_ in ids:
            if (copies := self._folds.copies.get(id_)) is None:
                lines[id_] = None
                continue
            posts = corrected_posts(copies, self.decisions, self._doubts.demoted)
            for post, answered in zip(posts, copies, strict=True):
                if post is not answered:
                    post.score = self._score(post)
                self.kinds.setdefault((post.label, post.status), len(self.kinds))
            if id_ in refolded or posts != self.lines[id_].posts:
                groups[id_] = posts
        for id_, posts in list(groups.items()):  # Its language takes long to tell again.
            if (known := self.lines.get(id_)) and known.lead.text == posts[0].text:
                lines[id_] = replace(known, copies=[groups.pop(id_)])
        languages = self.model.languages or ["en"]
        return lines | dict(zip(groups, lines_of([*groups.values()], languages), strict=True))

    def _place(self, lines: dict[int, Line | None], *, is_decided: bool) -> dict[int, Line | None]:
        """Keeps the lines, and returns them with any others whose places have changed."""
        is_few = len(self.lines) <= max(FEW_LINES, len(lines))
        for id_, line in lines.items():
            if line:
                self.lines[id_] = line
            else:
                del self.lines[id_]
        if lines and is_few:
            whole = surveyed(self.lines, self.settings, meanings_in(self.decisions))
            lines |= dict(self.lines) if self._adopt(whole) else {}
            lines |= dict(whole.placed())
        else:
            self.unsurveyed += len(lines)
            if (found := self.next_survey) is not None:
                outdated = self.lines if self._adopt(found) else self.lines.keys() - found.lines
                self._stale |= dict.fromkeys([*dict(found.placed()), *outdated])
            if found or is_decided:
                names = renamed(self.survey, meanings_in(self.decisions), self.lines)
                self._stale = dict.fromkeys(names) | self._stale
            for id_ in list(islice(self._stale, STALE_AT_ONCE)):
                del self._stale[id_]
                if id_ in self.lines:
                    lines.setdefault(id_, replace(self.lines[id_]))
            for line in filter(None, lines.values()):
                line.places, line.is_outside = self.survey.place(line.mention)
        self.lines |= {id_: line for id_, line in lines.items() if line}
        return lines

    def _adopt(self, found: Surveyed) -> bool:
        """Whether every line must be read again, for the phone numbers of another country."""
        caseload, settings = self._caseload, self.settings
        is_elsewhere = caseload.country != found.country
        self.survey, self.next_survey = found.survey, None
        caseload.area, caseload.country = found.survey.area, found.country
        caseload.locate = Locator(settings.gazetteer, settings.streets, found.survey.spellings)
        return is_elsewhere

    def _publish(self, folded: Iterable[int], gone: list[Case], made: list[Case]) -> None:
        ids, case_with = self._folds.ids, self._caseload.case_with
        lines = [case_line(case, self.lines[ids[case.posts[0].number]]) for case in made]
        moved = {ids[post.number] for case in (*gone, *made) for post in case.posts}
        for line in (self.lines[id_] for id_ in moved.union(folded) if id_ in self.lines):
            if left := [post for post in line.posts if not case_with(post.number)]:
                lines.append(line if len(left) == len(line.posts) else replace(line, copies=[left]))
        if not lines:
            return
        # Without the lock, which a decision would wait for.
        shown = [shown_of(line, self.kinds, self.decisions) for line in lines]
        with self.lock:
            meanwhile = {post for decision in self._noted for post in posts_of(decision)}
            for at, line in enumerate(lines if meanwhile else ()):
                if any(post.number in meanwhile for post in line.posts):
                    shown[at] = shown_of(line, self.kinds, self.decisions)
            kinds = kinds_of((), (), self.urgent, None, self.kinds)
            self.screen.tell(
                kinds=[[k.name, k.is_urgent] for k in kinds], sources=self.source_names
            )
            self.screen.publish(shown)

    @property
    def source_names(self) -> list[Source]:
        return list(map(source_of, list(self.sources)))
