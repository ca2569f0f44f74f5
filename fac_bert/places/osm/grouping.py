"""Which of the ways and houses that share a street's name are one street."""

from collections import defaultdict
from collections.abc import Sequence

from fac_bert.places.gazetteer import kilometres
from fac_bert.places.osm.geometry import Cell, cell_of, cells_around
from fac_bert.platforms.positions import Position

GAP_DEGREES = 0.002  # Cells of about 200 m. A street goes on across a square or a river.
DRIVE_DEGREES, MAX_DRIVE_KM = 0.02, 1  # A farm may lie that far from the road that it is named by.


def groups_of(parts: Sequence[Sequence[Position]]) -> list[list[int]]:
    """The parts' indices. A way has several points, with no gaps between, and a house has one."""
    leaders = list(range(len(parts)))

    def leader(part: int) -> int:
        while leaders[part] != part:
            leaders[part] = leaders[leaders[part]]
            part = leaders[part]
        return part

    owners: dict[Cell, int] = {}
    for part, points in enumerate(parts):
        for cell in {cell_of(point, GAP_DEGREES) for point in points}:
            for other in {owners[near] for near in cells_around(cell) if near in owners}:
                leaders[leader(part)] = leader(other)
            owners[cell] = part
    groups = defaultdict(list)
    for part in range(len(parts)):
        groups[leader(part)].append(part)
    return _with_far_houses(list(groups.values()), parts)


def _with_far_houses(
    groups: list[list[int]], parts: Sequence[Sequence[Position]]
) -> list[list[int]]:
    roads = [group for group in groups if any(len(parts[part]) > 1 for part in group)]
    if len(roads) in (0, len(groups)):
        return groups
    nearby: dict[Cell, list[tuple[Position, int]]] = defaultdict(list)
    for road, group in enumerate(roads):
        for point in (point for part in group if len(parts[part]) > 1 for point in parts[part]):
            nearby[cell_of(point, DRIVE_DEGREES)].append((point, road))
    apart = []
    for group in [group for group in groups if all(len(parts[part]) == 1 for part in group)]:
        house = parts[group[0]][0]
        cells = cells_around(cell_of(house, DRIVE_DEGREES))
        away = [(kilometres(house, at), road) for cell in cells for at, road in nearby[cell]]
        if away and min(away)[0] <= MAX_DRIVE_KM:
            roads[min(away)[1]] += group
        else:
            apart.append(group)
    return roads + apart
