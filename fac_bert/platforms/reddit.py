"""Reddit's submissions and comments: the API's listings, or the flat rows of a dump."""

from fac_bert.formats.paths import dig
from fac_bert.formats.table import Row
from fac_bert.platforms.columns import matching_columns
from fac_bert.platforms.posts import NO_POST, by_heading, joined, post
from fac_bert.platforms.times.parsing import utc_time

NAME = "Reddit"
SITE = "https://www.reddit.com"
COMMENT, SUBMISSION = "t1", "t3"
GONE = ("[removed]", "[deleted]")


def recognises(example: Row) -> bool:
    if _is_thing(example):
        return True
    names = by_heading(example).keys()
    if "selftext" in names:
        return "title" in names
    if "body" in names:
        return "created_utc" in names or "subreddit" in names
    is_link = {"title", "subreddit", "created_utc"} <= names
    return is_link and not matching_columns(list(example), "text")


def rows(record: Row) -> list[Row]:
    if "kind" not in record or not isinstance(data := record.get("data"), dict):
        return _with_replies(record)
    if record["kind"] == "Listing":
        return [row for child in data["children"] for row in rows(child)]
    return _with_replies(data) if record["kind"] in (COMMENT, SUBMISSION) else [NO_POST]


def _is_thing(record: Row) -> bool:
    kinds = ("Listing", COMMENT, SUBMISSION, "more")
    return record.get("kind") in kinds and isinstance(record.get("data"), dict)


def _with_replies(item: Row) -> list[Row]:
    replies = item.get("replies")
    if not (isinstance(replies, dict) and _is_thing(replies)):
        return [_post(item)]
    return [_post(item | {"replies": None}), *rows(replies)]


def _post(fields: Row) -> Row:
    item = by_heading(fields)
    id_, under = item.get("id"), item.get("link_id")
    # A table of comments may have the title of the submission that each is under.
    is_comment = bool(under or item.get("parent_id")) or not item.get("title")
    shared = dig(item, "crosspost_parent_list.0.selftext")
    body = [item.get("selftext") or shared, item.get("body")]
    parts = [part for part in body if part not in GONE]
    if permalink := item.get("permalink"):
        link = SITE + permalink if permalink.startswith("/") else permalink
    elif is_comment:
        link = id_ and under and f"{SITE}/comments/{str(under).removeprefix('t3_')}/_/{id_}"
    else:
        link = id_ and f"{SITE}/comments/{id_}"
    return post(
        fields,
        joined(None if is_comment else item["title"], *parts),
        id_=id_ and f"{COMMENT if is_comment else SUBMISSION}_{id_}",  # They are counted apart.
        time=utc_time(item.get("created_utc") or item.get("date")),
        author=None if item.get("author") in GONE else item.get("author"),
        link=link,
    )
