"""The marks that people make in a report: the keys that name their posts, and their file.

Beside its `state` and `note`, a mark says which browser it is `from`, and the time of the last
mark that it `saw` of each other one. So two marks that were made apart can be told from two of
which one replaced the other. Marks that were saved before these keys existed have neither.
"""

import base64
import hashlib
import json
from collections import Counter
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from fac_bert.errors import FacBertError, reading
from fac_bert.event.decisions import MARK
from fac_bert.event.file.event import Decision, Event
from fac_bert.event.sameness import LONG_ID_CHARACTERS, TELLING, Signs
from fac_bert.platforms.parsed import Post

STATES = ("", "taken", "done", "dismissed")  # The first is of a mark that was taken off.
KEY_BYTES = 9  # No two of a billion posts are likely to share one.


def keys_of(post: Post, signs: Signs) -> str:
    """What a mark finds a post by in a later report: any of these keys, which spaces part.

    They are made of what the rule of sameness goes by.
    """
    seed = seed_of(post)
    if _has_long_id(post):
        return digest(seed)
    others = (signs.id, signs.facts.get("contact"), post.position, signs.facts.get("date"))
    seed += "".join(f"\0{fact}" for fact in others)
    if not TELLING.isdisjoint(signs.facts):
        return digest(seed)
    sides = {"before": signs.before, "after": signs.after}
    seeds = [f"{seed}\0{side} {words}" for side, words in sides.items() if words is not None]
    return " ".join(map(digest, seeds or [f"{seed}\0{post.source} {post.row}"]))


def seed_of(post: Post) -> str:
    """Saved marks hold digests of this, so it never changes."""
    parts = (post.id, post.typed) if _has_long_id(post) else (post.typed, post.time, post.author)
    return "\0".join(map(str, parts))


def digest(text: str) -> str:
    hashed = hashlib.blake2b(text.encode(errors="replace"), digest_size=KEY_BYTES)
    return base64.urlsafe_b64encode(hashed.digest()).decode()


def numbered(keys: Iterable[str], seen: Counter[str]) -> list[str]:
    """A key that comes again is another post's. The page's `marks.js` does the same."""
    distinct = []
    for key in keys:
        distinct.append(f"{key}#{seen[key]}" if seen[key] else key)
        seen[key] += 1
    return distinct


def all_keys(event: Event) -> dict[str, int]:
    """The number of each key's post, also of those that are still to be read."""
    seen = Counter[str]()
    blocks = event.blocks("SELECT post, keys FROM posts WHERE true", 0, event.count)
    return {key: n for block in blocks for n, keys in block for key in numbered(keys.split(), seen)}


def read_marks(path: Path, posts: Mapping[str, int], known: Iterable[Decision]) -> list[Decision]:
    """A file that a report's page has saved. `posts` has the number of each key's post.

    It repeats those that its report had from the event, which come back as they are `known`.
    """
    with reading(str(path)):
        content = path.read_bytes()
    try:
        marks = [_decision(mark, posts) for mark in json.loads(content)["marks"]]
    except (ValueError, TypeError, LookupError, OverflowError, OSError, RecursionError) as error:
        raise FacBertError(
            f'{path} is not a file of marks. Give one that "Save marks" in a report wrote.'
        ) from error
    stored = {
        (origin_of(d), d.at, *d.posts): d for d in known if "from" in d.value and d.kind == MARK
    }
    return [stored.get((origin_of(mark), mark.at, *mark.posts), mark) for mark in marks]


def as_mark(decision: Decision, keys: Mapping[int, Iterable[str]]) -> dict[str, Any]:
    own = [key for post in decision.posts for key in keys.get(post, ())]
    return {"keys": own, **decision.value, "by": holder_of(decision), "at": milliseconds(decision)}


def milliseconds(decision: Decision) -> int:
    return round(decision.at.timestamp() * 1000)


def holder_of(mark: Decision) -> str:
    return mark.value.get("for", mark.by)


def origin_of(mark: Decision) -> str:
    return mark.value.get("from") or f"by {mark.by}"


def replaces(later: Decision, earlier: Decision) -> bool:
    """Whether its maker knew the earlier one. The page's `marks.js` does the same."""
    own, other = later.value, earlier.value
    if "from" in own:
        origin = origin_of(earlier)
        return own["from"] == origin or own["saw"].get(origin, -1) >= milliseconds(earlier)
    if later.by and later.by == earlier.by:
        return True
    # Then only a note that was kept shows it.
    if not own["state"]:
        return own["note"] == other["note"] and bool(own["note"] or later.by == earlier.by)
    are_rivals = own["state"] == other["state"] == "taken" and later.by != earlier.by
    return own["note"].startswith(other["note"]) and not are_rivals


def _decision(mark: Any, posts: Mapping[str, int]) -> Decision:
    keys, state, note, by = mark["keys"], mark["state"], mark["note"], mark["by"]
    if state not in STATES or (type(keys), type(note), type(by)) != (list, str, str):
        raise ValueError(mark)
    found = {posts[key] for key in numbered(keys, Counter()) if key in posts}
    at = datetime.fromtimestamp(mark["at"] / 1000, UTC)
    value = {"state": state, "note": note}
    if mark.get("call") is False:
        value["call"] = False
    if "from" in mark:
        saw = {origin: int(time) for origin, time in dict(mark["saw"]).items()}
        value |= {"from": str(mark["from"]), "saw": saw}
    return Decision(MARK, value, sorted(found), by, at)


def _has_long_id(post: Post) -> bool:
    return len(post.id or "") >= LONG_ID_CHARACTERS
