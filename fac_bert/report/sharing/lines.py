"""Lines and cases without their personal details. A shared report is made from these alone."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from fac_bert.cases.case import Case
from fac_bert.cases.facts import IMPERSONAL
from fac_bert.cases.locating import town_spot
from fac_bert.cases.posts import ReportedPost
from fac_bert.cases.wording import is_cut_off
from fac_bert.places.names import key_of, words_of
from fac_bert.places.placer import Place, Survey
from fac_bert.report.lines import Line
from fac_bert.report.sharing.redactor import Redactor

SHARED_DECIMALS = 3  # About 100 m.
REMOVED = Place("Address removed", "street")
UNLISTED = Place("Other places", "unplaced")


class Sharing:
    def __init__(
        self,
        posts: Sequence[ReportedPost],
        cases: Sequence[Case],
        survey: Survey,
        *,
        counts_only: bool,
    ) -> None:
        kept = {n for place, names in survey.spellings.items() if place.is_listed for n in names}
        self._counts_only = counts_only  # Then no text is shown, and none need be redacted.
        in_cases = {post.number for case in cases for post in case.posts}
        self._redactor = Redactor(() if counts_only else posts, survey.addresses, kept, in_cases)
        self.text = self._redactor.text

    def shared(self, lines: Sequence[Line], cases: Sequence[Case]) -> tuple[list[Line], list[Case]]:
        """`lines` are the folded ones, which have all posts."""
        lines = list(map(self._line, lines))
        posts = {post.number: post for line in lines for post in line.posts}
        return lines, [self._case(case, posts) for case in cases]

    def _line(self, line: Line) -> Line:
        posts = [self._post(post, line.lead) for post in line.posts]
        places = self._places(line.places, posts)
        for post in posts:
            post.places = [place.name for place in places]
        return replace(line, copies=[posts], places=places)

    def _post(self, post: ReportedPost, lead: ReportedPost) -> ReportedPost:
        media = post.media and replace(post.media, name="", caption="", load=None)
        if self._counts_only:
            return replace(post, position=None, media=media)
        # Half of an address or of a number can't be recognised, so a cut copy has the whole text.
        worded = lead if is_cut_off(post.text) else post
        redaction = self._redactor(worded)
        return replace(
            post,
            text=redaction.text,
            spans=redaction.moved(worded.spans),
            urgency_spans=redaction.moved(worded.urgency_spans),
            need_spans=redaction.moved(worded.need_spans),
            place_spans=redaction.moved(worded.place_spans),
            address_spans=(),
            name_spans=(),
            detail_spans={},
            places=(),
            id=None,
            author=None,
            contact=None,
            keys=(),
            link=None,
            media=media,
            position=None,
        )

    def _case(self, case: Case, shared: Mapping[int, ReportedPost]) -> Case:
        town = case.town and _rounded(case.town)
        return replace(
            case,
            copies=[[shared[post.number] for post in own] for own in case.copies],
            facts=[
                fact._replace(
                    post=shared[fact.post.number],
                    spans=self._redactor(fact.post).moved(fact.spans),
                    by=fact.by and "the team",
                )
                for fact in case.facts
                if fact.kind in IMPERSONAL and not self._counts_only
            ],
            places=self._places(case.places, [shared[post.number] for post in case.posts]),
            town=town,
            holder=None,
            spot=town_spot(town),
        )

    def _places(self, places: Sequence[Place], posts: Sequence[ReportedPost]) -> list[Place]:
        places = list(map(_rounded, places))
        if self._counts_only:
            return _listed_places(places)
        return _places_left(places, {post.text for post in posts})


def _rounded(place: Place) -> Place:
    """With all its digits, a town's centre reads as the position that was removed."""
    if not (town := place.town):
        return place
    position = town.position.rounded(SHARED_DECIMALS)
    return place._replace(town=town._replace(position=position))


def _listed_places(places: Sequence[Place]) -> list[Place]:
    """A name that no gazetteer has is a piece of a post, and may be someone's home."""
    has_town = any(place.town for place in places)
    hidden = [place for place in places if not place.is_listed]
    kept = [place for place in places if place not in hidden]
    return kept + [UNLISTED] * (any(p.kind != "region" for p in hidden) and not has_town)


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
