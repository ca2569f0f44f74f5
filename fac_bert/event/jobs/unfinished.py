"""What a run has answered so far: a hidden event beside its output, with answers and no posts."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fac_bert.errors import FacBertError
from fac_bert.event.file.database import DamagedEventError
from fac_bert.event.file.event import Event, open_event
from fac_bert.formats.disk.replacing import writing

logger = logging.getLogger(__name__)


def unfinished_path(out: Path) -> Path:
    target = out.resolve()
    return target.with_name(f".{target.name}.progress")


@contextmanager
def unfinished(out: Path, run: dict[str, str], *, resume: bool) -> Iterator[Event]:
    """It is removed once `out` is written. `run` names what must not change."""
    path = unfinished_path(out)
    if not (has_work := _can_go_on(out, run, resume=resume)):
        with writing(out):
            path.unlink(missing_ok=True)
    try:
        with open_event(path, create=True) as event:
            # After a power cut it may be damaged, and the run then starts again.
            event.database.execute("PRAGMA synchronous = OFF")
            event.set("run", run)
            try:
                yield event
            finally:
                has_work = bool(event.answered)
        has_work = False
    finally:
        if not has_work:
            path.unlink(missing_ok=True)


def _can_go_on(out: Path, run: dict[str, str], *, resume: bool) -> bool:
    earlier = None
    if (path := unfinished_path(out)).exists():
        try:
            with open_event(path) as event:
                earlier = event.setting("run")
        except DamagedEventError:
            logger.warning("The unfinished run of %s can't be read, and is replaced.", out)
    if earlier is None:
        if resume:
            logger.info("There is no unfinished run of %s. Starting at the first row.", out)
        return False
    if not resume:
        logger.warning("An unfinished run of %s is replaced. --resume would have kept it.", out)
    elif changed := [name for name, value in run.items() if earlier.get(name) != value]:
        raise FacBertError(
            f"{out} can't be resumed: the {' and the '.join(changed)} changed since that run "
            "began. Leave out --resume to start again."
        )
    return resume
