"""The Meta Content Library's posts and comments, from its tables or its API."""

from fac_bert.formats.paths import dig
from fac_bert.formats.table import Row
from fac_bert.platforms.posts import joined, post, utc_time

NAME = "Meta Content Library"
OWN_FIELDS = {"mcl_url", "post_owner", "surface", "statistics", "is_branded_content"}
AUTHORS = ("post_owner.username", "post_owner.name", "owner.username", "owner.name")
LINK_TEXTS = ("link_attachment.name", "link_attachment.description")


def recognises(example: Row) -> bool:
    if "creation_time" not in example:
        return False
    return any(name.partition(".")[0] in OWN_FIELDS for name in example)


def rows(record: Row) -> list[Row]:
    row = post(
        record,
        joined(record.get("text")) or joined(*(dig(record, path) for path in LINK_TEXTS)),
        id_=record.get("id"),
        time=utc_time(record.get("creation_time")),
        author=next(filter(None, (dig(record, path) for path in AUTHORS)), None),
        link=record.get("mcl_url"),
    )
    return [row]
