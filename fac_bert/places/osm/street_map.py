"""An address to its house or street. No position is better than a wrong one."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from fac_bert.places.addresses.vocabulary import Role
from fac_bert.places.gazetteer import kilometres
from fac_bert.places.osm import context, drawing, numbers
from fac_bert.places.osm.asking import Question
from fac_bert.places.osm.features import Sort
from fac_bert.places.osm.index import Index, Named
from fac_bert.places.osm.mentions import Mention, Mentions, mentions_in
from fac_bert.places.osm.spelling import Fit, kind_of, words_in
from fac_bert.places.osm.towns import in_quarter, in_town
from fac_bert.platforms.positions import Position
from fac_bert.vocabulary import listed

BESIDE_STREET_KM = 0.3  # A building that a post says is in it.
# In Finland a capital after the number is a stair, and elsewhere another house.
_FINNISH_KINDS = listed(
    "katu, tie, kuja, polku, aukio, ranta, tori, rinne, kaari, penger, esplanadi, bulevardi"
)
_FRENCH_KINDS = listed("rue, avenue, boulevard, impasse, chemin, allee, place, quai, route")


class Located(NamedTuple):
    position: Position
    precision: Literal["house", "street"]
    name: str  # As the map spells it.


class StreetMap:
    """An extract's index. `open_extract` makes one."""

    def __init__(self, index: Path) -> None:
        self._index = Index(index)
        self.bounds: tuple[float, float, float, float] = self._index.bounds  # S, W, N, E

    def locate(self, text: str, near: Position | None = None) -> Located | None:
        """`text` is an address as a post has it, and `near` the town that the post names."""
        question = Question(text)
        mentions = mentions_in(question.words, self._index)
        mention = _likeliest_street(question, mentions)
        found = self._in_town(mention, mentions, near) if mention else []
        street = found[0] if len(found) == 1 else None
        located = (
            self._in_street(question, mention, street, mentions) if mention and street else None
        )
        if located and located.precision == "house":
            return located
        # A street that isn't on the map may have a building with another's name.
        if street or not (mention or question.address.streets):
            return self._building(question, mentions, mention, street, near) or located
        return None

    def streets_near(self, positions: Sequence[Position], most_points: int) -> list[drawing.Street]:
        """To draw, the nearest and the major ones first, with at most so many points in all."""
        return drawing.streets_near(self._index.database, self.bounds, positions, most_points)

    def close(self) -> None:
        self._index.database.close()

    def _in_town(self, mention: Mention, mentions: Mentions, near: Position | None) -> list[Named]:
        places = [place for place in mentions.places if not place.overlaps(mention)]
        return in_town(mention.found, _longest(places), mentions.keys, near, self._index)

    def _in_street(
        self, question: Question, mention: Mention, street: Named, mentions: Mentions
    ) -> Located | None:
        words = words_in(street.name)
        has_stairs = kind_of(words[-1]) in _FINNISH_KINDS
        answer = None
        if asked := question.asked(mention, has_stairs):
            doors = self._index.doors(street, numbers.first_digits(asked.number))
            # A street may run on into the next town, where its numbers start again.
            stated = street.areas & mentions.keys
            doors = [d for d in doors if not (stated and d.areas) or stated & {*d.areas.split("|")}]
            answer = numbers.answer(asked, doors, has_stairs)
        is_meant = not (
            context.is_landmark(question, mention) or context.is_miscalled(question, mention)
        )
        if answer and answer.is_that_house and is_meant:
            number = answer.door.written
            is_english = any(Role.STREET_AFTER in word.roles for word in words[1:][-2:])
            is_first = is_english or words[0].text in _FRENCH_KINDS
            name = f"{number} {street.name}" if is_first else f"{street.name} {number}"
            return Located(answer.door.position, "house", name)
        if street.sort is Sort.HAMLET:
            return None
        return Located(answer.door.position if answer else street.position, "street", street.name)

    def _building(
        self,
        question: Question,
        mentions: Mentions,
        in_street: Mention | None,
        street: Named | None,
        near: Position | None,
    ) -> Located | None:
        for mention in _longest(mentions.buildings):
            others = [*mentions.places, *filter(None, [in_street])]
            is_other = any(o.overlaps(mention) and o.letters >= mention.letters for o in others)
            if is_other or not context.is_building(question, mention):
                continue
            found = self._in_town(mention, mentions, near)
            if street:
                found = [one for one in found if street.km_from(one.position) <= BESIDE_STREET_KM]
            elif question.address.quarters:
                found = in_quarter(found, mentions.places)
            elif not near and context.is_followed_by_unknown(question, mention, mentions.places):
                continue
            # It may be mapped twice, as a point and as an outline.
            away = (kilometres(one.position, found[0].position) for one in found)
            if found and max(away) <= numbers.ONE_HOUSE_KM:
                return Located(found[0].position, "house", found[0].name)
        return None


def _likeliest_street(question: Question, mentions: Mentions) -> Mention | None:
    """Of several, as at a corner, the one that has the number."""
    whole = [one for one in mentions.streets if context.is_street(question, one, mentions.places)]
    return min(
        _longest(whole),
        key=lambda one: (question.asked(one, False) is None, one.fit >= Fit.KINDLESS, one.start),
        default=None,
    )


def _longest(mentions: Sequence[Mention]) -> list[Mention]:
    """Without those that are a part of a better one."""
    kept: list[Mention] = []
    for mention in sorted(mentions, key=lambda one: one.merit, reverse=True):
        if not any(mention.overlaps(other) for other in kept):
            kept.append(mention)
    return kept
