"""The routes put together, the page, and how errors are answered."""

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from fastapi.telemetry import TelemetryConfig
from starlette.middleware.gzip import GZipMiddleware

from fac_bert.app.access.gate import Gate
from fac_bert.app.board.screen import as_json
from fac_bert.app.deciding import ConflictError, NoCaseError
from fac_bert.app.folders import events_folder, known_events
from fac_bert.app.office import Office
from fac_bert.app.page.render import events_page
from fac_bert.app.routes import cases, files, owner, posts
from fac_bert.app.routes.needs import TheOffice, Visitor
from fac_bert.errors import FacBertError

router = APIRouter()


@router.get("/")
async def page(office: TheOffice) -> Response:
    desk = office.desk
    return HTMLResponse(desk.page if desk else events_page(known_events(), events_folder()))


@router.get("/api/me")
async def me(person: Visitor) -> dict[str, str]:
    return person._asdict()


ROUTERS = (router, posts.router, cases.router, files.router, owner.router)


def application(office: Office) -> FastAPI:
    # Its docs would load from the network, and its telemetry would see the gateways' addresses.
    unwatched: TelemetryConfig = {"tracing": False, "metrics": False, "logs": False}
    app = FastAPI(openapi_url=None, redirect_slashes=False, telemetry=unwatched)
    app.state.office = office
    for each in ROUTERS:
        app.include_router(each)
    app.add_exception_handler(FacBertError, _refused)
    app.add_exception_handler(RequestValidationError, _refused)
    app.add_middleware(GZipMiddleware, minimum_size=20_000, compresslevel=1)
    app.add_middleware(Gate, office.keys, office.address)
    return app


async def _refused(_: Request, error: Exception) -> Response:
    """Always with one sentence under `detail`."""
    words, more = str(error), {}
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]
        name = ".".join(map(str, first["loc"][1:])) * (first["type"] != "json_invalid")
        unread = "send a JSON object, with the header Content-Type: application/json."
        words = f"check {name}. {first['msg']}." if name else unread
    elif isinstance(error, ConflictError):
        more = {"case": error.case}
    status = {ConflictError: 409, NoCaseError: 404}.get(type(error), 422)
    return Response(as_json({"detail": words} | more), status, media_type="application/json")
