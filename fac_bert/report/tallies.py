"""Calls for help, counted by place and need: the rows of the table, and the dots of the map."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from fac_bert.places.placer import Place
from fac_bert.platforms.positions import Position
from fac_bert.report.lines import Line

# A line counts at its most exact places, so that a country doesn't crowd out its towns. A street
# counts only where there is no town, since many towns have one of that name.
EXACTNESS = {"town": 0, "unplaced": 0, "street": 1, "region": 2, "country": 3}
POSITION_DECIMALS = 5  # About a metre.
ONLY_POSITION, NO_PLACE = "Only coordinates", "No place named"


@dataclass
class Tally:
    name: str
    place: Place | None = None
    position: Position | None = None
    lines: list[int] = field(default_factory=list)  # Indices of all that name it.
    posts: int = 0
    calls: Counter[str] = field(default_factory=Counter)  # For each need, and "" for all calls.
    new_calls: Counter[str] = field(default_factory=Counter)

    @property
    def is_local(self) -> bool:
        return self.place is not None and self.place.kind not in ("region", "country")

    def add(self, index: int, line: Line) -> None:
        self.lines.append(index)
        self.posts += len(line.posts)
        if line.is_call:
            self.calls.update(["", *line.needs])
            self.new_calls.update(["", *line.needs] * line.is_new)


def total_of(lines: Sequence[Line]) -> Tally:
    total = Tally("All calls")
    for index, line in enumerate(lines):
        total.add(index, line)
    return total


def place_tallies(lines: Sequence[Line]) -> list[Tally]:
    """Towns and streets by their calls, then regions and countries, then calls with no place."""
    tallies: dict[Place | str, Tally] = {}
    for index, line in enumerate(lines):
        finest = min((EXACTNESS[place.kind] for place in line.places), default=None)
        for place in line.places:
            if EXACTNESS[place.kind] == finest:
                position = place.town and place.town.position
                tallies.setdefault(place, Tally(place.name, place, position)).add(index, line)
        if line.is_call and not line.places:
            name = ONLY_POSITION if line.lead.position else NO_PLACE
            tallies.setdefault(name, Tally(name)).add(index, line)
    return sorted(
        tallies.values(), key=lambda t: (t.name == NO_PLACE, not t.place, not t.is_local, *_size(t))
    )


def dot_tallies(lines: Sequence[Line]) -> list[Tally]:
    """One for each town, and for each of the rows' own positions, which have no `place`."""
    tallies: dict[Place | Position, Tally] = {}
    for index, line in enumerate(lines):
        if own := line.lead.position:
            spot = Position(*(round(degrees, POSITION_DECIMALS) for degrees in own))
            name = f"{spot.latitude}, {spot.longitude}"
            tallies.setdefault(spot, Tally(name, None, spot)).add(index, line)
            continue
        for place in line.places:
            if town := place.town:
                tallies.setdefault(place, Tally(place.name, place, town.position)).add(index, line)
    return sorted(tallies.values(), key=_size)


def unplaced(tallies: Sequence[Tally], lines: Sequence[Line]) -> list[Tally]:
    """The local places that have no dot, unless all their posts have coordinates of their own."""
    return [
        tally
        for tally in tallies
        if tally.is_local and not tally.position
        if not all(lines[index].lead.position for index in tally.lines)
    ]


def _size(tally: Tally) -> tuple[int, int, int, str]:
    return -tally.calls[""], -tally.calls["rescue"], -len(tally.lines), tally.name
