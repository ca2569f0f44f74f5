"""All that one run of `fac-bert app` holds: its keys, and its event once one is chosen."""

import threading
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from pathlib import Path

from fac_bert.app.access.address import Address
from fac_bert.app.access.keys import Keys
from fac_bert.app.commands import Commands
from fac_bert.app.desk import Desk, open_desk
from fac_bert.app.dropped import Dropped
from fac_bert.app.folders import private_folder
from fac_bert.app.retraining import Retraining
from fac_bert.errors import FacBertError
from fac_bert.report.settings import Settings
from fac_bert.store.locating import ModelSource


@dataclass(kw_only=True)
class Office:
    stack: ExitStack  # What is to be closed with it.
    keys: Keys
    address: Address
    settings: Settings
    report_flags: Sequence[str]  # That say the same to `fac-bert report`.
    model: ModelSource | None
    scratch: Path
    desk: Desk | None = None
    retraining: Retraining | None = None
    commands: Commands = field(default_factory=Commands)
    dropped: dict[str, Dropped] = field(default_factory=dict)
    is_closing: bool = False
    _opening: threading.Lock = field(default_factory=threading.Lock)

    def open(self, path: Path) -> None:
        with self._opening, ExitStack() as stack:
            if self.desk:
                raise FacBertError("this desk has its event. Start it again to choose another.")
            settings = replace(self.settings, title=self.settings.title or path.stem)
            desk = stack.enter_context(open_desk(path, settings, self.model))
            stack.enter_context(closing(self.commands))
            self.keys.keep_in(private_folder(path))
            self.retraining, self.desk = Retraining(desk, self.commands), desk
            self.stack.enter_context(stack.pop_all())
