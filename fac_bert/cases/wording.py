"""What a post says, apart from the retweet marks, links and tags that its copies put around it."""

import re
from collections.abc import Container, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from fac_bert.denials import denying_places
from fac_bert.model.processing import LEFT_OUT, Span, Word, find_words, shape_of
from fac_bert.vocabulary import listed

MIN_BODY_WORDS = 3  # With fewer, the tags and links around them are what the post says.
MIN_CUT_WORDS = 5
# A feed cuts a post at about 100. In a short one, three dots are the writer's.
MIN_DOTTED_CHARACTERS = 60
CACHED_CHUNKS = 2**15
CREDITING_WORDS = listed("via, vía")
# A tag after one of these is part of the sentence.
LEADING_WORDS = listed(
    """in, at, near, to, from, of, on, by, for, and, or, the, a, an, is, are, need, needs, no, en,
    de, sa, à"""
)
# These say that the link is where, or who, the post is about.
POINTING_WORDS = listed(
    """here, location, pin, address, seen, aquí, aqui, acá, ubicación, localização, ici, isit,
    dito, konum"""
)

# A tag that is made only of these names no place or person.
_GENERIC = re.compile(
    r"#(?:breaking|news|latest|update[sd]?|alerts?|urgente?|emergency|please|pls|help|sos|retweet|share"
    r"|pray(?:ers|ing)?(?:for|4)?|staysafe|relief|disaster|weather|video|photo|flood(?:s|ing)?"
    r"|(?:earth)?quakes?|(?:super)?typhoon|hurricane|cyclone|storms?|(?:wild)?fires?|tsunami"
    r"|terremoto|sismo|noticias|ayuda|séisme|deprem|gempa|banjir|(?:19|20)\d\d|_)+"
)
_TAG = re.compile(r"[#@][^\s#@]+")
_RETWEET = re.compile(r"\s*(?:(?:RT|MT):? *@\w+(?:@[\w.-]+)?:?\s*)+", re.IGNORECASE)
_CUT_OFF = re.compile(r"(…|\.\.\.)\s*(?:https?:\S*\s*)?$")
# A link to a spot on a map, or to a phone number.
_PIN = re.compile(
    r"\d\.\d+(?:,|%2C|/|&\w+=)[+ ]?-?\d+\.\d|[/.]maps?[./?]|openstreetmap|osm\.org|waze\.|w3w\.co"
    r"|what3words|plus\.codes|wa\.me/",
    re.IGNORECASE,
)


class Wording(NamedTuple):
    words: tuple[str, ...]
    tags: frozenset[str]  # The hashtags and mentions at either end, which may name something.
    pins: tuple[str, ...]  # The links that are part of what it says.
    is_cut_off: bool  # Then its last word or tag may be half of one.


def is_retweet(text: str) -> bool:
    """Also once it has been redacted."""
    return bool(_RETWEET.match(text)) or text.startswith("RT [handle]")


def retweeted(text: str) -> str | None:
    """Whose words a retweet passes on, without the "@"."""
    marks = _RETWEET.match(text)
    return marks and re.findall(r"@(\w+(?:@[\w.-]+)?)", marks[0])[-1]


def is_cut_off(text: str) -> bool:
    cut = _CUT_OFF.search(text) if "…" in text or "..." in text else None
    return cut is not None and (cut[1] == "…" or cut.start() >= MIN_DOTTED_CHARACTERS)


def wording_of(text: str, kept: Sequence[Span] = ()) -> Wording:
    """A tag in one of the `kept` spans counts as a word."""
    words, links = _words_and_links(text)
    body = _body(words, _tags_in(text, kept))
    edges = words[: body.start] + words[body.stop :]
    said = tuple([word.lstrip("#") for word in words[body.start : body.stop]])
    is_about_link = len(said) < MIN_BODY_WORDS or not POINTING_WORDS.isdisjoint(said)
    return Wording(
        said or (text,),
        frozenset([tag.lstrip("#") for tag in edges if not _GENERIC.fullmatch(tag)]),
        tuple([link for link in links if is_about_link or _PIN.search(link)]),
        len(said) >= MIN_CUT_WORDS and is_cut_off(text),
    )


def added_words(text: str, copies: Sequence[str]) -> list[str]:
    """The tags that the copies have and the text hasn't, as they spell them."""
    own = set(LEFT_OUT.sub(" ", text).split())
    others = [
        each for copy in copies for each in LEFT_OUT.sub(" ", copy).split() if each not in own
    ]
    known = {word.reading.lstrip("#") for each in own for word in _words(each)} if others else set()
    added = []
    for chunk in others:
        for word in _words(chunk):
            is_half = chunk.startswith(("…", "..."), word.end)
            if not (word.is_punctuation or is_half) and word.reading.lstrip("#") not in known:
                known.add(word.reading.lstrip("#"))
                added.append(chunk[word.start : word.end])
    return added


def _words_and_links(text: str) -> tuple[list[str], list[str]]:
    """Unlike the model's words, these have the mentions: "@ana is trapped" names a person."""
    words, links, retweet = list[str](), [], _RETWEET.match(text)
    at = retweet.end() if retweet else 0
    for found in LEFT_OUT.finditer(text, at):
        words += chain.from_iterable(map(_readings, text[at : found.start()].split()))
        at = found.end()
        if found[0][0] == "@":
            words.append(found[0].lower().rstrip(":"))
        elif "/" in found[0] or found[0].lower().startswith("www."):
            links.append(found[0])
    words += chain.from_iterable(map(_readings, text[at:].split()))
    # "via @gazette" credits a source, as a retweet mark does.
    for at in () if CREDITING_WORDS.isdisjoint(words) else reversed(range(len(words) - 1)):
        if words[at] in CREDITING_WORDS and words[at + 1][0] == "@":
            del words[at : at + 2]
            break
    return words, links


@lru_cache(maxsize=CACHED_CHUNKS)
def _words(chunk: str) -> Sequence[Word]:
    """A chunk is what stands between two spaces. Most come again and again."""
    return find_words(chunk, "".join(map(shape_of, chunk)), normalize=False)


@lru_cache(maxsize=CACHED_CHUNKS)
def _readings(chunk: str) -> Sequence[str]:
    words = _words(chunk := chunk.replace("\u2019", "'"))
    return tuple(filter(None, (_sign(chunk, w) if w.is_punctuation else w.reading for w in words)))


def _sign(text: str, word: Word) -> str:
    """The punctuation that changes what is said: a question mark, or a number's minus."""
    if "?" in word.reading:
        return "?"
    return "-" if word.reading == "-" and text[word.end : word.end + 1].isdigit() else ""


def _tags_in(text: str, spans: Sequence[Span]) -> set[str]:
    """Without their signs."""
    return {
        word.lstrip("#")
        for tag in (_TAG.finditer(text) if spans else ())
        if any(start < tag.end() and tag.start() < end for start, end in spans)
        for word in _readings(tag[0])[:1]
    }


def _body(words: Sequence[str], kept: Container[str]) -> range:
    """Without the tags at either end, with which one headline is posted a hundred times."""
    if not words or (words[0][0] not in "#@" and words[-1][0] not in "#@"):
        return range(len(words))
    denials = denying_places([word.lstrip("#") for word in words])
    body = [
        at
        for at, word in enumerate(words)
        if word[0] not in "#@"
        or word[1:].isdecimal()
        or at in denials
        or (at and words[at - 1] in LEADING_WORDS)
        or word[1:] in kept
    ]
    return range(body[0], body[-1] + 1) if len(body) >= MIN_BODY_WORDS else range(len(words))
