"""The training posts as others might have written them, with what must not change an answer."""

import random
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from fac_bert.corpora.builtin.invented import marked_post
from fac_bert.corpora.builtin.patterns import all_patterns, is_latin
from fac_bert.corpora.builtin.post import CLASSES, Post
from fac_bert.corpora.findings import Findings
from fac_bert.model.processing import Span
from fac_bert.training.builtin.swapping import Swapping
from fac_bert.training.event_names import OTHER_HAZARDS

TWEETS = ("idrisi", "crisislex", "idrisi_arabic", "broad_twitter")
MESSAGE_LANGUAGES = {"direct": "en", "original": "ht"}
# Each share is of the posts that it can apply to.
RATIONALE_ALONE_SHARE = 0.1  # A highlight alone must give its label, as a short post must.
PLEA_ALONE_SHARE = 0.05
ERASED_SHARE = 0.2  # Of the calls, which come a second time without their plea.
ERASED_ASKS = 0.03
EVENT_TAG_SHARE = 0.15  # Of the tweets, which gain a hashtag such as "#tesfire". It is no place.
TAGS_SHARES = {"tweet": 0.04, "other": 0.2}
TAG_KINDS = {"$tag": 0.45, "english": 0.25, "$plea_tag": 0.18, "$town": 0.12}
TAG_COUNTS = (1, 1, 2, 2, 2, 3, 4, 5, 7)
COURTESY_SHARES = {"tweet": 0.06, "other": 0.28}  # Greetings must not drown a call.
COURTESY_PATTERNS = ("$thanks", "$thanks", "$thanks", "$filler", "$contact", "$aside", "$aside")
CHAT_SHARE, ENGLISH_COURTESY_SHARE, CHAT_LETTERS = 0.25, 0.15, 60
COURTEOUS = (CLASSES["sympathy"], CLASSES["unrelated"])
TAG_WORDS = (*OTHER_HAZARDS, "eq", "wx", "strong", "relief", "help")
# Headlines and German nouns have capitals too, so a capital alone must make no place or name.
CASES = {"lower": 0.12, "upper": 0.06, "title": 0.06, "as written": 0.76}
UNACCENTED_SHARE = 0.15
UNPUNCTUATED_SHARE = 0.1  # So that one name ends where the next begins, with no comma between.
SHOUTED_TAG_SHARE = 0.2  # "#HELP" is no abbreviation of a place.
_PAUSE = re.compile(r"[,.;:!](?= )")


class Variation:
    """Unless it `trusts_pleas`, it erases only those of composed posts, which are surely whole."""

    def __init__(
        self, posts: Sequence[Post], generator: random.Random, *, trusts_pleas: bool = True
    ) -> None:
        self._random, self._trusts_pleas = generator, trusts_pleas
        self._swap, self._chat = Swapping(posts, generator), _chat(posts)

    def __call__(self, post: Post) -> Iterator[Post]:
        """The post, varied, and after some calls what is left of them."""
        chance, plea = self._random.random, post.findings.plea
        post = self._swap(post)
        if (
            post.rationale
            and post.label != CLASSES["unrelated"]
            and chance() < RATIONALE_ALONE_SHARE
        ):
            yield _alone(post, post.rationale)
            return
        if plea and chance() < PLEA_ALONE_SHARE:
            yield _alone(post, post.findings.plea)
            return
        kind = "tweet" if post.source in TWEETS else "other"
        if post.label not in COURTEOUS and chance() < COURTESY_SHARES[kind]:
            post = self._with_courtesies(post)  # They have as good a claim to a courteous label.
        if kind == "tweet" and chance() < EVENT_TAG_SHARE:
            post = self._with_event_tag(post)
        if chance() < TAGS_SHARES[kind]:
            post = self._with_tags(post)
        yield (post := self._retyped(post))
        is_whole = plea and (self._trusts_pleas or post.source == "composed")
        if is_whole and chance() < ERASED_SHARE and re.search(r"\w", without_plea(post).text):
            yield without_plea(post)

    def _write(self, pattern: str, language: str) -> str:
        return all_patterns()[language].write(pattern, self._random)

    def _with_courtesies(self, post: Post) -> Post:
        def courtesy() -> str:
            language = _language(post)
            if self._chat[language] and self._random.random() < CHAT_SHARE:
                return self._random.choice(self._chat[language])
            language = "en" if self._random.random() < ENGLISH_COURTESY_SHARE else language
            written = self._write(self._random.choice(COURTESY_PATTERNS), language)
            return marked_post(written, "composed", language).text

        sides = self._random.choice(("before", "after", "after", "before after"))
        if "after" in sides:
            gap = self._random.choice((" ", " ", ". ", ", "))
            post = replace(post, text=f"{post.text}{gap}{courtesy()}")
        return post.edited([(0, 0, f"{courtesy()} ")]) if "before" in sides else post

    def _with_event_tag(self, post: Post) -> Post:
        name = re.sub(r"\W", "", self._swap.place_name(["town", "region"])).lower()
        parts = [name[: self._random.choice((2, 3, 3, len(name)))], self._random.choice(TAG_WORDS)]
        tag = "#" + "".join(parts[:: self._random.choice((1, 1, -1))])
        return self._with_words(post, self._random.choice((tag, tag.upper(), tag.title(), tag)))

    def _with_tags(self, post: Post) -> Post:
        def tag(kind: str) -> str:
            if kind == "$town":
                town = marked_post(self._write(kind, language), "composed", language).text
                return f"#<{town}>" if town.isalpha() else self._write("$tag", language)
            return self._write("$tag", "en") if kind == "english" else self._write(kind, language)

        language, count = _language(post), self._random.choice(TAG_COUNTS)
        kinds = self._random.choices(list(TAG_KINDS), list(TAG_KINDS.values()), k=count)
        tags = (
            each.upper() if self._random.random() < SHOUTED_TAG_SHARE and "{" not in each else each
            for each in map(tag, kinds)
        )
        return self._with_words(post, " ".join(tags))

    def _with_words(self, post: Post, marked: str) -> Post:
        is_first = self._random.random() < 0.25
        piece = marked_post(f"{marked} " if is_first else f" {marked}", "composed", "")
        position = 0 if is_first else len(post.text)
        return post.with_piece(position, position, piece)

    def _retyped(self, post: Post) -> Post:
        text = post.text
        if (
            post.source not in TWEETS
            and is_latin(text)
            and self._random.random() < UNACCENTED_SHARE
        ):
            text = "".join(map(_unaccented, text))
        if self._random.random() < UNPUNCTUATED_SHARE:
            text = _PAUSE.sub(" ", text)
        [case] = self._random.choices(list(CASES), list(CASES.values()))
        if not re.search(r"#\w+[A-Z]", text):  # Without its capitals it would be other words.
            text = _in_case(text, case)
        return replace(post, text=text)


def without_plea(post: Post) -> Post:
    """What is left of a call. It has spaces for the plea, so that its spans fit the post too."""
    text = post.text
    for start, end in post.findings.plea:
        text = text[:start] + " " * (end - start) + text[end:]
    return replace(post, text=text, label=None, rationale=None, findings=Findings(asks=ERASED_ASKS))


def _alone(post: Post, spans: Sequence[Span]) -> Post:
    kept = {position for start, end in spans for position in range(start, end)}
    text = " ".join("".join(c if at in kept else " " for at, c in enumerate(post.text)).split())
    whole = [(0, len(text))]
    found = post.findings.without_spans().with_answers(plea=whole if post.is_call else None)
    return replace(post, text=text, rationale=post.rationale and whole, findings=found)


def _in_case(text: str, case: str) -> str:
    """As long as the text, so that its spans still fit."""
    if case == "title":
        return re.sub(r"(?<!\S)\w", lambda first: first[0].upper()[0], text)
    change = {"lower": str.lower, "upper": str.upper}.get(case, str)
    return "".join(change(character)[0] for character in text)


def _language(post: Post) -> str:
    language = MESSAGE_LANGUAGES.get(post.group, post.group)
    return language if language in all_patterns() else "en"


def _unaccented(character: str) -> str:
    plain = {"\u0131": "i", "đ": "d", "Đ": "D"}.get(character, character)
    base = unicodedata.normalize("NFD", plain)[0]
    return base if base.isascii() else character


def _chat(posts: Sequence[Post]) -> defaultdict[str, list[str]]:
    """Short greetings, thanks and chat that name nobody and no place, for each language."""
    texts = defaultdict(list)
    for post in posts:
        found = post.findings
        is_plain = not (found.places or found.names or found.asks or found.resolved)
        is_short = post.source == "invented" and len(post.text) <= CHAT_LETTERS
        if post.label in COURTEOUS and is_plain and is_short:
            texts[post.group].append(post.text)
    return texts
