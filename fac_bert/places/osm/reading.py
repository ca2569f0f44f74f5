"""The roads, houses and places of an extract, one at a time. Only this file needs `osmium`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import Any

import osmium

from fac_bert.errors import FacBertError, cause
from fac_bert.places.osm.features import Extent, Feature, House, Landmark, Road, Sort
from fac_bert.places.osm.geometry import centre_of
from fac_bert.platforms.positions import Position
from fac_bert.vocabulary import listed

_MAJOR = listed("motorway, trunk, primary, secondary")
_MINOR = listed(
    """tertiary, unclassified, residential, living_street, road, motorway_link, trunk_link,
    primary_link, secondary_link, tertiary_link"""
)
_DRAWN_IF_NAMED = listed("service, pedestrian, footway, path, track, steps, cycleway, construction")
_PLACES = {"city": Sort.CITY, "town": Sort.TOWN, "village": Sort.VILLAGE} | dict.fromkeys(
    ("borough", "suburb", "quarter", "neighbourhood", "hamlet"), Sort.QUARTER
)
# These are often mapped as a point or as their grounds, and not as a building.
_VENUES = listed(
    """school, kindergarten, college, hospital, clinic, nursing_home, social_facility,
    place_of_worship, community_centre, hotel, hostel"""
)
_OTHER_NAME = re.compile(r"(?:(?:alt|old|official|short|loc|int)_)?name(?::[a-z]{2,3}(?:-\w+)?)?")
_AREA_TAGS = ("addr:city", "addr:suburb", "addr:neighbourhood", "addr:district", "addr:postcode")
_WHERE_TO_GET = "Download one that ends in .osm.pbf, such as from download.geofabrik.de."

Tags = dict[str, str]


def read_extract(path: Path, scratch: Path) -> Iterator[Feature]:
    """The nodes' positions go to the file `scratch`, since a country's don't fit in memory."""
    file = osmium.io.File(str(path.resolve()), "pbf")
    try:
        box = osmium.FileProcessor(file).header.box()
    except RuntimeError as error:
        raise FacBertError(
            f"{path} is no OpenStreetMap extract, or only its start ({cause(error)}). "
            f"{_WHERE_TO_GET}"
        ) from error
    if box.valid():
        yield Extent(
            (box.bottom_left.lat, box.bottom_left.lon, box.top_right.lat, box.top_right.lon)
        )
    # osmium would end the file's name at a comma. With no name, it makes a temporary file.
    storage = "sparse_file_array" if "," in str(scratch) else f"sparse_file_array,{scratch}"
    has_streets = False
    try:
        for feature in _features(file, storage):
            has_streets = has_streets or isinstance(feature, Road | House)
            yield feature
    except (RuntimeError, UnicodeError) as error:
        raise FacBertError(
            f"{path} can't be read to its end ({cause(error)}). If it is cut short or damaged, "
            "download it again."
        ) from error
    if not has_streets:
        raise FacBertError(
            f"{path} has no streets or houses, so it may be cut short. {_WHERE_TO_GET}"
        )


def _features(file: osmium.io.File, storage: str) -> Iterator[Feature]:
    locations: Any = osmium.index.create_map(storage)
    wanted = osmium.filter.KeyFilter("name", "highway", "addr:housenumber")
    outlined: dict[int, list[Tags]] = defaultdict(list)  # Relations, by their first outer way.
    item: Any
    for item in osmium.FileProcessor(file).with_locations(locations).with_filter(wanted):
        tags = {tag.k: tag.v for tag in item.tags}
        if item.is_node():
            if item.location.valid():
                yield from _at(tags, Position(item.lat, item.lon))
        elif item.is_way():
            if "highway" in tags or tags.get("place") == "square":
                yield from _roads(tags, [_position(node.location) for node in item.nodes])
            if _is_kept(tags):
                yield from _inside(tags, [_position(node.location) for node in item.nodes])
        elif _is_kept(tags):
            ways = (
                m.ref for m in item.members if m.type == "w" and m.role in ("outer", "outline", "")
            )
            if (way := next(ways, 0)) > 0:
                outlined[way].append(tags)
    # A relation comes after its ways, which have no tags to be noticed by.
    if outlined:
        ways_again = osmium.FileProcessor(file, osmium.osm.WAY)
        for item in ways_again.with_filter(osmium.filter.IdFilter(outlined)):
            points = [_stored(locations, node.ref) for node in item.nodes]
            for tags in outlined[item.id]:
                yield from _inside(tags, points)


def _position(location: osmium.osm.Location) -> Position | None:
    """A way that leaves the extract has nodes that aren't in it."""
    return Position(location.lat, location.lon) if location.valid() else None


def _stored(locations: osmium.index.LocationTable, node: int) -> Position | None:
    try:
        return _position(locations.get(node)) if node > 0 else None
    except KeyError:
        return None


def _roads(tags: Tags, points: list[Position | None]) -> Iterator[Road]:
    kind, names = tags.get("highway", "pedestrian"), _names(tags)
    if kind in _MAJOR or kind in _MINOR or (names and kind in _DRAWN_IF_NAMED):
        is_drawn = "highway" in tags and tags.get("area") != "yes" and tags.get("indoor") != "yes"
        for _, run in groupby(points, key=lambda point: point is None):
            if len(line := [point for point in run if point]) > 1:
                yield Road(names, kind in _MAJOR, is_drawn, line)


def _is_kept(tags: Tags) -> bool:
    return "addr:housenumber" in tags or _landmark_sort(tags) is not None


def _inside(tags: Tags, outline: list[Position | None]) -> Iterator[Feature]:
    if points := [point for point in outline if point]:
        yield from _at(tags, centre_of(points))


def _at(tags: Tags, position: Position) -> Iterator[Feature]:
    number, street = tags.get("addr:housenumber"), tags.get("addr:street")
    if number and (within := street or tags.get("addr:place")):
        # Mappers also write "Station Hall, Mill Street" and "Mill Street 33" there.
        within = within.rpartition(",")[2].removesuffix(f" {number}").strip()
        areas = [tags[tag] for tag in _AREA_TAGS if tag in tags]
        sort = Sort.STREET if street else Sort.HAMLET
        yield House(within, sort, number, areas, "building" in tags, position)
    if (own_sort := _landmark_sort(tags)) is not None:
        yield Landmark(_names(tags), own_sort, position)


def _landmark_sort(tags: Tags) -> Sort | None:
    if not tags.get("name", "").strip():
        return None
    if tags.get("place") in _PLACES:
        return _PLACES[tags["place"]]
    is_venue = tags.get("amenity") in _VENUES or tags.get("tourism") in _VENUES
    return Sort.BUILDING if is_venue or tags.get("building", "no") != "no" else None


def _names(tags: Tags) -> list[str]:
    others = (text for tag, text in tags.items() if "name" in tag and _OTHER_NAME.fullmatch(tag))
    names = (name.strip() for text in (tags.get("name", ""), *others) for name in text.split(";"))
    return list(dict.fromkeys(filter(None, names)))
