"""Slowing whoever guesses at tokens, without shutting out those who share their address."""

import asyncio
import time
from collections import defaultdict

MAX_FAILURES = 30  # Different wrong tokens of one address in a minute.
WINDOW_SECONDS = 60
PAUSE_SECONDS = 1.0  # Between that address's further tries,
MAX_WAITING = 5  # of which so many may wait.


class Guesses:
    def __init__(self) -> None:
        self._since = time.monotonic()
        self._wrong: defaultdict[str, set[int]] = defaultdict(set)
        self._next_turn: dict[str, float] = {}
        self._right: set[int] = set()

    def is_past_limit(self, address: str) -> bool:
        if (now := time.monotonic()) > self._since + WINDOW_SECONDS:
            self._since, self._wrong, self._next_turn = now, defaultdict(set), {}
        return len(self._wrong.get(address, ())) >= MAX_FAILURES

    async def has_turn(self, address: str, token: str) -> bool:
        """Whether the token may be checked. One that has been right before always may."""
        if hash(token) in self._right or not self.is_past_limit(address):
            return True
        now = time.monotonic()
        wait = max(0.0, self._next_turn.get(address, now) - now)
        if wait > MAX_WAITING * PAUSE_SECONDS:
            return False
        self._next_turn[address] = now + wait + PAUSE_SECONDS
        await asyncio.sleep(wait)
        return True

    def note(self, address: str, token: str, *, is_right: bool) -> None:
        (self._right if is_right else self._wrong[address]).add(hash(token))
