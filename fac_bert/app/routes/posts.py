"""Posts that arrive: from a program, a gateway, or someone who took a call."""

import asyncio
import json
from collections.abc import Callable
from datetime import UTC, datetime
from typing import Any

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool

from fac_bert.app.asked import Name
from fac_bert.app.desk import Desk
from fac_bert.app.keeper import Stored
from fac_bert.app.routes.needs import OpenDesk, TheOffice, Visitor, name_of
from fac_bert.errors import FacBertError
from fac_bert.event.decisions import CORRECTION
from fac_bert.event.file.event import Decision, Entry
from fac_bert.platforms.gateways.known import GATEWAYS, posts_of
from fac_bert.platforms.gateways.plain import posts_of_json
from fac_bert.platforms.gateways.twilio import is_signed
from fac_bert.platforms.parsed import Post

SHORT_BYTES = 10_000  # To parse so few takes less time than to pass them to a thread.

router = APIRouter()


class Call(BaseModel):
    id: Name  # Made by the page, so that to send it again adds nothing.
    text: str
    phone: str = ""
    by: str | None = None


@router.post("/api/posts")
async def add_posts(request: Request, desk: OpenDesk) -> dict[str, int]:
    posts = await _parsed(_posts_in, await request.body())
    added = sum(entry is not None for entry in await _stored(desk, posts))
    return {"added": added, "known": len(posts) - added}


@router.post("/hooks/{name}/{secret:path}")
async def hook(name: str, request: Request, office: TheOffice, desk: OpenDesk) -> Response:
    if name not in GATEWAYS:
        raise HTTPException(404, f"There is no such gateway. Use one of {', '.join(GATEWAYS)}.")
    body, token = await request.body(), office.keys.twilio_token
    if name == "twilio" and token:
        scope, signature = request.scope, request.headers.get("x-twilio-signature", "")
        target = b"?".join(filter(None, (scope["raw_path"], scope["query_string"]))).decode()
        origins = office.address.origins(request.headers["host"])
        if not any(is_signed(origin + target, body, signature, token) for origin in origins):
            raise HTTPException(403, "Twilio's signature doesn't fit. Check --proxy and the token.")
    media_type = request.headers.get("content-type", "")
    await _stored(desk, await _parsed(lambda own: posts_of(name, own, media_type, _now()), body))
    reply, reply_type = GATEWAYS[name].REPLY
    return Response(reply, media_type=reply_type)


@router.post("/api/calls")
async def add_call(call: Call, desk: OpenDesk, person: Visitor) -> dict[str, Any]:
    """Whoever types it says that it is a call. They aren't its sender, or all would be one case."""
    by = name_of(person, call.by)
    post = call.model_dump(exclude={"by"}) | {"typed_by": by}
    [entry] = await _stored(desk, posts_of_json(post, _now(), "typed at the desk"))
    return {"post": await run_in_threadpool(_confirm, desk, entry, call.id, by)}


def _confirm(desk: Desk, entry: Entry | None, id_: str, by: str) -> int:
    """Also for a post that is known, since the first try may have ended before this."""
    number = entry.number if entry else desk.keeper.do(lambda event: event.last_with_id(id_))
    if not desk.board.decisions.history([number]):
        desk.record([Decision(CORRECTION, {"call": True}, [number], by, datetime.now(UTC))])
    return number


async def _parsed(parse: Callable[[bytes], list[Post]], body: bytes) -> list[Post]:
    return parse(body) if len(body) < SHORT_BYTES else await run_in_threadpool(parse, body)


def _posts_in(body: bytes) -> list[Post]:
    try:
        given = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise FacBertError(
            'the body is not JSON. Send {"text": "the words"}, or a list.'
        ) from error
    return posts_of_json(given, _now(), "sent to the desk")


async def _stored(desk: Desk, posts: list[Post]) -> Stored:
    try:
        return await asyncio.wrap_future(desk.add(posts)) if posts else []
    except FacBertError as error:  # No fault of the message, so its sender should try again.
        raise HTTPException(503, "The desk can't write to its event. Send it again.") from error


def _now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)
