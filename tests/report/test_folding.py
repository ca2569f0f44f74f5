import pytest
from hypothesis import given
from hypothesis import strategies as st

from fac_bert.denials import NEGATIONS, REFUTATIONS
from fac_bert.report.folding import added_words, fold_copies

POST = "3 dead and 5 hurt in Corven after the old footbridge by the market came down, police say"


@pytest.mark.parametrize(
    "copy",
    [
        f"RT @river_desk: {POST} https://example.org/a",
        POST.upper(),
        f"#News {POST} #a #b #c #d #e #f #49ers #g #h",
        f"{POST} via Gazette",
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
    ],
)
def test_another_number_place_or_a_denial_keeps_its_own_line(other):
    assert fold_copies([POST] * 9 + [other]) == [list(range(9)), [9]]


def is_kept_apart(other):
    return fold_copies([POST] * 9 + [other]) == [list(range(9)), [9]]


@pytest.mark.parametrize("form", ["{denial}: {post}", "{post}. {denial}!", "{post} #{tag}"])
def test_whatever_a_model_takes_for_a_denial_keeps_its_own_line(form):
    for denial in NEGATIONS + REFUTATIONS:
        for spelling in (denial, denial.upper().replace("'", "\u2019")):
            other = form.format(post=POST, denial=spelling, tag=spelling.replace(" ", ""))
            assert is_kept_apart(other), other


@pytest.mark.parametrize(
    "denial",
    [
        *("non", "não", "ne", "pas", "nicht", "kein", "keine", "hindi", "wala"),
        *("shan't", "mightn\u2019t", "faker", "#FakeVideo", "is #safe"),
    ],
)
def test_so_do_other_languages_denials_and_other_forms_of_english_ones(denial):
    assert is_kept_apart(f"{POST} {denial}")


@pytest.mark.parametrize("words", ["stay safe", "is", "so far", "true", "#alarm", "#Nottingham"])
def test_part_of_a_denial_is_no_denial(words):
    assert not is_kept_apart(f"{POST} {words}")


def test_a_copy_that_is_cut_off_inside_a_denial_is_folded():
    whole = f"{POST}, but everyone else is accounted for"
    assert fold_copies([whole, f"{whole[:-2]}…"]) == [[0, 1]]


def test_another_label_keeps_its_own_line():
    assert fold_copies([POST] * 3, ["hurt", "damage", "hurt"]) == [[0, 2], [1]]


def test_a_copys_copy_is_not_folded_into_a_post_that_it_doesnt_resemble():
    words = [f"{a}{b}x" for a in "bcdfg" for b in "aeiou"]
    texts = [" ".join(words[start : start + 10]) for start in range(15)]
    assert all(max(line) - min(line) <= 2 for line in fold_copies(texts))


def test_a_headline_takes_in_a_few_words_only_once_it_is_widely_repeated():
    headline, sourced = "storm threatens the coast", "Gazette latest: storm threatens the coast"
    assert len(fold_copies([headline, sourced])) == 2
    assert len(fold_copies([headline] * 5 + [sourced])) == 1


def test_posts_without_words_fold_only_when_they_are_the_same():
    texts = ["https://example.org/a", "https://example.org/b", "https://example.org/a", ""]
    assert fold_copies(texts) == [[0, 2], [1], [3]]


def test_the_commonest_whole_text_stands_for_its_line():
    cut = f"RT @river_desk: {POST[:-8]}…"
    assert fold_copies([cut, cut, cut, f"{POST} #a", POST, POST])[0][0] == 4


def test_what_copies_add_is_named_once():
    copies = [f"RT @desk: {POST}", f"{POST} #Garrow", f"{POST} garrow baby"]
    assert added_words(POST, copies) == ["#Garrow", "baby"]


@given(st.lists(st.lists(st.sampled_from([*POST.split(), "#a", "…", "@b", "no"])).map(" ".join)))
def test_every_post_is_in_exactly_one_line(texts):
    assert sorted(index for line in fold_copies(texts) for index in line) == list(range(len(texts)))
