"""Coordinates are checked against an atlas, to a tenth of a degree."""

import json
import zipfile

import pytest

from fac_bert import FacBertError
from fac_bert.places.gazetteer import Gazetteer
from fac_bert.places.placer import place_names
from fac_bert.platforms.positions import Position
from tests.report.invented import OFFERS, answered
from tests.report.pages import cards, section, table, words


def placed(*names, countries=(), positions=(), gazetteer=None):
    """For each name, its places."""
    named = [[name] for name in names]
    return place_names(named, Gazetteer(gazetteer), countries, positions).places


def near(places):
    (town,) = (place.town for place in places if place.town)
    return pytest.approx(tuple(town.position), abs=0.1)


def test_spellings_of_one_place_are_one_place():
    spellings = ["Léogâne", "leogane", "#Leogane", "LEOGANE", "Leyogàn", "ville de Léogâne"]
    found = placed(*spellings, "#PortAuPrince", "Port-au-Prince", "St. Marc", "Saint-Marc", "Haiti")
    assert {place.name for own in found[:6] for place in own} == {"Léogâne"}
    assert (found[6], found[8]) == (found[7], found[9])
    assert near(found[0]) == (18.51, -72.63)


def test_other_letters_scripts_and_transliterations_are_found():
    found = placed("Lodz", "Diyarbakir", "حلب", "Kochi", "Kollam", "Alapuzha", "Kerala")
    expected = [(51.77, 19.46), (37.91, 40.22), (36.2, 37.16), (9.94, 76.26), (8.88, 76.58)]
    assert list(map(near, found[:6])) == [*expected, (9.49, 76.33)]


def test_the_files_other_places_choose_between_namesakes():
    assert near(placed("Victoria", "Houston", "Rockport", "Texas")[0]) == (28.81, -97.0)
    assert near(placed("Victoria", "Nanaimo", "Vancouver", "Canada")[0]) == (48.43, -123.36)


def test_a_town_of_the_events_country_beats_a_foreign_citys_short_name():
    found = placed("San Pedro", "Dangriga", "Belmopan", "Belize City", "Orange Walk")
    assert near(found[0]) == (17.92, -87.97)


def test_a_common_noun_is_no_place_unless_it_names_a_town():
    nouns = ["church", "Church", "our church hall", "ISLAND", "la escuela", "temple"]
    found = placed(*nouns, "Temple", "Grace Church", "school, Waco", "Killeen", "Texas")
    assert found[:6] == [[]] * 6
    assert [place.name for (place,) in found[6:9]] == ["Temple", "Grace Church", "Waco"]


def test_a_rows_coordinates_the_post_and_the_country_flag_choose_too():
    assert near(placed("Valencia", positions=[Position(39.4, -0.4)] * 3)[0]) == (39.47, -0.38)
    assert near(placed("Valencia", countries=["VE"])[0]) == (10.16, -68.0)
    found = placed("Paris, Texas", "Paris TX", "Paris, France")
    assert list(map(near, found)) == [(33.66, -95.56), (33.66, -95.56), (48.85, 2.35)]


def test_what_is_in_doubt_is_not_guessed():
    # Greece's Mati isn't in the gazetteer, and the Philippines' is a city.
    found = placed("Mati", "Corven", "Athens", "Rafina", "Greece", *["Athens"] * 20)
    assert [(place.kind, place.has_namesakes) for (place,) in found[:2]] == [
        ("unplaced", True),
        ("unplaced", False),
    ]
    assert placed("Springfield")[0][0].town is None


def test_a_short_word_is_not_taken_for_an_airports_code():
    [[word], [code]] = place_names([["sin"], ["NYC"]], Gazetteer()).places
    assert (word.town, code.town.country) == (None, "US")


def test_a_country_or_province_is_no_dot_but_its_capital_is():
    names = ["Ecuador", "Équateur", "Manabí", "provincia de Esmeraldas", "Esmeraldas", "Texas"]
    found = placed(*names, "Portoviejo", "Muisne, Pedernales")
    assert [own[0].kind for own in found[:5]] == ["country", "country", "region", "region", "town"]
    assert found[5][0].town is None
    assert [place.town.country for place in found[7]] == ["EC", "EC"]


def test_an_address_is_parted_from_its_town():
    expected = {
        "12 Rue Pavee, Jacmel": ["Rue Pavee", "Jacmel"],
        "14 rue Pavée Jacmel": ["Rue Pavee", "Jacmel"],
        "Mill Street in Corven": ["Mill Street", "Corven"],
        "7, Mill Street": ["Mill Street"],
        "Rue de Paris": ["Rue de Paris"],
        "Houston Street": ["Houston Street"],
        "Carrefour 33": ["Carrefour", "Carrefour 33"],
    }
    found = placed(*expected, "Rue Pavee", "Haiti")
    assert [[place.name for place in own] for own in found[:-2]] == list(expected.values())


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


def test_the_table_counts_calls_at_their_most_exact_place(report):
    html, _ = report(ROWS)
    assert list(table(html).items()) == [
        ("Léogâne", [1, 0, 1, 1, 0, 2]),
        ("Jacmel", [0, 0, 1, 0, 0, 1]),
        ("Rue Teska", [0, 0, 0, 0, 1, 1]),
        ("Ti Corven", [0, 0, 1, 0, 0, 1]),
        ("Haiti", [0, 0, 0, 3, 0, 3]),
        ("No place named", [0, 1, 0, 0, 0, 1]),
        ("All calls", [1, 1, 2, 4, 1, 8]),
    ]
    shown = words(section(html, "map"))
    assert "Not on the map: 2 names Rue Teska 1 , Ti Corven 1" in shown
    assert "a town that was named, not a person's position" in shown
    assert "GeoNames" in shown


def test_an_events_region_that_no_gazetteer_has_doesnt_crowd_out_its_towns(report):
    towns = ["Corvenby", "Garrowby", "Dunholtby"]
    rows = [answered(f"{{food|food}} for <{town}>, <Teskaland>") for town in towns]
    html, _ = report([*rows, answered("{food|food} for all of <Teskaland>")])
    assert [(name, counts[-1]) for name, counts in table(html).items()] == [
        *((town, 1) for town in sorted(towns)),
        ("Teskaland", 1),
        ("All calls", 4),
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


def test_geojson_has_the_maps_dots_and_lists_the_rest(geojson):
    _, collection = geojson(ROWS)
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
    assert [each["name"] for each in collection["unplaced"]] == ["Rue Teska", "Ti Corven"]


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
    assert (len(cards(html)), len(collection["features"])) == (3, 2)


def test_an_event_across_the_date_line_is_one_view(report):
    spots = [(-16.8, 179.9), (-16.9, -179.9)]
    html, _ = report([answered("please come quickly", lat=a, lon=b) for a, b in spots])
    assert "Outside the first view" not in html
    assert "20 km" in html


def geonames_line(number, name, others, latitude, kind="P", code="PPL"):
    fields = [number, name, name, others, latitude, -72.4, kind, code, "HT", "", "11"]
    return "\t".join(
        map(str, [*fields, "", "", "", 0, "", 300, "America/Port-au-Prince", "2031-01-01"])
    )


@pytest.mark.parametrize("ending", ["txt", "zip"])
def test_a_countrys_own_file_adds_its_villages(tmp_path, ending):
    lines = [
        geonames_line(1, "Ti Corven", "Petit Corven", 18.3),
        geonames_line(2, "Morne Teska", "", 18.4, "T", "MT"),
    ]
    path = tmp_path / f"HT.{ending}"
    path.write_text("\n".join(lines), encoding="utf-8")
    if ending == "zip":
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("readme.txt", "Invented.")
            archive.writestr("HT.txt", "\n".join(lines))
    found = placed("petit corven", "Morne Teska", "Jacmel", gazetteer=path)
    assert (near(found[0]), found[1][0].town, near(found[2])) == (
        (18.3, -72.4),
        None,
        (18.23, -72.54),
    )


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("name,lat\nCorven,18", "line 1 has 1 of 19"),
        ("", "no towns"),
        (geonames_line(1, "A", "", "x"), "'x'"),
    ],
)
def test_a_file_that_is_no_gazetteer_is_named(tmp_path, text, named):
    (tmp_path / "HT.txt").write_text(text)
    with pytest.raises(FacBertError, match=f"HT.txt.*{named}"):
        Gazetteer(tmp_path / "HT.txt")
