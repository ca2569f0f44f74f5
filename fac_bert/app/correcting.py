"""From the corrections that were asked for to the decisions that an event stores."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from fac_bert.app.asked import Asked
from fac_bert.app.board.board import Board
from fac_bert.cases.entities import as_typed, spans_as_given
from fac_bert.cases.locating import Locator
from fac_bert.cases.posts import ReportedPost
from fac_bert.errors import FacBertError, listing
from fac_bert.event.decisions import CORRECTION, PLACE
from fac_bert.model.processing import merged
from fac_bert.places.coordinates import positions_in
from fac_bert.places.meanings import pinned_town, spelling_key, stored_town
from fac_bert.places.placer import Mention
from fac_bert.places.towns import Town
from fac_bert.platforms.positions import Position
from fac_bert.report.lines import Line


class Draft(NamedTuple):
    kind: str
    value: dict[str, Any]
    posts: Sequence[ReportedPost]


def corrections(asked: Asked, line: Line, board: Board) -> Iterator[Draft]:
    if of_words := _of_words(asked, line, board):
        yield Draft(CORRECTION, of_words, line.copies[0])
    of_case = asked.model_dump(include={"needs", "people", "address"}, exclude_none=True)
    if asked.address and (town := _town(asked.address, board, is_address=True)):
        of_case["town"] = stored_town(town)
    where = _where(asked, board)
    if asked.instead_of:
        yield Draft(PLACE, _meaning(asked.instead_of, where, line, board), line.posts)
    elif isinstance(where, Town):
        of_case["place"] = stored_town(where)
    elif where:
        of_case["position"] = where
    if of_case and not (line.case or asked.call):
        raise FacBertError("this post is no case. Say first that it is a call.")
    if of_case:
        yield Draft(CORRECTION, of_case | {"lead": line.lead.number} | calls_of(line), line.posts)


def calls_of(line: Line) -> dict[str, list[int]]:
    """So that a case which people have worked on is still one after a change of model."""
    return {"calls": [post.number for post in line.posts if post.is_call]} if line.is_call else {}


def _of_words(asked: Asked, line: Line, board: Board) -> dict[str, Any]:
    lead, value = line.lead, dict[str, Any]({"call": True} if asked.call else {})
    if asked.label:
        value["label"] = board.label_like(asked.label)
    if asked.highlight is not None:
        if not all(start < end <= len(as_typed(lead.text)) for start, end in asked.highlight):
            raise FacBertError("the highlight doesn't fit the post. Give [start, end] in its text.")
        spans = merged(spans_as_given(lead.text, asked.highlight))
        value["plea" if lead.is_call or asked.call else "spans"] = spans
        if "spans" in value and lead.label:  # They are the reason for this class, and no other.
            value.setdefault("label", lead.label)
    return value | {"text": lead.text} if value.keys() & {"spans", "plea"} else value


def _where(asked: Asked, board: Board) -> Town | Position | None:
    if asked.position:
        return Position(*asked.position)
    if not asked.place:
        return None
    if written := positions_in(asked.place):
        return written[0].position
    if town := _town(asked.place, board, is_address=False):
        return town
    raise FacBertError(
        f"no town called {listing([asked.place])} was found near the event. Add its province or "
        "country after a comma, give its coordinates, or move the pin."
    )


def _town(words: str, board: Board, *, is_address: bool) -> Town | None:
    names, addresses = ([], [words]) if is_address else ([words], [])
    places, _ = board.survey.place(Mention(f"in {words}", names, addresses, None, True))
    return next((place.town for place in places if place.town), None)


def _meaning(name: str, where: Town | Position | None, line: Line, board: Board) -> dict[str, Any]:
    if where is None:
        raise FacBertError("say which place or position the name means.")
    key = spelling_key(name)
    spellings = {name}
    for place in line.places:  # A town that was wrongly chosen may be rightly named by others.
        own = {place.name, *board.survey.spellings.get(place, ())}
        if key in map(spelling_key, own) and not place.town:
            spellings |= own
    if not isinstance(where, Town):
        near = Locator(board.settings.gazetteer, None, ()).town_at(where)
        where = pinned_town(name, where, near.town if near else None)
    return {"name": name, "spellings": sorted(spellings), "town": stored_town(where)}
