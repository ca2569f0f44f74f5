"""An event's pictures and recordings. Their words are the one part of a post that comes later."""

from dataclasses import replace

from fac_bert.event.file.cells import storable, stored
from fac_bert.event.file.database import transaction
from fac_bert.event.file.event import Event
from fac_bert.platforms.media import WAITING, Media

NO_CALL_URGENCY = 0.2


def has_content(event: Event, number: int) -> bool:
    query = "SELECT count(*) FROM media WHERE post = ? AND typeof(content) = 'blob'"
    return bool(event.database.execute(query, [number]).fetchone()[0])


def attach(event: Event, number: int, media: Media, content: bytes | None) -> bool:
    """Whether the post still lacks its words, which are then due if there is `content`."""
    with transaction(event.database):
        if has_content(event, number):
            return False
        post = event.post(number)
        is_read = bool(post.media and post.media.is_read)
        is_due = content is not None and not (is_read or media.is_read)
        event.database.execute(
            "REPLACE INTO media VALUES (NULL, ?, ?, ?, ?)", [number, media.kind, is_due, content]
        )
        if is_due:
            _rewrite(event, number, replace(media, status=WAITING), post.text)
    return not is_read


def count_unread(event: Event) -> int:
    return event.database.execute("SELECT count(*) FROM media WHERE is_due").fetchone()[0]


def next_unread(event: Event, kind: str, after: int) -> tuple[int, int, Media] | None:
    """Its place among the files, its post, and itself, which any thread can load."""
    query = """SELECT media, post, content FROM media
        WHERE is_due AND kind = ? AND media > ? ORDER BY media LIMIT 1"""
    if not (found := event.database.execute(query, [kind, after]).fetchall()):
        return None
    [(place, number, content)] = found
    media = event.post(number).media
    return (place, number, replace(media, load=lambda: content)) if media else None


def keep_words(event: Event, number: int, media: Media, text: str, is_final: bool) -> bool:
    """Whether its text has changed. Words that another command has kept meanwhile stay."""
    with transaction(event.database):
        if (known := event.post(number).media) and known.is_read:
            return False
        if is_final:
            event.database.execute("UPDATE media SET is_due = 0 WHERE post = ?", [number])
        return _rewrite(event, number, media, text)


def _rewrite(event: Event, number: int, media: Media, text: str) -> bool:
    post = event.post(number)
    fields = post.fields | media.cells() | {post.text_column: text}
    if fields != post.fields:
        event.database.execute(
            "UPDATE posts SET text = ?, fields = ?, exact = ? WHERE post = ?",
            [storable(text), *stored(fields), number],
        )
        event.note_columns(fields)
    if text != post.text:
        if not post.position:  # If it was no case, it must not take the id of one that it joins.
            query = """DELETE FROM turns WHERE post = (SELECT post FROM answers
                WHERE post = ? AND ifnull(json_extract(answer, '$.urgency'), 0) < ?)"""
            event.database.execute(query, [number, NO_CALL_URGENCY])
        event.database.execute("DELETE FROM answers WHERE post = ?", [number])
    return text != post.text
