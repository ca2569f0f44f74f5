import time
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fac_bert.event.marks import seed_of
from fac_bert.event.sameness import Signs, facts_of, pair_up
from fac_bert.places.coordinates import positions_in, short_links_in
from fac_bert.platforms.parsed import Post
from fac_bert.platforms.positions import position_finder

KERALA, HAITI, BRAZIL = (9.3183, 76.6111), (18.54, -72.335), (-29.9177, -51.1839)
SPELLINGS = {
    "9.3183, 76.6111": KERALA,
    "9.3183,76.6111": KERALA,
    "9.3183 76.6111": KERALA,
    "9.3183 / 76.6111": KERALA,
    "9.3183°, 76.6111°": KERALA,
    "٩٫٣١٨٣، ٧٦٫٦١١١": KERALA,  # noqa: RUF001
    "9.318, 76.611": (9.318, 76.611),
    "Lat: 9.3183 Long: 76.6111": KERALA,
    "Long: 76.6111, Lat: 9.3183": KERALA,
    "lat=9.3183&lng=76.6111": KERALA,
    "Lat-9.3183 Long-76.6111": KERALA,
    "Latitude 9.3183\nLongitude 76.6111": KERALA,
    "Enlem: 9,3183 Boylam: 76,6111": KERALA,
    "经度:76.6111 纬度:9.3183": KERALA,
    "9.3183 lat 76.6111 long": KERALA,
    "76.6111 E 9.3183 N": KERALA,
    "113.6253,34.7466": (34.7466, 113.6253),
    "-29,9177 -51,1839": BRAZIL,
    "-29,9177,-51,1839": BRAZIL,
    "-29,9177; -51,1839": BRAZIL,
    "-29.9177 e -51.1839": BRAZIL,
    "\u221229.9177, \u221251.1839": BRAZIL,
    "-29.9177, - 51.1839": BRAZIL,
    "29.9177° S, 51.1839° W": BRAZIL,
    "29,9177 S 51,1839 O": BRAZIL,
    "S29.9177 W51.1839": BRAZIL,
    "Lat: 29.9177 S Long: 51.1839 W": BRAZIL,
    "50,5412 N 7,1154 O": (50.5412, 7.1154),
    "18°32'24\"N 72°20'06\"W": HAITI,
    "18° 32\u2032 24\u2033 N, 72° 20\u2032 6\u2033 W": HAITI,
    "18º32\u201924.0\u201dN 72º20\u201906.0\u201dW": HAITI,
    "18°32'24''N 72°20'06''W": HAITI,
    "N 18°32.400' W 072°20.100'": HAITI,
    "18 32 24 N 72 20 06 W": HAITI,
    "18°32'24\" -72°20'06\"": HAITI,
    "geo:9.3183,76.6111;u=35": KERALA,
    "geo:0,0?q=9.3183,76.6111(Home)": KERALA,
    "https://maps.google.com/?q=9.3183,76.6111": KERALA,
    "maps.google.com/maps?q=loc:9.3183,+76.6111&z=17": KERALA,
    "https://www.google.com/maps/search/?api=1&amp;query=-29.9177%2C-51.1839": BRAZIL,
    "https://www.google.com.br/maps/@-29.9177,-51.1839,17z": BRAZIL,
    "https://www.google.com/maps/place/X/@9.31,76.60,15z/data=!3m1!3d9.3183!4d76.6111": KERALA,
    "https://www.google.com/maps/dir/9.5012,76.4001/9.3183,76.6111/@9.4001,76.5001,12z": KERALA,
    "https://www.google.com/maps/place/18%C2%B032'24.0%22N+72%C2%B020'06.0%22W": HAITI,
    "https://l.example/?u=https%3A%2F%2Fmaps.google.com%2F%3Fq%3D9.3183%252C76.6111": KERALA,
    "https://maps.apple.com/?ll=9.3183,76.6111&q=Dropped%20Pin": KERALA,
    "https://maps.apple.com/place?coordinate=9.3183%2C76.6111": KERALA,
    "https://www.openstreetmap.org/?mlat=9.3183&amp;mlon=76.6111#map=12/9.3/76.6": KERALA,
    "https://www.openstreetmap.org/#map=18/9.3183/76.6111": KERALA,
    "7J2R3987+2M": (10.0650625, 76.3641875),
    "7j2r3987+2m": (10.0650625, 76.3641875),
    "https://plus.codes/7J2R3987%2B2M": (10.0650625, 76.3641875),
}


@pytest.mark.parametrize(("written", "expected"), SPELLINGS.items())
def test_every_spelling_is_read_with_its_span(written, expected):
    text = f"5 of us, it's urgent: {written}. Ring 0770 0900123"
    ((position, span, is_exact),) = positions_in(text)
    assert position == pytest.approx(expected, abs=1e-6)
    assert (text[slice(*span)], is_exact) == (written, True)


@pytest.mark.parametrize(
    "text",
    [
        "lat 9.31 long 76.61",
        "GPS: 9.31, 76.61",
        "9°19'N 76°37'E",
        "geo:9.3183,76.6111;u=2000",
        "https://www.google.com/maps/@9.3183,76.6111,9z",
        "https://maps.google.com/?q=9.318312,76.6…",
        "https://maps.google.com/?q=9.318312, 76.6",
    ],
)
def test_a_position_that_cant_tell_a_house_says_so(text):
    ((position, _, is_exact),) = positions_in(text)
    assert (position, is_exact) == (pytest.approx(KERALA, abs=0.02), False)


@pytest.mark.parametrize(
    "text",
    [
        "water is $12.50, 13.75 with the bottle",
        "USD 18.8345, 18.8412",
        "the rate went 1.0834 1.0912",
        "quakes of 7.8, 7.5 and 6.4",
        "open 10.30, 11.45 and 12.15",
        "at 04:17:35.1234 13:24:49.5678",
        "update 10.1076.2, 76.3516.1",
        "06.02.2031 07.02.2031",
        "from 11.2030, 12.2030",
        "ring 06.1234 56.7890 or +90 532.1234.567",
        "ring 23456789+23",
        "12.500, 13.750 homeless",
        "12,345 67,891",
        "1.234, 15.678 people",
        "36.5°, 37.2° of fever",
        "100 S 200 E, flat 3",
        "a long 12.5 hours, 13.5 km",
        "up 12.3456, 14.5678%",
        "95.1234, 195.1234",
        "0.0000, 0.0000",
        "https://example.org/chart?q=9.3183,76.6111",
        "3987+2M Aluva",
    ],
)
def test_other_numbers_are_no_position(text):
    assert positions_in(text) == []


def test_two_positions_come_in_their_order():
    text = "7J2R3987+2M or geo:18.54,-72.335 or 9.3183, 76.6111"
    assert [round(each.position.latitude) for each in positions_in(text)] == [10, 19, 9]


def test_a_short_link_is_found_and_gives_no_position():
    links = ["https://maps.app.goo.gl/Ab12Cd", "goo.gl/maps/xYz1", "https://osm.org/go/0EEQjE"]
    text = "here: {}, ({}) {} https://t.co/abc https://example.org/goo.gl/maps/x".format(*links)
    assert [text[a:b] for a, b in short_links_in(text)] == links
    assert positions_in(text) == []


@pytest.mark.parametrize(
    "piece", ["1.1 ", "1°1'", "a.", "lat ", "1 ", "geo:1.1,", "google.com/maps/"]
)
def test_a_long_text_takes_no_long_time(piece):
    start = time.process_time()
    positions_in("1.5 / " + piece * 10_000)
    assert time.process_time() - start < 2


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.floats(-89, 89),
    st.floats(2, 179) | st.floats(-179, -2),
    st.sampled_from(["{}, {}", "Lat {} Lon {}", "geo:{},{}", "https://maps.google.com/?q={},{}"]),
    st.text(max_size=20),
)
def test_what_a_phone_writes_is_read_back_whatever_follows(north, east, layout, rest):
    text = f"help {layout.format(f'{north:.6f}', f'{east:.6f}')} please {rest}"
    assert positions_in(text)[0].position == pytest.approx((north, east), abs=1e-6)


@pytest.mark.parametrize(
    ("column", "cell", "expected"),
    [
        ("location", "9.3183, 76.6111", KERALA),
        ("LatLng", "(9.3183,76.6111)", KERALA),
        ("Lat/Long", "-29,9177; -51,1839", BRAZIL),
        ("Longitude, Latitude", "76.6111, 9.3183", KERALA),
        ("Record your GPS", "9.3183 76.6111 12.0 4.5", KERALA),
        ("geometry", "POINT (76.6111 9.3183)", KERALA),
        ("location", "Aluva", None),
        ("location", "0.0, 0.0", None),
        ("coordinates", "[76.6111, 9.3183]", None),
        ("user_location", "9.3183, 76.6111", None),
        ("prices", "9.3183, 76.6111", None),
    ],
)
def test_one_column_may_hold_both_numbers(column, cell, expected):
    assert position_finder(["text", column])({"text": "help", column: cell}) == expected


def test_a_column_of_both_numbers_keeps_what_older_marks_and_results_know_a_post_by():
    row = {"text": "help", "author": "ana", "gps": "9.3183, 76.6111"}
    post = Post(text="help", fields=row, text_column="text", source="a.csv", row=2, author="ana")
    placed = replace(post, position=position_finder(list(row))(row))
    assert (seed_of(placed), placed.spelled_out()) == (seed_of(post), post.spelled_out())
    old, new = ({0: Signs(1, facts_of(each))} for each in (post, placed))
    assert pair_up(new, old, set(), words_suffice=True) == {0: 0}
