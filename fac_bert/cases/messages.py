"""What a post and its copies say of who needs help and where: all that cases are made from."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from fac_bert.cases.phones import Phone, phones_in, senders_phone
from fac_bert.cases.posts import UNREAD_MEDIA, ReportedPost, by_time
from fac_bert.cases.wording import retweeted
from fac_bert.model.processing import Span
from fac_bert.places.addresses import Address, house_keys, near_keys, parse_address
from fac_bert.places.coordinates import Written, positions_in, short_links_in
from fac_bert.places.names import is_address, words_of
from fac_bert.places.placer import Place
from fac_bert.platforms.parsed import NOBODY
from fac_bert.platforms.parts.numbering import part_in
from fac_bert.platforms.parts.texts import runs_in
from fac_bert.platforms.positions import Position

NEAR_CALL_URGENCY = 0.2  # With any place or person, it is worth a look.
ROUGH_DECIMALS = 2  # About a kilometre.
OWN_WORDS = 6  # With so many, a retweet is of the first post that has them, whatever its handle.


def is_local(place: Place) -> bool:
    return place.kind not in ("region", "country")


def is_rough(position: Position) -> bool:
    return position == position.rounded(ROUGH_DECIMALS)


class Said(NamedTuple):
    """A post with its copies, of which the first stands for them all."""

    posts: Sequence[ReportedPost]
    places: Sequence[Place] = ()
    is_outside: bool = False  # Of the event's area.


class Content:
    """Read only when it is asked for, since most posts are in no case."""

    def __init__(self, said: Said, country: str | None) -> None:
        self.post, self.places, self.is_outside = said.posts[0], said.places, said.is_outside
        self.is_call = any(post.is_call for post in said.posts)
        self.is_news = self.post.resolved and not (self.is_call or self.is_part)  # Help has come.
        self.doubted_by = "" if self.is_call else max(post.doubted_by for post in said.posts)
        self.country = country

    @cached_property
    def written_positions(self) -> list[Written]:
        return positions_in(self.post.text)

    @cached_property
    def short_links(self) -> list[Span]:
        return short_links_in(self.post.text)

    @cached_property
    def position(self) -> Position | None:
        """One in the words wins, since a row's own may be of someone who only passes them on."""
        return next((each.position for each in self.written_positions), self.post.position)

    @cached_property
    def is_rough(self) -> bool:
        """Whether its position has too few digits to tell a house."""
        if self.written_positions:
            return not self.written_positions[0].is_exact
        return not self.position or is_rough(self.position)

    @cached_property
    def addresses(self) -> dict[Span, Address]:
        text, places = self.post.text, self.post.place_spans
        spans = self.post.address_spans or [
            span for span in places if is_address(words_of(text[slice(*span)]))
        ]
        return {
            (start, end): parse_address(text[start:end])
            for start, end in spans
            if not any(a <= start and end <= b for _, (a, b), _ in self.written_positions)
        }

    @cached_property
    def house_keys(self) -> Sequence[str]:
        return tuple(key for address in self.addresses.values() for key in house_keys(address))

    @cached_property
    def near_keys(self) -> Sequence[str]:
        return tuple(key for address in self.addresses.values() for key in near_keys(address))

    @cached_property
    def phones(self) -> list[Phone]:
        taken = [each.span for each in self.written_positions]
        return phones_in(self.post.text, self.country, taken, list(self.addresses))

    @cached_property
    def name_words(self) -> frozenset[str]:
        return frozenset(w for a, b in self.post.name_spans for w in words_of(self.post.text[a:b]))

    @property
    def is_located(self) -> bool:
        return bool(self.addresses or self.position or self.short_links)

    @property
    def is_part(self) -> bool:
        """Of a longer SMS. The model has read a fragment, so its answer settles nothing."""
        part = part_in(self.post.text)
        return bool(runs_in(self.post.text) or (part and part.certainty))

    @property
    def is_bare_pin(self) -> bool:
        """A position and no words. A tweet that is only a link has its tag by chance."""
        if self.post.status not in ("empty", UNREAD_MEDIA):
            return False
        is_sent = self.post.position and not self.post.text.strip()
        return bool(is_sent or self.written_positions or self.short_links)

    @cached_property
    def may_be_call(self) -> bool:
        """Whether it has the parts of one, whatever the model made of them."""
        post = self.post
        if self.doubted_by:  # It stays in sight, and keeps its id.
            return True
        if self.is_bare_pin:
            return True
        if (post.urgency or 0) > NEAR_CALL_URGENCY and (
            self.is_located or post.name_spans or any(is_local(place) for place in self.places)
        ):
            return True
        return self.is_located and bool(
            post.name_spans or post.needs or post.people or post.vulnerable or self.phones
        )


@dataclass(eq=False)
class Message:
    """Those copies of a post that are one sender's own, or retweets of that sender's."""

    content: Content
    sender: str | None
    posts: list[ReportedPost]  # Earliest first.
    is_made_plea: bool = False  # By its place among others, and not by what it says.

    @cached_property
    def own_phones(self) -> list[Phone]:
        senders = {
            sender: None
            for post in self.posts
            if not retweeted(post.text)
            for sender in (post.contact, post.author)
            if sender and (sender is post.contact or sender[0] in "+0" or ":" in sender)
        }  # An author that is only digits may be an account's number.
        return [phone for s in senders if (phone := senders_phone(s, self.content.country))]

    @property
    def is_plea(self) -> bool:
        """A call, or a possible one."""
        return self.is_made_plea or self.has_plea

    @property
    def is_denied(self) -> bool:
        """A person has said that it is no call, though a stranger's same words may be one."""
        return all(post.doubted_by == "person" for post in self.posts)

    @cached_property
    def has_plea(self) -> bool:
        content = self.content
        if content.is_call or content.may_be_call:
            return True
        return bool(self.own_phones) and (content.is_located or content.is_part)


def messages_of(said: Said, country: str | None) -> list[Message]:
    """The same words from two senders, or from unknown ones, are two messages."""
    content, posts = Content(said, country), sorted(said.posts, key=by_time)
    by_sender: defaultdict[str | int, list[ReportedPost]] = defaultdict(list)
    by_handle: dict[str, str | int] = {}
    retweets = []
    for post in posts:
        if handle := retweeted(post.text):
            retweets.append((handle.casefold(), post))
        else:
            by_sender[sender := _sender(post) or post.number].append(post)
            by_handle.setdefault(_author(post), sender)
    earliest = next(iter(by_sender), None)
    if isinstance(earliest, str) and len(content.post.text.split()) < OWN_WORDS:
        earliest = None
    for handle, post in retweets:
        by_sender[by_handle.get(handle, earliest or handle)].append(post)
    return [
        Message(content, sender if isinstance(sender, str) else None, sorted(own, key=by_time))
        for sender, own in by_sender.items()
    ]


def _author(post: ReportedPost) -> str:
    author = (post.author or "").casefold().lstrip("@")
    return "" if NOBODY.fullmatch(author) else author


def _sender(post: ReportedPost) -> str | None:
    """Two people may have one name, and one person may fill in forms for many."""
    if phone := senders_phone(post.contact, None):
        return phone.key
    author = _author(post)
    return f"{author}\0{post.contact}" if author and post.contact else author or None
