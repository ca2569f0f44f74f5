"""Cases, counted by place and need: the rows of the table, and the dots of the map."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from fac_bert.cases.locating import Precision, Spot, position_spot, town_spot
from fac_bert.cases.messages import is_local, is_rough
from fac_bert.places.placer import Place
from fac_bert.platforms.positions import Position
from fac_bert.report.lines import Line

# A line counts at its most exact places, so that a country doesn't crowd out its towns. A street
# counts only where there is no town, since many towns have one of that name.
EXACTNESS = {"town": 0, "unplaced": 0, "street": 1, "region": 2, "country": 3}
ONLY_POSITION, NO_PLACE = "Only coordinates", "No place named"


@dataclass
class Tally:
    name: str
    place: Place | None = None
    position: Position | None = None
    precision: Precision = "town"  # Of its position.
    lines: list[int] = field(default_factory=list)  # Indices of all that name it.
    posts: int = 0
    calls: Counter[str] = field(default_factory=Counter)  # For each need, and "" for all calls.
    new_calls: Counter[str] = field(default_factory=Counter)

    @property
    def is_local(self) -> bool:
        return self.place is not None and is_local(self.place)

    def add(self, index: int, line: Line) -> None:
        self.lines.append(index)
        self.posts += len(line.posts)
        if line.is_call:
            self.calls.update(["", *line.needs])
            self.new_calls.update(["", *line.needs] * line.is_new)


def total_of(lines: Sequence[Line]) -> Tally:
    total = Tally("All cases")
    for index, line in enumerate(lines):
        total.add(index, line)
    return total


def place_tallies(lines: Sequence[Line]) -> list[Tally]:
    """Towns and streets by their calls, then regions and countries, then calls with no place."""
    tallies: dict[Place | str, Tally] = {}
    for index, line in enumerate(lines):
        finest = min((EXACTNESS[place.kind] for place in line.places), default=None)
        places = [place for place in line.places if EXACTNESS[place.kind] == finest]
        for place in places[:1] if line.case else places:
            position = place.town and place.town.position
            if place not in tallies:
                tallies[place] = Tally(place.name, place, position)
            tallies[place].add(index, line)
        if line.is_call and not line.places:
            name = ONLY_POSITION if _spots(line) else NO_PLACE
            tallies.setdefault(name, Tally(name)).add(index, line)
    return sorted(
        tallies.values(), key=lambda t: (t.name == NO_PLACE, not t.place, not t.is_local, *_size(t))
    )


def dot_tallies(lines: Sequence[Line]) -> list[Tally]:
    """One for each town, and for each spot that is more exact, which has no `place`."""
    tallies: dict[Spot, Tally] = {}
    for index, line in enumerate(lines):
        towns = {town_spot(place): place for place in line.places if place.town}
        for spot in _spots(line):
            if spot not in tallies:
                tallies[spot] = Tally(spot.name, towns.get(spot), spot.position, spot.precision)
            tallies[spot].add(index, line)
    return sorted(tallies.values(), key=_size)


def unplaced(tallies: Sequence[Tally], lines: Sequence[Line]) -> list[Tally]:
    """The local places that have no dot, unless all their posts are on the map anyway."""
    return [
        tally
        for tally in tallies
        if tally.is_local and not tally.position
        if not all(_is_pinned(lines[index]) for index in tally.lines)
    ]


def _spots(line: Line) -> list[Spot]:
    """A case has one at most. Another post is wherever it mentions."""
    if line.case:
        return [line.case.spot] if line.case.spot.position else []
    if position := line.lead.position:
        return [position_spot(position, "town" if is_rough(position) else "position")]
    return [town_spot(place) for place in line.places if place.town]


def _is_pinned(line: Line) -> bool:
    return any(spot.precision != "town" for spot in _spots(line))


def _size(tally: Tally) -> tuple[int, int, int, str]:
    return -tally.calls[""], -tally.calls["rescue"], -len(tally.lines), tally.name
