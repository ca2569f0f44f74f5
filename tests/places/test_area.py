import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fac_bert import FacBertError
from fac_bert.places.area import read_area
from fac_bert.places.gazetteer import Gazetteer
from fac_bert.platforms.positions import Position

WORLD = Gazetteer()


def holds(area, *positions):
    return [read_area(str(area), WORLD).contains(Position(*each)) for each in positions]


def square(west, south, east, north):
    return [[west, south], [east, south], [east, north], [west, north], [west, south]]


@pytest.mark.parametrize(
    ("area", "inside", "outside"),
    [
        ("Paris", (48.9, 2.4), (33.66, -95.56)),
        ("Paris, Texas", (33.7, -95.5), (32.78, -96.8)),
        ("paris tx", (33.7, -95.5), (48.85, 2.35)),
        ("Hatay", (36.59, 36.17), (36.2, 37.16)),
        ("Kerala", (8.5, 76.95), (11.0, 76.96)),
        ("Rio Grande do Sul", (-29.92, -51.18), (-27.6, -48.55)),
        ("Texas", (29.3, -94.8), (30.23, -93.22)),
        ("Haïti", (18.23, -72.54), (18.47, -69.9)),
        ("South Africa", (-33.93, 18.42), (-29.5, 28.3)),
        ("Fiji", (-16.8, -179.97), (-21.14, -175.2)),
        ("Tuvalu", (-8.52, 179.2), (-18.1, 178.4)),
        ("Georgia, US", (33.75, -84.39), (41.7, 44.8)),
        ("Georgia, GE", (41.7, 44.8), (33.75, -84.39)),
        ("35.5, 34.5, 39.5, 41.5", (36.2, 36.2), (41.0, 29.0)),
        ("-20,177,-15,-178", (-17, -179), (-17, 0)),
    ],
)
def test_an_area_holds_what_an_atlas_has_in_it(area, inside, outside):
    assert holds(area, inside, outside) == [True, False]
    found = read_area(area, WORLD)
    assert (found.name, found.is_given, found.rings[0].shape[1]) == (area, True, 2)


def test_polygons_may_have_holes_overlap_and_cross_the_date_line(tmp_path):
    holed = {"type": "Polygon", "coordinates": [square(0, 0, 10, 10), square(4, 4, 6, 6)]}
    others = [[square(8, 8, 12, 12)[::-1]], [square(178, -2, -178, 2), square(-179.5, 0, -179, 1)]]
    shapes = [holed, {"type": "MultiPolygon", "coordinates": others}, None]
    features = [{"type": "Feature", "geometry": shape} for shape in shapes]
    path = tmp_path / "flood.geojson"
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    assert all(holds(path, (1, 1), (9, 9), (11, 11), (0, 179), (-1, -179)))
    assert not any(holds(path, (5, 5), (1, 11), (0.5, -179.2), (0, 100)))


@pytest.mark.parametrize(
    ("area", "said"),
    [
        ("Springfield", 'several places.*"Springfield, Missouri, US"'),
        ("Georgia", '"Georgia, US" or "Georgia, GE"'),
        ("Corvenby", "no known town"),
        ("Madrid, Texas", "no known town"),
        ("", "no known town"),
        ("1,2,3", "not four numbers"),
        ("39,34,35,41", "nothing inside"),
        ("35,41,39,34", "west is east"),
        ("-95,29,-94,30", "not on the earth"),
        ("absent.geojson", "can't be read"),
    ],
)
def test_an_area_in_doubt_is_refused_with_advice(area, said):
    with pytest.raises(FacBertError, match=said):
        read_area(area, WORLD)


@pytest.mark.parametrize(
    "content",
    [
        "not json",
        "[1]",
        {"type": "Point", "coordinates": [1, 2]},
        {"type": "Polygon", "coordinates": [[]]},
        {"type": "Polygon", "coordinates": [[[1, 2], [3, 4]]]},
        {"type": "Polygon", "coordinates": [square(500_000, 0, 600_000, 4_000_000)]},
    ],
)
def test_a_file_without_a_polygon_in_degrees_is_named(tmp_path, content):
    (path := tmp_path / "a.geojson").write_text(
        content if str(content) == content else json.dumps(content)
    )
    with pytest.raises(FacBertError, match=r"a\.geojson.*Give a GeoJSON"):
        read_area(str(path), WORLD)


@settings(derandomize=True, deadline=None, database=None)
@given(
    *(st.integers(*limits) for limits in [(-80, 70), (-180, 179), (1, 170), (-20, 20), (-90, 180)])
)
def test_a_box_holds_just_what_is_between_its_sides(south, west, width, up, along):
    east, longitude = ((west + shift + 180) % 360 - 180 for shift in (width, along + 0.5))
    position = (max(-89.5, south + up + 0.5), longitude)
    is_inside = 0 <= up < 10 and 0 <= along < width
    assert holds(f"{south},{west},{south + 10},{east}", position) == [is_inside]
