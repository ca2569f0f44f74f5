"""The one door. No request reaches a route without passing it, so no route can forget to ask."""

from starlette.datastructures import MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from fac_bert.app.access.address import Address
from fac_bert.app.access.guessing import WINDOW_SECONDS, Guesses
from fac_bert.app.access.keys import GATEWAY, Keys, Person

MEGABYTE = 10**6
BODY_BYTES = {"/api/posts": 10 * MEGABYTE, "/api/files": 500 * MEGABYTE}
OTHER_BODY_BYTES = MEGABYTE
COOKIE_SECONDS = 30 * 24 * 3600
HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
NO_TOKEN = "Open the link that the desk printed, or the one that you were invited with."


class Gate:
    def __init__(self, app: ASGIApp, keys: Keys, address: Address) -> None:
        self._app, self._keys, self._address, self._guesses = app, keys, address, Guesses()
        self._cookie = f"fac-bert-{address.port}"  # A browser gives its cookies to every port.

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        found = await self._admit(Request(scope))
        if isinstance(found, Response):
            await found(scope, receive, with_headers)
            return
        scope["state"] = {"person": found, "token": self._token(Request(scope))[0]}
        most = BODY_BYTES.get(scope["path"], OTHER_BODY_BYTES)
        await RequestBodyLimitMiddleware(self._app, most)(scope, receive, with_headers)

    async def _admit(self, request: Request) -> Person | Response:
        host, origin = request.headers.get("host", ""), request.headers.get("origin")
        if not self._address.knows(host):
            return _refusal(request, 400, "The desk doesn't go by that name. See --proxy.")
        token, carrier = self._token(request)
        needs_origin = carrier == "cookie" and request.method not in ("GET", "HEAD")
        if (origin or needs_origin) and origin not in self._address.origins(host):
            return _refusal(request, 403, "Only the desk's own page may ask this.")
        if not token:
            return _refusal(request, 401, NO_TOKEN)
        client = request.client.host if request.client else ""
        was_past_limit = self._guesses.is_past_limit(client)
        has_turn = await self._guesses.has_turn(client, token)
        person = self._keys.person(token) if has_turn else None
        if has_turn:
            self._guesses.note(client, token, is_right=person is not None)
        if person is None and was_past_limit:
            return _refusal(request, 429, "Too many wrong tokens. Try again in a minute.")
        if person is None or not _may(person, request, carrier):
            return _refusal(request, 401, NO_TOKEN)
        return self._signed_in(token) if carrier == "link" else person

    def _token(self, request: Request) -> tuple[str, str]:
        """With what carries it."""
        path = request.scope["path"]
        if path.startswith("/hooks/"):
            return "".join(path.split("/", 3)[3:]), "path"
        if path == "/" and (token := request.query_params.get("token")):
            return token, "link"
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return token.strip(), "header"
        token = request.cookies.get(self._cookie, "")
        return token, "cookie" if token else ""

    def _signed_in(self, token: str) -> Response:
        """The token leaves the address bar, from which it would be copied and shared."""
        response = RedirectResponse("/", 303)
        is_secure = self._address.has_tls or self._address.proxy is not None
        own = self._keys.for_browser(token)
        response.set_cookie(self._cookie, own, COOKIE_SECONDS, secure=is_secure, httponly=True)
        return response


def _may(person: Person, request: Request, carrier: str) -> bool:
    """The gateways' secret adds posts and nothing else, and only it belongs in a gateway's URL."""
    if carrier == "path":
        return person == GATEWAY
    return person != GATEWAY or (request.method, request.scope["path"]) == ("POST", "/api/posts")


def _refusal(request: Request, status: int, words: str) -> Response:
    headers = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": str(WINDOW_SECONDS)}}
    if request.scope["path"] == "/":
        return PlainTextResponse(words, status, headers.get(status))
    return JSONResponse({"detail": words}, status, headers.get(status))
