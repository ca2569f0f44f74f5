"""Posts as a program sends them: a JSON object, or a list of them."""

import secrets
from datetime import datetime
from typing import Any

from fac_bert.errors import FacBertError
from fac_bert.formats.table import Row
from fac_bert.platforms.gateways.arrivals import arrived, message
from fac_bert.platforms.gateways.bodies import BodyError, without_secrets
from fac_bert.platforms.parsed import NOBODY, Post
from fac_bert.platforms.positions import Position, position_at
from fac_bert.platforms.times.parsing import read_time
from fac_bert.platforms.unplaced import tell_of_unplaced


def posts_of_json(given: object, now: datetime, source: str) -> list[Post]:
    """All of them, or an error that names the first that is wrong."""
    rows = []
    for number, item in enumerate(given if isinstance(given, list) else [given], 1):
        try:
            rows.append(_row(item))
        except BodyError as error:
            name = f"item {number} of the list" if isinstance(given, list) else "the post"
            raise FacBertError(f"{name} can't be added: {error}.") from error
    tell_of_unplaced(f"Posts {source}", {}, rows)
    posts = arrived(rows, source, now)
    for post in posts:
        senders = (str(each).casefold() for each in (post.author, post.fields.get("phone")) if each)
        has_sender = not all(map(NOBODY.fullmatch, senders))
        if post.id is None and not has_sender:  # Two strangers may well write "help".
            post.delivery = secrets.token_hex(8)
    return posts


def _row(item: object) -> Row:
    if not isinstance(item, dict):
        raise BodyError('it is not an object. Send one such as {"text": "the words"}')
    fields = without_secrets(item)
    if not isinstance(text := fields.get("text"), str):
        raise BodyError('it has no text. Give "text" as a string')
    pin, time = _position(fields), _cell(fields, "created_at").strip()
    if not (text.strip() or pin):
        raise BodyError("its text is empty. Give some words, or a latitude and a longitude")
    if time and not read_time(time):
        raise BodyError(
            "its created_at can't be read, or can be read in two ways. "
            "Write it as in 2031-03-14T18:00:00Z"
        )
    id_, author, phone = (_cell(fields, name) for name in ("id", "author", "phone"))
    id_ = id_ if id_.strip() else ""
    return message(fields, text, id_=id_, time=time, author=author, contact=phone, pin=pin or ())


def _cell(fields: Row, name: str) -> str:
    if isinstance(cell := fields.get(name), bool | list | dict):
        raise BodyError(f"its {name} is neither a string nor a number. Give one of those")
    return "" if cell is None else str(cell)


def _position(fields: Row) -> Position | None:
    cells: list[Any] = [_cell(fields, name).strip() for name in ("latitude", "longitude")]
    if not any(cells):
        return None
    try:
        degrees = [float(cell) for cell in cells]
    except ValueError:
        degrees = [float("nan")] * 2
    # Two zeros are what a phone with no fix sends.
    if (position := position_at(*degrees)) is None and any(degrees):
        raise BodyError(
            "its position can't be read. Give both a latitude from -90 to 90 and a longitude "
            "from -180 to 180, or neither"
        )
    return position
