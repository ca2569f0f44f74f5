"""The desk's secrets. Of a person's token it keeps only a digest."""

import hashlib
import json
import os
import secrets
import threading
from pathlib import Path
from typing import NamedTuple

from fac_bert.app.folders import write_secret
from fac_bert.errors import FacBertError, reading

TOKEN, HOOK_SECRET, TWILIO_TOKEN = "FAC_BERT_TOKEN", "FAC_BERT_HOOK_SECRET", "FAC_BERT_TWILIO_TOKEN"
FILE = "keys.json"
TOKEN_BYTES = 24
OWNER_BROWSERS = 10  # That stay signed in. One more signs the oldest out.


class Person(NamedTuple):
    name: str
    role: str  # "owner", "colleague" or "gateway".


OWNER, GATEWAY = Person("Owner", "owner"), Person("A gateway", "gateway")


class Keys:
    """The owner's token is new with each start, unless it is given. Their browsers stay in."""

    def __init__(self) -> None:
        given, self._given_secret = os.environ.get(TOKEN, ""), os.environ.get(HOOK_SECRET, "")
        if given and given == self._given_secret:
            raise FacBertError(f"{TOKEN} and {HOOK_SECRET} are the same. Give two different ones.")
        self.token, self.twilio_token = given or _new_token(), os.environ.get(TWILIO_TOKEN, "")
        self.is_token_given = bool(given)
        self._salt = given  # So that another given token signs the old one's browsers out.
        self._secret = _new_token()
        self._path: Path | None = None
        self._browsers: list[str] = []
        self._colleagues: dict[str, str] = {}  # Each one's name.
        self._lock = threading.Lock()

    @property
    def hook_secret(self) -> str:
        return self._given_secret or self._secret

    @property
    def colleagues(self) -> list[str]:
        return list(self._colleagues.values())

    def keep_in(self, folder: Path) -> None:
        """An event's own keys, with any browser that has signed in to choose it."""
        path = folder / FILE
        with self._lock:
            if path.exists():
                self._load(path)
            self._path = path
            self._save()

    def person(self, token: str) -> Person | None:
        digest = _digest(token)  # Digests are compared, so that the time taken tells nothing.
        if digest == _digest(self.token) or _digest(self._salt + token) in self._browsers:
            return OWNER
        if name := self._colleagues.get(digest):
            return Person(name, "colleague")
        return GATEWAY if digest == _digest(self.hook_secret) else None

    def for_browser(self, token: str) -> str:
        """What its cookie holds, once it has shown that token."""
        if _digest(token) != _digest(self.token):
            return token
        with self._lock:
            own = _new_token()
            self._browsers = [*self._browsers, _digest(self._salt + own)][-OWNER_BROWSERS:]
            self._save()
        return own

    def invite(self, name: str) -> str:
        with self._lock:
            if name.casefold() in map(str.casefold, (OWNER.name, *self.colleagues)):
                raise FacBertError(
                    "someone has that name already. Give another, or take their invitation back."
                )
            self._colleagues = self._colleagues | {_digest(token := _new_token()): name}
            self._save()
        return token

    def withdraw(self, name: str) -> None:
        with self._lock:
            if name not in self.colleagues:
                raise FacBertError("nobody of that name is invited.")
            self._colleagues = {key: own for key, own in self._colleagues.items() if own != name}
            self._save()

    def _load(self, path: Path) -> None:
        with reading(str(path)):
            content = path.read_bytes()
        try:
            saved = json.loads(content)
            self._secret, self._colleagues = str(saved["hook_secret"]), dict(saved["colleagues"])
            self._browsers = [*saved["browsers"], *self._browsers]
        except (ValueError, TypeError, KeyError) as error:
            raise FacBertError(
                f"{path} is damaged. Delete it, invite your colleagues again, and give the "
                "gateways their new addresses."
            ) from error

    def _save(self) -> None:
        own = {"colleagues": self._colleagues, "browsers": self._browsers}
        if self._path:
            write_secret(self._path, json.dumps(own | {"hook_secret": self._secret}).encode())


def _new_token() -> str:
    return secrets.token_urlsafe(TOKEN_BYTES)


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
