"""What a case's posts say of it, each thing with the words that it came from."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from fac_bert.cases.entities import as_typed
from fac_bert.cases.messages import Content, Message
from fac_bert.cases.posts import ReportedPost
from fac_bert.model.processing import Span
from fac_bert.places.addresses import house_keys
from fac_bert.places.names import words_of

KINDS = (
    "address",
    "position",
    "link",
    "people",
    "vulnerable",
    "animals",
    "name",
    "phone",
    "hotline",
)
RESCUED = "rescued"
IMPERSONAL = ("people", "vulnerable", "animals", RESCUED)


class Fact(NamedTuple):
    kind: str
    value: str
    post: ReportedPost
    spans: Sequence[Span]  # None of them, if it is in another column of the post's row.
    by: str = ""  # Who said so, if it is a correction.


def facts_of(messages: Sequence[Message]) -> list[Fact]:
    """Each once, in the order of `messages`. Two that disagree are both kept."""
    found: dict[Hashable, Fact] = {}
    for content in dict.fromkeys(message.content for message in messages):
        for key, fact in _said(content, counts=content.is_call or content.may_be_call):
            known = found.setdefault((fact.kind, key), fact)
            if fact.kind == "address" and len(fact.value) > len(known.value):
                found[fact.kind, key] = fact
    for message in messages:
        for phone in message.own_phones:
            own = Fact("phone", phone.written, message.posts[0], ())
            found.setdefault(("phone", phone.key), own)
    return in_order(found.values())


def in_order(facts: Iterable[Fact]) -> list[Fact]:
    return sorted(facts, key=lambda fact: (*KINDS, RESCUED).index(fact.kind))


def _said(content: Content, *, counts: bool) -> Iterator[tuple[Hashable, Fact]]:
    """Each with what it has in common with the same fact in other words."""
    post, details = content.post, content.post.detail_spans

    def quoted(kind: str, span: Span) -> Fact:
        return Fact(kind, " ".join(as_typed(post.text[slice(*span)]).split()), post, [span])

    def detail(kind: str, value: object, column: str | None = None) -> tuple[Hashable, Fact]:
        return value, Fact(kind, str(value), post, details.get(column or kind, ()))

    for span, address in sorted(content.addresses.items(), key=lambda p: not house_keys(p[1])):
        house = house_keys(address)[:1]
        yield (*house, address.block, address.flat) if house else address, quoted("address", span)
    for position, span, _ in content.written_positions:
        yield position, Fact("position", "{}, {}".format(*position), post, [span])
    for span in content.short_links:
        yield post.text[slice(*span)], quoted("link", span)
    for span in post.name_spans:
        yield frozenset(words_of(post.text[slice(*span)])), quoted("name", span)
    for key, written, own, is_public in content.phones:
        yield key, Fact("hotline" if is_public else "phone", written, post, [own] if own else [])
    if counts:
        yield from (detail("people", count) for count in [post.people] if count)
        yield from (detail("vulnerable", group) for group in post.vulnerable)
        yield from (detail("animals", "animals") for _ in range(post.animals))
    if content.is_news:
        yield detail(RESCUED, "help has come", "resolved")
