"""Coordinates are checked against an atlas, to a tenth of a degree."""

# ruff: noqa: RUF001

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fac_bert.places.area import read_area
from fac_bert.places.gazetteer import Gazetteer
from fac_bert.places.placer import Mention, Survey
from fac_bert.platforms.positions import Position

WORLD = Gazetteer()
HOUSTON, ANTAKYA, KIRIKHAN = (29.76, -95.36), (36.21, 36.16), (36.5, 36.36)
JACMEL, LEOGANE, PARIS_TEXAS = (18.23, -72.54), (18.51, -72.63), (33.66, -95.56)


def post(marked, position=None, is_call=True):
    """The model's places are in <>, and its addresses in []."""
    names = re.findall("<(.*?)>", re.sub(r"[\[\]]", "", marked))
    addresses = re.findall(r"\[(.*?)]", re.sub("[<>]", "", marked))
    return Mention(re.sub(r"[<>\[\]]", "", marked), names, addresses, position, is_call)


def placed(*names, **settings):
    """For each name, its places."""
    return Survey([post(f"<{name}>", is_call=False) for name in names], WORLD, **settings).places


def near(places):
    town = next((place.town for place in places if place.town), None)
    return town and pytest.approx(tuple(town.position), abs=0.1)


def alone(text, **settings):
    return near(Survey([post(text)], WORLD, **settings).places[0])


FLOOD = [post(f"trapped in <{town}>") for town in ["Houston", "Katy", "Pearland", "Baytown"] * 3]
QUAKE = [post(f"<{town}> yardım") for town in ["Antakya", "Malatya", "Adıyaman", "Elbistan"] * 3]


def among(event, text, position=None, **settings):
    """Where the post is, and whether that is outside the area."""
    placing = Survey([post(text, position), *event], WORLD, **settings)
    return near(placing.places[0]), placing.is_outside[0]


def test_spellings_of_one_place_are_one_place():
    spellings = ["Léogâne", "leogane", "#Leogane", "LEOGANE", "Leyogàn", "ville de Léogâne"]
    found = placed(*spellings, "#PortAuPrince", "Port-au-Prince", "St. Marc", "Saint-Marc", "Haiti")
    assert {place.name for own in found[:6] for place in own} == {"Léogâne"}
    assert (found[6], found[8]) == (found[7], found[9])
    assert near(found[0]) == LEOGANE


def test_each_place_has_all_the_spellings_of_the_file():
    written = ["Elbistan", "ELBİSTAN", "Elbistan'da", "elbistanda"]
    placing = Survey([post(f"<{name}> enkaz") for name in written], WORLD)
    assert list(placing.spellings.values()) == [set(written)]


def test_other_letters_scripts_and_transliterations_are_found():
    found = placed("Lodz", "Diyarbakir", "حلب", "Kochi", "Kollam", "Alapuzha", "Kerala")
    expected = [(51.77, 19.46), (37.91, 40.22), (36.2, 37.16), (9.94, 76.26), (8.88, 76.58)]
    assert list(map(near, found[:6])) == [*expected, (9.49, 76.33)]


def test_a_slip_in_a_name_that_other_posts_spell_rightly_is_mended():
    assert among(QUAKE, "<Elbsitan> yardım")[0] == (38.21, 37.2)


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


def test_positions_and_the_country_flag_choose_too():
    pins = [post("help", Position(39.4, -0.4))] * 3
    assert among(pins, "<Valencia>")[0] == (39.47, -0.38)
    assert among(FLOOD, "<Paris>", Position(33.7, -95.5))[0] == PARIS_TEXAS
    assert alone("<Valencia>", countries=["VE"]) == (10.16, -68.0)


def test_what_is_in_doubt_is_not_guessed():
    # Greece's Mati isn't in the gazetteer, and the Philippines' is a city.
    found = placed("Mati", "Corven", "Athens", "Rafina", "Greece", *["Athens"] * 20)
    assert [(place.kind, place.has_namesakes) for (place,) in found[:2]] == [
        ("unplaced", True),
        ("unplaced", False),
    ]
    assert placed("Springfield")[0][0].town is None


def test_a_short_word_is_not_taken_for_an_airports_code():
    [[word], [code]] = placed("sin", "NYC")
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
        "Rua Teska Vargas": ["Rua Teska Vargas"],
        "Teska Ave and": ["Teska Ave and"],
        "Houston Street": ["Houston Street"],
        "Carrefour 33": ["Carrefour", "Carrefour 33"],
    }
    found = placed(*expected, "Rue Pavee", "Haiti")
    assert [[place.name for place in own] for own in found[:-2]] == list(expected.values())
    assert Survey([post("<12 Rue Pavee, Jacmel>")], WORLD).addresses == {"12 Rue Pavee"}


def test_a_region_that_no_gazetteer_has_is_known_by_its_company():
    found = placed(*(f"{town}, Teskaland" for town in ["Corvenby", "Garrowby", "Dunholtby"]))
    assert [place.kind for place in found[0]] == ["unplaced", "region"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("on the roof in <Paris>, <Texas>, send a boat", PARIS_TEXAS),
        ("in <Paris, Texas>", PARIS_TEXAS),
        ("in <Paris TX>", PARIS_TEXAS),
        ("in <Paris>, TX now", PARIS_TEXAS),
        ("in <Paris>, <France>", (48.85, 2.35)),
        ("in <Portland>, <Maine>, need rescue", (43.66, -70.26)),
        ("in <Portland> me and my son", (45.52, -122.68)),
        ("in <London>, <Ontario>", (42.98, -81.23)),
        ("em <Santa Maria>/<RS>", (-29.68, -53.81)),
        ("in <Aurangabad>, <Bihar>", (24.75, 84.37)),
        ("<Gölbaşı>/<Adıyaman>", (37.78, 37.64)),
        ("<Adıyaman Gölbaşı>", (37.78, 37.64)),
        ("in <Madrid>, <Texas>", None),
        ("bairro <Sarandi>, <Porto Alegre>", (-30.03, -51.23)),
    ],
)
def test_the_province_beside_a_town_says_which_it_is(text, expected):
    assert alone(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("<İskenderun'da> enkaz altındayız", (36.59, 36.17)),
        ("<Elbistanda> enkaz", (38.21, 37.2)),
        ("<KIRIKHANDAYIZ>", KIRIKHAN),
        ("<Hatay>/<Kırıkhan>", KIRIKHAN),
        ("<HATAY-KIRIKHAN>", KIRIKHAN),
        ("#<hataykırıkhan>", KIRIKHAN),
        ("#<HatayKırıkhan>", KIRIKHAN),
        ("#<antakyadeprem>", ANTAKYA),
        ("apua <Helsingissä>", (60.17, 24.94)),
        ("árvíz <Szegeden>", (46.25, 20.15)),
        ("powódź w <Kłodzku>", (50.43, 16.66)),
        ("вода в <Херсоні>", (46.64, 32.61)),
        ("<ആലുവയിൽ> വെള്ളം", (10.11, 76.35)),
        ("<पोखरामा> पहिरो", (28.27, 83.97)),
        ("<بحلب>", (36.2, 37.16)),
        ("<포항에서> 침수", (36.03, 129.36)),
        ("<河南省郑州市金水区>", (34.76, 113.65)),
        ("<郑州金水区>", (34.76, 113.65)),
        ("<石川県輪島市河井町>", (37.4, 136.9)),
        ("<南京路>", None),
    ],
)
def test_a_name_is_found_with_an_ending_or_joined_to_another(text, expected):
    assert alone(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[<Teska Mahallesi> 12. Sokak no:4 kırıkhan hatay]", KIRIKHAN),
        ("<Hatay Kırıkhan Teska Mahallesi Yonca Apartmanı>", KIRIKHAN),
        ("#<Malatya> [<Teska Sokak> 4, <Antakya>] #<Elbistan>", ANTAKYA),
        ("<Malatya> ekipleri gelsin: [Teska Sokak 4, <Antakya>]", ANTAKYA),
        ("[Teska <Aydın> <Malatya> Yonca Mahallesi]", (38.35, 38.32)),
        ("[<Malatya> Caddesi no 4]", None),
        ("<Ankara> mahallesi, yardım", None),
        ("[Yonca Apartmanı] #<Malatya> #<Antakya> #<Elbistan>", None),
    ],
)
def test_the_first_town_is_the_most_exact_one_of_the_address(text, expected):
    assert among(QUAKE, text) == (expected, False)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We fled <Jacmel> and are now in <Léogâne> with no water", ["Léogâne"]),
        ("In <Léogâne> after fleeing <Jacmel>, no food #<Jacmel>", ["Léogâne"]),
        ("Family from <Jacmel>, now in <Léogâne>", ["Léogâne"]),
        ("We left <Jacmel>. No water here", []),
        ("Salimos de <Jacmel> y estamos en <Léogâne>", ["Léogâne"]),
        ("Nous avons fui <Jacmel>, nous sommes à <Léogâne>", ["Léogâne"]),
        ("Nou kite <Jacmel>, nou nan <Léogâne>", ["Léogâne"]),
        ("Saímos de <Canoas> e estamos em <Gravataí>", ["Gravataí"]),
        ("<Hatay>/<Kırıkhan'dan> kaçtık, şimdi <Mersin'deyiz>", ["Mersin"]),
        ("Ми виїхали з <Херсона>, зараз у <Одесі>", ["Одеса"]),
        ("نزحنا من <حلب> ونحن في <حماة>", ["حماة"]),
        ("我们从<郑州>撤离，现在在<开封>", ["开封"]),
        ("We have not left <Jacmel>, a boat is in <Léogâne>", ["Jacmel", "Léogâne"]),
        ("We need to be evacuated from <Jacmel> to <Léogâne>", ["Léogâne", "Jacmel"]),
        ("The storm left <Jacmel> without water, as in <Léogâne>", ["Jacmel", "Léogâne"]),
        ("Please rescue us from <Jacmel>", ["Jacmel"]),
        ("We left <Jacmel> but my mother is still in <Jacmel>", ["Jacmel"]),
    ],
)
def test_a_town_that_people_have_left_is_not_theirs(text, expected):
    (places,) = Survey([post(text)], WORLD).places
    assert [p.name for p in places if p.town] == expected


def test_the_area_is_worked_out_from_the_calls_and_not_from_those_who_send_prayers():
    prayers = [post(f"love from <{city}>", is_call=False) for city in ["London", "Tokyo"] * 20]
    placing = Survey([*FLOOD * 2, *prayers], WORLD)
    assert (placing.area.name, placing.area.is_given) == ("within 110 km of Houston", False)
    assert placing.is_outside == [False] * 24 + [True] * 40


def test_posts_with_no_one_centre_have_no_area():
    placing = Survey([*FLOOD, *QUAKE], WORLD)
    assert (placing.area, any(placing.is_outside)) == (None, False)
    assert all(own[0].town for own in placing.places)


def test_an_area_of_positions_gives_none_of_them_away():
    pins = [post("help", Position(29.7012 + n / 100, -95.3034)) for n in range(5)]
    assert Survey(pins, WORLD).area.name == "within 100 km of Houston"


@pytest.mark.parametrize(
    ("text", "position", "expected"),
    [
        ("trapped in <Paris>, <Texas>", None, (PARIS_TEXAS, True)),
        ("trapped in <Pasadena>, <California>", None, ((34.15, -118.14), True)),
        ("trapped: [12 Elm St, Amarillo]", None, ((35.22, -101.83), True)),
        ("trapped in <Mumbai>", None, ((19.07, 72.88), True)),
        ("trapped", Position(9.3, 76.6), (None, True)),
        ("trapped in <Pasadena>", None, ((29.69, -95.21), False)),
        ("trapped in <Kingwood>", None, (None, False)),
        ("trapped in <Kingwood>, <TX>", None, (None, False)),
        ("trapped, please share #<Chicago>", None, (None, False)),
        ("trapped, waiting for a boat from <Chicago>", None, (None, False)),
        ("trapped #<Harvey>", None, (None, False)),
        ("<Eugene> is trapped", None, (None, False)),
        ("I am in <Chicago>, my aunt is stuck in <Houston>", None, (HOUSTON, False)),
    ],
)
def test_only_a_post_that_plainly_is_elsewhere_is_placed_outside(text, position, expected):
    assert among(FLOOD, text, position) == expected


def test_names_are_looked_up_inside_a_given_area():
    texas = read_area("Texas", WORLD)
    assert among([], "trapped in <Paris>", area=texas) == (PARIS_TEXAS, False)
    assert among([], "trapped in <Paris>, <France>", area=texas) == ((48.85, 2.35), True)
    assert among([], "trapped in <Kingwood>", area=texas) == (None, False)


def test_the_storms_name_is_no_town_though_one_of_that_name_is_near():
    event = [post(f"Hurricane Florence hits <{town}>") for town in ["Lumberton", "Conway"] * 3]
    event += [post("flooded in <Wilmington>, <NC>")] * 3
    assert among(event, "trapped, help #<Florence>")[0] is None
    assert among(event, "trapped, help #<Florence> <North Carolina>")[0] is None
    assert among(event, "trapped in <Florence>, <SC>")[0] == (34.2, -79.76)


def test_a_hashtag_that_rides_on_every_post_places_none():
    event = [each._replace(text=f"{each.text} #Kahramanmaras") for each in QUAKE]
    assert among(event, "yardım edin #<Kahramanmaras>")[0] is None
    assert among(QUAKE, "yardım edin #<Kahramanmaras>")[0] == (37.58, 36.93)


def test_coordinates_and_their_labels_are_no_places():
    text = "<Lat>: 9.3183 <Long>: <76.6111>, [<Lat 9.31 Long 76.61>] <32'24\"N 72°20'06>"
    assert Survey([post(text)], WORLD).places == [[]]


PIECES = ["Paris", "TX", "Hatay", "'da", "Rue", "St", "12", "in", "fled", "郑州", "市", "County"]
WRITING = st.lists(st.sampled_from([*PIECES, *" ,/#'"]) | st.text(max_size=2), max_size=8)


@settings(derandomize=True, deadline=None, database=None)
@given(st.lists(WRITING.map("".join) | WRITING.map(" ".join), max_size=6), st.booleans())
def test_any_spans_give_each_post_distinct_places_with_their_spellings(names, is_call):
    mentions = [Mention(" ".join(names[:n]), names[n:], names[:n], None, is_call) for n in range(5)]
    placing = Survey(mentions, WORLD)
    assert len(placing.places) == len(placing.is_outside) == len(mentions)
    for own in placing.places:
        assert len(set(own)) == len(own)
        for place in own:
            assert all(any(each in name for name in names) for each in placing.spellings[place])


@pytest.mark.parametrize("street", ["88 Fenwick Row", "88 FENWICK RW", "3 Jacmel Wynd"])
def test_a_street_that_is_named_after_a_town_is_not_that_town(street):
    [places] = Survey([post(f"Trapped at [<{street}>]")], WORLD).places
    assert near(places) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("[<Aydın Kaya>, Yonca apartmanı] enkaz altında", None),
        ("[<İzmir Lokantası> karşısı no 4] enkaz altında", None),
        ("[<Antakya Selvi mahallesi Cuma Pazar>] enkaz altında", ANTAKYA),
        ("[<Hatay Kırıkhan> Selvi mahallesi] enkaz altında", KIRIKHAN),
    ],
)
def test_a_town_that_is_only_a_word_of_another_name_gets_no_call(text, expected):
    assert among(QUAKE, text) == (expected, False)
