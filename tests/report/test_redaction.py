import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fac_bert.report.sharing.redaction import redact

QUICK = settings(derandomize=True, deadline=None, database=None)
PRIVATE = {
    "[phone]": [
        *("+63 917 555 0142", "0917-555-0142", "(02) 555 0142", "+1 (202) 555-0142", "555-0142"),
        *("01.99.00.12.34", "+44 (0)20 7946 0142", "030/5550142", "9800000142", "06.5550142"),
        *("0917 - 555 - 0142", "0917\u2013555\u20130142", "0917\u00a0555\u00a00142", "+376 55014"),
        *("٠١٠٠ ٥٥٥ ٠١٤٢", "۰۹۱۲۵۵۵۰۱۴۲", "९८०००००१४२", "০১৭০০০০০১৪২", "๐๘๑ ๕๕๕ ๐๑๔๒"),  # noqa: RUF001
        *("０９０－５５５０－０１４２", "0917\u200b555\u200b0142", "0917-555-0142/43"),  # noqa: RUF001
        *("0917,555,0142", "202,555,0166", "202*555*0166", "202 | 555 | 0166", "202x555x0166"),
        *("O77OO 9OO123", "o77oo9oo123", "0 77 OO 9OO l23", "202🌊555🌊0166", "202:555:0166"),
        *("oh seven seven double zero nine one two", "0917 cinco cinco cinco 0142"),
        "".join(f"{digit}\ufe0f\u20e3" for digit in "5550142"),
    ],
    "[email]": [
        *("ana.lee+aid@example.org", "josé@correo.example", "ana[at]example[dot]org"),
        *("ana@ example.org", "ana.lee at example.org", "ana_lee at example.org"),
        *("ana (at) example.org", "ana at example dot org", "ana @ example.org", "ana@gmail"),
        *("ana＠example.org", "ana%40example.org"),  # noqa: RUF001
    ],
    "[handle]": [
        *("@ana_lee", "＠ana", "@ana@social.example", "@ana.bsky.example", "@9ana", "@Анна"),  # noqa: RUF001
        *("@田中", "u/ana_lee", "@/ana_lee", "@ ana_lee"),
    ],
    "[link]": [
        *("https://twitter.com/ana_lee/status/1", "social.example/@ana", "t.me/ana_lee"),
        *("wa.me/639175550142", "www.example.org/?mail=ana%40example.org", "http://ana.exam"),
        *("teskahelp.com", "ana.bsky.social", "TESKAHELP.ORG", "aide-teska.ht", "ana.example"),
    ],
    "[position]": [
        *("27.7172, 85.3240", "11.2430°N 125.0040°E", "-0.95,-80.73", "18°30'40\"N 72°38'W"),
        *("///index.home.raft", "77C9G968+CJ", "18.51110"),
        *("-29,9177 -51,1839", "-29,9177,-51,1839", "36,2021; 136,1603", "-29,9177"),
    ],
}
CASES = [(text, placeholder) for placeholder, texts in PRIVATE.items() for text in texts]


@pytest.mark.parametrize(("private", "placeholder"), CASES)
def test_a_way_to_reach_someone_is_removed(private, placeholder):
    assert redact(f"need help, {private} please")[0] == f"need help, {placeholder} please"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("RT@ana: roof gone", "RT[handle]: roof gone"),
        ("RT @ ana: roof gone", "RT [handle]: roof gone"),
        ("RT @350: roof gone", "RT [handle]: roof gone"),
        (r"roof gone\nana@example.org", r"roof gone\n[email]"),
        ("call 555014", "call [phone]"),
        ("Call Ana on 654321", "Call Ana on [phone]"),
        ("ring my sister at 65 43 21", "ring my sister at [phone]"),
        ("llamen a Ana al 654321", "llamen a Ana al [phone]"),
        ("her number is 65432", "her number is [phone]"),
        ("tel:5550142, 14/03/2031", "tel:[phone], 14/03/2031"),
        ("since 14/03/2031 0917 555 0142", "since 14/03/2031 [phone]"),
        ("请联系ana@example.org我们被困", "请联系[email]我们被困"),
        ("https://example.org/a我们被困", "[link]我们被困"),
        ("on insta: marta_q77 or telegram tobiq", "on insta: [handle] or telegram [handle]"),
        ("my IG is marta.q so write", "my IG is [handle] so write"),
        ("I am tobi_q on Snapchat", "I am [handle] on Snapchat"),
        ("FB: Marta Quillen", "FB: [handle]"),
        ("instagram hesabım martaq", "instagram hesabım [handle]"),  # noqa: RUF001
        ("微信号：martaq77请联系", "微信号：[handle]请联系"),  # noqa: RUF001
    ],
)
def test_what_touches_it_is_kept(text, expected):
    assert redact(text)[0] == expected


@pytest.mark.parametrize(
    "text",
    [
        "12 dead, 4,500,000 affected and 1 200 000 without power, 250000 homes",
        "trapped@12 Elm St since 2031-03-14 10:30:15, boat due @5pm on 15.03.2031",
        "a 7.8, then 6.1 and 5.45 quake.It broke the pier.Water rising, e.g. by the U.S. base",
        "shelter @ Corven school, see map.png",
        "call 112 or 911, winds of 140-150 km/h, worst since 2013-2014",
        "Twitter is down, no signal here, share on Facebook please, lol 120 or two or three",
    ],
)
def test_tolls_dates_places_and_emergency_numbers_stay(text):
    assert redact(text)[0] == text


@QUICK
@given(
    st.lists(
        st.tuples(
            st.sampled_from([*CASES, *((w, w) for w in ["roof", "🌊", "पुल", "gone"] * 10)]),
            st.booleans(),
        )
    )
)
def test_highlights_stay_on_their_words(pieces):
    text, spans = "", []
    for (piece, _), is_marked in pieces:
        spans += [(len(text), len(text) + len(piece))] * is_marked
        text += f"{piece} then "
    redacted, moved = redact(text, spans)
    assert redacted == "".join(f"{shown} then " for (_, shown), _ in pieces)
    assert [redacted[a:b] for a, b in moved] == [shown for (_, shown), marked in pieces if marked]


@QUICK
@given(st.text("ab@.+- 0159٥/:\u200b🌊", max_size=60), st.sets(st.integers(0, 60)))  # noqa: RUF001
def test_any_spans_stay_ordered_and_inside_the_text(text, edges):
    edges = sorted(edge for edge in edges if edge <= len(text))
    spans = list(zip(edges[::2], edges[1::2], strict=False))
    redacted, moved = redact(text, spans)
    flat = [0, *(edge for span in moved for edge in span), len(redacted)]
    assert flat == sorted(flat)
    assert bool(moved) == bool(spans)


@QUICK
@given(st.lists(st.tuples(st.characters(categories=["Nd"]), st.sampled_from(["", " ", "-", "."]))))
def test_no_international_number_survives_in_any_digits(parts):
    number = "+63 917 555 01" + "".join(digit + gap for digit, gap in parts[:5])
    assert not any(map(str.isdigit, redact(f"help {number}")[0]))
