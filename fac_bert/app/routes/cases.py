"""The cases, decisions on them, and the changes that a screen follows."""

import asyncio
import time
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import StreamingResponse

from fac_bert.app.asked import Asked
from fac_bert.app.board.screen import as_json
from fac_bert.app.deciding import decide, described, found
from fac_bert.app.routes.needs import LOOK_SECONDS, OpenDesk, ReadyDesk, TheOffice, Visitor, name_of

WAIT_SECONDS = 5  # For a change. A screen that hears nothing for longer has lost its connection.
TOP_CASES = 20
ITEMS_AT_ONCE = 500
JSON = "application/json"

router = APIRouter()


@router.get("/api/cases")
def cases(desk: ReadyDesk) -> Response:
    records = (as_json(described(shown, desk.board.decisions)) for shown in desk.screen.cases())
    return StreamingResponse(_listed(b"[", records, b"]"), media_type=JSON)


@router.get("/api/cases/{name}")
def case(name: str, desk: ReadyDesk) -> Response:
    return _reply(described(found(desk, name), desk.board.decisions))


@router.post("/api/cases/{name}/decisions")
def add_decision(name: str, asked: Asked, desk: ReadyDesk, person: Visitor) -> Response:
    return _reply(decide(desk, name, asked, name_of(person, asked.by)))


@router.get("/api/top")
def top(desk: OpenDesk) -> Response:
    """What a new screen shows while it waits for all cases."""
    cards = [shown.card for shown in desk.screen.cases()[:TOP_CASES] if shown.line.is_call]
    pieces = _listed(b'{"cards":[', cards, b"]," + as_json(desk.screen.state)[1:])
    return Response(b"".join(pieces), media_type=JSON)


@router.get("/api/changes")
async def changes(
    request: Request,
    office: TheOffice,
    desk: OpenDesk,
    epoch: str = "",
    after: int = 0,
    rest: bool = False,
) -> Response:
    screen, end = desk.screen, time.monotonic() + WAIT_SECONDS
    while (epoch, after) == (screen.epoch, screen.serial) and not (rest or office.is_closing):
        if time.monotonic() > end:
            break
        await asyncio.sleep(LOOK_SECONDS)
    if not office.keys.person(request.state.token):
        raise HTTPException(401, "Your invitation was taken back.")
    cards, others = screen.changes(epoch, after, with_rest=rest)
    pieces = _listed(b'{"cards":[', cards, b"]," + others[1:])
    if len(cards) > ITEMS_AT_ONCE:
        return StreamingResponse(pieces, media_type=JSON)
    return Response(b"".join(pieces), media_type=JSON)


def _listed(start: bytes, items: Iterable[bytes], end: bytes) -> Iterator[bytes]:
    """In pieces, since all screens may ask for a large event at once."""
    items, before = iter(items), b""
    yield start
    while some := list(islice(items, ITEMS_AT_ONCE)):
        yield before + b",".join(some)
        before = b","
    yield end


def _reply(record: dict[str, Any]) -> Response:
    return Response(as_json(record), media_type=JSON)
