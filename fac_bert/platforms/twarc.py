"""twarc2's output, paged or flat, as one row for each tweet."""

import re
from typing import Any

from fac_bert.formats.table import Row

NAME = "twarc2"
PAGE_KEYS = ("__twarc", "includes", "meta", "matching_rules")
FLAT_KEYS = ("__twarc", "referenced_tweets", "note_tweet")
RETWEET_START = re.compile(r"RT @\w+: ")


def recognises(example: Row) -> bool:
    if "text" in example:
        return "id" in example and any(key in example for key in FLAT_KEYS)
    if "annotations" in example or "predictions" in example:  # Label Studio has `data` and `meta`.
        return False
    first = next(iter(_tweets(example)), None)
    is_tweet = isinstance(first, dict) and "id" in first and "text" in first
    return is_tweet and any(key in example for key in PAGE_KEYS)


def rows(value: Row) -> list[Row]:
    if "text" in value:
        return [_with_full_text(value)]
    if "data" not in value:  # A page with no results has only `meta` or `errors`.
        return [value] if "id" in value else []
    # These are what the tweets refer to, and never posts of their own.
    included = value.get("includes") or {}
    users, tweets = (
        {each["id"]: each for each in included.get(kind) or []} for kind in ("users", "tweets")
    )

    def with_author(tweet: Row) -> Row:
        author = users.get(tweet.get("author_id"))
        return tweet | {"author": author} if author else tweet

    def flat(tweet: Row) -> Row:
        references = [
            each | with_author(tweets.get(each.get("id"), {}))
            for each in tweet.get("referenced_tweets") or []
        ]
        return with_author(tweet) | ({"referenced_tweets": references} if references else {})

    return [_with_full_text(flat(tweet)) for tweet in _tweets(value)]


def _tweets(page: Row) -> list[Any]:
    data = page.get("data") or []
    return data if isinstance(data, list) else [data]  # A stream has one tweet to a page.


def _with_full_text(tweet: Row) -> Row:
    """The API cuts a retweet at 140 characters, and a long post at 280."""
    text = _own_text(tweet)
    references = tweet.get("referenced_tweets")
    for original in references if isinstance(references, list) else []:
        is_retweet = isinstance(original, dict) and original.get("type") == "retweeted"
        if is_retweet and _own_text(original) and (start := RETWEET_START.match(text or "")):
            text = start[0] + _own_text(original)
    return tweet | {"text": text}


def _own_text(tweet: Row) -> Any:
    note = tweet.get("note_tweet")
    return (isinstance(note, dict) and note.get("text")) or tweet.get("text")
