"""The weights that ship, on the kinds of call that a model is apt to miss or misread.

The posts in `pleas.jsonl` are invented, and `right` has a reader's answers. None is trained on.
"""

from pathlib import Path

import pytest

import fac_bert
from tests import toy

PLEAS = toy.read_jsonl(Path(__file__).with_name("pleas.jsonl"))
TEXTS = [plea["text"] for plea in PLEAS]
KNOWN_FAULTS = {"p2 name", "p25 places"}
TOWN_LETTERS = 30  # An address may take in the town beside it.
CHECKS = {
    "call": lambda row, right: (row["urgency"] > 0.5) == right,
    "address": lambda row, right: any(
        right in each and len(each) <= len(right) + TOWN_LETTERS for each in row["addresses"]
    ),
    "name": lambda row, right: right in row["names"],
    "place": lambda row, right: any(right in each for each in row["places"]),
}


@pytest.fixture(scope="module")
def rows():
    return fac_bert.classify(TEXTS)


def faults(row, plea):
    def is_right(name, right):
        return CHECKS[name](row, right) if name in CHECKS else row[name] == right

    return [name for name, right in plea["right"].items() if not is_right(name, right)]


def test_every_answer_is_right_but_for_the_known_faults(rows):
    pairs = zip(rows, PLEAS, strict=True)
    assert {f"{p['id']} {name}" for row, p in pairs for name in faults(row, p)} <= KNOWN_FAULTS


@pytest.mark.parametrize("addition", ["202-555-0166", "+44 7700 900123", "🙏🏽😭‼️"])
def test_a_phone_number_or_emoji_changes_no_answer(rows, addition):
    more = fac_bert.classify([f"{text} {addition}" for text in TEXTS])
    assert [row | {"text": ""} for row in more] == [row | {"text": ""} for row in rows]


def test_a_pile_of_hashtags_lowers_no_urgency(rows):
    plain = [row for row in rows if "#" not in row["text"]]
    more = fac_bert.classify([f"{row['text']} #news #live #today" for row in plain])
    assert all(after["urgency"] >= row["urgency"] for row, after in zip(plain, more, strict=True))


def test_decorated_letters_and_vowel_marks_change_no_urgency(rows):
    urgency = {plea["id"]: row["urgency"] for plea, row in zip(PLEAS, rows, strict=True)}
    assert (urgency["p12"], urgency["p14"]) == (urgency["p11"], urgency["p13"])
