"""Decoding urgency, needs and places, from outputs that are set by hand."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fac_bert import FacBertConfig, FacBertModel
from fac_bert.model.blocks import BlockEncoder
from fac_bert.model.decoding import Decoded
from fac_bert.model.finders.needs import NEEDS
from fac_bert.model.finders.places import place_names
from fac_bert.model.finders.urgency import urgency_of
from fac_bert.model.forms import FORMS, word_forms
from fac_bert.model.processing import split_words
from tests import toy

TOKENIZER = toy.bert_tokenizer()
CONFIG = FacBertConfig(finders=["urgency", "needs", "places"], window_tokens=16)
PLACES = {"market": (9, 9), "school": (9, 9), "river": (9, 9), "road": (9, -9)}


def decode(*texts, form=None):
    """ "trapped" is urgent, "water" and "tarps" are needs, and `PLACES` has the places.

    With a `form`, they are places only when they are written in that way.
    """
    block = BlockEncoder(TOKENIZER, CONFIG)(texts)
    batches, outputs = list(block.batches(40)), []
    for batch in batches:
        ids = block.inputs(batch)["input_ids"]
        tokens = np.array([TOKENIZER.convert_ids_to_tokens(row.tolist()) for row in ids])
        needs = np.full((*ids.shape, len(NEEDS)), -9.0)
        needs[tokens == "water", NEEDS.index("water")] = 9
        needs[tokens == "tarps", NEEDS.index("shelter")] = 9
        is_urgent = np.where((tokens == "trapped").any(-1), 9.0, -9.0)
        places = np.array([[PLACES.get(token, (-9, 0)) for token in row] for row in tokens])
        if form:
            places = np.concatenate([places - 99 * (each != form) for each in FORMS], -1)
        outputs.append(
            {
                "logits": np.zeros((len(ids), 2)),
                "highlight": np.zeros(ids.shape, bool),
                "urgency_logits": np.stack([is_urgent] * 2, -1),
                "need_logits": needs,
                "place_logits": places,
            }
        )
    return Decoded(block, batches, outputs).results()


def test_an_unknown_finder_is_refused_by_name(model):
    model.config.finders = ["needs", "moods"]
    with pytest.raises(ValueError, match=r"'moods'.*Use any of \('urgency', 'call', 'needs'"):
        FacBertModel(model.config)


def test_each_need_comes_with_its_words_in_the_fixed_order():
    text = "tarps and water, more water"
    [result] = decode(text)
    assert list(result.need_spans.items()) == [
        ("water", ((10, 15), (22, 27))),
        ("shelter", ((0, 5),)),
    ]


def test_neighbouring_places_part_where_one_begins():
    text = "at #River Road market school gate"
    [result] = decode(text)
    assert [text[a:b] for a, b in result.place_spans] == ["River Road", "market", "school"]


@pytest.mark.parametrize(
    ("form", "expected"),
    [
        ("lower", [["market"], [], []]),
        ("capitalised", [["School"], [], []]),
        ("capitals", [["RIVER"], [], []]),
        ("lower hashtag", [[], [], ["river"]]),
        ("plain", [[], [], ["market"]]),
    ],
)
def test_a_word_is_judged_by_the_logits_of_its_own_form(form, expected):
    texts = ["the market, School and RIVER", "...", "#river and market"]
    results = zip(texts, decode(*texts, form=form), strict=True)
    assert [[text[a:b] for a, b in each.place_spans] for text, each in results] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Help in Teska NOW", ["capitalised", "lower", "capitalised", "capitals"]),
        ("Help in teska", ["capitalised", "plain", "plain"]),
        ("HELP IN TESKA", ["plain"] * 3),
        ("#tskfire #Teska #TSK", ["lower hashtag", "hashtag", "hashtag"]),
        ("#TeskaFloods", ["capitalised"] * 2),
        ("पटना 12 #", ["plain"] * 3),
    ],
)
def test_case_counts_only_where_the_writer_uses_it(text, expected):
    spans = [word[:2] for word in split_words(text, normalize=True)]
    assert [FORMS[form] for form in word_forms(text, spans)] == expected


def test_every_part_of_a_long_post_is_searched():
    text = "need water here. " + "so we hear today. " * 8 + "trapped near the school"
    quiet, result = decode("so we hear", text)
    assert quiet.urgency < 0.01
    assert result.urgency > 0.99
    assert list(result.need_spans) == ["water"]
    assert [text[a:b] for a, b in result.place_spans] == ["school"]


@pytest.mark.parametrize("texts", [[""], ["...", "water"]])
def test_a_post_that_was_not_read_has_no_urgency_and_no_findings(texts):
    result = decode(*texts)[0]
    assert (result.urgency, result.need_spans, result.place_spans) == (None, {}, [])


def test_a_life_in_danger_comes_before_the_surest_request():
    danger, request, maybe, no = urgency_of(np.array([[1.5, 3], [20, -3], [0.1, -9], [-0.1, 9]]))
    assert 1 > danger > request > maybe > 0.5 > no > 0


@pytest.mark.parametrize(
    ("text", "span", "expected"),
    [
        ("in #Teska.", (3, 10), ["Teska"]),
        ("Teska\u2019s bridge", (0, 7), ["Teska"]),
        ("12 St. Anne Rd, ", (0, 15), ["12 St. Anne Rd"]),
        ("#TeskaFloods", (0, 6), []),
        ("#PrayForTeska", (8, 13), []),
        ("#NewTeska now", (0, 9), ["NewTeska"]),
        ("#sos Teska", (5, 10), ["Teska"]),
        ("पटना में", (0, 4), ["पटना"]),
        ("Corven #Teska", (0, 13), ["Corven", "Teska"]),
        ("Elm St #4", (0, 9), ["Elm St #4"]),
        ("the U.S., too", (4, 9), ["U.S."]),
        ("6 dead", (0, 1), []),
        ("at the hall", (3, 6), []),
        ("in LA now", (3, 5), ["LA"]),
        (", ", (0, 1), []),
    ],
)
def test_a_place_is_its_name_alone(text, span, expected):
    assert [text[a:b] for a, b in place_names(text, [span])] == expected


@given(
    st.lists(st.sampled_from([*PLACES, "water", "trapped", "#", ". ", " ", " ", "'s", "🆘"])).map(
        "".join
    )
)
def test_found_spans_are_ordered_and_inside_the_text(text):
    [result] = decode(text)
    for spans in (result.place_spans, *result.need_spans.values()):
        edges = [0, *(edge for span in spans for edge in span), len(text)]
        assert edges == sorted(edges)
        assert all(start < end for start, end in spans)
