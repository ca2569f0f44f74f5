import numpy as np
import pytest
from datasets import Dataset
from hypothesis import given
from hypothesis import strategies as st

from fac_bert import MacroF1, TokenF1
from fac_bert.corpora.corpus import load_corpus
from fac_bert.evaluation.metrics import calibration_error, iou_f1, macro_f1, per_class, token_f1
from fac_bert.evaluation.scores import rationale_scores

GOLD = [[0, 1], [0, 1, 2, 3], [0, 1]]
PREDICTED = [[0], [1, 2, 3, 4, 5], []]
word_sets = st.frozensets(st.integers(0, 6))


@pytest.mark.parametrize(
    ("posts", "average", "expected"),
    [(3, "macro", 4 / 9), (3, "micro", 4 / 7), (2, "macro", 2 / 3), (2, "micro", 2 / 3)],
)
def test_token_f1_of_the_worked_example(posts, average, expected):
    gold, predicted = GOLD[:posts], PREDICTED[:posts]
    assert token_f1(gold, predicted, average) == pytest.approx(expected)
    wrapped = TokenF1().compute(references=gold, predictions=predicted, average=average)
    assert wrapped == {"token_f1": pytest.approx(expected)}


@pytest.mark.parametrize(("a", "b"), [("a", "b"), (0, 1)])
def test_macro_f1_of_the_worked_example(a, b):
    scores = MacroF1().compute(references=[a, a, b, b], predictions=[a, b, b, b])
    assert scores["macro_f1"] == pytest.approx(11 / 15)
    assert scores["per_class"][b] == {"precision": 2 / 3, "recall": 1, "f1": 0.8, "posts": 2}


def test_the_wrapper_takes_missing_predictions_and_arrays():
    metric = MacroF1()
    metric.add(prediction=None, reference=1)
    metric.add_batch(predictions=np.array([1]), references=np.array([1]))
    assert metric.compute()["macro_f1"] == pytest.approx(2 / 3)


def test_an_undefined_score_is_none_and_no_prediction_is_a_miss():
    assert macro_f1([], []) is token_f1([[]], [[]]) is None
    assert per_class(["a"], [None]) == {"a": {"precision": None, "recall": 0, "f1": 0, "posts": 1}}


def test_a_class_that_is_only_predicted_is_not_averaged_in():
    assert macro_f1(["a", "a"], ["a", "z"]) == pytest.approx(2 / 3)


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abcd")), min_size=1))
def test_macro_f1_is_1_only_when_all_is_right_and_ignores_order(pairs):
    gold, predicted = zip(*pairs, strict=True)
    assert 0 <= macro_f1(gold, predicted) == macro_f1(gold[::-1], predicted[::-1]) <= 1
    assert (macro_f1(gold, predicted) == 1) == (gold == predicted)


@given(st.lists(st.tuples(word_sets.filter(bool), word_sets), min_size=1))
def test_token_f1_is_symmetric_and_1_only_for_equal_sets(pairs):
    gold, predicted = zip(*pairs, strict=True)
    assert 0 <= token_f1(gold, predicted) == token_f1(predicted, gold) <= 1
    assert (token_f1(gold, predicted) == 1) == (gold == predicted)


def test_token_f1_stands_beside_its_floor_with_and_without_the_irrelevant_class():
    rows = [
        {"text": "@ann_demo road gone near town", "label": "roads", "rationale": "road gone"},
        {"text": "nice day", "label": "chat", "rationale": "nice day"},
        {"text": "nobody annotated this", "label": "roads", "rationale": None},
    ]
    highlights = [[(10, 14)], [(0, 8)], [(0, 6)]]
    assert rationale_scores(load_corpus(Dataset.from_list(rows)), highlights, "chat") == {
        "rationales_scored": 2,
        "token_f1": pytest.approx((2 / 3 + 1) / 2),
        "token_f1_informative": pytest.approx(2 / 3),
        "all_words_floor": pytest.approx((4 / 6 + 1) / 2),
        "all_words_floor_informative": pytest.approx(4 / 6),
    }


@pytest.mark.parametrize(("average", "expected"), [("micro", 4 / 7), ("macro", 12 / 17)])
def test_iou_f1_of_the_worked_example(average, expected):
    gold, predicted = [{0, 1, 2, 3, 6, 7}, {0, 1, 2}], [{0, 1}, {0, 1, 2, 4, 6}]
    assert iou_f1(gold, predicted, average) == pytest.approx(expected)


@given(st.lists(st.tuples(word_sets, word_sets), max_size=5))
def test_iou_f1_is_a_share_and_undefined_only_without_spans(pairs):
    gold, predicted = [a for a, _ in pairs], [b for _, b in pairs]
    score = iou_f1(gold, predicted)
    assert 0 <= score <= 1 if any(gold + predicted) else score is None
    assert iou_f1(gold, gold) == (1 if any(gold) else None)


def test_calibration_error_weighs_each_bin_by_its_posts():
    confidences, right = [1.0, 1.0, 0.94, 0.55], [True, True, False, True]
    assert calibration_error(confidences, right) == pytest.approx((0.94 + 0.45) / 4)
    assert calibration_error([], []) is None
