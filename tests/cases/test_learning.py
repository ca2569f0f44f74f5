import re
from itertools import product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fac_bert.cases import learning
from fac_bert.cases.learning import Learner
from fac_bert.cases.posts import ReportedPost

PEOPLE = ("mother", "uncle", "twins", "neighbour", "teacher", "grandfather", "cousin", "baker")
SPOTS = ("roof", "attic", "cellar", "balcony", "staircase", "bridge", "bus", "barn")
GOODS = ("jackets", "candles", "toys", "books", "shoes", "towels", "kettles", "torches")
DAYS = ("today", "tonight", "tomorrow", "early", "soon")


def post(number, marked, urgency=0.6, **spans):
    """The highlight is in square brackets."""
    found = enumerate(re.finditer(r"\[.*?\]", marked))
    return ReportedPost(
        text=re.sub(r"[][]", "", marked),
        fields={},
        text_column="text",
        source="posts.csv",
        row=number,
        number=number,
        file=0,
        keys=(),
        status="ok",
        urgency=urgency,
        urgency_spans=[(each.start() - 2 * at, each.end() - 2 * at - 2) for at, each in found],
        **spans,
    )


PLEAS = [
    post(n, "my [{} trapped] on the [{}]".format(*w)) for n, w in enumerate(product(PEOPLE, SPOTS))
]
DRIVES = [
    post(100 + n, "please [donate {}] to our [fundraiser {}]".format(*w))
    for n, w in enumerate(product(GOODS, DAYS))
]
POSTS = PLEAS + DRIVES
VERDICTS = {p.number: True for p in PLEAS[::2]} | {p.number: False for p in DRIVES[::2]}
OTHER_DRIVES = {p.number for p in DRIVES[1::2]}


def taught(posts=POSTS, verdicts=VERDICTS):
    learner = Learner()
    learner.see(posts)
    learner.learn(verdicts)
    return learner


def answers(learner):
    return learner.demoted(), learner.worth_checking(200)


def test_undecided_calls_like_the_refused_ones_are_demoted_and_no_others():
    demoted = taught().demoted()
    assert demoted.keys() == OTHER_DRIVES
    assert all(0.4 <= each.urgency <= 0.5 for each in demoted.values())


def test_the_reason_is_the_highlighted_words_that_were_refused():
    new = post(500, "donate now: [mother] says [donate] at the [fundraiser]", urgency=0.51)
    spans = taught([*POSTS, new]).demoted()[500].spans
    assert spans == [(24, 30), (38, 48)]


def test_words_outside_the_highlight_have_no_vote():
    plea = post(500, "donate toys to our fundraiser today, but [uncle trapped]")
    drive = post(501, "my uncle trapped on the roof says [donate] to the [fundraiser]")
    assert taught([*POSTS, plea, drive]).demoted().keys() == OTHER_DRIVES | {501}


def test_other_endings_capitals_and_accents_share_a_vote():
    assert 500 in taught([*POSTS, post(500, "[DONATED at FÚNDRAISERS]", 0.55)]).demoted()


def test_what_is_learned_of_addresses_holds_for_a_street_never_seen():
    def at(number, words, is_address):
        return post(number, f"[{words}]", address_spans=[(0, len(words))] * is_address)

    pairs = [" ".join(words) for words in product(GOODS, SPOTS)]
    posts = [at(n, words, n % 3 > 0) for n, words in enumerate(pairs)]
    new = [at(500, "Quay Wynd 7", True), at(501, "Quay Wynd 7", False)]
    verdicts = {n: n % 3 > 0 for n in range(len(pairs))}
    assert taught(posts + new, verdicts).demoted().keys() == {501}


def test_a_life_in_danger_takes_more_to_demote():
    new = [post(500, "[donate fundraiser]", 0.6), post(501, "[donate fundraiser]", 0.99)]
    assert taught(POSTS + new).demoted().keys() == OTHER_DRIVES | {500}


@pytest.mark.parametrize(
    "verdicts",
    [
        {},
        {p.number: True for p in PLEAS},
        {p.number: False for p in DRIVES[:5]},
        {p.number: True for p in PLEAS} | {DRIVES[0].number: False},
        dict.fromkeys(range(1000, 1100), False),
    ],
    ids=["none", "only confirmations", "a handful", "one refusal", "of posts never seen"],
)
def test_little_evidence_demotes_nothing(verdicts):
    assert taught(verdicts=verdicts).demoted() == {}


def test_refusing_calls_of_every_kind_does_not_sink_the_rest():
    assert taught(verdicts={p.number: False for p in POSTS[::2]}).demoted() == {}


def test_a_few_wrong_verdicts_demote_no_plea():
    wrong = {number: not VERDICTS[number] for number in list(VERDICTS)[::10]}
    demoted = taught(verdicts=VERDICTS | wrong).demoted()
    assert demoted
    assert demoted.keys() <= OTHER_DRIVES


def test_copies_count_once():
    marked = "RT @ana: my [mother trapped] on the [roof] https://example.org/{}"
    copies = [post(1000 + n, marked.format(n)) for n in range(300)]
    once = VERDICTS | {0: False}
    often = once | {p.number: False for p in copies}
    assert answers(taught(POSTS + copies, often)) == answers(taught(POSTS, once))


def test_a_copy_of_a_confirmed_call_is_never_demoted():
    copies = [post(n, "[donate toys] to the [fundraiser]") for n in (500, 501, 502)]
    assert 502 in taught(POSTS + copies, VERDICTS | {500: False}).demoted()
    assert 502 not in taught(POSTS + copies, VERDICTS | {500: False, 501: True}).demoted()


@pytest.mark.parametrize("marked", ["[twins trapped]", "no highlight", "[🆘]"])
def test_a_number_that_comes_again_replaces_its_post(marked):
    learner, new = taught(), post(101, marked)
    assert 101 in learner.demoted()
    learner.see([new])
    assert 101 not in learner.demoted()
    assert answers(learner) == answers(taught([p for p in POSTS if p.number != 101] + [new]))


def test_a_replaced_post_has_its_reason_where_the_words_now_stand():
    learner = taught([*POSTS, post(500, "[fundraiser]", 0.51)])
    assert learner.demoted()[500].spans == [(0, 10)]
    learner.see([post(500, "our [fundraiser]", 0.51)])
    assert learner.demoted()[500].spans == [(4, 14)]


def test_with_no_calls_there_are_no_answers():
    assert answers(taught([post(0, "rain again", 0.1), post(1, "", None)])) == ({}, [])


def test_the_most_doubtful_undecided_calls_are_checked_first_and_no_copy_twice():
    posts = [
        post(0, "[roof]", 0.9),
        post(1, "[water]", 0.55),
        post(2, "[water]", 0.56),
        post(3, "[food]", 0.6),
        post(4, "[tents]", 0.51),
        post(5, "[tents]", 0.52),
    ]
    learner = taught(posts, {4: True})
    assert learner.worth_checking(9) == [1, 3, 0]
    assert learner.worth_checking(1) == [1]


def test_a_call_with_words_of_both_kinds_is_the_most_worth_checking():
    mixed = post(500, "[donate] for the [fundraiser], [trapped]")
    assert taught([*POSTS, mixed]).worth_checking(1) == [500]


def test_the_fit_is_that_of_an_ordinary_logistic_regression():
    from sklearn.linear_model import LogisticRegression

    draw = np.random.default_rng(0)
    features = draw.normal(size=(60, 8))
    is_call = features[:, 0] + draw.normal(size=60) > 0
    shares = learning._solved(lambda s: features @ (features.T @ s), is_call, np.zeros(60))
    expected = LogisticRegression(
        C=learning.VARIANCE, fit_intercept=False, class_weight={0: learning.REFUSAL_WEIGHT, 1: 1}
    ).fit(features, is_call)
    assert features.T @ shares == pytest.approx(expected.coef_[0], abs=0.01)


changes = st.dictionaries(st.sampled_from([p.number for p in POSTS]), st.booleans(), max_size=12)


@settings(max_examples=25, deadline=None)
@given(st.permutations(POSTS), st.integers(1, len(POSTS)), changes)
def test_answers_do_not_depend_on_the_order_or_the_batches(posts, size, changed):
    verdicts = VERDICTS | changed
    learner = taught([], dict(reversed(verdicts.items())))
    for start in range(0, len(posts), size):
        learner.see(posts[start : start + size])
        learner.demoted()
    assert answers(learner) == answers(taught(POSTS, verdicts))


@settings(max_examples=25, deadline=None)
@given(changes, st.sampled_from([{}, VERDICTS]))
def test_undoing_gives_the_earlier_answers(changed, earlier):
    learner = taught(verdicts=earlier)
    before = answers(learner)
    learner.learn(VERDICTS | changed)
    answers(learner)
    learner.learn(earlier)
    assert answers(learner) == before
