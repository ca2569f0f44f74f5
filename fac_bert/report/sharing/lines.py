"""Lines without their personal details. All that a shared report shows is made from these."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cache

from fac_bert.cases.posts import ReportedPost
from fac_bert.cases.wording import is_cut_off
from fac_bert.model.processing import Span
from fac_bert.places.names import key_of, words_of
from fac_bert.places.placer import Place
from fac_bert.report.lines import Line
from fac_bert.report.sharing.addresses import AddressFinder
from fac_bert.report.sharing.redaction import Redaction

REMOVED = Place("Address removed", "street")
UNLISTED = Place("Other places", "unplaced")


def redacted_lines(lines: Sequence[Line], addresses: Iterable[str]) -> list[Line]:
    find_addresses = AddressFinder(addresses)

    @cache
    def redaction_of(text: str, *places: Span) -> Redaction:
        return Redaction(text, find_addresses(text, places))

    def redacted(post: ReportedPost, lead: ReportedPost) -> ReportedPost:
        # Half of an address or of a number can't be recognised, so a cut copy has the whole text.
        worded = lead if is_cut_off(post.text) else post
        redaction = redaction_of(worded.text, *worded.place_spans)
        return replace(
            post,
            text=redaction.text,
            spans=redaction.moved(worded.spans),
            need_spans=redaction.moved(worded.need_spans),
            place_spans=redaction.moved(worded.place_spans),
            places=(),
            id=None,
            author=None,
            contact=None,
            keys=(),
            link=None,
            position=None,
        )

    shared = []
    for line in lines:
        posts = [redacted(post, line.lead) for post in line.posts]
        places = _places_left(line.places, {post.text for post in posts})
        posts[0] = replace(posts[0], places=[place.name for place in places])
        shared.append(replace(line, posts=posts, places=places))
    return shared


def with_listed_places(lines: Sequence[Line]) -> list[Line]:
    """A name that no gazetteer has is a piece of a post, and may be someone's home."""

    def listed(places: list[Place]) -> list[Place]:
        has_town = any(place.town for place in places)
        hidden = [place for place in places if not place.is_listed or place == REMOVED]
        kept = [place for place in places if place not in hidden]
        return kept + [UNLISTED] * (any(p.kind != "region" for p in hidden) and not has_town)

    return [replace(line, places=listed(line.places)) for line in lines]


def _places_left(places: Sequence[Place], texts: Iterable[str]) -> list[Place]:
    """A name that was taken out of the posts mustn't come back in the table."""
    if not places:
        return []
    left = " ".join("".join(words_of(text)) for text in texts)

    def is_left(place: Place) -> bool:
        words = words_of(place.name)
        is_in_text = "".join(words) in left or key_of(words) in left
        return place.is_listed or (place.kind != "street" and is_in_text)

    return list(dict.fromkeys(place if is_left(place) else REMOVED for place in places))
