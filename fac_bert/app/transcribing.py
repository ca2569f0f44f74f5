"""Pictures or recordings at the desk. Each kind has a thread, so that no other post waits."""

from collections.abc import Callable

from fac_bert.app.keeper import Keeper
from fac_bert.event.file import media as stored
from fac_bert.event.jobs.transcribing import Transcriber


class Transcribing:
    def __init__(
        self, kind: str, keeper: Keeper, hurry: Callable[[list[tuple[int, str]]], None]
    ) -> None:
        self._kind, self._keeper, self._hurry = kind, keeper, hurry
        self._after = 0  # One that this computer can't read waits for the desk's next start.

    def read_next(self) -> bool:
        """Whether there was one."""
        found = self._keeper.do(lambda event: stored.next_unread(event, self._kind, self._after))
        if found is None:
            return False
        place, number, media = found
        transcript = Transcriber()(media)
        if self._keeper.do(lambda event: stored.keep_words(event, number, *transcript)):
            self._hurry([(number, transcript.text)])
        self._after = place
        return True
