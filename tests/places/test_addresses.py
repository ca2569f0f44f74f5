"""When two addresses are one house. All of them are invented."""

# ruff: noqa: RUF001

import time
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fac_bert.places.addresses import differ, house_keys, near_keys, parse_address

ONE_HOUSE = [
    "88 Fenwick Row, Dunmere | 88 fenwick row | 88 FENWICK RW Dunmere | at 88 Fenwick | "
    "Fenwick Row 88",
    "88 Fenwick Row Apt 3 | Apt. 3, 88 Fenwick Row | 88 Fenwick Row #3 | ８８ Fenwick Row 77044",
    "88A Fenwick Row | 88-a Fenwick Row | 88 A Fenwick Row",
    "2710 46th St. Dunmere Gail Orr | 2710 Forty-Sixth Street | 2710 46 St | help 2710 W 46th st",
    "305 N Quarry Rd | 305 North Quarry Road | 305 Quarry Rd N | 305 Quarry Rd",
    "12 St John's Ave | 12 Saint Johns Avenue | 12, St. John’s Av.",
    "5528 Quail Creek Dr | 5528 Quail Crk Drive | 5528 Quail Creek, Dunmere",
    "5528 Tanner, Dunmere TX 77044 | 5528 Tanner St | Oak Apartments 5528 Tanner St 77044-1200",
    "9 Old School House Lane | 9 Old Schoolhouse Ln, Dunmere HX7 8DB",
    "5528 Highway 6 | 5528 Hwy 6, Dunmere | 5528 S State Highway 6",
    "12 Tower Road | 12 Tower Rd",
    "916 Avenue K | 916 Ave. K, Dunmere",
    "Selvi Mahallesi Ardıç Sokak No:14 Yonca Apartmanı Antakya | "
    "antakya selvi mah. ardic sk. no 14 yonca apt | SELVİ MH. ARDIÇ SOK. 14/3 | "
    "Ardıç sokağı 14 numara",
    "Hatay Selvi Mahallesi'nde Yonca Apartmanında | Antakya selvi mah yonca apt. B blok kat 3",
    "Selvi Mah. 154. Sokak No:3 | selvi mahallesi 154 sk no 3 d:5 | 154 nolu sokak no.3",
    "İsmet Paşa Mah. 2. Lale Sokak No 7 | Elbistan ismetpaşa mahallesi ikinci lale sk 7",
    "Selvi Mah. Gazi Cad. Ardıç Sok. No 9 | Selvi Mah. Ardıç Sok. No 9",
    "Calle Los Álamos 45, Col. Centro | c/ alamos #45 | calle Alamos nº 45 colonia Centro, Tula",
    "Av. 9 de Julio 1200 | Avenida Nueve de Julio, 1200",
    "Carrera 45 # 12-34 | Cra. 45 No. 12-34, barrio Prado",
    "Mz 4 Lt 17, Col. Las Flores | colonia Las Flores manzana 4 lote 17",
    "Rua Dr. João da Silva, 135 - Centro | R. Doutor Joao Silva 135 | "
    "rua dr joao da silva n° 135 ap 2",
    "Rua Vinte e Quatro de Maio, 1.184 | rua 24 de maio 1184",
    "12 rue de l'Église, Corven | 12, Rue de l’Eglise 62500 Corven | rue de l'eglise n°12",
    "5 bis avenue Victor Hugo Corven | 5bis av. Victor-Hugo",
    "3 rue du 8 Mai 1945 | 3 r. du 8 mai 1945, Corven",
    "Delmas 33, Rue Teska #12 | delma 33 ri teska nimewo 12 | 12 Rue Teska",
    "Delmas 33 #12 | Delma 33 no 12",
    "Hauptstr. 5 | Hauptstraße 5, 53474 Corven | "
    "Hilfe Hauptstrasse Nr. 5 | Haupt Str. 5 | 5 Hauptstraße",
    "Mühlenweg 7a | Muehlenweg 7 a | muhlenweg 7A",
    "Mannerheimintie 12 | mannerheimintie 12, Helsinki",
    "Via della Pace, 14/A | via Pace 14a",
    "Jl. Melati II No. 5 RT 03/RW 05 | jalan melati 2 no 5 rt 3/5 Kel. Sukamaju",
    "Blk 4 Lot 17 Vista Verde Subd. | Lot 17 Block 4, Vista Verde Subdivision, Cainta",
    "42 J.P. Rizal St., Brgy. Tumana | #42 JP Rizal Street Barangay Tumana Marikina",
    "Kizhakkethil House, Pandanad P.O., Chengannur | kizhakkethil house pandanad",
    "Thoppil Veedu, Ward 5 | Thoppil House, ward no. 5, Edanad",
    "H.No 42, Ram Nagar | 42, Ram Nagar, Patna | House No. 42 Ram Nagar",
    "मकान नं ४२, गली नं ३, राम नगर | मकान 42 गली 3",
    "١٢ شارع الجمهورية | 12 ش الجمهوريه، طنطا | شارع جمهورية رقم ۱۲",
    "حي الزهور بناية الأمل | بناية الامل، حي الزهور، الطابق الثالث",
    "вул. Садова, буд. 17, кв. 5 | вулиця Садова 17 | Садова вул., 17 | Садова 17 кв 5",
    "郑州市金水区花园路18号 | 郑州花园路十八号 | 花園路１８號",
    "金水区阳光小区3号楼2单元 | 郑州阳光小区三栋",
    "熊本県人吉市本町2丁目14番3号 | 人吉市本町2-14-3 | 本町二丁目１４－３",
    "倉敷市真備町有井123-4 | 有井123番地4",
]
TWO_HOUSES = [
    "88 Fenwick Row | 86 Fenwick Row | 88A Fenwick Row | 88 Fenwick Court | 88 Old Fenwick Row",
    "88 Fenwick Row | 88 Fenwick Grove | 88 Fenwick Moor | 88 Fenwick Park Row",
    "305 N Quarry Rd | 305 S Quarry Rd",
    "88 Fenwick Row Apt 3 | 88 Fenwick Row Apt 4 | 88 Fenwick Row #5 | Flat B, 88 Fenwick Row",
    "88 Fenwick Row, 2nd floor | 88 Fenwick Row, ground floor | 88 Fenwick Row floor 3",
    "88 Fenwick Row 77044 | 88 Fenwick Row 77045",
    "88 Fenwick Row | opposite 88 Fenwick Row",
    "2710 46th St | 2710 47th St | 2710 46th Ave",
    "Selvi Mah. Ardıç Sok. No 14 | Çınar Mah. Ardıç Sok. No 14 | Selvi Mah. 2. Ardıç Sok. No 14",
    "İsmet Paşa Mah. Yonca Apt | Fevzi Paşa Mah. Yonca Apt",
    "Namık Kemal Caddesi No 5 | Mustafa Kemal Caddesi No 5",
    "Selvi Mah. Yonca Sitesi A Blok | Selvi Mah. Yonca Sitesi B Blok",
    "Selvi Mah. Yonca Sitesi Gül Apt | Selvi Mah. Yonca Sitesi Lale Apt",
    "Selvi Mah. Yonca Apartmanı | Selvi Mah. Yonca Apartmanı karşısı",
    "Selvi Mah. Serin 7 Apartmanı | Selvi Mah. Serin 8 Apartmanı",
    "Ardıç Sok. No:14/3 | Ardıç Sok. No:14 Daire 4",
    "Gazi Cad. Ardıç Sok. No 9 | Gazi Cad. Lale Sok. No 9 | Gazi Cad. No 9",
    "12 rue Victor Hugo | 12 rue Victor Basch | 12 bis rue Victor Hugo | 12 impasse Victor Hugo",
    "Calle Mayor 12, 3º B | Calle Mayor 12, 4º B | Calle Mayor 12, 3º A",
    "Annankatu 12 B 5 | Annankatu 12 B 6",
    "2ª Travessa Lima 12 | 3ª Travessa Lima 12 | Travessa Lima 12",
    "Delmas 33, Rue Teska #12 | Delmas 75, Rue Teska #12",
    "Hauptstr. 5 | Alte Hauptstr. 5 | Hauptweg 5",
    "Jl. Melati No. 5 RT 03 | Jl. Melati No. 5 RT 04 | Jl. Melati II No. 5",
    "Blk 4 Lot 17 Vista Subd. | Blk 5 Lot 17 Vista Subd. | Blk 4 Lot 18 Vista Subd.",
    "Thoppil House, Ward 5 | Thoppil House, Ward 6",
    "12/4 Gandhi Road | 12/5 Gandhi Road | 12 Gandhi Road",
    "花园路18号 | 花园路19号 | 东花园路18号 | 花园街18号",
    "阳光小区3栋1单元 | 阳光小区3栋2单元 | 阳光小区4栋 | 月光小区3栋",
    "阳光花园3栋 | 月亮花园3栋",
    "本町2-14-3 | 本町2-14-4 | 本町3-14-3",
]
NO_HOUSE = """
    3a Calle Poniente | Mill Road ул. | Exit 42 Main Street | Gazi Cad. 112 yanı |
    Fenwick Row | Fenwick Row, Dunmere 77044 | 46th Street | Delmas 33 | Ward 5 | Highway 6
    | Foret 33 | Foret 33, rue Teska | I-45 North Main St | US-59 Main St
    | FM 1854 & Mill Rd | County Road 45 | Route Nationale 1 | Main St & 5th Ave
    | 400 block of Mill Street | 100 Feet Road | Road No. 12 | Banjara Hills Road No 12
    | Dhanmondi Road 27 | the hospital | the high school on Mill Road
    | my house, Mill Road | Selvi Mahallesi | Selvi Mah. No 14 | Selvi Mah. 154. Sokak
    | Yonca Apartmanı | Selvi Mah. devlet hastanesi | Ardıç Sokak 3 kişi | 12 Şubat
    | Calle 45 con Carrera 7 | Av. 9 de Julio | Rua 7 de Setembro | rue du 8 Mai 1945
    | Calle Mayor s/n | 53474 Corven | 4800 Corven | Purok 4, Brgy Tumana | RT 03 RW 05
    | 25 people | 2 adults Mill Street | Ana Ruiz | 202-555-0140 | 06:43 | 花园路 | 阳光小区
    | 金水区 | 本町2丁目 | 本町2-14 | شارع الجمهورية | вул. Садова | 12 | # | """


def parsed(spellings):
    return [parse_address(text.strip()) for text in spellings.split("|")]


def are_one(a, b):
    return bool(set(house_keys(a)) & set(house_keys(b))) and not differ(a, b)


@pytest.mark.parametrize("spellings", ONE_HOUSE)
def test_the_spellings_of_a_house_meet(spellings):
    for a, b in combinations(parsed(spellings), 2):
        assert are_one(a, b), (a, b)


@pytest.mark.parametrize("spellings", TWO_HOUSES)
def test_neighbours_and_namesakes_stay_apart(spellings):
    for a, b in combinations(parsed(spellings), 2):
        assert not are_one(a, b), (a, b)


@pytest.mark.parametrize("text", [text.strip() for text in NO_HOUSE.split("|")])
def test_what_is_wider_than_a_house_joins_nothing(text):
    assert house_keys(parse_address(text)) == []


def test_an_address_is_taken_apart():
    address = parse_address(
        "Antakya Selvi Mah. Ardıç Sk. No:14 Yonca Apt. B Blok Kat:3 Daire 7, 31030 Hatay"
    )
    assert address[:10] == (
        *("14", "ardic", "sokak", "yonca", "selvi", "b", "7", "3", "31030"),
        ("antakya", "hatay"),
    )


@pytest.mark.parametrize(
    "spellings",
    [
        "88 Fenwick Row | 88 Fenwik Row | 88 Fenwick Court | 88A Fenwick Row",
        "Yonca Apartmanı | Selvi Mah. Yonca Apt",
        "Selvi Mah. Ardıç Sokak | selvi mahallesi ardic sk",
        "Morelos 33 | Calle Morelos 33",
        "88 Fenwick Row | opposite 88 Fenwick Row",
    ],
)
def test_what_may_be_one_house_is_near(spellings):
    for a, b in combinations(parsed(spellings), 2):
        assert set(near_keys(a)) & set(near_keys(b)), (a, b)


def test_the_houses_of_a_street_are_not_near_each_other():
    a, b = parsed("Selvi Mah. Ardıç Sok. No 14 | Selvi Mah. Ardıç Sok. No 16")
    assert not set(near_keys(a)) & set(near_keys(b))


def test_postcodes_of_two_lengths_do_not_disagree():
    assert not differ(*parsed("88 Fenwick Row, TX 7704 | 88 Fenwick Row, TX 77044"))


@pytest.mark.parametrize("piece", ["1 ", "a", "No ", "1-", ". ", "Rua ", "路", "1丁目", "町", "'"])
def test_a_huge_span_takes_no_time(piece):
    parse_address("12 Mill Street")
    start = time.process_time()
    parse_address(piece * 100_000)
    assert time.process_time() - start < 0.5


PIECES = sorted({word for line in ONE_HOUSE + TWO_HOUSES for word in line.split()})
SPANS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=9).map(" ".join)


@settings(derandomize=True, deadline=None, database=None, max_examples=300)
@given(SPANS, SPANS)
def test_any_span_agrees_with_itself_and_the_order_of_two_does_not_matter(first, second):
    a, b = parse_address(first), parse_address(second)
    assert hash(a) == hash(parse_address(first))
    assert all(house_keys(a) + near_keys(a))
    assert not differ(a, a)
    assert differ(a, b) == differ(b, a)
