"""An open event: its posts, their answers, and people's decisions."""

import json
import sqlite3
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from itertools import chain
from operator import itemgetter
from pathlib import Path
from typing import Any, NamedTuple

from fac_bert.event.answers import NAME_COLUMN, Model
from fac_bert.event.file.cells import answer_from, answer_json, as_json, restored, storable, stored
from fac_bert.event.file.database import connected, damaged, transaction
from fac_bert.event.file.view import renew_view
from fac_bert.formats import stream
from fac_bert.formats.table import Row
from fac_bert.platforms.media import FILE, media_of
from fac_bert.platforms.parsed import Post
from fac_bert.platforms.positions import Position
from fac_bert.platforms.times.parsing import read_time

DETAILS = ("id", "author", "contact", "link", "written_time", "time", "latitude", "longitude")
POST = f"post, source, row, text, text_column, fields, exact, {', '.join(DETAILS)}"
ANSWERED = f"keys, answer, turn, {POST} FROM posts JOIN answers USING (post)"
ANSWERED += " JOIN turns USING (post)"
# What `Event.text` takes.
TEXT = "text, text_column, CASE WHEN exact IS NOT NULL THEN fields END, exact"


class Entry(NamedTuple):
    number: int
    post: Post
    keys: str  # See `marks.keys_of`.
    answer: Row  # The result columns, without a prefix.
    turn: int = 0  # In an event: its place in the order in which posts got their first answer.


class Decision(NamedTuple):
    kind: str
    value: Any
    posts: Sequence[int]
    by: str
    at: datetime
    number: int = 0  # Once it is stored.


@contextmanager
def open_event(path: Path | None, *, create: bool = False) -> Iterator["Event"]:
    """With no `path`, an empty one that lasts as long as the block."""
    with connected(path, create=create or path is None) as database:
        yield Event(database, path)


class Event:
    def __init__(self, database: sqlite3.Connection, path: Path | None) -> None:
        self.database, self.path = database, path

    def setting(self, name: str, default: Any = None) -> Any:
        found = self.database.execute("SELECT value FROM settings WHERE name = ?", [name])
        return next((self.parsed(value) for (value,) in found.fetchall()), default)

    def set(self, name: str, value: Any) -> bool:
        """Whether that changed it."""
        if is_changed := self.setting(name) != json.loads(text := json.dumps(value)):
            self.database.execute("REPLACE INTO settings VALUES (?, ?)", [name, text])
        return is_changed

    def note(self, name: str, items: Iterable[str]) -> bool:
        """Add to a setting that is a list without repeats."""
        return self.set(name, list(dict.fromkeys([*self.setting(name, []), *items])))

    def note_habit(self, habit: str) -> None:
        """See `Dating.habit`."""
        with transaction(self.database):
            self.note("habits", [habit])

    @property
    def count(self) -> int:
        """Posts are numbered from 1, and never removed."""
        return self.database.execute("SELECT ifnull(max(post), 0) FROM signs").fetchone()[0]

    @property
    def answered(self) -> int:
        return self.database.execute("SELECT count(*) FROM answers").fetchone()[0]

    @property
    def model(self) -> Model | None:
        """The one that it was last classified with."""
        fields = self.setting("model")
        return self.parsed(fields, lambda _: Model(**fields)) if fields else None

    @property
    def learns(self) -> bool:
        """Whether what people say of calls changes the answers for others."""
        return bool(self.setting("learns", True))

    def use(self, model: Model, *, probabilities: bool = False) -> None:
        """Probabilities are always kept, and are shown from when they are first asked for."""
        with transaction(self.database):
            is_changed = probabilities and self.set("probabilities", True)
            if self.set("model", model._asdict()) or is_changed:
                self._renew_view()

    def result_columns(self) -> dict[str, Any]:
        model = self.model
        wanted = model and (model.ranks_by_class or self.setting("probabilities"))
        return model.columns(probabilities=bool(wanted)) if model else {}

    def store(self, entries: Sequence[Entry]) -> None:
        """Inside the transaction in which an `Intake` has found them to be new."""
        now = datetime.now(UTC).isoformat(timespec="seconds")
        self.database.executemany(
            f"INSERT INTO posts VALUES ({', '.join('?' * (9 + len(DETAILS)))})",
            (
                (
                    *(number, now, storable(post.source), post.row),
                    *(storable(post.text), storable(post.text_column), *stored(post.fields)),
                    *(keys, *_details(post)),
                )
                for number, post, keys, *_ in entries
            ),
        )
        columns = (name for entry in entries for name in entry.post.fields)
        self.note_columns(columns, (entry.post.text_column for entry in entries))

    def note_columns(self, columns: Iterable[str], text_columns: Iterable[str] = ()) -> None:
        is_changed = self.note("text columns", text_columns)
        if self.note("columns", columns) or is_changed:
            self._renew_view()

    def post(self, number: int) -> Post:
        [row] = self.database.execute(f"SELECT {POST} FROM posts WHERE post = ?", [number])
        return self._post(*row)

    def content(self, number: int) -> bytes:
        """Of a post's picture or recording. Nothing, if the post came without its file."""
        found = self.database.execute("SELECT content FROM media WHERE post = ?", [number])
        return next((content or b"" for (content,) in found.fetchall()), b"")

    def last_with_id(self, id_: str) -> int:
        query = "SELECT max(post) FROM posts WHERE id = ?"
        return self.database.execute(query, [storable(id_)]).fetchone()[0]

    def sources(self) -> list[str]:
        return [name for (name,) in self.database.execute("SELECT DISTINCT source FROM posts")]

    def redate(self, number: int, post: Post) -> bool:
        """Gives it the time of `post`, if the two were written alike."""
        query = "UPDATE posts SET time = ? WHERE post = ? AND written_time = ?"
        written = storable(post.written_time or "")
        return bool(self.database.execute(query, [str(post.when), number, written]).rowcount)

    def all_words(self) -> frozenset[int]:
        return frozenset(words for (words,) in self.database.execute("SELECT words FROM signs"))

    def complete(self, number: int, post: Post) -> None:
        """With what another export says of the same post, and the first one left out."""
        filled = ", ".join(f"{name} = ifnull({name}, ?)" for name in DETAILS)
        self.database.execute(
            f"UPDATE posts SET {filled} WHERE post = ?", [*_details(post), number]
        )

    def keep(
        self, numbers: Sequence[int], answers: Sequence[Row], texts: Sequence[str] = ()
    ) -> None:
        """`texts` are those answered. A caption may have got the words of its file meanwhile."""
        rows = zip(
            numbers, map(itemgetter(NAME_COLUMN), answers), map(answer_json, answers), strict=True
        )
        with transaction(self.database):
            query = """SELECT post, text FROM media JOIN posts USING (post)
                WHERE post IN (SELECT value FROM json_each(?))"""
            now = dict(self.database.execute(query, [json.dumps(list(numbers))]))
            read = zip(numbers, texts, strict=False) if now else ()
            stale = {n for n, text in read if n in now and now[n] != storable(text)}
            fresh = (row for row in rows if row[0] not in stale)
            self.database.executemany("REPLACE INTO answers VALUES (?, ?, ?)", fresh)

    def answers(self, after: int, last: int) -> list[Row]:
        query = "SELECT post, answer FROM answers WHERE true"
        rows = chain.from_iterable(self.blocks(query, after, last))
        return [self.parsed(answer, answer_from) for _, answer in rows]

    def entries(self, last: int, last_turn: int = sys.maxsize) -> Iterator[list[Entry]]:
        """Blocks of the posts that have an answer."""
        # The plus keeps SQLite from going by turns, and then sorting them all for each block.
        for block in self.blocks(f"SELECT post, {ANSWERED} WHERE +turn <= {last_turn:d}", 0, last):
            yield [self._entry(*row[1:]) for row in block]

    @property
    def last_turn(self) -> int:
        return self.database.execute("SELECT ifnull(max(turn), 0) FROM turns").fetchone()[0]

    @property
    def last_change(self) -> int:
        return self.database.execute("SELECT ifnull(max(change), 0) FROM changes").fetchone()[0]

    @property
    def last_decision(self) -> int:
        query = "SELECT ifnull(max(decision), 0) FROM decisions"
        return self.database.execute(query).fetchone()[0]

    def changed(self, after: int, most: int) -> tuple[int, list[Entry]]:
        """Posts that were answered or completed since that change, and the last one's change."""
        query = f"""SELECT change, {ANSWERED} JOIN changes USING (post)
            WHERE change > ? ORDER BY change LIMIT ?"""
        rows = self.database.execute(query, [after, most]).fetchall()
        return rows[-1][0] if rows else after, [self._entry(*row[1:]) for row in rows]

    def decide(self, decisions: Iterable[Decision]) -> int:
        """How many were added. One that it has already is not added again."""
        rows = [
            (kind, json.dumps(value), as_json(sorted(posts)), storable(by), spelled(at))
            for kind, value, posts, by, at, _ in decisions
        ]
        with transaction(self.database):
            query = "INSERT OR IGNORE INTO decisions VALUES (NULL, ?, ?, ?, ?, ?)"
            return self.database.executemany(query, rows).rowcount

    def decisions(self, after: int = 0) -> list[Decision]:
        """In the order in which they were stored."""
        query = "SELECT * FROM decisions WHERE decision > ? ORDER BY decision"
        parse, rows = datetime.fromisoformat, self.database.execute(query, [after]).fetchall()
        return [
            Decision(kind, self.parsed(value), self.parsed(posts), by, parse(at), number)
            for number, kind, value, posts, by, at in rows
        ]

    def _renew_view(self) -> None:
        own = self.setting("columns", [])
        if self.setting("text columns") == ["text"]:  # Then the view's own `text` is that one.
            own.remove("text")
        renew_view(self.database, own, list(self.result_columns()))

    def blocks(self, query: str, after: int, last: int) -> Iterator[list[Any]]:
        """Each row starts with its post. The file is free for other commands between two blocks."""
        query += " AND post > ? AND post <= ? ORDER BY post LIMIT ?"
        while block := self.database.execute(query, [after, last, stream.BLOCK_ROWS]).fetchall():
            after = block[-1][0]
            yield block

    def text(self, stored_text: str, column: str, fields: str | None, exact: str | None) -> str:
        return _text(stored_text, self._row(fields, exact), column)

    def _entry(self, keys: str, answer: str, turn: int, number: int, *rest: Any) -> Entry:
        post = self._post(number, *rest)
        return Entry(number, post, keys, self.parsed(answer, answer_from), turn)

    def _post(self, number: int, source: str, row: int, text: str, name: str, *rest: Any) -> Post:
        fields, exact, id_, author, contact, link, written, time, *position = rest
        cells = self._row(fields, exact)
        return Post(
            text=_text(text, cells, name),
            fields=cells,
            text_column=sys.intern(name),
            source=sys.intern(source),
            row=row,
            id=id_,
            author=author,
            contact=contact,
            link=link,
            position=None if None in position else Position(*position),
            written_time=written,
            when=time and read_time(time),
            media=media_of(cells, lambda _: partial(self.content, number))
            if FILE in cells
            else None,
        )

    def _row(self, fields: str | None, exact: str | None) -> Row:
        return self.parsed(fields, partial(restored, exact=exact)) if fields else {}

    def parsed(self, text: Any, parse: Any = json.loads) -> Any:
        try:
            return parse(text)
        except (ValueError, TypeError, KeyError) as error:
            raise damaged(self.path, "one of its cells can't be read") from error


def _text(stored_text: str, fields: Row, column: str) -> str:
    return cell if isinstance(cell := fields.get(column), str) else stored_text


def _details(post: Post) -> list[Any]:
    texts = (
        post.id,
        post.author,
        post.contact,
        post.link,
        post.written_time,
        post.when and str(post.when),
    )
    return [*(text and storable(text) for text in texts), *(post.position or (None, None))]


def spelled(at: datetime) -> str:
    return at.astimezone(UTC).isoformat(timespec="milliseconds")
