"""Long work, as commands of their own, which neither slow the desk nor stay in its memory."""

import os
import subprocess
import sys
import threading
from collections.abc import Sequence

from fac_bert.app.access.keys import HOOK_SECRET, TOKEN, TWILIO_TOKEN
from fac_bert.errors import FacBertError


class Commands:
    def __init__(self) -> None:
        self._running: set[subprocess.Popen[str]] = set()
        self._turns: dict[str, threading.Lock] = {}

    def run(self, name: str, *arguments: object) -> None:
        """One of each name at a time."""
        line: Sequence[str] = [sys.executable, "-P", "-m", "fac_bert", name, *map(str, arguments)]
        secret = (TOKEN, HOOK_SECRET, TWILIO_TOKEN)
        variables = {key: value for key, value in os.environ.items() if key not in secret}
        with (
            self._turns.setdefault(name, threading.Lock()),
            subprocess.Popen(
                line,
                env=variables | {"PYTHONIOENCODING": "utf-8"},
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                encoding="utf-8",
                errors="replace",
            ) as process,
        ):
            self._running.add(process)
            said = process.communicate()[1].strip().splitlines()
            self._running.discard(process)
        if process.returncode:
            last = said[-1] if said and process.returncode > 0 else f"`{name}` was stopped."
            raise FacBertError(last.removeprefix("error: "))

    def close(self) -> None:
        for process in list(self._running):
            process.terminate()
