"""Long work in a thread of its own, so that the page can show how far it is."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from typing import Generic, TypeVar

from fac_bert.errors import FacBertError, cause

logger = logging.getLogger(__name__)

SECONDS_BETWEEN_LOOKS = 0.5
Made = TypeVar("Made")
Tell = Callable[[str, float | None], None]  # The step, and the share of it that is done.


class Watched(Generic[Made]):
    """Runs `work`, and keeps what the command line would have printed."""

    def __init__(self, work: Callable[[Tell], Made]) -> None:
        self.made: Made | None = None
        self.error = ""
        self.notes: list[str] = []
        self._step: tuple[str, float | None] = ("Starting", None)
        self._is_wanted = True
        self._thread = threading.Thread(target=self._run, args=[work], daemon=True)

    def progress(self, is_wanted: Callable[[], bool] = lambda: True) -> Iterator[str]:
        """The progress bar, until the work ends. Unwanted work stops at its next step."""
        start = time.monotonic()
        self._thread.start()
        try:
            while self._thread.is_alive() and is_wanted():
                yield progress_html(*self._step, time.monotonic() - start)
                self._thread.join(SECONDS_BETWEEN_LOOKS)
        finally:
            self._is_wanted = False

    def _tell(self, step: str, share: float | None) -> None:
        if not self._is_wanted:
            raise FacBertError("the work was stopped.")
        self._step = step, share

    def _run(self, work: Callable[[Tell], Made]) -> None:
        with kept_notes(self.notes):
            try:
                self.made = work(self._tell)
            except FacBertError as error:
                self.error = str(error)
            except Exception as error:  # Nobody is watching the terminal.
                self.error = f"something unforeseen went wrong ({cause(error)})."
                logger.exception("The work failed.")


def progress_html(step: str, share: float | None, seconds: float) -> str:
    value = "" if share is None else f' value="{share:.3f}"'
    clock = f"{seconds // 60:.0f}:{int(seconds % 60):02}"
    return f'<label class="working">{escape(step)} · {clock}<progress{value}></progress></label>'


@contextmanager
def kept_notes(notes: list[str]) -> Iterator[None]:
    """Adds what this thread logs to `notes`."""
    thread = threading.get_ident()

    class Keeper(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.thread == thread and not record.name.endswith(("progress", "watching")):
                notes.append(record.getMessage())

    package, keeper = logging.getLogger("fac_bert"), Keeper()
    package.addHandler(keeper)
    try:
        yield
    finally:
        package.removeHandler(keeper)
