"""Which posts are one case. A wrong merge hides a household, so most of these keep posts apart."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.report.invented import OFFERS, whole

HELP = "help we are trapped"
PHONE = "202-555-0140"


def at(address, **details):
    return whole(f"Trapped at «{address}», send a boat", **details)


@pytest.mark.parametrize(
    "spellings",
    [
        ["88 Fenwick Row, <Dunmere>", "88 fenwick row", "88 FENWICK RW <Dunmere>"],
        ["Selvi Mahallesi Ardıç Sokak No:14 <Antakya>", "<antakya> selvi mah. ardic sk. no 14"],  # noqa: RUF001
    ],
)
def test_one_house_is_one_case_however_it_is_spelled(groups, spellings):
    rows = [at(each, by=f"u{n}") for n, each in enumerate(spellings)]
    assert groups(*rows) == [list(range(len(rows)))]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("88 Fenwick Row", "86 Fenwick Row"),
        ("88 Fenwick Row", "88 Fenwick Court"),
        ("88 Fenwick Row flat 2", "88 Fenwick Row flat 7"),
        ("12 Main St, <Dunmere>", "12 Main St, <Corven>"),
        ("12 Main St, <Waco>, <TX>", "12 Main St, <Killeen>, <TX>"),
        ("Fenwick Row", "Fenwick Row"),
        ("Koivuk. 10 <Dunmere>", "Rantat.10 <Dunmere>"),
    ],
)
def test_two_houses_or_a_street_without_one_stay_apart(groups, first, second):
    assert groups(at(first, by="ana"), at(second, by="bo")) == [[0], [1]]


def test_a_post_that_fits_two_households_joins_neither(groups):
    flats = [at(f"88 Fenwick Row flat {n}") for n in (2, 7)]
    assert groups(at("88 Fenwick Row"), *flats) == [[0], [1], [2]]


def test_a_list_of_houses_is_no_bridge_between_them(cases, groups):
    rows = [at("4 Elm St"), at("9 Mill Road"), whole("Boats for «4 Elm St» and «9 Mill Road»")]
    assert groups(*rows) == [[0], [1], [2]]
    assert "4 Elm St; 9 Mill Road" in [case["address"] for case in cases(rows)]


@pytest.mark.parametrize("senders", [("ana", "bo"), (None, None), ("Anonymous", "Anonymous")])
def test_words_alone_never_join_two_senders(groups, senders):
    assert groups(*(whole(HELP, by=by, at=n) for n, by in enumerate(senders))) == [[0], [1]]


def test_a_retweet_belongs_to_the_sender_that_it_names(groups):
    pleas = [whole(HELP, by="ana"), whole(HELP, by="bo")]
    assert groups(*pleas, whole(f"RT @Bo: {HELP}", by="cy")) == [[0], [1, 2]]


def test_a_private_number_joins_in_any_layout_and_with_its_owner(groups):
    assert groups(
        whole(f"My sister is trapped at «4 Elm St», call {PHONE}", by="ana"),
        whole("Still nobody has come for her, her number is +1 (202) 555 0140", by="bo"),
        whole("the water is at the window", phone="+12025550140"),
    ) == [[0, 1, 2]]


@pytest.mark.parametrize(
    "others",
    [
        [whole(f"Trapped at «4 Elm St», the coast guard line {PHONE} is busy")],
        [whole(f"Trapped at «{n} Elm St», we tried {PHONE}") for n in (4, 6)],
        [
            whole(f"Trapped at «4 Elm St», we tried {PHONE}"),
            whole(f"For a boat ring {PHONE}", 0.02),
        ],
    ],
)
def test_a_number_that_anyone_may_ring_joins_nothing(groups, others):
    assert [0] in groups(whole(f"We are on the roof and {PHONE} does not answer"), *others)


def test_the_same_position_joins_unless_it_is_rough_or_everyones(cases, groups):
    here = {"lat": 18.51234, "lon": -72.63456}
    assert groups(whole(f"{HELP} 18.51234, -72.63456"), whole("a boat please", **here)) == [[0, 1]]
    assert groups(*(whole(f"{n} trapped", lat=18.5, lon=-72.6) for n in (2, 3))) == [[0], [1]]
    centre = cases([whole(f"{n} of us are trapped", **here) for n in range(9)])
    assert [case["precision"] for case in centre] == ["town"] * 9


def test_one_sender_goes_on_with_an_address_and_with_news(cases):
    [case] = cases(
        [
            whole(HELP, by="ana", at=0),
            whole("«4 Elm St»", 0.1, by="ana", at=2),
            whole("please hurry", by="ana", at=90),
            whole("we are ~safe now~", 0.02, by="ana", at=200, resolved=True),
            whole("lovely sunset today", 0.01, by="ana", at=300),
        ]
    )
    assert sorted(case["post_ids"]) == ["p0", "p1", "p2", "p3"]
    assert (case["address"], case["reported_resolved"]) == ("4 Elm St", True)


@pytest.mark.parametrize(
    "pleas",
    [
        ["Trapped at «4 Elm St»", "A family is on a roof", "Trapped at «9 Mill Road»"],
        ["Has anyone seen ⟦Ana Ruiz⟧", "Has anyone seen ⟦Colm Reedy⟧"],
        ["A family is trapped in <Jacmel>", "A man is trapped in <Hinche>"],
    ],
)
def test_a_volunteer_who_passes_on_many_calls_joins_none(groups, pleas):
    rows = [whole(text, by="relay", at=n) for n, text in enumerate(pleas)]
    assert groups(*rows) == [[n] for n in range(len(rows))]


def test_what_has_the_parts_of_a_call_is_a_possible_one_and_comes_last(cases):
    found = cases(
        [
            whole("«4 Elm St» ⟦Ana Ruiz⟧", 0.04),
            whole(f"«6 Elm St» {PHONE}", 0.03),
            whole("{water|water} 18.51234, -72.63456", 0.02),
            whole("The bakery at «8 Elm St» has opened", 0.02, label=OFFERS),
            whole(HELP, 0.6),
        ]
    )
    assert [(case["post_ids"], case["possible"]) for case in found] == [
        (["p4"], False),
        *(([f"p{n}"], True) for n in range(3)),
    ]


CALLS = st.lists(
    st.tuples(
        st.sampled_from([None, "4 Elm St", "6 Elm St", "4 Elm Court", "4 Mill Road"]),
        st.sampled_from(["", PHONE, "202-555-0177"]),
        st.sampled_from([None, "ana", "bo"]),
    ),
    min_size=1,
    max_size=8,
)


@settings(max_examples=30)
@given(CALLS)
def test_every_call_is_in_one_case_and_no_case_has_two_houses(groups, calls):
    rows = [
        whole(f"Trapped {f'at «{house}»,' if house else 'here,'} {phone}", by=by, at=n)
        for n, (house, phone, by) in enumerate(calls)
    ]
    found = groups(*rows)
    assert sorted(n for group in found for n in group) == list(range(len(rows)))
    houses = [{calls[n][0] for n in group} - {None} for group in found]
    assert all(len(own) <= 1 for own in houses)
    assert sum(map(len, houses)) == len({house for house, *_ in calls} - {None})


def chat(*messages):
    """One sender's, a minute apart. Those that end in "!" are calls."""
    return [
        whole(text, 0.9 if text.endswith("!") else 0.05, by="ana", at=n, resolved="~" in text)
        for n, text in enumerate(messages)
    ]


def test_a_senders_second_address_is_a_second_household(groups):
    rows = chat("we are trapped!", "«4 Elm St»", "my mother is trapped too!", "«9 Mill Road»")
    assert groups(*rows) == [[0, 1], [2, 3]]


def test_an_address_that_fits_no_plea_beside_it_is_a_possible_call(cases):
    found = cases(chat("trapped at «4 Elm St»!", "and «9 Mill Road»"))
    assert [(case["address"], case["possible"]) for case in found] == [
        ("4 Elm St", False),
        ("9 Mill Road", True),
    ]


def test_many_pleas_and_idle_words_do_not_break_a_senders_case(cases):
    pleas = [f"help, {n} minutes now!" for n in range(10)]
    [case] = cases(chat(*pleas, "hello?", "«4 Elm St»", "thank you", "~we are safe~"))
    assert (len(case["post_ids"]), case["address"], case["reported_resolved"]) == (
        12,
        "4 Elm St",
        True,
    )


@pytest.mark.parametrize(
    "columns",
    [
        [{"lat": 18.51234 + 0.0003 * n, "lon": -72.63456} for n in range(2)],
        [{"full_name": name} for name in ("Ana Ruiz", "Colm Reedy")],
    ],
)
def test_forms_that_one_person_fills_in_for_many_stay_apart(groups, columns):
    rows = [whole(f"{n + 2} need water", by="eve", at=n, **own) for n, own in enumerate(columns)]
    assert groups(*rows) == [[0], [1]]


def test_a_plea_with_its_position_is_one_case_however_many_copy_it(cases):
    [case] = cases([whole(f"{HELP} 18.51234, -72.63456", by=f"u{n}") for n in range(9)])
    assert case["precision"] == "position"


def test_a_position_that_came_with_different_houses_is_none_of_theirs(cases):
    found = cases([at(f"{n} Elm St", lat=18.23427, lon=-72.53539) for n in (4, 6)])
    assert [case["precision"] for case in found] == ["town", "town"]
