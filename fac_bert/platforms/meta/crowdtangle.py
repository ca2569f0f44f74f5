"""CrowdTangle's tables of Facebook and Instagram posts."""

from fac_bert.formats.table import Row
from fac_bert.platforms.posts import by_heading, joined, made_id, post

NAME = "CrowdTangle"
# Instagram's caption is the description. On Facebook that is the text of what the post shares.
TEXTS = ("title", "message", "image_text", "link_text", "description")
AUTHORS = ("user_name", "page_name", "group_name", "account", "name")


def recognises(example: Row) -> bool:
    names = by_heading(example).keys()
    is_own = bool(names & {"image_text", "facebook_id", "followers_at_posting"})
    if "post_created" in names:
        is_own = is_own or bool(names & {"page_name", "group_name", "user_name"})
    return is_own and bool(names & {"post_created", "created"}) and bool(names & {*TEXTS})


def rows(record: Row) -> list[Row]:
    cells = by_heading(record)
    text, time = joined(*map(cells.get, TEXTS)), cells.get("post_created") or cells.get("created")
    author, link = next(filter(None, map(cells.get, AUTHORS)), None), cells.get("url")
    # `Facebook Id` is the page's, and the post has none.
    return [
        post(record, text, id_=made_id(link or text, time), time=time, author=author, link=link)
    ]
