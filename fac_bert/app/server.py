"""`fac-bert app`: starting the desk, and stopping it."""

import logging
import os
import signal
import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import uvicorn
from starlette.types import ASGIApp

from fac_bert.app.access.address import OWN_NAMES, Address, host_names, listen, proxy_origin
from fac_bert.app.access.certificates import Certificate, own_certificate, read_certificate
from fac_bert.app.access.keys import TOKEN, Keys
from fac_bert.app.folders import private_folder
from fac_bert.app.office import Office
from fac_bert.app.routes.application import application
from fac_bert.errors import FacBertError
from fac_bert.event.file.database import is_event
from fac_bert.formats.disk.scratch import scratch_folder
from fac_bert.report.settings import open_settings
from fac_bert.store.locating import ModelSource

logger = logging.getLogger(__name__)

GRACE_SECONDS = 3  # For requests to end when it stops.
KEEP_ALIVE_SECONDS = 75  # Longer than a proxy's, which else may send on one that is closing.


def serve(event: str | os.PathLike[str] | None = None, **options: Any) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with running(event, **options) as office:
        # A token that the user has given is theirs to keep out of logs.
        token = f"${TOKEN}" if office.keys.is_token_given else office.keys.token
        logger.info("Open %s/?token=%s in a browser. Ctrl+C stops it.", office.address.url, token)
        while not threading.Event().wait(1):  # Without a limit, Windows would ignore Ctrl+C.
            pass


@contextmanager
def running(
    event: str | os.PathLike[str] | None = None,
    *,
    model: ModelSource | None = None,
    port: int | None = None,
    host: str | None = None,
    proxy: str | None = None,
    certificate: Path | None = None,
    key: Path | None = None,
    title: str = "",
    **placing: Any,
) -> Iterator[Office]:
    """The options are the command's flags. `placing` has `area`, `country` and `gazetteer`."""
    if event is not None and not is_event(event):
        raise FacBertError(f"{event} is no event. Give a name that ends in .sqlite, or none.")
    if (certificate and (proxy or not host)) or (key and not certificate):
        raise FacBertError("--certificate needs --host and no --proxy, and --key needs it.")
    path = None if event is None else Path(event)
    keys, origin = Keys(), proxy_origin(proxy) if proxy else None
    with ExitStack() as stack:
        listener = stack.enter_context(closing(listen(host, port)))
        office = Office(
            stack=stack.enter_context(ExitStack()),
            keys=keys,
            address=Address(host, listener.getsockname()[1], origin),
            settings=open_settings(stack, title=title, is_event=True, **placing),
            report_flags=[f"--{name}={value}" for name, value in placing.items()],
            model=model,
            scratch=stack.enter_context(scratch_folder()),
        )
        tls = read_certificate(certificate, key) if certificate else None
        if path:
            office.open(path)
        if host and not (origin or tls):
            tls = own_certificate(private_folder(path), [*host_names(host), *OWN_NAMES])
            logger.info(
                "The desk has signed its own certificate, so each browser will warn of it once. "
                "Go on only if it shows the SHA-256 fingerprint %s.",
                tls.fingerprint,
            )
        office.address = replace(office.address, names=tls.names if tls else ())
        stack.enter_context(_serving(application(office), listener, tls, trusts_proxy=bool(origin)))
        stack.callback(setattr, office, "is_closing", True)
        yield office


@contextmanager
def _serving(
    app: ASGIApp, listener: socket.socket, tls: Certificate | None, *, trusts_proxy: bool
) -> Iterator[None]:
    config = uvicorn.Config(
        app,
        access_log=False,  # Links and the gateways' addresses hold secrets.
        log_config=None,
        log_level="error",
        lifespan="off",
        ws="none",
        server_header=False,
        proxy_headers=trusts_proxy,
        ssl_certfile=tls.path if tls else None,
        ssl_keyfile=tls.key if tls else None,
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
        timeout_graceful_shutdown=GRACE_SECONDS,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
    thread.start()
    try:
        yield
    finally:
        server.should_exit = True
        thread.join(2 * GRACE_SECONDS)
