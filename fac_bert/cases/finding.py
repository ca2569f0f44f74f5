"""From posts to cases. Nothing is stored: they can always be worked out again."""

from collections import Counter, defaultdict
from collections.abc import Container, Hashable, Iterable, Sequence

from fac_bert.cases.case import Case
from fac_bert.cases.corrections import correct_case
from fac_bert.cases.facts import facts_of
from fac_bert.cases.households import Household
from fac_bert.cases.joining import join
from fac_bert.cases.locating import Locator
from fac_bert.cases.messages import Content, Message, Said, messages_of
from fac_bert.cases.posts import ReportedPost, by_time
from fac_bert.cases.wording import is_retweet, wording_of
from fac_bert.event.decisions import CORRECTION, MERGE, SPLIT, Decisions
from fac_bert.places.area import Area

OPENING_WORDS = 5


def find_cases(
    said: Sequence[Said], area: Area | None, locate: Locator, decisions: Decisions
) -> list[Case]:
    country = country_of(said)
    messages = [message for each in said for message in messages_of(each, country)]
    households, common = join(messages, decisions.standing(MERGE, SPLIT))
    return [case_of(household, area, locate, common, decisions) for household in households]


def country_of(said: Iterable[Said]) -> str | None:
    towns = (place.town for each in said if not each.is_outside for place in each.places)
    counts = Counter(town.country for town in towns if town)
    return max(counts, key=counts.__getitem__, default=None)


def case_of(
    household: Household,
    area: Area | None,
    locate: Locator,
    common: Container[Hashable],
    decisions: Decisions,
) -> Case:
    """`common` has the keys of the positions that are no one household's."""
    is_possible = not any(m.content.is_call and not m.is_denied for m in household.messages)
    messages = sorted(household.messages, key=_fullest_first)
    pleading = [m for m in messages if m.is_plea and not m.content.is_news] or messages
    copies: defaultdict[Content, list[ReportedPost]] = defaultdict(list)
    for message in messages:
        copies[message.content] += message.posts
    town, spot = locate(messages, common)
    pleas = _pleas(pleading)
    case = Case(
        copies=[_lead_first(own, content.post) for content, own in copies.items()],
        pleas=pleas,
        founders=_founders(messages),
        is_possible=is_possible,
        facts=facts_of(messages),
        evidence=sorted(household.evidence),
        town=town,
        places=[town] if town else list(dict.fromkeys(p for c in copies for p in c.places)),
        spot=spot,
        is_outside=all(message.content.is_outside for message in pleading),
        reported_resolved=_is_reported_rescued(messages, pleas),
        messages=messages,
    )
    numbers = (post.number for post in case.posts)
    correct_case(case, decisions.standing(CORRECTION, on=numbers), locate)
    if area and case.spot.position and (case.spot.precision != "town" or case.spot != spot):
        case.is_outside = not area.contains(case.spot.position)
    return case


def _fullest_first(message: Message) -> tuple[object, ...]:
    content, post = message.content, message.content.post
    told = (content.addresses, content.position, post.people, post.vulnerable, post.needs)
    first = message.posts[0]
    return (
        not content.is_call,
        not message.is_plea,
        -sum(map(bool, told)),
        by_time(first),
        first.number,
    )


def _lead_first(posts: Sequence[ReportedPost], lead: ReportedPost) -> list[ReportedPost]:
    return sorted(posts, key=lambda p: (p is not lead, p.text != lead.text, by_time(p), p.number))


def _founders(messages: Iterable[Message]) -> list[int]:
    """By the order of reading, so that an older post that is read later takes no case's id away."""
    firsts = (min((p.turn, p.number) for p in m.posts) for m in messages if m.is_plea)
    return [number for _, number in sorted(firsts)]


def _pleas(messages: Sequence[Message]) -> dict[int, int]:
    """Words that are passed on are the same plea. A sender who writes them again still waits."""
    pleas, firsts = {}, dict[Content | tuple[str, ...], int]()
    by_age = sorted(messages, key=lambda m: (by_time(m.posts[0]), m.posts[0].number))
    for message in by_age:
        first, has_asked = message.posts[0].number, False
        if len(messages) > 1:
            # A retweet may be cut off, or lack its original's position, and so not be its copy.
            opening = wording_of(message.content.post.text).words[:OPENING_WORDS]
            known = firsts.setdefault(opening, first)
            is_passed_on = all(is_retweet(post.text) for post in message.posts)
            first = firsts.setdefault(message.content, known if is_passed_on else first)
        for post in message.posts:
            is_own = not is_retweet(post.text)
            pleas[post.number] = post.number if is_own and has_asked else first
            has_asked |= is_own
    return pleas


def _is_reported_rescued(messages: Sequence[Message], pleas: dict[int, int]) -> bool:
    """Whether the last word is that help has come. A copy of either kind of post is no new word."""
    others = [message for message in messages if not message.content.is_news]
    reports: dict[Content, ReportedPost] = {}
    for message in sorted(messages, key=lambda message: by_time(message.posts[0])):
        if message.content.is_news and not _is_of_others(message.content, others):
            reports.setdefault(message.content, message.posts[0])
    asked = [post for m in others for post in m.posts if pleas.get(post.number) == post.number]
    return any(all(_is_after(report, plea) for plea in asked) for report in reports.values())


def _is_of_others(news: Content, messages: Sequence[Message]) -> bool:
    """Whether it is about other people of the same building."""
    names = {word for message in messages for word in message.content.name_words}
    flats = {a.flat for message in messages for a in message.content.addresses.values()}
    is_other_flat = flats and any(a.flat and a.flat not in flats for a in news.addresses.values())
    return bool(is_other_flat or (names and news.name_words and names.isdisjoint(news.name_words)))


def _is_after(post: ReportedPost, other: ReportedPost) -> bool:
    """Where their times don't tell, the order in which they came does."""
    if post.time and other.time and by_time(post) != by_time(other):
        return by_time(post) > by_time(other)
    return post.number > other.number
