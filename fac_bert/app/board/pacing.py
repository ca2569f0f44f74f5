"""Long work that leaves room for the desk's other threads, which share one interpreter with it."""

import time
from collections.abc import Iterator
from typing import TypeVar

T = TypeVar("T")
ITEMS_AT_ONCE = 64
WORK_SECONDS, REST_SECONDS = 0.002, 0.006
LEAST_ITEMS = 3000  # With fewer, all of the work is short.


class Paced(list[T]):
    """A loop over it rests now and then."""

    def __iter__(self) -> Iterator[T]:
        return self._resting() if len(self) >= LEAST_ITEMS else super().__iter__()

    def _resting(self) -> Iterator[T]:
        since = time.monotonic()
        for start in range(0, len(self), ITEMS_AT_ONCE):
            yield from self[start : start + ITEMS_AT_ONCE]
            if time.monotonic() - since > WORK_SECONDS:
                time.sleep(REST_SECONDS)
                since = time.monotonic()
