"""The library's messages for someone who has lists and buttons, and no flags."""

import os
import re
from collections.abc import Iterable
from html import escape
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


def without_flags(message: str, paths: Iterable[Path] = ()) -> str:
    """Files are called by their names, since the user has never seen the folders of the copies."""
    if message.startswith("--redact"):  # The page says this beside the choice.
        return ""
    for path in paths:
        message = message.replace(f"{path.parent}{os.sep}", "")
    sentences = [
        REMEDIES.get(flag[0], "") if (flag := FLAG.search(sentence)) else sentence
        for sentence in SENTENCE_BREAK.split(message)
    ]
    return " ".join(dict.fromkeys(filter(None, sentences)))


def notes_html(notes: Iterable[str], error: str = "") -> str:
    lines = [f"<p>{escape(note)}</p>" for note in dict.fromkeys(notes) if note]
    if error:
        lines.insert(0, f'<p class="fault" role="alert">Error: {escape(error)}</p>')
    return f'<div class="notes">{"".join(lines)}</div>'


def class_name(label: str) -> str:
    return label.replace("_", " ")


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
