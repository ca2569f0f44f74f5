"""Words in a record that are in no post's text, as in a field that a platform has added since."""

import html
import logging
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from typing import Any

from fac_bert.formats.paths import nested
from fac_bert.formats.table import Row
from fac_bert.platforms.meta.encoding import mended

logger = logging.getLogger(__name__)

# In scripts that have no spaces, a few characters count as a word.
WORD = re.compile(
    r"[\u0e00-\u109f\u1780-\u17ff]{4}|[\u3040-\u9fff]{2}|(?<!\S)[^\W\d_][^\s_/]*(?!\S)"
)
SENTENCE_WORDS = 4  # More than most names and places have.
MAX_CHARACTERS = 5000  # Of a field, that are looked at.
MAX_NAMED = 50  # Fields. Where their names are ids, there is no end to them.
MAX_COMPARED = 100  # Posts of one record, in which words that no row keeps are looked for.
MAX_DEPTH = 100
OTHER_FIELDS = "other fields"
NOT_THE_WRITERS = re.compile(  # Fields, in snake case, that are never what a post's writer says.
    r"""(?:.*_)?(?:user|author|account|owner|actor|member|participant|mention|contact|sponsor)s?
    | author_.* | from | to | sender | sender_chat | chat | page | group | surface | inviter | by
    | (?:forward|forwarded|saved|via)_.* | (?:from|to)_(?:city|state|country) | page_description
    # Other posts, which one only quotes or answers.
    | quote | quoted_.* | retweeted_status | referenced_.* | reply | reply_to_.* | external_reply
    | pinned_message | crosspost_parent_list | link_title | includes | embeds | view_record
    # What an app made of a post or its links.
    | .*_html | entities | card | external | preview | link_attachment | (?:secure_)?media_embed
    | oembed | context_annotations | .*flair.* | .*award.* | reactions | .*_buttons | reply_markup
    | application | source | place | filtered | matching_rules | errors | twarc | new_chat_title
    # A form's own words.
    | label | instructions | options | translations
    # Names, files and times.
    | (?:.*_)?(?:name|filename|category|categories|date|time|at|created) | photo | file | thumbnail
    | .*_vcard | performer | media_status""",
    re.VERBOSE,
)
_NO_WORDS = re.compile(r"<[^<>]*>|https?://[^\s<]*")
_LETTERS = re.compile(r"[^\W\d_]+")

Found = tuple[str, str]  # A field's dotted path, without the places in lists, and its words.


class Unplaced:
    """Counts them by their fields."""

    def __init__(self) -> None:
        self._counts, self._told = Counter[str](), set[str]()

    def add(self, record: Row, rows: Sequence[Row], known: Collection[str] = ()) -> None:
        """With the rows that were made of it. The `known` fields are accounted for elsewhere."""
        for path, _ in _unplaced(record, rows, known):
            has_room = path in self._counts or len(self._counts) < MAX_NAMED
            self._counts[path if has_room else OTHER_FIELDS] += 1

    def tell(self, source: str) -> None:
        """Of each field once, however long a feed runs."""
        if new := {path: n for path, n in self._counts.items() if path not in self._told}:
            self._told.update(new)
            logger.warning(
                "%s: some words are in no post's text, so the model doesn't read them: %s.",
                *(source, ", ".join(f"{path!r:.100} ({count:,})" for path, count in new.items())),
            )


def tell_of_unplaced(source: str, record: Row, rows: Sequence[Row]) -> None:
    """For a record that comes on its own."""
    (unplaced := Unplaced()).add(record, rows)
    unplaced.tell(source)


def phrases_in(value: Any, path: str = "", depth: int = 0) -> Iterator[Found]:
    """Wherever a post's writer may have put them. One word alone can't be told from a code."""
    if isinstance(value, str):
        if (inner := nested(value)) is not value:
            yield from phrases_in(inner, path, depth + 1)
        elif _is_phrase(value[:MAX_CHARACTERS]):
            yield path, value
    elif isinstance(value, list) and depth < MAX_DEPTH:
        for item in value:
            yield from phrases_in(item, path, depth + 1)
    elif isinstance(value, dict) and depth < MAX_DEPTH:
        for name, cell in value.items():
            if cell and _may_hold_words(cell) and _may_be_writers(name):
                yield from phrases_in(cell, f"{path}.{name}" if path else str(name), depth + 1)


def _unplaced(record: Row, rows: Sequence[Row], known: Collection[str]) -> Iterator[Found]:
    """Those that the rows keep beside their texts, and then those that no row has."""
    kept, texts = set[str](), [str(row.get("text") or "") for row in rows]
    for row, text in zip(rows, texts, strict=True):
        own = {name: cell for name, cell in row.items() if name != "text" and name not in known}
        for path, words in phrases_in(own):
            kept.add(words)
            if not _is_in(words, text):
                yield path, words
    kept.update(texts)
    only = rows[0] if len(rows) == 1 else {}
    rest = {n: cell for n, cell in record.items() if only.get(n) is not cell and n not in known}
    for path, words in phrases_in(rest):
        is_kept = words in kept or (words := mended(words)) in kept
        if not (is_kept or any(_is_in(words, text) for text in texts[:MAX_COMPARED])):
            yield path, words


def _may_hold_words(cell: Any) -> bool:
    """Most cells are numbers, ids and links, so this is asked first."""
    if isinstance(cell, str):
        return " " in cell or "\n" in cell or not cell.isascii()
    return isinstance(cell, list | dict)


@lru_cache(4096)
def _may_be_writers(name: object) -> bool:
    """A table has a nested field's path as its name."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", str(name)).casefold()
    steps = (re.sub(r"[\W_]+", "_", step).strip("_") for step in spaced.split("."))
    return not any(map(NOT_THE_WRITERS.fullmatch, steps))


def _is_phrase(text: str) -> bool:
    words = WORD.findall(_NO_WORDS.sub(" ", text))
    return len(words) >= SENTENCE_WORDS or (len(words) > 1 and not all(map(str.istitle, words)))


def _is_in(words: str, text: str) -> bool:
    """Also with markup, or cut short."""
    if words in text:
        return True
    plain, text = html.unescape(_NO_WORDS.sub(" ", words[:MAX_CHARACTERS])), html.unescape(text)
    return all(word in text for word in _LETTERS.findall(plain))
