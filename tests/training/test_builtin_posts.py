"""The built-in model's invented and composed posts, and how training varies them."""

import json
import random
import re
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fac_bert.corpora.builtin.invented import invented_posts, marked_post
from fac_bert.corpora.builtin.patterns import all_patterns, number_words
from fac_bert.corpora.builtin.post import CLASSES
from fac_bert.model.finders.counting import value_of
from fac_bert.training.builtin import mixture, variation
from fac_bert.training.builtin.composing import composed_posts, plea_of

POSTS = list(invented_posts())


def marked(line, source="idrisi", group="event"):
    post = marked_post(line, source, group).with_answers(
        {"label": CLASSES["requests"], "urgency": 2}
    )
    return post.with_findings(plea=plea_of(post))


def quoted(post, spans):
    return [post.text[start:end] for start, end in spans or ()]


def all_spans(post):
    spans = list(post.rationale or ())
    post.findings.with_spans(spans.extend)
    return spans


@pytest.fixture(scope="module")
def vary():
    return variation.Variation(POSTS, random.Random(0))


def copies(vary, post, count=300):
    """Without what is left of an erased call."""
    return [next(vary(post)) for _ in range(count)]


@given(st.integers(0, len(POSTS) - 1), st.sampled_from(["idrisi", "invented"]))
def test_a_varied_post_keeps_its_answers_and_its_spans_fit(vary, number, source):
    post = replace(POSTS[number], source=source)
    varied = next(vary(post))
    assert (varied.label, varied.findings.asks) == (post.label, post.findings.asks)
    assert all(0 <= start < end <= len(varied.text) for start, end in all_spans(varied))
    if varied.findings.names is not None:
        assert len(varied.findings.names) == len(post.findings.names)


def test_places_change_and_the_words_around_them_do_not(vary):
    post = marked("[we are stuck] in <Teska> near #<Corven> today")
    whole = [each for each in copies(vary, post) if len(each.findings.places or ()) == 2]
    assert len({quoted(each, each.findings.places)[0] for each in whole}) > 50
    for each in whole:
        (first, _), (tag, _) = each.findings.places
        assert quoted(each, each.rationale)[0].lower() == "we are stuck"
        assert each.text[:first].lower().endswith(" in ")
        assert each.text[tag - 1] == "#"
        assert quoted(each, each.findings.places)[1].isalnum()


def test_addresses_and_names_change_whole_with_their_places(vary):
    post = marked("[stuck] at {address:<3 Elm St>, <Teska>} with {name:Ana} now", "invented", "en")
    whole = [each for each in copies(vary, post) if each.findings.addresses]
    for kind in ("addresses", "names"):
        assert len({quoted(each, getattr(each.findings, kind))[0] for each in whole}) > 50
    for each in whole:
        [(start, end)], [(_, last)] = each.findings.addresses, each.findings.names
        text = each.text.lower()
        assert (text[start - 4 : start], text[end : end + 6]) == (" at ", " with ")
        assert text[last:].startswith(" now")
        assert any(start <= a < b <= end for a, b in each.findings.places)


def test_some_posts_are_cut_to_their_rationale_or_gain_a_tag_that_is_no_place(vary):
    posts = copies(vary, marked("Oh no, [two people trapped] today"))
    assert "two people trapped" in {post.text for post in posts}
    assert sum("#" in post.text and post.findings.places == [] for post in posts) > 20


def test_some_messages_gain_courtesies_and_hashtags_and_keep_their_answers(vary):
    post = marked("[nou bloke] anba kay la", "messages", "original")
    posts = copies(vary, post)
    for each in posts:
        assert (each.label, each.findings.danger) == (post.label, 1.0)
        assert quoted(each, each.findings.plea)[0].lower() == "nou bloke"
    assert len({each.text.lower() for each in posts if "#" not in each.text}) > 30
    assert sum("#" in each.text for each in posts) > 30


def test_what_is_left_of_a_call_without_its_plea_is_no_call(vary):
    post = marked("hello [we are stuck] at {address:3 Elm St} says {name:Ana}", "composed", "en")
    rests = [each for _ in range(100) for each in list(vary(post))[1:]]
    assert len(rests) > 10
    for rest in rests:
        assert (rest.is_call, rest.label) == (False, None)
        assert not re.search("we are stuck|3 elm", rest.text, re.IGNORECASE)
        assert "ana" in rest.text.lower()


def test_composed_posts_are_well_formed_in_every_language():
    posts = list(composed_posts(6000, random.Random(0)))
    assert {post.group for post in posts} == set(all_patterns())
    for post in posts:
        assert not set("[]<>{}$") & set(post.text), post
        assert all(0 <= start < end <= len(post.text) for start, end in all_spans(post)), post
        assert bool(post.findings.plea) == post.is_call, post
    addressed = [post.is_call for post in posts if post.findings.addresses]
    assert 0.2 < addressed.count(False) / len(addressed) < 0.5  # An address alone must not decide.


def test_nearly_every_marked_count_has_a_value():
    words = number_words()
    counts = [each for post in POSTS for each in quoted(post, post.findings.people.get("count"))]
    assert sum(value_of(each, words) is not None for each in counts) > 0.97 * len(counts) > 1000


def test_no_training_post_is_one_that_the_shipped_weights_are_tested_on():
    files = (Path(__file__).parents[1] / "shipped").glob("*.jsonl")
    tested = {json.loads(line)["text"] for f in files for line in f.read_text("utf-8").splitlines()}
    assert len(tested) > 50
    assert not {text for text in tested if len(text.split()) > 3} & {post.text for post in POSTS}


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
