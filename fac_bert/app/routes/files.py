"""Files that are dropped on the page, and those that are taken from it."""

import os
import re
import secrets
import sqlite3
import zlib
from collections.abc import Callable
from contextlib import closing
from dataclasses import fields
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated, Any

from fastapi import APIRouter, Body, HTTPException, Request
from fastapi.responses import FileResponse
from pydantic import Field
from starlette.background import BackgroundTask
from starlette.concurrency import run_in_threadpool

from fac_bert.app.board.overview import overview_of
from fac_bert.app.desk import Desk
from fac_bert.app.dropped import Dropped
from fac_bert.app.office import Office
from fac_bert.app.routes.needs import OpenDesk, ReadyDesk, TheOffice, Visitor, name_of
from fac_bert.cases.records import write_cases
from fac_bert.event.file.event import Event, open_event
from fac_bert.event.file.readers import Claim
from fac_bert.event.jobs.uploads import Choice
from fac_bert.formats.disk.partial import remove
from fac_bert.formats.disk.replacing import writing
from fac_bert.formats.media.kinds import media_type
from fac_bert.platforms.media import Media
from fac_bert.report.geojson import geojson_of
from fac_bert.report.page.render import MEDIA_PATH

MAX_WAITING_FILES = 50  # That were dropped and never added. One more removes the oldest.
MAX_NAME_CHARACTERS = 60  # Of four bytes each, they fit any file system.
REPORTS = {"report.html": (), "redacted.html": ("--redact",), "counts.html": ("--counts-only",)}

router = APIRouter()


@router.post("/api/files")
async def drop(request: Request, name: str, office: TheOffice, _: OpenDesk) -> dict[str, Any]:
    """Each in a folder of its own, since two chats are both called `_chat.txt`."""
    plain = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", name)[-MAX_NAME_CHARACTERS:].strip(". ")
    path = _new_folder(office) / (plain or "posts")
    try:
        with writing(Path(path.name)), path.open("wb") as file:
            async for chunk in request.stream():
                file.write(chunk)
        dropped = await run_in_threadpool(Dropped, path)
    except BaseException:
        remove(path.parent)
        raise
    office.dropped[dropped.upload.key] = dropped
    for key in list(office.dropped)[:-MAX_WAITING_FILES]:
        forget(key, office)
    return await run_in_threadpool(dropped.described)


@router.patch("/api/files/{key}")
def choose(key: str, chosen: dict[str, str], office: TheOffice) -> dict[str, Any]:
    dropped = _dropped(office, key)
    for name in (field.name for field in fields(Choice) if field.name in chosen):
        dropped.upload.choose(name, chosen[name])
    return dropped.described()


@router.post("/api/files/{key}")
def add(
    key: str,
    office: TheOffice,
    desk: ReadyDesk,
    person: Visitor,
    by: Annotated[str | None, Body(embed=True)] = None,
) -> dict[str, list[str]]:
    notes = _dropped(office, key).add_to(desk, name_of(person, by))
    forget(key, office)
    return {"notes": notes}


@router.delete("/api/files/{key}")
def forget(key: str, office: TheOffice) -> None:
    if dropped := office.dropped.pop(key, None):
        remove(dropped.upload.path.parent)


@router.get(MEDIA_PATH + "{number}")
def media(
    number: Annotated[int, Field(gt=0, lt=2**63)], office: TheOffice, desk: OpenDesk
) -> FileResponse:
    """From a file, since a player asks for its parts."""

    def find(event: Event) -> tuple[bytes, Media | None]:
        content = event.content(number)
        return content, event.post(number).media if content else None

    content, own = desk.keeper.do(find)
    if own is None:
        raise HTTPException(404, "The event has no picture or recording of that post.")
    (path := _new_folder(office) / "media").write_bytes(content)
    removing = BackgroundTask(remove, path.parent)
    checksum = {
        "ETag": f'"{zlib.crc32(content)}"'
    }  # Or each part would seem to be of another file.
    return FileResponse(path, 200, checksum, media_type(own.name), removing)


@router.get("/api/downloads/{name}")
def download(name: str, office: TheOffice, desk: ReadyDesk) -> FileResponse:
    if name not in (*REPORTS, *WRITERS):
        raise HTTPException(404, f"Download one of {', '.join([*REPORTS, *WRITERS])}.")
    path = _new_folder(office) / name
    try:
        if name in REPORTS:
            flags = (f"--title={desk.board.settings.title}", *office.report_flags, *REPORTS[name])
            # Of a copy, so that it doesn't count as the last report for --since last.
            _write_copy(desk, copy := path.with_name("event.sqlite"))
            with closing(Claim(copy)) as claim:  # Or the report would read the desk's backlog too.
                claim.take()
                office.commands.run("report", copy, "--out", path, *flags)
        else:
            WRITERS[name](desk, path)
    except BaseException:
        remove(path.parent)
        raise
    return FileResponse(
        path,
        filename=f"{desk.path.stem}-{datetime.now(UTC):%Y%m%d-%H%M}-{name}",
        media_type="application/octet-stream",
        background=BackgroundTask(remove, path.parent),
    )


def _write_cases(desk: Desk, path: Path) -> None:
    write_cases([case for shown in desk.screen.cases() if (case := shown.line.case)], path)


def _write_map(desk: Desk, path: Path) -> None:
    path.write_bytes(geojson_of(overview_of(desk.board).contents).encode(errors="replace"))


def _write_copy(desk: Desk, path: Path) -> None:
    """Of one moment, which a copy of the file that is being written to might not be."""
    with open_event(desk.path) as event, closing(sqlite3.connect(os.fspath(path))) as copy:
        event.database.backup(copy)


WRITERS: dict[str, Callable[[Desk, Path], None]] = {
    "cases.xlsx": _write_cases,
    "cases.csv": _write_cases,
    "cases.geojson": _write_map,
    "event.sqlite": _write_copy,
}


def _new_folder(office: Office) -> Path:
    (folder := office.scratch / secrets.token_hex(8)).mkdir()
    return folder


def _dropped(office: Office, key: str) -> Dropped:
    if key not in office.dropped:
        raise HTTPException(404, "The desk no longer has that file. Drop it again.")
    return office.dropped[key]
