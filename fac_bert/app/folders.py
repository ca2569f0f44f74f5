"""Where a user's events are, and where a desk keeps what must not be in its event."""

import os
import re
from contextlib import suppress
from pathlib import Path

from fac_bert.errors import FacBertError
from fac_bert.event.file.database import OWNER_ONLY
from fac_bert.event.file.readers import desk_folder
from fac_bert.formats.disk.replacing import replacing, writing

VARIABLE = "FAC_BERT_EVENTS"
ENDING = ".sqlite"
MAX_NAME_CHARACTERS = 60


def events_folder() -> Path:
    return Path(os.environ.get(VARIABLE) or Path.home() / "fac-bert-events").absolute()


def known_events() -> list[Path]:
    """Those of that folder and of the current one, the latest first."""
    found = {path for folder in (events_folder(), Path.cwd()) for path in folder.glob(f"*{ENDING}")}
    return sorted(filter(Path.is_file, found), key=lambda path: -path.stat().st_mtime)


def new_event(name: str) -> Path:
    words = re.findall(r"[^\s!-/:-@\[-`{-~\x00-\x1f\x7f]+", name.removesuffix(ENDING))
    if not words:
        raise FacBertError("give the event a name, such as River flood.")
    path = events_folder() / f"{'-'.join(words)[:MAX_NAME_CHARACTERS]}{ENDING}"
    if path.exists():
        raise FacBertError(f"there is an event called {path.stem}. Open it, or give another name.")
    return path


def write_secret(path: Path, content: bytes) -> None:
    with replacing(path) as temporary:
        with suppress(OSError):  # A stick may have no permissions.
            temporary.chmod(OWNER_ONLY)
        temporary.write_bytes(content)


def private_folder(event: Path | None) -> Path:
    """Its keys, its certificate and its retrained models. A copy of the event has none of them."""
    folder = desk_folder(event) if event else events_folder() / ".desk"
    with writing(folder):
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
