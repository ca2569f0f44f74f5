"""Coordinates are checked against an atlas, to a tenth of a degree."""

import json

import pytest

from tests.places.test_osm import use_cache, write_extract
from tests.report.invented import OFFERS, answered, whole
from tests.report.pages import cards, section, table, words

ROWS = [
    answered("{rescue|trapped} at <12 Rue Pavee, Léogâne>, <Haiti>"),
    answered("RT @desk: {rescue|trapped} at <12 Rue Pavee, Léogâne>, <Haiti>"),
    answered("no {water|water} or {food|food} in <#leogane>"),
    answered("<Jacmel> and <Ti Corven> need {water|water}"),
    answered("{shelter|tents} for <3 Rue Teska> please"),
    *(answered(f"<Haiti> needs {{food|rice}}, day {day}") for day in range(3)),
    answered("a {medical|doctor} please, quickly"),
    answered("we can bring {water|water} from <Miami>", 0.1, OFFERS),
]


def test_the_table_counts_each_case_once_at_its_most_exact_place(report):
    html, _ = report(ROWS)
    assert list(table(html).items()) == [
        ("Léogâne", [1, 0, 1, 1, 0, 2]),
        ("Jacmel", [0, 0, 1, 0, 0, 1]),
        ("Rue Teska", [0, 0, 0, 0, 1, 1]),
        ("Haiti", [0, 0, 0, 3, 0, 3]),
        ("No place named", [0, 1, 0, 0, 0, 1]),
        ("All cases", [1, 1, 2, 4, 1, 8]),
    ]
    shown = words(section(html, "map"))
    assert "Not on the map: 1 name Rue Teska 1" in shown
    assert "a town that was named, not a person's position" in shown
    assert "GeoNames" in shown


def test_an_events_region_that_no_gazetteer_has_doesnt_crowd_out_its_towns(report):
    towns = ["Corvenby", "Garrowby", "Dunholtby"]
    rows = [answered(f"{{food|food}} for <{town}>, <Teskaland>") for town in towns]
    html, _ = report([*rows, answered("{food|food} for all of <Teskaland>")])
    assert [(name, counts[-1]) for name, counts in table(html).items()] == [
        *((town, 1) for town in sorted(towns)),
        ("Teskaland", 1),
        ("All cases", 4),
    ]


def test_a_table_of_very_many_places_still_counts_every_call(report):
    rows = [answered(f"{{food|food}} for <Teska {n} Street>") for n in range(320)]
    counts = table(report(rows)[0])
    assert counts["20 more places"][-1] == 20
    assert sum(row[-1] for row in counts.values()) == 2 * 320


@pytest.fixture
def geojson(report, tmp_path):
    def run(rows, *flags):
        html, _ = report(rows, "--geojson", tmp_path / "map.geojson", *flags)
        return html, json.loads((tmp_path / "map.geojson").read_text(encoding="utf-8"))

    return run


def test_geojson_has_a_point_for_each_case_and_lists_the_rest(geojson):
    _, collection = geojson(ROWS)
    points = [feature["properties"] for feature in collection["features"]]
    assert [(each["town"], each["precision"], each["posts"]) for each in points] == [
        ("Léogâne", "town", 2),
        ("Léogâne", "town", 1),
        ("Jacmel", "town", 1),
    ]
    assert [each["address"] for each in collection["unplaced"]] == ["3 Rue Teska", *[None] * 4]


def test_geojson_of_counts_has_the_maps_towns(geojson):
    _, collection = geojson(ROWS, "--counts-only")
    first, *others = collection["features"]
    assert first["geometry"] == {
        "type": "Point",
        "coordinates": pytest.approx([-72.63, 18.51], abs=0.1),
    }
    expected = {"name": "Léogâne", "calls": 2, "rescue": 1, "water": 1, "shelter": 0, "posts": 3}
    assert first["properties"].items() >= expected.items()
    assert [(f["properties"]["name"], f["properties"]["calls"]) for f in others] == [
        ("Jacmel", 1),
        ("Miami", 0),
    ]
    assert [each["name"] for each in collection["unplaced"]] == ["Other places"]


@pytest.mark.parametrize(
    "columns",
    [
        {"Latitude": "18,42", "Longitude": "-72,5"},
        {"lat": 18.42, "lng": -72.5},
        {"_where_latitude": "18.42", "_where_longitude": "-72.5"},
        {"coordinates": {"type": "Point", "coordinates": [-72.5, 18.42]}},
    ],
)
def test_a_rows_own_coordinates_win(geojson, columns):
    row = answered('{rescue|trapped} near <Jacmel> "{{x}}"', **columns)
    ((feature,), _) = (geojson([row])[1][name] for name in ("features", "unplaced"))
    assert feature["geometry"]["coordinates"] == [-72.5, 18.42]
    assert feature["properties"]["post"] == row["text"]
    assert feature["properties"]["name"] == "18.42, -72.5"


def test_the_same_words_from_two_spots_are_two_lines_and_no_fix_is_no_spot(geojson):
    spots = [(18.4, -72.5), (18.5, -72.5), (0, 0), (95, 10), ("nan", "")]
    html, collection = geojson([answered("please come quickly", lat=a, lon=b) for a, b in spots])
    assert (len(cards(html)), len(collection["features"])) == (5, 2)


def test_an_event_across_the_date_line_is_one_view(report):
    spots = [(-16.8, 179.9), (-16.9, -179.9)]
    html, _ = report([answered("please come quickly", lat=a, lon=b) for a, b in spots])
    assert "Outside the first view" not in html
    assert "20 km" in html


def test_an_extract_places_a_case_at_its_house_and_the_map_has_its_streets(
    geojson, tmp_path, monkeypatch
):
    use_cache(monkeypatch, tmp_path)
    extract = write_extract(tmp_path / "corven.osm.pbf")
    rows = [whole("Trapped at 88 «Fenwick Row»"), whole("Trapped at «999 Fenwick Row»")]
    html, collection = geojson(rows, "--gazetteer", extract)
    assert [each["properties"]["precision"] for each in collection["features"]] == [
        "house",
        "street",
    ]
    assert "OpenStreetMap" in collection["attribution"]
    for shown in ("OpenStreetMap contributors", "Fenwick Row (street)", "Only the street"):
        assert shown in words(section(html, "map"))

    html, collection = geojson(rows, "--gazetteer", extract, "--redact")
    assert {each["properties"]["precision"] for each in collection["features"]} <= {"town"}
    assert "Fenwick" not in html
