"""Telling whether a model's files are as they were written."""

import hashlib
from pathlib import Path

TEXT_FILES = (".json", ".txt", ".codes", ".md", ".py")


def checksum(path: Path) -> str:
    """Its SHA-256. Text counts with plain line ends, since Git on Windows rewrites them."""
    with path.open("rb") as file:
        if path.suffix in TEXT_FILES:
            text = file.read()
            plain = text.replace(b"\r\n", b"\n") if b"\r" in text else text  # The test is quicker.
            return hashlib.sha256(plain).hexdigest()
        return hashlib.file_digest(file, "sha256").hexdigest()
