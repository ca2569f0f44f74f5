"""Names and addresses go from every post, and the words around them stay."""

import re
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fac_bert.cases.posts import ReportedPost
from fac_bert.report.sharing.redactor import Redactor

QUICK = settings(derandomize=True, deadline=None, database=None)
TOWNS = ["Antakya", "Hatay", "Jacmel", "Corven", "Victoria", "Louisiana", "Port Teska"]
MARKS = {"{": "name_spans", "<": "address_spans", "[": "place_spans"}


def post(marked, urgency=0.1):
    """The model's marks are written in: {a name}, <an address> and [a place]."""
    text, spans = "", {field: [] for field in MARKS.values()}
    for piece in re.split(r"([{<\[].*?[}>\]])", marked):
        if piece[:1] in MARKS:
            spans[MARKS[piece[0]]].append((len(text), len(text) + len(piece) - 2))
        text += piece[1:-1] if piece[:1] in MARKS else piece
    return unmarked(text, urgency=urgency, **spans)


def unmarked(text, **answers):
    origin = {"fields": {}, "text_column": "text", "source": "posts.csv", "row": 1}
    return ReportedPost(text=text, number=0, file=0, keys=(), status="ok", **origin, **answers)


def last_of(*marked, streets=(), urgency=0.1):
    posts = [post(each, urgency) for each in marked]
    return Redactor(posts, streets, TOWNS)(posts[-1]).text


@pytest.mark.parametrize(
    ("found", "text", "expected"),
    [
        ("Marta Quillen", "pray for MARTA QUILLEN now", "pray for [name] now"),
        ("Marta Quillen", "is quillen's roof dry", "is [name]'s roof dry"),
        ("Marta Quillen", "the Quillens left", "the [name] left"),
        ("Marta Quillen", "#SaveMarta #findmartaquillen #flood", "#[name] #[name] #flood"),
        ("Marta Quillen", "ask marta_quillen77", "ask [name]"),
        ("José Peña", "donde esta jose pena", "donde esta [name]"),
        ("Selin Göktaş'tan", "GOKTAS'IN evi, Selinden ses yok", "[name]'IN evi, [name] ses yok"),
        ("Ana O'Dwyer", "Mr O'Dwyer is in #Louisiana", "Mr [name] is in #Louisiana"),
        ("Марта Квилина", "помогите Марте Квилиной", "помогите [name]"),
        ("سلمى", "أين أحمد وسلمى", "أين أحمد [name]"),
        ("मीरा", "मीरा को बचाओ", "[name] को बचाओ"),
        ("王小岚", "请救救王小岚一家", "请救救[name]一家"),
        ("Sam", "Same time tomorrow, Sam", "Same time tomorrow, [name]"),
        ("Hope Green", "we hope Hope is by the green door", "we hope [name] is by the green door"),
    ],
)
def test_a_name_that_was_found_in_one_post_goes_from_all(found, text, expected):
    assert last_of(f"boat for {{{found}}}", text) == expected


def test_a_word_too_many_in_a_name_stays_elsewhere():
    noisy = ["{Please Marta Quillen and}", "{Tobias shivering} badly"]
    assert last_of(*noisy[:1]) == "Please [name] and"
    assert last_of(*noisy, "Please hurry, shivering and cold") == "Please hurry, shivering and cold"


def test_a_word_that_the_posts_use_all_the_time_is_no_name():
    others = [f"{n} said the levee held {n + 1}" for n in range(10)]
    assert last_of("{Marta Levee} is safe", *others) == others[-1]
    assert last_of("{Marta Levee} is safe", *others, "tell marta levee") == "tell [name]"


def test_a_storm_is_no_person_though_the_model_takes_it_for_one():
    others = [f"{n} flee Hurricane {{Irma}} at {n + 1}" for n in range(10)]
    assert last_of(*others, "Irma has passed") == "Irma has passed"


def test_a_town_is_not_taken_for_a_name_with_an_ending_or_for_a_street():
    found = "{Corve} is at <4 Teska Lane>"
    assert last_of(found, "Corven and Port Teska are dry") == "Corven and Port Teska are dry"


def test_a_name_stays_private_however_often_its_plea_is_copied():
    copies = [f"please find tobias at the mill #tag{n}" for n in range(50)]
    assert "tobias" not in last_of("{Tobias} is missing", *copies)


def test_a_town_stays_where_it_is_not_the_person():
    assert last_of("{Victoria} is trapped", "water in [Victoria]") == "water in Victoria"
    assert last_of("{Victoria} is trapped", "has anyone seen Victoria") == "has anyone seen [name]"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("boat for {Marta} Quillen, Ines and Tobias", "boat for [name], [name] and [name]"),
        ("boat for {Marta} de la Vega now", "boat for [name] now"),
        ("{Selin} goktas, {Umut} goktas enkazda", "[name], [name] enkazda"),
        ("Name: marta quillen, age 80", "Name: [name], age 80"),
        ("her name is ines and she is 4", "her name is [name] and she is 4"),
        ("الاسم: سلمى حداد", "الاسم: [name]"),
        ("联系人：王小岚 被困", "联系人：[name] 被困"),  # noqa: RUF001
        ("her son Tobias needs insulin", "her son [name] needs insulin"),
        ("mi abuela Inés Vega no sale", "mi abuela [name] no sale"),
        ("Mrs. Quillen and the Ostrow family", "Mrs. [name] and the [name] family"),
        ("Ana Lee at 4 Elm St is trapped", "[name] at [address] is trapped"),
        ("<Yonca Apartmani> Hatay SELIN GOKTAS", "[address] Hatay [name]"),
        ("my son needs water. My mother. Bring rope", "my son needs water. My mother. Bring rope"),
    ],
)
def test_a_name_that_the_model_missed_goes_too(text, expected):
    assert last_of(text) == expected


@pytest.mark.parametrize(
    ("text", "streets", "expected"),
    [
        ("trapped at 12 Kowalska, Corven", ["12 Kowalska"], "trapped at [address], Corven"),
        ("at 12b, MILL  street apt 4 now", ["Mill Street"], "at [address] now"),
        ("Mill Street, 3 people trapped", ["Mill Street"], "[address], 3 people trapped"),
        ("Calle Teska 14 sin agua", ["Calle Teska"], "[address] sin agua"),
        ("we are at [12], upstairs", [], "we are at [address], upstairs"),
        ("<Hatay Antakya eski degirmen yolu 4> ses var", [], "Hatay Antakya [address] ses var"),
        ("at <12 Victoria, Port Teska and>", [], "at [address], Port Teska and"),
        ("Hatay Antakya Caddesi No:4 Kat 2", [], "Hatay [address]"),
    ],
)
def test_an_address_goes_with_its_numbers_and_the_town_stays(text, streets, expected):
    assert last_of(text, streets=streets) == expected


@pytest.mark.parametrize(
    "address",
    [
        *("4 Elm St", "12 old mill road", "12 Rue Pavée", "Rua das Flores 7", "Via Teska 9"),
        *("house 14", "flat 3B", "house no. 14", "casa 14", "daire:3", "дом 14", "منزل رقم ١٤"),
        *("Yonca Apartmanı B Blok", "yonca aprtmani", "Ardıç Sokak No:14/2", "Lindenstraße 5"),  # noqa: RUF001
        *("Rosalba Towers", "Edificio Rosalba piso 4", "Villa Rosalba", "Jl. Melati 8 RT 03"),
        *("ул. Садовая 12", "عمارة الياسمين", "शांति अपार्टमेंट", "花园路12号", "翠岚小区3栋"),
    ],
)
def test_a_plain_address_goes_though_the_model_found_none(address):
    assert last_of(f"we are in {address}, Jacmel") == "we are in [address], Jacmel"


@pytest.mark.parametrize(
    "text",
    [
        "3 dead on the Corven road, 2 hurt",
        "in the house 14 people wait on the 2nd floor",
        "Storm signal No. 3 is up, via Reuters. The street is flooded",
        "7月20号 被困",
    ],
)
def test_what_only_resembles_an_address_stays(text):
    assert last_of(text) == text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("nobody came to 417 KOWALSKA yet", "nobody came to [address] yet"),
        ("and 419 Kowalska too #savekowalska", "and [address] too #[address]"),
        ("417 dead in Jacmel", "417 dead in Jacmel"),
    ],
)
def test_an_address_that_was_found_in_one_post_goes_from_all(text, expected):
    assert last_of("trapped at <417 Kowalska, Jacmel>", text) == expected


def test_a_place_that_is_no_town_goes_from_a_plea():
    text = "we are at [Zanmi Bakery] by [the church] in [Jacmel]"
    assert last_of(text, urgency=0.9) == "we are at [address] by the church in Jacmel"
    assert last_of(text) == "we are at Zanmi Bakery by the church in Jacmel"


def test_a_plea_loses_a_whole_name_though_its_results_have_no_names():
    text = "Need a boat for Marta Quillen, Please Hurry"
    assert last_of(text, urgency=0.9) == "Need a boat for [name], Please Hurry"


def test_a_title_and_a_files_name_lose_what_the_posts_do():
    redactor = Redactor([post("{Marta Quillen} at <417 Kowalska>")], [], TOWNS)
    assert redactor.text("chat_with_marta_quillen.txt") == "chat_with_[name].txt"
    assert redactor.text("Jacmel: 417 Kowalska, 555-0142") == "Jacmel: [address]"


def test_a_name_inside_an_address_for_mail_leaves_one_placeholder():
    assert last_of("{Marta}: marta@example.org, @marta") == "[name]: [email], [handle]"


@pytest.mark.parametrize(
    "piece", ["Ana ", "1 ", "a.", "#a", "O", "one ", "flat 1 ", "'", "insta ", "Rue de ", "路1"]
)
def test_a_very_long_post_takes_no_more_than_its_share_of_time(piece):
    start = time.process_time()
    last_of(f"<{piece * 3000}> {{{piece * 3000}}}")
    assert time.process_time() - start < 3


@QUICK
@given(
    st.text("bcfghjkpqvxzáöş", min_size=5, max_size=9),
    st.sampled_from([str.lower, str.upper, str.title]),
    st.sampled_from(["find {} now", "{}'s roof", "#save{}", "({})", "ask\n{}!"]),
)
def test_no_found_name_can_be_read_in_any_case_or_setting(name, cased, setting):
    redacted = last_of(f"boat for {{{name.title()}}}", setting.format(cased(name)))
    assert name not in redacted.lower()


@QUICK
@given(
    st.lists(
        st.sampled_from(
            [*" ,.#'\n1王\u200b\u0301", "Ana", "Rue", "no", "St", "son", "and", "Name:"]
        )
    ).map("".join),
    st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40)).map(sorted), max_size=6),
)
def test_any_text_with_any_spans_is_redacted_in_order(text, spans):
    marks = dict(zip(MARKS.values(), (spans[::3], spans[1::3], spans[2::3]), strict=True))
    one = unmarked(text, urgency=0.9, **marks)
    edges = [edge for *span, _ in Redactor([one], [text], TOWNS)(one).found for edge in span]
    assert [0, *edges, len(text)] == sorted([0, *edges, len(text)])
