"""Where the desk listens, and the names by which it may be reached."""

import errno
import ipaddress
import socket
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from urllib.parse import urlsplit

import psutil

from fac_bert.errors import FacBertError, cause

LOOPBACK = "127.0.0.1"
OWN_NAMES = ("localhost", LOOPBACK, "::1")
EVERYWHERE = ("0.0.0.0", "::")
USUAL_PORTS = range(7860, 7960)
BACKLOG = 2048  # Connections that wait, as in a surge.


@dataclass(frozen=True)
class Address:
    host: str | None  # As given.
    port: int
    proxy: str | None  # Its origin.
    names: Collection[str] = ()  # Those of its certificate.

    @property
    def has_tls(self) -> bool:
        return self.host is not None and self.proxy is None

    @property
    def scheme(self) -> str:
        return "https" if self.has_tls else "http"

    @property
    def is_private(self) -> bool:
        """Whether only this computer can reach it."""
        return self.proxy is None and self.host in (None, *OWN_NAMES)

    @property
    def url(self) -> str:
        """For links."""
        name = host_names(self.host)[0] if self.host else LOOPBACK
        return self.proxy or f"{self.scheme}://{f'[{name}]' if ':' in name else name}:{self.port}"

    def knows(self, header: str) -> bool:
        """Whether it is a `Host` of ours. A stranger's site can point its own name at us."""
        try:
            name = urlsplit(f"//{header}").hostname or ""
        except ValueError:
            return False
        if name in OWN_NAMES or (self.proxy and name == urlsplit(self.proxy).hostname):
            return True
        wildcard = f"*.{name.partition('.')[2]}"
        is_named = name == (self.host or "").lower() or name in self.names or wildcard in self.names
        return self.host is not None and (is_named or is_number(name))

    def origins(self, header: str) -> tuple[str, ...]:
        """Those that a page of ours has, which asks for that `Host`."""
        return f"{self.scheme}://{header.lower()}", *filter(None, [self.proxy])


def is_number(name: str) -> bool:
    with suppress(ValueError):
        return bool(ipaddress.ip_address(name))
    return False


def host_names(host: str) -> list[str]:
    """By which others may reach it, the likeliest first."""
    if host not in EVERYWHERE:
        return [host]
    are_up = {name for name, own in psutil.net_if_stats().items() if own.isup}
    cards = (own for name, own in psutil.net_if_addrs().items() if name in are_up)
    numbers = [each.address for own in cards for each in own if each.family == socket.AF_INET]
    numbers.sort(key=lambda n: (n.startswith(("127.", "169.254.")), not n.startswith("192.168.")))
    return [*numbers, socket.gethostname().lower()]


def proxy_origin(given: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(given.strip().lower().removesuffix("/"))
        is_plain = not (parts.path or parts.query or parts.fragment or parts.username)
        if parts.scheme == "https" and parts.hostname and is_plain and parts.port != 0:
            return f"https://{parts.netloc.removesuffix(':443')}"
    raise FacBertError(
        "--proxy takes the HTTPS address that people open, with no path, as in "
        "https://desk.example.org."
    )


def listen(host: str | None, port: int | None) -> socket.socket:
    if port is not None and not 0 < port < 2**16:
        raise FacBertError(f"--port is {port}. Give a number from 1 to 65535.")
    family = socket.AF_INET6 if ":" in (host or "") else socket.AF_INET
    for number in USUAL_PORTS if port is None else [port]:
        try:
            return socket.create_server((host or LOOPBACK, number), family=family, backlog=BACKLOG)
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                raise FacBertError(
                    f"the desk can't listen on {host or LOOPBACK}, port {number} ({cause(error)}). "
                    "Give --host an address of this computer, or 0.0.0.0 for all of them."
                ) from error
    raise FacBertError("the port is in use. Choose another with --port.")
