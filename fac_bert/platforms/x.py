"""X's API, v1.1 and v2, in pages or flat, as twarc and other clients save it."""

import re
from typing import Any

from fac_bert.formats.paths import dig
from fac_bert.formats.table import Row
from fac_bert.platforms.posts import CUT_COLUMN, NO_POST, post
from fac_bert.platforms.times.parsing import utc_time

NAME = "X"
PAGE_KEYS = {"__twarc", "includes", "matching_rules"}
V1_KEYS = {"retweeted_status", "extended_tweet", "extended_tweet.full_text", "display_text_range"}
V2_KEYS = {
    *("__twarc", "referenced_tweets", "note_tweet", "edit_history_tweet_ids"),
    *("referenced_posts", "note_post", "edit_history_post_ids", "public_metrics"),
}
V1_NOTICES = {
    *("limit", "delete", "scrub_geo", "status_withheld", "user_withheld", "disconnect", "warning"),
}
REFERENCES = ("referenced_tweets", "referenced_posts")  # X has renamed its tweets to posts.
WHOLE_TEXTS = ("note_tweet.text", "note_post.text", "extended_tweet.full_text", "full_text")
RETWEET_START = re.compile(r"RT @\w+: ")
CUT_END = re.compile(r"…(?: https://t\.co/\w+)*\Z")
NEARLY_FULL = 250  # Characters. A shorter post that ends in an ellipsis was written so.


def recognises(example: Row) -> bool:
    if "text" in example or "full_text" in example:
        return _is_tweet(example)
    if "annotations" in example or "predictions" in example:  # Label Studio has `data` and `meta`.
        return False
    first = next(iter(_tweets(example)), None)
    if not (isinstance(first, dict) and "id" in first and "text" in first):
        return _is_notice(example)
    return _is_tweet(first) or bool(PAGE_KEYS & example.keys()) or _has_count(example)


def rows(record: Row) -> list[Row]:
    if _is_notice(record):
        return [] if "meta" in record else [NO_POST]
    if not record.keys() & {"id", "id_str", "text", "full_text", "data"}:
        return [NO_POST]  # A stream has rarer notices too.
    if "data" not in record or "text" in record:
        return [as_post(record)]
    # These are what the tweets refer to, and never posts of their own.
    included = record.get("includes") or {}
    users = {user["id"]: user for user in included.get("users") or []}
    others = {each["id"]: each for each in included.get("tweets") or included.get("posts") or []}

    def with_author(tweet: Row) -> Row:
        author = users.get(tweet.get("author_id"))
        return tweet | {"author": author} if author else tweet

    def flat(tweet: Row) -> Row:
        references = {
            key: [each | with_author(others.get(each.get("id"), {})) for each in tweet[key]]
            for key in REFERENCES
            if tweet.get(key)
        }
        return with_author(tweet) | references

    return [as_post(flat(tweet)) for tweet in _tweets(record)]


def as_post(tweet: Row) -> Row:
    """The API cuts a retweet at 140 characters, and a long post at 280."""
    text, is_cut = _own_text(tweet)
    if start := RETWEET_START.match(text):
        whole, is_whole_cut = _own_text(_retweeted(tweet))
        text, is_cut = (start[0] + whole, is_whole_cut) if whole else (text, text.endswith("…"))
    id_ = tweet.get("id_str") or tweet.get("id")
    handle = (
        dig(tweet, "user.screen_name") or dig(tweet, "author.username") or tweet.get("username")
    )
    return post(
        tweet | {"text": text} | ({CUT_COLUMN: True} if is_cut else {}),
        text,
        id_=id_,
        time=utc_time(tweet.get("created_at")),
        author=handle or tweet.get("author_id"),
        link=id_ and f"https://x.com/{handle or 'i/web'}/status/{id_}",
    )


def _own_text(tweet: Row) -> tuple[str, bool]:
    """And whether it is known to be cut."""
    if whole := next(filter(None, (dig(tweet, path) for path in WHOLE_TEXTS)), None):
        return whole, False
    text = tweet.get("text") or ""
    may_be_cut = tweet.get("truncated") is True or len(text) > NEARLY_FULL
    return text, may_be_cut and bool(CUT_END.search(text[-200:]))


def _retweeted(tweet: Row) -> Row:
    for references in map(tweet.get, REFERENCES):
        for each in references if isinstance(references, list) else []:
            if isinstance(each, dict) and each.get("type") in ("retweeted", "reposted"):
                return each
    # A table has the original in a cell, or in a column for each of its fields.
    return {
        path: dig(tweet, f"retweeted_status.{path}") for path in (*WHOLE_TEXTS, "text", "truncated")
    }


def _is_tweet(row: Row) -> bool:
    if "id_str" in row:
        has_parts = isinstance(row.get("entities"), dict) or dig(row, "user.screen_name")
        return bool(has_parts or V1_KEYS & row.keys() or "truncated" in row or "full_text" in row)
    return "id" in row and bool((V1_KEYS | V2_KEYS) & row.keys())


def _is_notice(record: Row) -> bool:
    """A stream's word on limits and deletions, or a page with no results."""
    if len(record) == 1 and record.keys() <= V1_NOTICES:
        return all(isinstance(value, dict) for value in record.values())
    is_empty = not record.get("data") and record.keys() <= {"data", "meta", "errors", *PAGE_KEYS}
    return is_empty and (_has_count(record) or "errors" in record or "__twarc" in record)


def _has_count(page: Row) -> bool:
    return any(dig(page, f"meta.{key}") is not None for key in ("result_count", "newest_id"))


def _tweets(page: Row) -> list[Any]:
    data = page.get("data") or []
    return data if isinstance(data, list) else [data]  # A stream has one tweet to a page.
