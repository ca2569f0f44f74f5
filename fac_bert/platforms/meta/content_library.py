"""The Meta Content Library's posts and comments, from its tables or its API."""

from fac_bert.formats.paths import dig
from fac_bert.formats.table import Row
from fac_bert.platforms.posts import by_heading, joined, post
from fac_bert.platforms.times.parsing import utc_time

NAME = "Meta Content Library"
OWN_FIELDS = {"mcl_url", "post_owner", "surface", "statistics", "is_branded_content"}
AUTHORS = ("post_owner.username", "post_owner.name", "owner.username", "owner.name")
LINK_TEXTS = ("link_attachment.name", "link_attachment.description")


def recognises(example: Row) -> bool:
    names = by_heading(example)
    return "creation_time" in names and any(name.partition(".")[0] in OWN_FIELDS for name in names)


def rows(record: Row) -> list[Row]:
    cells = by_heading(record)
    row = post(
        record,
        joined(cells.get("text")) or joined(*(dig(cells, path) for path in LINK_TEXTS)),
        id_=cells.get("id"),
        time=utc_time(cells.get("creation_time")),
        author=next(filter(None, (dig(cells, path) for path in AUTHORS)), None),
        link=cells.get("mcl_url"),
    )
    return [row]
