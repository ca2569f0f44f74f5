"""Posts and cases as people have corrected them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from fac_bert.cases.case import Case
from fac_bert.cases.facts import Fact, in_order
from fac_bert.cases.learning import Demotion
from fac_bert.cases.locating import Locator, position_spot, town_spot
from fac_bert.cases.posts import ReportedPost
from fac_bert.cases.wording import is_retweet
from fac_bert.event.decisions import PLACE, Decisions
from fac_bert.event.file.event import Decision
from fac_bert.places.meanings import Meanings, meanings_of, town_from
from fac_bert.places.placer import Place
from fac_bert.platforms.positions import Position

CONFIRMED_URGENCY = 0.7  # Of a sure call that states no danger to life.


def corrected_posts(
    copies: Sequence[ReportedPost], decisions: Decisions, demoted: Mapping[int, Demotion]
) -> list[ReportedPost]:
    """A post and its copies. A retweet of what is no call is none either."""
    said = [decisions.said_of(post.number, post.text) for post in copies]
    if said[0].get("call") is False:
        said = [
            {"call": False} | own if is_retweet(post.text) else own
            for post, own in zip(copies, said, strict=True)
        ]
    return [
        _corrected(post, own, demoted.get(post.number))
        for post, own in zip(copies, said, strict=True)
    ]


def _corrected(post: ReportedPost, said: dict[str, Any], demotion: Demotion | None) -> ReportedPost:
    changes: dict[str, Any] = {}
    if said.get("call"):
        changes["urgency"] = max(post.urgency or 0, CONFIRMED_URGENCY)
    elif "call" in said:
        changes |= {"urgency": 0.0, "urgency_spans": (), "doubted_by": "person"}
    elif said.get("was_call"):
        changes |= {} if post.is_call else {"urgency": CONFIRMED_URGENCY}
    elif demotion:
        changes |= {"urgency": demotion.urgency, "doubted_by": "learning"}
        changes["urgency_spans"] = demotion.spans
    if "label" in said:
        changes |= {"label": said["label"], "status": "ok", "confidence": None}
        changes["spans"] = post.spans if said["label"] == post.label else ()
    for name, field in (("spans", "spans"), ("plea", "urgency_spans")):
        if name in said:
            changes[field] = [(start, end) for start, end in said[name]]
    return replace(post, **changes) if changes else post


def correct_case(case: Case, corrections: Sequence[Decision], locate: Locator) -> None:
    """Earliest first. What a post says that came after a correction stands beside it."""
    own = {post.number: post for post in case.posts} if corrections else {}
    for correction in corrections:
        value = correction.value
        if value.get("lead") not in own:
            continue
        replace_facts = partial(_replace_facts, case, correction, own[value["lead"]])
        if "needs" in value:
            case.corrected_needs |= dict.fromkeys(own.keys() & correction.posts, value["needs"])
        for kind in ("people", "address"):
            if kind in value:
                replace_facts(kind, value[kind])
        if town := value.get("place") or value.get("town"):
            case.town = Place(town["name"], "town", town_from(town))
            case.places = [case.town]
        if "position" in value:
            pin = Position(*value["position"])
            case.spot, case.town = position_spot(pin, "position"), locate.town_at(pin, case.town)
            case.places = [case.town] if case.town else []
            replace_facts("position", case.spot.name)
        elif "place" in value:
            case.spot = town_spot(case.town)
            replace_facts("position", None)
        if ("address" in value or "place" in value) and case.spot.precision != "position":
            case.spot = locate.address(case.values("address"), case.town)


def meanings_in(decisions: Decisions) -> Meanings:
    values = (decision.value for decision in decisions.standing(PLACE))
    return meanings_of((value["spellings"], town_from(value["town"])) for value in values)


def _replace_facts(
    case: Case, correction: Decision, lead: ReportedPost, kind: str, value: object
) -> None:
    seen = set(correction.posts)
    kept = [f for f in case.facts if f.kind != kind or f.post.number not in seen]
    own = [Fact(kind, str(value), lead, (), correction.by)] if value else []
    case.facts = in_order([*own, *kept])
