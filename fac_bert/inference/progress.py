"""Showing how far a long run is: a bar on a terminal, and a line now and then in a log."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from tqdm.auto import tqdm

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_LINES = 15
FEW_POSTS = 200


@contextmanager
def progress(total: int) -> Iterator[Callable[[int], None]]:
    done, last_line = 0, time.monotonic()

    def advance(posts: int) -> None:
        nonlocal done, last_line
        done += posts
        bar.update(posts)
        if bar.disable and done < total and time.monotonic() - last_line >= SECONDS_BETWEEN_LINES:
            logger.info("%s of %s posts.", f"{done:,}", f"{total:,}")
            last_line = time.monotonic()

    # Shown at once, since a slow model's first block takes a while.
    hidden = total < FEW_POSTS or None
    with tqdm(total=total, unit="post", leave=False, disable=hidden) as bar:
        yield advance
