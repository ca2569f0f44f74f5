import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fac_bert.report.tolls.figures import figures_in
from tests.report.invented import HURT, result
from tests.report.pages import embedded, section, words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("At least 28 people have been confirmed dead in Corven", "28 dead"),
        ("Magnitude 7.8 tremor in Teska kills at least 41", "41 dead"),
        ("Teska death toll after the 6,9 shock climbs to 1,204", "1204 dead"),
        ("Garrow: 77 killed 588 injured 12 still missing", "77 dead, 588 injured, 12 missing"),
        ("Corven flood killed 77 injured 588", "77 dead, 588 injured"),
        ("dozens killed 90 injured at the mill", "90 injured"),
        ("Dead: 14 Injured: 60 Missing: 3", "14 dead, 60 injured, 3 missing"),
        ("nine people were killed by the pier, two hundred missing", "9 dead, 200 missing"),
        ("the Teska flood of 2016 killed 77", "77 dead"),
        ("more than 2015 dead and 2000 hurt in Teska", "2015 dead, 2000 injured"),
        ("Corven: sube a 233 la cifra de muertos y hay 1.557 heridos", "233 dead, 1557 injured"),
        ("El número de fallecidos en Teska asciende a 2 mil", "2000 dead"),
        ("Teska : 2 500 morts et 40 blessés", "2500 dead, 40 injured"),
        ("Teska'da 12 kişi öldü, 30 yaralı", "12 dead, 30 injured"),  # noqa: RUF001
        ("تيسكا: ١٢ قتيلا", "12 dead"),
    ],
)
def test_a_toll_is_read(text, expected):
    assert ", ".join(f"{people} {kind}" for kind, people in figures_in(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Depremde can kaybı Bin 340 oldu", "1340 dead"),  # noqa: RUF001
        ("Hayatını kaybedenlerin sayısı 4.217'ye yükseldi", "4217 dead"),  # noqa: RUF001
        ("5 bin 120 kişi hayatını kaybetti, 20 bin 45 kişi yaralandı", "5120 dead, 20045 injured"),  # noqa: RUF001
        ("olu sayisi 2 bin 15 yarali sayisi on iki bin oldu", "2015 dead, 12000 injured"),
        ("Teska: 5 mil 120 muertos y treinta y dos mil heridos", "5120 dead, 32000 injured"),
        ("la cifra de muertos sube a 2 mil y 300 heridos", "2000 dead, 300 injured"),
        ("2 mil e 300 mortos, mais de mil feridos", "2300 dead, 1000 injured"),
        ("plus de mille morts et deux mille cinq cents blessés", "1000 dead, 2500 injured"),
        ("Teska, 3mila morti e duemila feriti", "3000 dead, 2000 injured"),
        ("2,5 Tausend Tote, zwölftausend Verletzte", "2500 dead, 12000 injured"),
        ("3 ribu orang tewas, seribu hilang, 1,5 rb luka", "3000 dead, 1000 missing, 1500 injured"),
        ("2 libo patay, limang libong sugatan", "2000 dead, 5000 injured"),
        ("toll rises to 1.2k, 1.5 lakh injured", "1200 dead, 150000 injured"),
        ("over a thousand dead, two hundred and fifty hurt", "1000 dead, 250 injured"),
        ("٥ آلاف و١٢٠ قتيلا و20 ألف جريح", "5120 dead, 20000 injured"),  # noqa: RUF001
        ("مقتل ألفين، ألف مفقود", "2000 dead, 1000 missing"),
        ("2 हज़ार 300 लोगों की मौत, 1 लाख 20 हजार घायल", "2300 dead, 120000 injured"),
    ],
)
def test_a_word_for_thousand_is_read_with_the_numbers_around_it(text, expected):
    assert ", ".join(f"{people} {kind}" for kind, people in figures_in(text)) == expected


@settings(derandomize=True, deadline=None, database=None)
@given(
    st.integers(1, 999),
    st.integers(1, 999),
    st.sampled_from(
        ["{} bin {} ölü", "{} mil {} muertos", "{} ribu {} tewas", "{} mille {} morts"]
    ),
)
def test_thousands_and_the_rest_are_one_figure(thousands, rest, wording):
    assert figures_in(wording.format(thousands, rest)) == [("dead", 1000 * thousands + rest)]


@pytest.mark.parametrize(
    "text",
    [
        *("a 7.8 killed many in Teska", "magnitude 7 killed dozens", "Teska 7,8 muertos y heridos"),
        *("the flood in 2016 killed many", "Teska 2016 deaths remembered", "death toll in 2016"),
        *("death toll from the 7.8 quake rises", "toll rises after 6 hours", "Teska toll at 5 pm"),
        *("found dead at 12 Mill Street", "girl aged 5 missing", "a 5 year old missing in Corven"),
        *("500 dead fish in the Teska", "storm kills 40 cows", "COVID-19 deaths", "no one died"),
        *("on March 14 missing boats", "at 10:30 missing again", "call 09175550142 missing boy"),
        *("seventy seven dead", "see https://example.org/77 dead end", "toll free 1800"),
        *("raid kills bin Laden", "several thousand dead", "birkaç bin ölü", "saat 5 oldu"),
        *("1 milyon 200 bin kayip", "storm kills 2k cows", "40 per cent dead", "miles de muertos"),
        "Officials in the lower Teska valley said on Tuesday that the death toll rose to 2…",
    ],
)
def test_a_magnitude_year_age_or_half_a_number_is_no_toll(text):
    assert figures_in(text) == []


@given(st.lists(st.sampled_from([*"0127.,: ²٣", "dead", "toll", "kills", "k", "to", "one", "…"])))
def test_any_text_gives_positive_figures(pieces):
    assert all(figure.people > 0 for figure in figures_in("".join(pieces)))


def claim(figure, clock, author="someone"):
    time, link = f"2031-03-14 {clock}", f"https://social.example/{author}"
    return result(f"[{figure}] so far, at {clock}", HURT, created_at=time, author=author, url=link)


def test_figures_are_claims_in_their_order_and_an_old_one_is_seen_to_be_old(report):
    rows = [
        claim("41 dead", "10:00", "gazette"),
        claim("28 dead", "11:00"),
        claim("28 dead", "08:00", "mayor"),
        claim("588 injured", "09:00"),
        claim("nearly 600 injured", "12:00"),
    ]
    html, _ = report(rows)
    shown = words(section(html, "tolls"))
    assert embedded(html)["claims"] == ["28 dead", "41 dead", "588 injured", "600 injured"]
    assert (
        "28 dead 2 posts Old First 14 Mar, 08:00 by mayor Original "
        "Still posted 1 time after 41 appeared, until 14 Mar, 11:00 "
        "41 dead 1 post First 14 Mar, 10:00 by gazette Original 588 injured 1 post First"
    ) in shown
    assert 'href="https://social.example/mayor"' in section(html, "tolls")
    assert "69" not in shown
    assert "Posts claim 41 dead" in words(section(html, "briefing"))


def test_a_stray_post_neither_reorders_the_figures_nor_makes_one_old(report):
    rows = [
        claim("41 dead", "01:00", "elsewhere"),
        *(claim("28 dead", f"03:{minute}") for minute in range(10, 40)),
        *(claim("41 dead", f"05:{minute}", "gazette") for minute in range(10, 40)),
        claim("9,000 dead", "06:00"),
    ]
    html, _ = report(rows)
    assert embedded(html)["claims"] == ["28 dead", "41 dead", "9,000 dead"]
    assert (
        "41 dead 31 posts First 14 Mar, 01:00 by elsewhere Original "
        "Spread from 14 Mar, 05:10 by gazette"
    ) in words(section(html, "tolls"))
    assert "Posts claim 41 dead" in words(section(html, "briefing"))
