import string
from itertools import islice, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fac_bert.cases.folding import fold_copies
from fac_bert.cases.wording import added_words, wording_of
from fac_bert.denials import NEGATIONS, REFUTATIONS

POST = "3 dead and 5 hurt in Corven after the old footbridge by the market came down, police say"


@pytest.mark.parametrize(
    "copy",
    [
        f"RT @river_desk: {POST} https://example.org/a",
        POST.upper(),
        f"#News {POST} #a #b #c #d #e #f #49ers #g #h",
        f"{POST} via @gazette",
        f"@mayor {POST} #TeskaFloods",
        f"RT @river_desk: {POST[:50]}…",
        f"{POST[:-8]}... https://example.org/b",
        f"RT @river_desk: {POST[:-8]}…",
    ],
)
def test_a_retweet_or_near_copy_is_folded(copy):
    assert fold_copies([POST, "lovely pizza", POST, copy]) == [[0, 2, 3], [1]]


@pytest.mark.parametrize(
    "other",
    [
        POST.replace("3", "30"),
        POST.replace("3", "thirteen"),
        POST.replace("3 dead and 5", "5 dead and 3"),
        POST.replace("Corven", "Garrow"),
        POST.replace("came", "didn't come"),
        f"FALSE: {POST}",
        f"{POST} #hoax",
        f"{POST} in #Garrow",
        f"{POST}, mum trapped",
        f"{POST}?",
        f"{POST} #12",
        POST.replace("old", "new"),
        POST.replace("police", "@police"),
        POST.replace("3 dead and 5 hurt", "5 hurt and 3 dead"),
    ],
)
def test_one_different_word_keeps_its_own_line(other):
    assert fold_copies([POST] * 9 + [other]) == [list(range(9)), [9]]


def is_kept_apart(other):
    return fold_copies([POST] * 9 + [other]) == [list(range(9)), [9]]


def test_a_tag_that_a_model_takes_for_a_denial_keeps_its_own_line():
    for denial in NEGATIONS + REFUTATIONS:
        assert is_kept_apart(f"{POST} #{denial.upper().replace(' ', '')}"), denial


@pytest.mark.parametrize("tag", ["#alarm", "#Nottingham"])
def test_part_of_a_denial_is_no_denial(tag):
    assert not is_kept_apart(f"{POST} {tag}")


@pytest.mark.parametrize(
    ("pattern", "one", "other"),
    [
        ("Family trapped on the roof on {} Street, please send a boat", "Mill", "Canal"),
        ("Tap water in Corven is {} to drink, the council said", "safe", "unsafe"),
        ("Evacuation order has been {} for the lower Teska valley", "issued", "lifted"),
        ("Trapped on our roof with kids, please send a boat {}", "#Corven", "#Garrow"),
        ("Trapped on our roof with kids, please send a boat {}", "#CorvenFlood", "#GarrowFlood"),
        ("Trapped on our roof with kids, please send a boat {}", "#Zasos", "#Sosza"),
        ("{} is trapped on the roof, please send a boat", "@ana", "@mila"),
        ("Evacuees are being moved from {} tonight", "Corven to Garrow", "Garrow to Corven"),
        ("Trapped, send a boat https://maps.example/?q={}", "45.1,15.2", "46.9,16.7"),
        ("We are trapped here, send a boat https://short.example/{}", "a1", "b2"),
        ("The boat should come to latitude {} by the pier", "-1.5", "1.5"),
        ("The road to the clinic is open {}", "✅", "❌"),
        ("屋顶上有人被困，在{}街", "东", "西"),  # noqa: RUF001
    ],
)
def test_posts_that_differ_in_one_thing_stay_apart_however_often_one_is_sent(pattern, one, other):
    texts = [pattern.format(one)] * 9 + [pattern.format(other), pattern.format("")]
    assert fold_copies(texts)[:2] == [list(range(9)), [9]]


def test_many_pleas_that_differ_in_a_name_have_a_line_each():
    names = map("".join, islice(product(string.ascii_lowercase, repeat=3), 2000))
    texts = [
        f"Missing since last night: my sister Z{name}, please help us find her" for name in names
    ]
    assert len(fold_copies(texts)) == 2000


def test_general_tags_may_stand_in_place_of_each_other():
    assert fold_copies([f"{POST} #flood #help", f"#BreakingNews {POST}"]) == [[0, 1]]


def test_a_tag_that_is_the_place_of_a_call_is_a_word():
    texts = [POST, f"{POST} #Garrow"]
    assert fold_copies(texts) == [[0, 1]]
    wordings = [wording_of(texts[0]), wording_of(texts[1], [(len(POST) + 2, len(POST) + 8)])]
    assert fold_copies(texts, wordings=wordings) == [[0], [1]]


def test_a_cut_copy_that_could_be_either_of_two_posts_joins_neither():
    assert fold_copies([f"{POST} Mill", f"{POST} Canal", f"{POST}…"]) == [[0], [1], [2]]
    assert fold_copies([f"{POST} Mill", f"{POST} Canal", f"{POST} Ca…"]) == [[0], [1, 2]]


def test_a_writers_own_dots_are_no_cut():
    assert len(fold_copies(["the river is over the...", "the river is over the worst of it"])) == 2


def test_a_copy_that_is_cut_off_inside_a_denial_is_folded():
    whole = f"{POST}, but everyone else is accounted for"
    assert fold_copies([whole, f"{whole[:-2]}…"]) == [[0, 1]]


def test_another_label_keeps_its_own_line():
    assert fold_copies([POST] * 3, ["hurt", "damage", "hurt"]) == [[0, 2], [1]]


def test_posts_without_words_fold_only_when_they_are_the_same():
    texts = ["https://example.org/a", "https://example.org/b", "https://example.org/a", ""]
    assert fold_copies(texts) == [[0, 2], [1], [3]]


def test_the_earliest_whole_post_that_is_no_retweet_stands_for_its_line():
    cut = f"RT @river_desk: {POST[:-8]}…"
    assert fold_copies([cut, cut, cut, f"RT @desk: {POST}", POST, POST])[0][0] == 4


def test_what_copies_add_is_named_once():
    copies = [f"RT @desk: {POST}", f"{POST} #Garrow", f"{POST} garrow baby"]
    assert added_words(POST, copies) == ["#Garrow", "baby"]


@given(st.lists(st.lists(st.sampled_from([*POST.split(), "#a", "…", "@b", "no"])).map(" ".join)))
def test_every_post_is_in_exactly_one_line(texts):
    assert sorted(index for line in fold_copies(texts) for index in line) == list(range(len(texts)))
