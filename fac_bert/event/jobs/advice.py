"""The library's messages for someone who has lists and buttons, and no flags."""

import logging
import os
import re
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

FLAG = re.compile(r"(?<![\w-])--[a-z][a-z-]+")
SENTENCE_BREAK = re.compile(r"(?<=[.?])\s+(?=[A-Z-])")
# What is said in place of a sentence that names the flag. Any other such sentence is left out.
REMEDIES = {
    "--split": "Choose from the list “Sheet”.",
    "--text-column": "Check the list “Text column”.",
    "--time-column": "Check the list “Time column”.",
    "--encoding": "Choose from the list “Encoding”.",
    "--date-order": "Choose from the list “Dates”.",
    "--urgent": "Choose the urgent classes under “More settings”.",
    "--since": "“New since” needs posts that have times, or else the earlier results.",
}


def without_flags(
    message: str, paths: Iterable[Path] = (), remedies: Mapping[str, str] = REMEDIES
) -> str:
    """Files are called by their names, since the user has never seen the folders of the copies."""
    if message.startswith("--redact"):  # The page says this beside the choice.
        return ""
    for path in paths:
        message = message.replace(f"{path.parent}{os.sep}", "")
    sentences = [
        remedies.get(flag[0], "") if (flag := FLAG.search(sentence)) else sentence
        for sentence in SENTENCE_BREAK.split(message)
    ]
    return " ".join(dict.fromkeys(filter(None, sentences)))


@contextmanager
def kept_notes(notes: list[str]) -> Iterator[None]:
    """Adds what this thread logs to `notes`."""
    thread = threading.get_ident()

    class Keeper(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            if record.thread == thread and not record.name.endswith("progress"):
                notes.append(record.getMessage())

    package, keeper = logging.getLogger("fac_bert"), Keeper()
    package.addHandler(keeper)
    try:
        yield
    finally:
        package.removeHandler(keeper)
