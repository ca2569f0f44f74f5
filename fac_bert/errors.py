"""The error for a mistake that the user can mend."""

import errno
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec

LISTED_ITEMS = 20  # Enough to act on, and still one line.
EXTRAS = {  # Each extra's modules, and the packages that they come in.
    "audit": {
        "captum": "captum",
        "matplotlib": "matplotlib",
        "scipy": "scipy",
        "sklearn": "scikit-learn",
    },
    "osm": {"osmium": "osmium"},
    "ray": {"ray": "'ray[data]'"},
    "space": {"gradio": "gradio"},
}


class FacBertError(ValueError):
    """Bad input. The message is one line that names the cause and the remedy."""


def cause(error: BaseException) -> str:
    """The first line of a library's error, to quote inside one of ours."""
    message = getattr(error, "strerror", None) or str(error).strip() or type(error).__name__
    return message.splitlines()[0].rstrip(". ")


@contextmanager
def reading(name: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FacBertError(f"{name} can't be read ({cause(error)}). Check the path.") from error


def is_full(error: OSError) -> bool:
    """Whether a write failed for want of room: on the disk, in a quota, or in a file's size."""
    return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def listing(items: Iterable[object]) -> str:
    names = [" ".join(str(item).split())[:60] for item in items]
    more = f" and {len(names) - LISTED_ITEMS:,} more" if len(names) > LISTED_ITEMS else ""
    return ", ".join(names[:LISTED_ITEMS]) + more


def check_seed(seed: int) -> None:
    if not 0 <= seed < 2**32:
        raise FacBertError(f"--seed is {seed}. Give a number from 0 to {2**32 - 1}.")


def require_extra(extra: str) -> None:
    if missing := [name for module, name in EXTRAS[extra].items() if not find_spec(module)]:
        raise FacBertError(
            f"this command needs the {extra} extra. Run `pip install {' '.join(missing)}`."
        )
