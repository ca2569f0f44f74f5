from collections import Counter

import pytest
from datasets import ClassLabel, Dataset, DatasetDict

from fac_bert import FacBertError
from fac_bert.corpora.corpus import labelled_only, load_corpus
from fac_bert.corpora.splits import apply_budget, hold_out
from fac_bert.platforms.columns import ReadOptions
from tests import toy

ROWS = [
    {"text": "road gone", "label": "roads", "rationale": "gone"},
    {"text": "N/A", "label": "None", "rationale": ""},
]
EXPECTED = {"text": ["road gone", "N/A"], "label": ["roads", "None"], "rationale": [[[5, 9]], None]}


def contents(corpus):
    return corpus.remove_columns("origin").to_dict()


@pytest.fixture
def load_csv(tmp_path):
    def load(content, **options):
        (tmp_path / "posts.csv").write_text(content)
        return load_corpus(tmp_path / "posts.csv", ReadOptions(**options))

    return load


@pytest.mark.parametrize("in_folder", [False, True])
@pytest.mark.parametrize("extension", ["csv", "jsonl", "parquet"])
def test_a_file_and_a_repository_of_it_give_one_corpus(tmp_path, monkeypatch, extension, in_folder):
    # A folder of data files is read by the same calls as a dataset on the Hub.
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "cache")
    path = tmp_path / "repository" / f"train.{extension}"
    path.parent.mkdir()
    getattr(Dataset.from_list(ROWS), f"to_{extension.removesuffix('l')}")(path)
    assert contents(load_corpus(path.parent if in_folder else path)) == EXPECTED


def test_a_saved_dataset_gives_class_names_and_the_split_that_is_asked_for(tmp_path):
    data = Dataset.from_list(ROWS).cast_column("label", ClassLabel(names=["None", "roads"]))
    DatasetDict(train=data, dev=data.select([1])).save_to_disk(tmp_path)
    assert contents(load_corpus(tmp_path)) == EXPECTED
    assert load_corpus(tmp_path, ReadOptions(split="dev"))["label"][:] == ["None"]
    with pytest.raises(FacBertError, match=r"no split 'test' \(found: train, dev\).*--split"):
        load_corpus(tmp_path, usual_split="test")


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("data/posts.csv", "was not found"),
        ("nepal", "corpus name .sample, nequake, thagupit"),
        ("someone/posts", "can't be loaded as a dataset"),
    ],
)
def test_data_that_is_not_there_is_named(source, message):
    with pytest.raises(FacBertError, match=f"{source} .*{message}"):
        load_corpus(source)


def test_the_corrected_label_wins_unless_another_is_named(load_csv):
    content = "Tweet_Text,label,Corrected_Label\nroad gone,old,new\n"
    assert load_csv(content)["label"][:] == ["new"]
    assert load_csv(content, label_column="LABEL")["label"][:] == ["old"]
    with pytest.raises(FacBertError, match=r"no column 'why'.*--rationale-column"):
        load_csv(content, rationale_column="why")


def test_labels_that_look_false_are_classes_and_a_blank_is_counted(tmp_path, caplog):
    rows = [{"text": "a", "label": label} for label in (0, 1, None, 1.0, " ")]
    corpus = labelled_only(load_corpus(toy.write_jsonl(tmp_path / "posts.jsonl", rows)))
    assert corpus["label"][:] == ["0", "1", "1"]
    assert "left out 2 post(s) with no label: row 3, row 5" in caplog.text


def test_a_label_typed_in_another_case_is_the_same_class(load_csv):
    assert load_csv("text,label\na,Roads \nb,roads\nc,roads\n")["label"][:] == ["roads"] * 3


def test_unmatched_snippets_are_counted_with_their_rows(load_csv, caplog):
    corpus = load_csv('text,label,rationale\nroad gone,a,gone\nroof gone,a,"wall\ndoor"\n')
    assert corpus["rationale"][:] == [[[5, 9]], None]
    assert "2 rationale snippet(s) don't match their post" in caplog.text
    assert "row 2 (line 3)" in caplog.text


def test_a_span_outside_its_text_names_its_row(load_csv):
    with pytest.raises(FacBertError, match=r"row 1 \(line 2\): the span 5-40 is empty or outside"):
        load_csv('text,label,rationale\nroad gone,a,"[[5, 40]]"\n')


def test_a_models_highlight_is_not_taken_for_a_human_rationale(load_csv):
    assert load_csv('text,label,rationale_spans\nroad,a,"[[0,4]]"\n')["rationale"][0] == [[0, 4]]
    guessed = load_csv('text,label,predicted_label,rationale_spans\nroad,a,a,"[[0,4]]"\n')
    assert guessed["rationale"][0] is None


@pytest.fixture(scope="module")
def corpus():
    labels = ["a"] * 60 + ["b"] * 30 + ["c"] * 8 + ["d"] * 2
    rows = [{"text": f"post {i}", "label": x, "rationale": "post"} for i, x in enumerate(labels)]
    return load_corpus(Dataset.from_list(rows))


def annotated(corpus):
    return {row["text"]: row["label"] for row in corpus if row["rationale"]}


def test_the_budget_is_stratified_seeded_and_nested(corpus):
    half = annotated(apply_budget(corpus, 0.5, seed=1))
    assert Counter(half.values()) == {"a": 30, "b": 15, "c": 4, "d": 1}
    assert (
        half == annotated(apply_budget(corpus, 0.5, 1)) != annotated(apply_budget(corpus, 0.5, 2))
    )
    assert annotated(apply_budget(corpus, 0.1, 1)).keys() < half.keys()


def test_the_budget_is_a_share_of_all_posts_not_of_the_annotated(corpus):
    half = apply_budget(corpus, 0.5, seed=1)
    assert len(annotated(apply_budget(half, 0.2, seed=3))) == 20
    assert annotated(apply_budget(half, 0.9, seed=3)) == annotated(half)


def test_holding_out_loses_no_post_and_keeps_each_class_on_both_sides(corpus):
    rest, held = hold_out(corpus, 0.1, seed=0)
    assert Counter(held["label"][:]) == {"a": 6, "b": 3, "c": 1, "d": 1}
    assert sorted(rest["text"][:] + held["text"][:]) == sorted(corpus["text"][:])
