"""Settings of Python whose defaults cost a student a fifth of its speed."""

import atexit
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager

NEW_OBJECTS_BETWEEN_COLLECTIONS = 100_000  # More than a block makes, and none is in a cycle.
COLLECTIONS_BETWEEN_FULL_ONES = 100  # A report keeps its posts, so to search them frees nothing.
SECONDS_BETWEEN_THREADS = 0.0005  # Else the model's threads wait a batch's time for each batch.


@contextmanager
def tuned_for_blocks() -> Iterator[None]:
    thresholds, interval = gc.get_threshold(), sys.getswitchinterval()
    gc.set_threshold(NEW_OBJECTS_BETWEEN_COLLECTIONS, COLLECTIONS_BETWEEN_FULL_ONES)
    sys.setswitchinterval(SECONDS_BETWEEN_THREADS)
    atexit.register(gc.freeze)  # Else Python takes seconds to free what is about to go anyway.
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
        sys.setswitchinterval(interval)
