"""The built-in model's invented posts, and how training varies them."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fac_bert.corpora.builtin.invented import invented_posts, unmarked
from fac_bert.corpora.builtin.post import CLASSES, Post
from fac_bert.training.builtin import mixture, variation

POSTS = list(invented_posts())


def marked(line, source="idrisi"):
    text, spans = unmarked(line)
    answers = {"rationale": spans["["], "places": spans.get("<", []), "urgency": 2}
    return Post(text, source, "event", "1", CLASSES["requests"]).with_answers(answers)


def quoted(post, spans):
    return [post.text[start:end] for start, end in spans or ()]


def all_spans(post):
    found = post.findings
    needs = [span for spans in (found.needs or {}).values() for span in spans]
    return [*(post.rationale or ()), *(found.places or ()), *needs]


@pytest.fixture(scope="module")
def vary():
    return variation.Variation(POSTS, seed=0)


@given(st.integers(0, len(POSTS) - 1))
def test_a_varied_post_keeps_its_answers_and_its_spans_fit(vary, number):
    post = replace(POSTS[number], source="idrisi")
    varied = vary(post)
    assert (varied.label, varied.findings.asks) == (post.label, post.findings.asks)
    assert all(0 <= start < end <= len(varied.text) for start, end in all_spans(varied))
    if varied.findings.places is not None:
        assert len(varied.findings.places) == len(post.findings.places)


def test_places_change_and_the_words_around_them_do_not(vary):
    post = marked("[we are stuck] in <Teska> near #<Corven> today")
    whole = [each for each in map(vary, [post] * 200) if each.findings.places]
    assert len({quoted(each, each.findings.places)[0] for each in whole}) > 50
    for each in whole:
        (first, _), (tag, _) = each.findings.places
        assert quoted(each, each.rationale)[0].lower() == "we are stuck"
        assert each.text[:first].lower().endswith(" in ")
        assert each.text[tag - 1] == "#"
        assert quoted(each, each.findings.places)[1].isalnum()


def test_some_posts_are_cut_to_their_rationale_or_gain_a_tag_that_is_no_place(vary):
    posts = list(map(vary, [marked("Oh no, [two people trapped] today")] * 200))
    assert "two people trapped" in {post.text for post in posts}
    assert {post.findings.places == [] for post in posts if "#" in post.text} == {True}


def test_some_messages_gain_chat_of_their_language_and_keep_their_answers(vary):
    post = replace(marked("[nou bloke] anba kay la", "messages"), group="original")
    kreyol = {each.text.lower() for each in POSTS if each.group == "ht" and not each.findings.asks}
    added = set()
    for each in map(vary, [post] * 200):
        assert (each.label, each.findings.danger) == (post.label, 1.0)
        assert quoted(each, each.rationale)[0].lower() == "nou bloke"
        if post.text in each.text:
            added |= {part.strip().lower() for part in each.text.split(post.text)} - {""}
    assert len(added) > 20
    assert added <= kreyol


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("[roof gone] and we [need tarps]", ["roof gone and we need tarps"]),
        ("[roof gone] so now we [need tarps]", ["roof gone", "need tarps"]),
        ("[roof gone]. We [need tarps]", ["roof gone", "need tarps"]),
    ],
)
def test_a_rationale_takes_in_a_short_gap_within_a_sentence(line, expected):
    post = mixture._in_phrases(marked(line))
    assert quoted(post, post.rationale) == expected
