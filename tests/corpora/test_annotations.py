import csv
import json

import pytest

from fac_bert import FacBertError
from fac_bert.corpora.corpus import load_corpus
from fac_bert.corpora.files import read_file
from fac_bert.platforms.columns import ReadOptions

TEXT = "🌊🌊 footbridge collapsed near market"
WORDS = "footbridge collapsed"  # 3-23 in code points, and 5-25 in UTF-16 units.
SPAN = {"start": 5, "end": 25, "text": WORDS, "labels": ["rationale"]}
ROADS, UNLABELLED = ("roads", [[3, 23]]), (None, None)


@pytest.fixture
def answers(tmp_path):
    def answers(*rows, **options):
        (tmp_path / "a.json").write_text(json.dumps(rows))
        corpus = load_corpus(tmp_path / "a.json", ReadOptions(**options))
        return [(row["label"], row["rationale"]) for row in corpus]

    return answers


def annotation(label, **fields):
    choice = {"from_name": "topic", "type": "choices", "value": {"choices": [label]}}
    return {"result": [choice, {"type": "labels", "value": SPAN}], **fields}


def task(*annotations):
    data = {"text": TEXT, "class_label": "imported", "rationale": "market"}
    return {"id": 1, "data": data, "annotations": annotations, "predictions": [annotation("guess")]}


def test_only_a_persons_annotation_counts_in_label_studio(answers):
    assert answers(
        task(),
        task(annotation("skipped", was_cancelled=True)),
        task(annotation("roads", updated_at="2031-02"), annotation("old", updated_at="2031-01")),
        task(annotation("roads", ground_truth=True), annotation("later", updated_at="2031-02")),
    ) == [UNLABELLED, UNLABELLED, ROADS, ROADS]


def test_tasks_with_only_predictions_are_unlabelled_posts(answers):
    assert answers({"data": {"text": TEXT}, "predictions": [annotation("guess")]}) == [UNLABELLED]


def test_one_of_several_questions_can_be_chosen(answers):
    both = annotation("roads")
    both["result"].append({"from_name": "urgency", "value": {"choices": ["high"]}})
    with pytest.raises(FacBertError, match="several labels"):
        answers(task(both))
    assert answers(task(both), label_column="topic") == [ROADS]


@pytest.mark.parametrize(("name", "expected"), [("roads", "roads"), ("Rationale", None)])
def test_a_spans_label_is_the_class_where_nothing_else_is_asked(answers, name, expected):
    result = [{"type": "labels", "value": SPAN | {"labels": [name]}}]
    assert answers(task({"result": result})) == [(expected, [[3, 23]])]


def test_label_studios_csv_is_read(tmp_path):
    with (tmp_path / "a.csv").open("w", encoding="utf-8", newline="") as file:
        header = ["annotation_id", "label", "sentiment", "text"]
        csv.writer(file).writerows([header, [1, json.dumps([SPAN]), "roads", TEXT]])
    [row] = load_corpus(tmp_path / "a.csv")
    assert (row["label"], row["rationale"]) == ROADS


@pytest.mark.parametrize(
    "fields",
    [
        {"label": [[5, 25, "roads"]]},
        {"label": [[3, 23, "roads"]]},
        {"entities": [[5, 25, "why"]], "cats": ["roads"]},
        {"entities": [{"id": 1, "label": "roads", "start_offset": 5, "end_offset": 25}]},
    ],
)
def test_doccanos_projects_give_a_label_and_a_rationale(answers, fields):
    untouched = {"text": TEXT} | {name: [] for name in fields}
    assert answers(untouched, {"text": TEXT} | fields) == [UNLABELLED, ROADS]


def test_entities_beside_a_label_are_no_rationale(answers):
    assert answers({"text": TEXT, "label": "a", "entities": [[3, 13, "PLACE"]]}) == [("a", None)]


def test_only_accepted_answers_count_in_prodigy(answers, tmp_path):
    post = {"text": TEXT, "_task_hash": 1, "spans": [{"start": 3, "end": 23, "label": "WHY"}]}
    rows = [
        post | {"label": "roads", "answer": "accept"},
        post | {"accept": ["roads"], "answer": "accept"},
        post | {"accept": [0], "options": [{"id": 0, "text": "roads"}], "answer": "accept"},
        post | {"label": "rescue", "answer": "reject"},
        post | {"accept": ["rescue"], "answer": "ignore"},
        post | {"label": "rescue"},
    ]
    assert answers(*rows) == [ROADS] * 3 + [UNLABELLED] * 3
    assert read_file(tmp_path / "a.json", ReadOptions()).rows == rows  # As `classify` copies them.
