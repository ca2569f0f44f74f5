"""What a report says of pictures and recordings, and which of them it carries."""

import base64
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

from fac_bert.cases.posts import ReportedPost
from fac_bert.formats.media.errors import UnreadableError
from fac_bert.formats.media.kinds import media_type
from fac_bert.platforms.media import NOT_READ
from fac_bert.report.lines import Line

CARRIED_BYTES = 12_000_000  # The page can still be mailed.


def notes_of_unread(posts: Iterable[ReportedPost]) -> list[str]:
    """A reason names no file."""
    unread = (post.media for post in posts if post.media and not post.media.is_read)
    counts = Counter((media.kind, media.status.removesuffix(".")) for media in unread)
    return [
        f"{count:,} {kind}(s) are {status}{': add their export again' * (status == NOT_READ)}."
        for (kind, status), count in counts.items()
    ]


def carried(lines: Sequence[Line]) -> dict[int, str]:
    """Those of the cases, by their posts' numbers, for as long as there is room."""
    found, room = {}, CARRIED_BYTES
    for line in sorted((line for line in lines if line.case), key=lambda line: not line.is_call):
        for post in line.posts:
            if (media := post.media) and media.load:
                with suppress(UnreadableError):
                    if 0 < len(content := media.load()) <= room:
                        room -= len(content)
                        encoded = base64.b64encode(content).decode()
                        found[post.number] = f"data:{media_type(media.name)};base64,{encoded}"
    return found
