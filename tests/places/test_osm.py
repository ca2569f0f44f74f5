"""Houses and streets from an extract, on an invented map."""

# ruff: noqa: RUF001

import os
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from itertools import count

import osmium
import pytest
from huggingface_hub import cached_assets_path
from hypothesis import given, settings
from hypothesis import strategies as st
from osmium.osm.mutable import Node, Relation, Way

from fac_bert.errors import FacBertError
from fac_bert.places.gazetteer import kilometres
from fac_bert.places.osm import CREDIT, cache, open_extract
from fac_bert.platforms.positions import Position


def at(north, east):
    """So many metres from the centre of Corven."""
    return Position(45 + north / 111_200, 15 + east / 78_630)


CORVEN, GARROW = at(0, 0), at(0, 12_000)
STREETS = {  # Each runs 400 m east from its start.
    "Fenwick Row": (100, 0),
    "North Quarry Road": (200, 0),
    "South Quarry Road": (300, 0),
    "Saint John's Avenue": (400, 0),
    "46th Street": (500, 0),
    "Myllärinkatu": (600, 0),
    "Mühlenstraße": (700, 0),
    "Avenida Doutor João de Lima": (800, 0),
    "Rua Sete de Maio": (900, 0),
    "Ardıç Sokağı": (1000, 0),
    "154. Sokak": (1100, 0),
    "Садовая улица": (1200, 0),
    "花园路": (1300, 0),
    "Harlow Lane": (1400, 0),
    "Marlow Lane": (1500, 0),
    "شارع الجمهورية": (1600, 0),
    "Tanner Lane": (100, 12_000),
}
HOUSES = {
    ("Fenwick Row", "88"): at(110, 50),
    ("Fenwick Row", "90A"): at(110, 150),
    ("Fenwick Row", "2-6"): at(110, 250),
    ("Fenwick Row", "11;13"): at(90, 350),
    ("Fenwick Row", "40, Floor 7"): at(110, 390),
    ("Myllärinkatu", "5"): at(610, 50),
    ("Myllärinkatu", "7 A"): at(610, 150),
    ("Mill Street", "3"): at(-90, 50),
    **{(name, "12"): at(north + 10, east + 300) for name, (north, east) in STREETS.items()},
}


def write_extract(path, houses=HOUSES):
    nodes, ways, ids = [], [], count(1)

    def node(position, tags=None):
        nodes.append(Node(id=next(ids), location=position[::-1], tags=tags or {}))
        return nodes[-1].id

    def way(points, tags, missing=()):
        ways.append(Way(id=next(ids), nodes=[*map(node, points), *missing], tags=tags))
        return ways[-1].id

    def square(north, east):
        return [at(north + y, east + x) for y, x in ((-9, -9), (-9, 9), (9, 9), (9, -9), (-9, -9))]

    def address(street, number):
        return {"addr:street": street, "addr:housenumber": number}

    node(CORVEN, {"place": "town", "name": "Corven"})
    node(GARROW, {"place": "town", "name": "Garrow"})
    for name, (north, east) in [
        *STREETS.items(),
        *(("Mill Street", (-100, x)) for x in (0, 12_000)),
    ]:
        others = {"name:sv": "Mjölnargatan", "alt_name": "Jauhokuja"} if "Myll" in name else {}
        for start in (east, east + 200):
            points = [at(north, start + step) for step in range(0, 201, 20)]
            way(points, {"highway": "residential", "name": name, **others})
    way([at(-300, 0), at(-300, 12_000)], {"highway": "primary"}, missing=[10**6])
    for (street, number), position in houses.items():
        node(position, address(street, number))
    node(at(5000, 0), {"addr:place": "Overby", "addr:housenumber": "4"})
    way(square(130, 200), {"building": "yes", **address("Fenwick Row", "50")})
    way(square(1020, 100), {"building": "yes", "name": "Yonca Apartmanı"})
    way(square(2000, 100), {"building": "yes", "name": "Hospital"})
    members = [("w", way(square(130, 20), {}), "outer")]
    tags = {"type": "multipolygon", "building": "yes", **address("Fenwick Row", "60")}
    with osmium.SimpleWriter(path, overwrite=True) as writer:
        for item in [*nodes, *ways, Relation(id=1, members=members, tags=tags)]:
            writer.add(item)
    return path


def use_cache(patch, folder):
    patch.setattr(cache, "cached_assets_path", partial(cached_assets_path, assets_dir=folder))


@pytest.fixture(scope="module")
def streets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("map")
    with pytest.MonkeyPatch.context() as patch:
        use_cache(patch, folder)
        with closing(open_extract(write_extract(folder / "corven.osm.pbf"))) as opened:
            yield opened


@pytest.fixture
def extract(tmp_path, monkeypatch):
    use_cache(monkeypatch, tmp_path / "cache, of mine")
    return write_extract(tmp_path / "corven.osm.pbf")


def twelve(street):
    return HOUSES[street, "12"]


AT_A_HOUSE = {
    "88 Fenwick Row | 88 FENWICK RW Corven | "
    "help at 88 fenwick row apt 3 | Apt 3, 88 Fenwick Row | "
    "88 Fenwik Row | 88 Fenwick | ８８ Fenwick Row, 77044 | Fenwick Row no. 88": at(110, 50),
    "90A Fenwick Row | 90-a Fenwick Row | 90 A Fenwick Row": at(110, 150),
    "2 Fenwick Row | 4 Fenwick Row | 2-6 Fenwick Row": at(110, 250),
    "11 Fenwick Row | 13 Fenwick Row": at(90, 350),
    "40 Fenwick Row": at(110, 390),
    "50 Fenwick Row": at(130, 200),
    "60 Fenwick Row": at(130, 20),
    "12 N Quarry Rd | 12 Quarry Road North": twelve("North Quarry Road"),
    "12 St Johns Ave": twelve("Saint John's Avenue"),
    "12 Forty-Sixth St | 12 46th st": twelve("46th Street"),
    "Myllärinkatu 5 | myllarinkatu 5 B 12 | Myllärinkadulla 5 | "
    "Myllärink. 5 | Myllärin katu 5 as 3 | "
    "5 Myllärinkatu, 2 koiraa | Mjölnargatan 5 | Jauhokuja 5 | "
    "Mylärinkatu 5, Corven | Myllärinkatu5": at(610, 50),
    "Myllärinkatu 7 | Myllärinkatu 7 A 2": at(610, 150),
    "Mühlenstr. 12 | Muehlenstrasse 12 | Muhlen Str 12": twelve("Mühlenstraße"),
    "Av. Dr. Joao Lima, 12 | avenida joão de lima nº 12": twelve("Avenida Doutor João de Lima"),
    "R. 7 de Maio 12 | rua sete de maio, 12 ap 4": twelve("Rua Sete de Maio"),
    "Selvi Mah. ardic sk. no:12/3 | Ardıç Sokak'ta Lale Apt No 12": twelve("Ardıç Sokağı"),
    "Gazi Cad. 154 sk no 12": twelve("154. Sokak"),
    "ул. Садовая, д. 12, кв. 3 | на Садовой улице 12": twelve("Садовая улица"),
    "郑州市花园路12号": twelve("花园路"),
    "١٢ ش الجمهوريه": twelve("شارع الجمهورية"),
    "3 Mill Street, Corven": at(-90, 50),
    "Overby 4": at(5000, 0),
    "yonca apt | Ardıç Sok. Yonca Apartmanında": at(1020, 100),
}


@pytest.mark.parametrize(
    ("text", "truth"),
    [(text, truth) for texts, truth in AT_A_HOUSE.items() for text in texts.split(" | ")],
)
def test_a_house_is_found_however_it_is_typed(streets, text, truth):
    found = streets.locate(text)
    assert found.precision == "house"
    assert kilometres(found.position, truth) < 0.002


@pytest.mark.parametrize(
    "text",
    [
        *("Fenwick Row", "86 Fenwick Row", "88A Fenwick Row", "90 Fenwick Row", "90B Fenwick Row"),
        *("3 Fenwick Row", "7 Fenwick Row", "Fenwick Row, flat 88", "Fenwick Row 88 people"),
        *("opposite 88 Fenwick Row", "Ward 88 Fenwick Row", "88/2 Fenwick Row"),
    ],
)
def test_a_number_that_is_not_the_houses_gets_only_the_street(streets, text):
    found = streets.locate(text)
    assert found[1:] == ("street", "Fenwick Row")
    assert kilometres(found.position, at(100, 200)) < 0.25


@pytest.mark.parametrize(
    "text",
    [
        *("88 Fenwick Court", "88 Old Fenwick Row", "88 Cedar Fenwick Row", "88 S Fenwick Row"),
        *("12 Quarry Road", "12 Barlow Lane", "12 47th Street", "155. Sokak No 12", "Fenwick"),
        *("2. Ardıç Sokak No 12", "Rua Sete de Maio Velho 12", "Travessa João de Lima 12"),
        *("3 Mill Street", "88 Fenwick Row, Garrow", "东花园路12号", "Mühlenweg 12", "Overby 9"),
        *("Beco 12, João de Lima", "Rua Alta 12 João de Lima", "Yonca Apartmanı, Dunmere"),
        *("the hospital", "Lale Sokak Yonca Apartmanı", "Yonca Apartmanı karşısı", "Corven", ""),
    ],
)
def test_no_position_is_better_than_a_guess(streets, text):
    assert streets.locate(text) is None


def test_the_town_that_a_post_names_chooses_between_streets_of_one_name(streets):
    assert streets.locate("3 Mill St", CORVEN)[1:] == ("house", "3 Mill Street")
    there = streets.locate("3 Mill St", GARROW)
    assert there.precision == "street"
    assert kilometres(there.position, GARROW) < 0.5


@pytest.mark.parametrize("near", [GARROW, at(0, 19_000), Position(-33, 151)])
def test_a_street_of_another_town_is_not_taken(streets, near):
    assert streets.locate("88 Fenwick Row", near) is None


def test_the_bounds_are_those_of_the_streets_and_houses(streets):
    assert streets.bounds == pytest.approx((*at(-300, 0), *at(5000, 12_400)))


def test_the_nearest_streets_are_drawn_first_simplified_and_within_the_budget(streets):
    drawn = streets.streets_near([at(605, 100)], 1000)
    assert drawn[0][:2] == ("Myllärinkatu", False)
    assert drawn[0].points[0] == pytest.approx(at(600, 0)[::-1])
    assert len(drawn[0].points) == 3
    assert [street.name for street in drawn if street.is_major] == [""]
    assert "Tanner Lane" not in [street.name for street in drawn]
    assert 0 < sum(len(street.points) for street in streets.streets_near([CORVEN], 7)) <= 7
    assert streets.streets_near([], 100) == streets.streets_near([Position(0, 0)], 100) == []


def test_the_credit_is_the_one_that_the_licence_asks_for():
    assert "© OpenStreetMap contributors" in CREDIT
    assert "Open Database License" in CREDIT


def index_of(extract):
    [index] = extract.parent.rglob("index.sqlite")
    return index


def precision(extract, text):
    with closing(open_extract(extract)) as streets:
        return streets.locate(text).precision


def test_an_extract_is_indexed_once_even_by_commands_that_start_together(extract, caplog):
    with caplog.at_level("INFO", cache.logger.name), ThreadPoolExecutor(3) as pool:
        assert set(pool.map(precision, [extract] * 4, ["88 Fenwick Row"] * 4)) == {"house"}
    assert caplog.text.count("Indexing") == 1
    assert not list(extract.parent.rglob("*.partial"))


def test_a_changed_extract_is_indexed_again(extract):
    assert precision(extract, "86 Fenwick Row") == "street"
    times = extract.stat()
    write_extract(extract, {("Fenwick Row", "86"): at(110, 0)})
    os.utime(extract, ns=(times.st_atime_ns, times.st_mtime_ns))
    assert precision(extract, "86 Fenwick Row") == "house"
    assert index_of(extract)


@pytest.mark.parametrize(
    "damage", [lambda old: b"", lambda old: old[:5000], lambda old: old.replace(b"88", b"86")]
)
def test_a_damaged_index_is_made_again(extract, damage):
    precision(extract, "88 Fenwick Row")
    index_of(extract).write_bytes(damage(index_of(extract).read_bytes()))
    assert precision(extract, "88 Fenwick Row") == "house"


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda old: b"", "is no OpenStreetMap extract"),
        (lambda old: b"<html>Not found</html>", "is no OpenStreetMap extract"),
        (lambda old: old[:-20], "cut short"),
        (lambda old: old[: len(old) // 2], "cut short"),
        (lambda old: old[:200] + bytes(50) + old[250:], "damaged"),
    ],
)
def test_a_file_that_is_no_whole_extract_is_refused(extract, change, message):
    extract.write_bytes(change(extract.read_bytes()))
    with pytest.raises(FacBertError, match=f"corven.osm.pbf .*{message}"):
        open_extract(extract)
    assert not [path for path in extract.parent.rglob("*index*") if path.suffix != ".lock"]


def test_a_missing_file_is_named(extract):
    with pytest.raises(FacBertError, match=r"other\.osm\.pbf can't be read"):
        open_extract(extract.with_name("other.osm.pbf"))


def test_without_osmium_the_error_has_the_install_command(extract, monkeypatch):
    monkeypatch.setitem(sys.modules, "osmium", None)
    with pytest.raises(FacBertError, match="fac-bert install osm"):
        open_extract(extract)


WORDS = sorted({word for texts in AT_A_HOUSE for word in texts.split()})


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=7).map(" ".join))
def test_whatever_is_found_lies_on_the_map(streets, text):
    south, west, north, east = streets.bounds
    if found := streets.locate(text):
        assert south <= round(found.position.latitude, 7) <= north + 1e-7
        assert west <= found.position.longitude <= east + 1e-7
