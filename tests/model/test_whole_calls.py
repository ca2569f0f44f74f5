"""Decoding addresses, counts and the other details, from outputs that are set by hand."""

import re

import numpy as np
import pytest

from fac_bert import FacBertConfig
from fac_bert.corpora.builtin.invented import unmarked
from fac_bert.corpora.builtin.patterns import number_words
from fac_bert.model.blocks import BlockEncoder
from fac_bert.model.decoding import Decoded
from fac_bert.model.finders.counting import value_of
from fac_bert.model.finders.details import KINDS
from fac_bert.model.finders.known import reported_by
from tests import toy

NUMBERS = number_words()
FINDERS = ["urgency", "addresses", "names", "details"]
ENCODE = BlockEncoder(
    toy.bert_tokenizer(),
    FacBertConfig(finders=FINDERS, fold_text=True, number_words=NUMBERS, refutations=["not true"]),
)


def decode(marked, *, is_call=True, doubt=-3.0):
    """The marks are the invented posts'. A word in [brackets] is nearly part of an address."""
    text, spans = unmarked(marked)
    block, batch = ENCODE([text]), np.array([0])
    starts = np.pad(block.words.start[block.token_words], 1, constant_values=-1)

    def logits(mark, level=9.0):
        inside = [any(a <= start < b for a, b in spans.get(mark, ())) for start in starts]
        return np.where(inside, level, -9.0)

    address = np.maximum(logits("{address:"), logits("[", doubt))
    output = {
        "logits": np.zeros((1, 2)),
        "highlight": np.zeros((1, len(starts)), bool),
        "attention_before_cut": np.zeros((1, len(starts))),
        "urgency_logits": np.full((1, 2), 9.0 if is_call else -9.0),
        "address_logits": np.stack([address, logits("<")], -1)[None],
        "name_logits": np.stack([logits("{name:"), logits("none")], -1)[None],
        "detail_logits": np.stack([logits(f"{{{kind}:") for kind in KINDS], -1)[None],
    }
    [result] = Decoded(block, [batch], [output]).results()
    return {name: column.value(result, text) for name, column in reported_by(FINDERS).items()}


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("at {address:3 Elm St}[, rear] {address:flat 2,} now", ["3 Elm St, rear flat 2"]),
        ("{address:3 Elm St} then go to {address:8 Oak Rd}", ["3 Elm St", "8 Oak Rd"]),
        ("{address:3 Elm St Teska <8> Oak Rd}", ["3 Elm St Teska", "8 Oak Rd"]),
        ("{address:Teska <3> Elm St}", ["Teska 3 Elm St"]),
        ("{address:3 Elm St 202-555-0166 Teska}", ["3 Elm St", "Teska"]),
        ("{address:3 Elm St 📍 Teska}", ["3 Elm St 📍 Teska"]),
        ("{address:{name:Ana Ruiz} 3 Elm St, {name:Bo Lind}}", ["3 Elm St"]),
        ("{address:3 {name:Ana Ruiz} St}", ["3 Ana Ruiz St"]),
        ("[near the] school", []),
        ("Ana, {address:82, 14 Elm St}", ["82, 14 Elm St"]),
    ],
)
def test_an_address_is_one_span_across_a_doubtful_word(marked, expected):
    assert decode(marked)["addresses"] == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("{count:2} adults, a {one:baby} and 3 dogs", 3),
        ("{count:2} adults and {count:3} {animals:dogs}", 2),
        ("{count:5} of us on the roof. {count:Two} are {child:kids}", 5),
        ("{count:9} people, including {count:3} children", 9),
        ("{count:3} are upstairs and {count:2} are in the shed", 5),
        ("we are {count:4}, {animals:dogs} too", 4),
        ("{count:two} men and {count:14} women at 88 Elm St", 16),
        ("{count:5} people trapped. I repeat, {count:5} people", 5),
        ("{count:2} people upstairs and {count:2} people downstairs", 4),
        ("adults: {count:2}, kids: {count:2}, help", 4),
        ("we are {count:4}. {count:4} people trapped", 4),
        ("{count:2} adults. {count:2} kids.", 4),
        ("{count:2} boys and {count:2} girls", 4),
        ("{address:{count:88} Elm St}, {count:2} men", 2),
        ("my {one:uncle} is stuck", None),
        ("{count:many} people", None),
        ("{count:0} people", None),
    ],
)
def test_counts_are_added_up_and_nobody_is_counted_twice(marked, expected):
    assert decode(marked)["people"] == expected


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        *(("12", 12), ("1,200", 1200), ("1.200", 1200), ("3-4", 4), ("٣", 3), ("９", 9)),  # noqa: RUF001
        *(("Three", 3), ("twenty-five", 25), ("two hundred fifty", 250), ("ON İKİ", 12)),
        *(("ALTI", 6), ("5 bin", 5000), ("三百二十", 320), ("三四", 4), ("が3", 3), ("ثلاثة", 3)),
        *(("twenty or thirty", 30), ("5-10", 10), ("一万二千", 12000), ("3万5千", 35000)),
        *(("1.3", None), ("9" * 5000, None), ("some", None), ("", None)),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_number_has_its_value_however_it_is_written(written, expected):
    assert value_of(written, NUMBERS) == expected


@pytest.mark.parametrize(
    ("age", "expected"), [(0, ["child"]), (17, ["child"]), (18, []), (64, []), (65, ["elderly"])]
)
def test_an_age_says_who_is_vulnerable(age, expected):
    row = decode(f"Ana, {{age:{age}}}, is stuck")
    assert row["vulnerable"] == expected
    assert bool(row["detail_spans"]) == bool(expected)


def test_a_doubtful_number_before_a_houses_own_is_an_age():
    row = decode("Ana, [{age:82},] {address:14 Elm St}", doubt=-1.0)
    assert (row["addresses"], row["vulnerable"]) == (["14 Elm St"], ["elderly"])


def test_each_detail_comes_with_its_words():
    marked = "{count:3} {child:kids}, gran ({age:82}) on {ill:oxygen}, a {animals:dog}"
    row, text = decode(marked), re.sub(r"\{\w+:|\}", "", marked)
    assert (row["vulnerable"], row["animals"]) == (["child", "elderly", "ill"], True)
    assert {k: [text[a:b] for a, b in v] for k, v in row["detail_spans"].items()} == {
        "people": ["3"],
        "vulnerable": ["kids", "82", "oxygen"],
        "animals": ["dog"],
    }


@pytest.mark.parametrize("is_call", [True, False])
def test_a_post_that_still_calls_for_help_is_never_resolved(is_call):
    row = decode("they were {resolved:rescued}, people say", is_call=is_call)
    assert row["resolved"] == ("resolved" in row["detail_spans"]) == (not is_call)


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("they were {resolved:rescued}? Not true", False),
        ("not true, they were {resolved:rescued}", True),
    ],
)
def test_a_rescue_that_is_then_refuted_is_not_resolved(marked, expected):
    assert decode(marked, is_call=False)["resolved"] == expected
