"""A program that ends while a background thread is inside the engine would crash as it ends."""

import atexit
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_working = threading.Lock()
_leaving = threading.Event()


@contextmanager
def finished_before_exit() -> Iterator[None]:
    """For a step of some seconds. Once the program is ending, its thread ends instead."""
    with _working:
        if _leaving.is_set():
            raise SystemExit
        yield


@atexit.register
def _wait_for_the_step() -> None:
    _leaving.set()
    with _working:
        pass
