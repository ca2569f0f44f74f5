"""The error for a mistake that the user can mend."""

from collections.abc import Iterable

LISTED_ITEMS = 20  # Enough to act on, and still one line.


class FacBertError(ValueError):
    """Bad input. The message is one line that names the cause and the remedy."""


def cause(error: BaseException) -> str:
    """The first line of a library's error, to quote inside one of ours."""
    message = getattr(error, "strerror", None) or str(error).strip() or type(error).__name__
    return message.splitlines()[0].rstrip(". ")


def listing(items: Iterable[object]) -> str:
    names = [" ".join(str(item).split())[:60] for item in items]
    more = f" and {len(names) - LISTED_ITEMS:,} more" if len(names) > LISTED_ITEMS else ""
    return ", ".join(names[:LISTED_ITEMS]) + more
