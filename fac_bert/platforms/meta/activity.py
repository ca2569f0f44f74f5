"""An account's own posts and comments on Facebook or Instagram, from its download."""

from typing import Any

from fac_bert.formats.paths import dig
from fac_bert.formats.table import Row
from fac_bert.platforms.meta.encoding import mended
from fac_bert.platforms.posts import joined, made_id, post
from fac_bert.platforms.times.parsing import utc_time

NAME = "Facebook or Instagram"
FILES = r"(?:^|/)(?:(?:your_)?posts\w*_\d+|(?:post_)?comments(?:_\d+)?)\.json$"
INSTAGRAM_COMMENT = "string_map_data.Comment.value"


def recognises(example: Row) -> bool:
    if "text" in example:
        return False
    if "timestamp" in example and isinstance(example.get("data"), list):
        keys = {key for part in _objects(example["data"]) for key in part}
        return "attachments" in example or bool(keys & {"post", "comment", "update_timestamp"})
    has_media = any({"uri", "creation_timestamp"} <= each.keys() for each in _media(example))
    return has_media or dig(example, INSTAGRAM_COMMENT) is not None


def rows(record: Row) -> list[Row]:
    item = mended(record)
    if media := [each for each in _media(item) if "creation_timestamp" in each]:
        # On Instagram, a title is the caption. On Facebook it says what was done.
        text = joined(item.get("title"), *(each.get("title") for each in media))
        time = item.get("creation_timestamp") or media[0]["creation_timestamp"]
    else:
        parts = _objects(item.get("data"))
        attached = [
            part
            for each in _objects(item.get("attachments"))
            for part in _objects(each.get("data"))
        ]
        text = joined(
            dig(item, INSTAGRAM_COMMENT),
            *(part.get("post") or dig(part, "comment.comment") for part in parts),
            *(dig(part, "media.description") for part in attached),
        )
        time = item.get("timestamp") or dig(item, "string_map_data.Time.timestamp")
    author = dig(item, "data.0.comment.author")
    return [post(item, text, id_=made_id(time, text), time=utc_time(time), author=author)]


def _media(item: Row) -> list[Row]:
    """A story is its own picture."""
    return _objects(item.get("media")) or ([item] if "title" in item else [])


def _objects(value: Any) -> list[Row]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []
