"""The map's geometry, in the units of its SVG. The page's script only moves the view."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from fac_bert.places.gazetteer import kilometres
from fac_bert.platforms.positions import Position
from fac_bert.report.contents import Contents
from fac_bert.report.page import ground
from fac_bert.report.page.projection import HEIGHT, WIDTH, Projection, framing
from fac_bert.report.tallies import Tally

MIN_WIDTH_KM = 100  # The outlines are too coarse for a closer first view.
MIN_STREETS_WIDTH_KM = 0.6
EVENT_KM, STRAY_STRETCH = 400, 2.5  # A dot this far from the rest is left outside the first view.
BULK_SHARE = 0.8
MAX_DOTS, MAX_NAMED, MAX_CENTRES = 1500, 150, 40
MIN_RADIUS, MAX_RADIUS = 4.0, 15.0
LETTER_WIDTH, LINE_HEIGHT = 6.6, 12
SIDES = ("right", "left", "above", "below")
ZOOMS = range(9)  # Each doubles the scale.


class Dot(NamedTuple):
    number: int  # Its index among the dots.
    tally: Tally
    label: str  # A town's name, or the id of the one case at this spot.
    x: float
    y: float
    radius: float
    named_from: int | None = None  # The zoom at which its name has room.
    side: str = "right"  # Of its name.

    @property
    def name_offset(self) -> tuple[float, float, str]:
        """Where the name's baseline is from the dot, and which end of the name is there."""
        gap = self.radius + 2
        return {
            "right": (gap, 4, "start"),
            "left": (-gap, 4, "end"),
            "above": (0, -gap - 1, "middle"),
            "below": (0, gap + LINE_HEIGHT - 4, "middle"),
        }[self.side]

    @property
    def is_in_view(self) -> bool:
        return 0 <= self.x <= WIDTH and 0 <= self.y <= HEIGHT


class Map(NamedTuple):
    dots: list[Dot]  # The most calls first.
    left_off: int
    land: str  # An SVG path, like the next.
    area: str
    streets: ground.Streets | None
    projection: Projection
    scale_km: float


def map_of(contents: Contents) -> Map | None:
    tallies = contents.dots
    drawn = [(tally, tally.position) for tally in tallies[:MAX_DOTS] if tally.position]
    if not drawn:
        return None
    # With streets to show, the first view is of the cases that are on them.
    pinned = [(t, at) for t, at in drawn if t.precision != "town" and t.calls[""]]
    if contents.streets and pinned:
        project = framing(_event(pinned), MIN_STREETS_WIDTH_KM)
    else:
        project = framing(_event(drawn), MIN_WIDTH_KM)
    most = max(tally.calls[""] for tally, _ in drawn) or 1
    dots = []
    for index, (tally, position) in enumerate(drawn):
        x, y = project(np.array([position[::-1]], float))[0].round(3).tolist()
        # A dot's area is its number of calls.
        radius = max(MIN_RADIUS, MAX_RADIUS * math.sqrt(tally.calls[""] / max(most, 8)))
        radius = round(radius, 1) if tally.calls[""] else MIN_RADIUS - 1
        dots.append(Dot(index, tally, _label(tally, contents), x, y, radius))
    scale = project.km_per_unit * WIDTH / 4
    power = 10 ** math.floor(math.log10(scale))
    round_scale = max(step * power for step in (1, 2, 5) if step * power <= scale)
    around = [position for _, position in pinned or drawn]
    return Map(
        _named(dots),
        len(tallies) - len(dots),
        "".join(ground.land(project, [(dot.x, dot.y) for dot in dots])),
        ground.outline(project, contents.area.rings if contents.area else ()),
        ground.streets_around(project, contents.streets, around) if contents.streets else None,
        project,
        round_scale,
    )


def _label(tally: Tally, contents: Contents) -> str:
    case = contents.lines[tally.lines[0]].case
    is_one_case = case and tally.calls[""] == 1
    return tally.name if tally.place else case.ids[0] if case and is_one_case else ""


def _event(drawn: Sequence[tuple[Tally, Position]]) -> list[Position]:
    """The dots to fit into the first view, without the capitals that sent condolences."""
    called = [(position, float(tally.calls[""])) for tally, position in drawn if tally.calls[""]]
    weights = called or [(position, math.sqrt(len(tally.lines))) for tally, position in drawn]

    def pull(centre: Position) -> float:
        return sum(weight for p, weight in weights if kilometres(centre, p) < EVENT_KM)

    centre = max((position for position, _ in weights[:MAX_CENTRES]), key=pull)
    distances = sorted((kilometres(centre, p), weight, p) for p, weight in weights)
    held = np.cumsum([weight for km, weight, _ in distances if km < 2 * EVENT_KM])
    bulk = distances[int(np.searchsorted(held, BULK_SHARE * held[-1]))][0]
    return [p for km, _, p in distances if km <= max(MIN_WIDTH_KM, STRAY_STRETCH * bulk)]


def _named(dots: Sequence[Dot]) -> list[Dot]:
    """Each dot's label shows from the first zoom at which it covers no name and no larger dot."""
    named = list(dots)
    towns = [dot.number for dot in dots if dot.label][:MAX_NAMED]
    for zoom in ZOOMS:
        taken = [_name_box(named[n], zoom) for n in towns if named[n].named_from is not None]
        called = [_dot_box(dots[n], zoom) for n in towns if dots[n].tally.calls[""]]
        for rank, index in enumerate(towns):
            if named[index].named_from is not None:
                continue
            sides = [dots[index]._replace(named_from=zoom, side=side) for side in SIDES]
            free = [dot for dot in sides if _has_room(dot, zoom, [*taken, *called[:rank]])]
            if free:
                named[index] = next((dot for dot in free if _has_room(dot, zoom, called)), free[0])
                taken.append(_name_box(named[index], zoom))
    return named


Box = tuple[float, float, float, float]


def _dot_box(dot: Dot, zoom: int) -> Box:
    x, y = dot.x * 2**zoom, dot.y * 2**zoom
    return x - dot.radius, y - dot.radius, x + dot.radius, y + dot.radius


def _name_box(dot: Dot, zoom: int) -> Box:
    right, down, anchor = dot.name_offset
    width = LETTER_WIDTH * (len(dot.label) + 3 * bool(dot.tally.place and dot.tally.calls[""]))
    left = dot.x * 2**zoom + right - width * {"start": 0, "middle": 0.5, "end": 1}[anchor]
    bottom = dot.y * 2**zoom + down + 2
    return left, bottom - LINE_HEIGHT, left + width, bottom


def _has_room(dot: Dot, zoom: int, others: Sequence[Box]) -> bool:
    box = _name_box(dot, zoom)
    is_cut = not zoom and dot.is_in_view and (box[0] < 0 or box[2] > WIDTH)
    return not (is_cut or any(_overlap(box, other) for other in others))


def _overlap(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]
