"""A file that was dropped on the page: posts, a report's marks, or a sheet of corrections."""

import re
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from fac_bert.app.desk import Desk
from fac_bert.corpora.files import read_file
from fac_bert.corpora.rationales import locate_rationale
from fac_bert.corpora.sheets import with_confirmed
from fac_bert.errors import FacBertError
from fac_bert.event.decisions import CORRECTION, MARK
from fac_bert.event.file.event import Decision, open_event
from fac_bert.event.jobs.adding import files_to_add, store_file
from fac_bert.event.jobs.advice import kept_notes, without_flags
from fac_bert.event.jobs.transcribing import store_media
from fac_bert.event.jobs.uploads import Upload
from fac_bert.event.marks import all_keys, read_marks
from fac_bert.formats.media.kinds import kind_of
from fac_bert.formats.search import plain_name
from fac_bert.formats.table import is_missing
from fac_bert.platforms.columns import ReadOptions
from fac_bert.report.marks import complete_keys, numbers_by_key

SHOWN_CHARACTERS = 200
_MARKS = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"marks"\s*:')


class Dropped:
    def __init__(self, path: Path) -> None:
        self.upload = Upload(path)
        with path.open("rb") as file:
            self._is_marks = bool(_MARKS.match(file.read(100)))
        if not self._is_marks:
            self.upload.examine()

    @property
    def kind(self) -> str:
        is_sheet = {"suggested_label", "label"} <= set(map(plain_name, self.upload.columns))
        return "marks" if self._is_marks else "corrections" if is_sheet else "posts"

    def described(self) -> dict[str, Any]:
        """Posts are never removed, so the first is shown before any is added."""
        upload, first = self.upload, ""
        if upload.posts and upload.text_column:
            texts = (text for block in upload.open().blocks() for text in self._texts(block))
            first = next(filter(None, texts), "")[:SHOWN_CHARACTERS]
        return {
            "key": upload.key,
            "name": upload.path.name,
            "kind": self.kind,
            "isMedia": kind_of(upload.path.name) is not None,
            "posts": upload.posts,
            "first": first,
            "problem": without_flags(upload.problem, [upload.path]),
            "choice": asdict(upload.choice),
            "sheets": list(upload.sheets),
            "columns": list(upload.columns),
            "textColumn": upload.text_column,
            "hasTimes": upload.has_times,
            "hasUnclearDates": upload.has_unclear_dates,
        }

    def add_to(self, desk: Desk, by: str) -> list[str]:
        """Returns what there is to say of it."""
        notes: list[str] = []
        adding = {"marks": self._marks, "corrections": self._corrections, "posts": self._posts}
        try:
            with kept_notes(notes):
                if self.upload.problem:
                    raise FacBertError(self.upload.problem)
                notes.insert(0, adding[self.kind](desk, by))
        except FacBertError as error:
            raise FacBertError(without_flags(str(error), [self.upload.path])) from error
        said = (without_flags(note, [self.upload.path]) for note in notes)
        return list(dict.fromkeys(filter(None, said)))

    def _texts(self, block: Any) -> list[str]:
        return list(block.texts(self.upload.choice.options.text_column))

    def _posts(self, desk: Desk, _: str) -> str:
        choice, stream = self.upload.choice, self.upload.open()
        options = ReadOptions(
            text_column=choice.options.text_column,
            time_column=choice.time_column or None,
            date_order=choice.date_order or None,
        )
        [file] = files_to_add([stream], options, "")
        with open_event(desk.path) as event:  # The gateways' posts go on between its blocks.
            added, with_media = store_file(event, file)
            desk.hurry(store_media(event, with_media))
        known = stream.count - added
        return f"Added {added:,} post(s)." + f" The event had the other {known:,}." * bool(known)

    def _marks(self, desk: Desk, _: str) -> str:
        lines = list(desk.board.lines.values())
        complete_keys(lines, is_redacted=False, is_event=True)
        numbers = numbers_by_key(post for line in lines for post in line.posts)
        with open_event(desk.path) as event:
            numbers |= all_keys(event)
        marks = read_marks(self.upload.path, numbers, desk.board.decisions.standing(MARK))
        added = desk.record([mark for mark in marks if mark.posts])
        others = sum(not mark.posts for mark in marks)
        advice = f" {others:,} are on no post of this event: add their posts, and drop it again."
        return f"Added {added:,} of {len(marks):,} mark(s)." + advice * bool(others)

    def _corrections(self, desk: Desk, by: str) -> str:
        """They go by their text, so one holds for a post that comes later too."""
        path, options = self.upload.path, self.upload.choice.options
        table, values = with_confirmed(read_file(path, options), options), {}
        label, rationale = (table.find(name, None) for name in ("label", "rationale"))
        for index, (text, row) in enumerate(zip(self._texts(table), table.rows, strict=True)):
            if is_missing(cell := row.get(label or "")) or not str(cell).strip():
                continue
            try:
                spans = locate_rationale(text, row.get(rationale or ""))[0]
            except ValueError as error:
                raise FacBertError(f"{path.name}, {table.place(index)}: {error}") from error
            value = {"text": text, "label": desk.board.label_like(str(cell).strip())}
            values[text] = value | ({"spans": list(map(list, spans))} if spans else {})
        known = desk.board.decisions.of_texts
        new = [own for text, own in values.items() if own != {"text": text} | known.get(text, {})]
        desk.record([Decision(CORRECTION, value, (), by, datetime.now(UTC)) for value in new])
        here = len(values.keys() & {post.text for post in desk.screen.posts()})
        return f"Added {len(new):,} of {len(values):,} correction(s). {here:,} are of posts here."
