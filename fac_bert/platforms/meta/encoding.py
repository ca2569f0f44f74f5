"""Meta's downloads write each byte of UTF-8 as if it were a character of Latin-1."""

import unicodedata
from contextlib import suppress
from typing import Any


def mended(value: Any) -> Any:
    """Text that is already right is almost never valid in that way, and so stays as it is."""
    if isinstance(value, dict):
        return {mended(key): mended(cell) for key, cell in value.items()}
    if isinstance(value, list):
        return list(map(mended, value))
    if isinstance(value, str) and not value.isascii():
        with suppress(UnicodeError):
            return unicodedata.normalize("NFC", value).encode("latin-1").decode("utf-8")
    return value
