"""How a command's process logs, fails and exits."""

import io
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from typing import Any, NoReturn, TextIO

from fac_bert.cli.display import printable
from fac_bert.errors import TO_RUN_A_MODEL, FacBertError, cause, has_extra, is_full

# Libraries report every load and retry. A user who wants that sets these differently.
QUIET_LIBRARIES = {
    "TRANSFORMERS_VERBOSITY": "error",
    "HF_HUB_VERBOSITY": "error",
    "DATASETS_VERBOSITY": "critical",
    "HF_DATASETS_DISABLE_PROGRESS_BARS": "1",
    "TORCH_CPP_LOG_LEVEL": "ERROR",
    "DISABLE_SAFETENSORS_CONVERSION": "1",  # Else loading BERTweet sends the Hub a request.
}


class _PrintableFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        return prefix + printable(record.getMessage())


class _ClosedPipeError(Exception):
    """Not a `BrokenPipeError`, which Rich would catch and answer with a status of 1."""


class _Output:
    """Standard output, whose failures can be told from those of any other file."""

    def __init__(self, file: TextIO) -> None:
        self._file = file

    def __getattr__(self, name: str) -> Any:
        return getattr(self._file, name)

    def write(self, text: str) -> int:
        try:
            return self._file.write(text)
        except OSError as error:
            self._fail(error)

    def flush(self) -> None:
        try:
            self._file.flush()
        except OSError as error:
            self._fail(error)

    def _fail(self, error: OSError) -> NoReturn:
        _discard(self._file)
        if isinstance(error, BrokenPipeError):
            raise _ClosedPipeError from error
        reason = "the disk is full" if is_full(error) else cause(error)
        raise FacBertError(f"standard output can't be written: {reason}. Send it elsewhere.")


def run_command(
    command: Callable[[], object], *, loads_weights: Callable[[], bool] = lambda: True
) -> int:
    """Run `command` with its logs on standard error, and return the exit status."""
    for name, value in QUIET_LIBRARIES.items():
        os.environ.setdefault(name, value)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every terminal has every script.
    handler = logging.StreamHandler()
    handler.setFormatter(_PrintableFormatter())
    logger = logging.getLogger("fac_bert")
    logger.addHandler(handler)
    level = logger.level
    logger.setLevel(logging.INFO if os.environ.get("RANK", "0") == "0" else logging.ERROR)
    try:
        from fac_bert.formats.disk.scratch import clear_leftovers

        clear_leftovers()
        # Asked only now, since libraries read those settings on import.
        if has_extra("train", TO_RUN_A_MODEL) and loads_weights():
            _hide_loading_bars()
        with redirect_stdout(_Output(sys.stdout or io.StringIO())):  # None if it was closed.
            command()
            sys.stdout.flush()
    except (_ClosedPipeError, BrokenPipeError):  # As under `| head`.
        pass
    except FacBertError as error:
        return _end(f"error: {printable(str(error))}", 1)
    except OSError as error:
        if not is_full(error):
            raise
        place = error.filename or "a file"
        return _end(f"error: {place} can't be written: the disk is full. Free some space.", 1)
    except KeyboardInterrupt:
        return _end("\nInterrupted.", 130)
    finally:
        logger.removeHandler(handler)
        logger.setLevel(level)
    return _end("", 0)


@contextmanager
def tidy_when_terminated() -> Iterator[None]:
    """`kill` and service managers then stop a run as Ctrl+C does, with nothing left half done."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    earlier = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, earlier or signal.SIG_DFL)


def _end(message: str, status: int) -> int:
    try:
        if sys.stderr:
            print(message, end="\n" * bool(message), file=sys.stderr, flush=True)
    except OSError:  # As under `2>&1 | head`.
        _discard(sys.stderr)
    return status


def _discard(file: TextIO) -> None:
    """Python flushes again on its way out, and would report the failure a second time."""
    with suppress(OSError), open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), file.fileno())


def _hide_loading_bars() -> None:
    """Keep the bars of downloads, which take time, and not those of reading and writing weights."""
    from huggingface_hub.utils import are_progress_bars_disabled, enable_progress_bars
    from transformers.utils.logging import disable_progress_bar

    if not are_progress_bars_disabled() and "HF_HUB_DISABLE_PROGRESS_BARS" not in os.environ:
        disable_progress_bar()
        enable_progress_bars()
