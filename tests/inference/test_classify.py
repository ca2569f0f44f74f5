import json
import shutil

import pytest
from datasets import Dataset
from pyarrow import parquet

import fac_bert
from fac_bert import FacBertError
from tests import toy

RESULT_COLUMNS = ["predicted_label", "confidence", "rationale_spans", "rationale_text", "status"]


def test_every_row_comes_out_in_order_with_its_own_columns(model_folder, tmp_path):
    texts = ["🌊 today road collapsed", "", "x" * 500_000, "ጎርፍ", None, "children missing"]
    rows = [{"id": 1900000000000000001 + i, "Text": t, "at": {"x": i}} for i, t in enumerate(texts)]
    source, out = toy.write_jsonl(tmp_path / "posts.jsonl", rows), tmp_path / "new" / "out.jsonl"
    assert fac_bert.classify(source, model=model_folder, out=out) is None
    found = toy.read_jsonl(out)
    assert [list(row) for row in found] == [
        ["id", "Text", "at", *RESULT_COLUMNS, "classified_by"]
    ] * 6
    assert [dict(list(row.items())[:3]) for row in found] == rows
    assert [row["status"] for row in found] == [
        "ok",
        "empty",
        "too_long",
        "unreadable",
        "empty",
        "ok",
    ]
    assert [row["predicted_label"] for row in found] == ["roads", None, None, None, None, "rescue"]
    assert [row["rationale_spans"] for row in found[1:]] == [[], [], [], [], [[0, 16]]]


def test_classify_gives_the_pipelines_results(model_folder, classifier, monkeypatch):
    monkeypatch.setattr("fac_bert.inference.predict.CHUNK_CHARACTERS", 200)
    texts = [row["text"] for row in toy.posts(30, seed=2)] + ["road @ann_demo collapsed"]
    rows = fac_bert.classify(texts, model=model_folder)
    for row, expected in zip(rows, classifier(texts), strict=True):
        assert row["predicted_label"] == expected["label"]
        assert row["confidence"] == pytest.approx(expected["score"], abs=1e-5)
        assert row["rationale_spans"] == [[s["start"], s["end"]] for s in expected["rationale"]]
    assert rows[-1]["rationale_text"] == "road … collapsed"


def test_several_files_keep_all_their_columns(model_folder, tmp_path):
    (tmp_path / "a.csv").write_text("id,text\n007,road collapsed\n")
    files = [
        tmp_path / "a.csv",
        toy.write_jsonl(tmp_path / "b.jsonl", [{"post": "family stranded"}]),
    ]
    fac_bert.classify(files, model=model_folder, out=tmp_path / "out.parquet")
    found = parquet.read_table(tmp_path / "out.parquet").to_pydict()
    assert (found["id"], found["post"]) == (["007", None], [None, "family stranded"])
    assert found["predicted_label"] == ["roads", "rescue"]
    with pytest.raises(FacBertError, match="Path objects"):
        fac_bert.classify(list(map(str, files)), model=model_folder)


def test_a_column_that_the_results_need_takes_a_prefix(model_folder):
    rows = [{"text": "road collapsed", "status": "new"}]
    with pytest.raises(FacBertError, match=r"column status.*--prefix"):
        fac_bert.classify(rows, model=model_folder)
    [row] = fac_bert.classify(rows, model=model_folder, prefix="model_")
    assert (row["status"], row["model_status"]) == ("new", "ok")


def test_no_posts_give_no_rows(model_folder):
    assert fac_bert.classify([], model=model_folder) == []


@pytest.mark.parametrize("name", ["model.safetensors", "tokenizer_config.json", "config.json"])
@pytest.mark.parametrize("damage", [lambda path: path.unlink(), lambda path: path.write_text("{")])
def test_a_damaged_model_is_refused(model_folder, tmp_path, name, damage):
    folder = shutil.copytree(model_folder, tmp_path / "model")
    damage(folder / name)
    with pytest.raises(FacBertError, match="a fac-bert model"):
        fac_bert.classify(["help"], model=folder)


def test_a_folders_own_code_is_not_run(model_folder, tmp_path):
    folder = shutil.copytree(model_folder, tmp_path / "model")
    for path in folder.glob("*.py"):
        path.write_text("raise SystemExit")
    settings = json.loads((folder / "tokenizer_config.json").read_bytes())
    settings["auto_map"] = {"AutoTokenizer": ["modeling_fac_bert.Tokenizer", None]}
    (folder / "tokenizer_config.json").write_text(json.dumps(settings))
    assert fac_bert.classify(["road collapsed"], model=folder)[0]["predicted_label"] == "roads"


def test_evaluate_counts_every_row_and_maps_labels_by_name(model_folder):
    rows = [
        {"text": "road collapsed today", "label": "Roads", "rationale": "road"},
        {"text": "...", "label": "roads", "rationale": None},
        {"text": "family stranded", "label": None, "rationale": None},
    ]
    scores = fac_bert.evaluate(Dataset.from_list(rows), model=model_folder)
    assert scores["per_class"] == {
        "roads": {"precision": 1, "recall": 0.5, "f1": 2 / 3, "posts": 2}
    }
    assert (scores["token_f1"], scores["all_words_floor"]) == (2 / 3, 1 / 2)
    assert (scores["posts"], scores["unlabelled"]) == (3, 1)
    assert scores["statuses"] == {"ok": 1, "empty": 1}


def test_the_papers_rationale_length_comes_from_the_phase_1_model(paper_folder, tmp_path):
    folder = shutil.copytree(paper_folder, tmp_path / "model")
    marks_everything = fac_bert.FacBertModel.from_pretrained(paper_folder / "phase1")
    marks_everything.tagger.output.bias.data.fill_(100)
    marks_everything.save_pretrained(folder / "phase1")
    scores = fac_bert.evaluate(Dataset.from_list(toy.posts(30)), model=folder)
    assert scores["phase2_at_phase1_length"]["token_f1"] == scores["all_words_floor"]
    assert scores["token_f1"] > scores["all_words_floor"]


@pytest.mark.parametrize("folder", ["model_folder", "exported_folder"])
def test_each_class_can_have_a_column_of_probabilities(folder, request, classifier, tmp_path):
    texts, out = ["road collapsed", "", "two people trapped"], tmp_path / "out.parquet"
    model = request.getfixturevalue(folder)
    fac_bert.classify(texts, model=model, out=out, probabilities=True, prefix="m_")
    rows = parquet.read_table(out).to_pylist()
    for row, expected in zip(rows[::2], classifier(texts[::2], top_k=None), strict=True):
        for each in expected:
            assert row[f"m_probability_{each['label']}"] == pytest.approx(each["score"], abs=1e-4)
    assert [rows[1][f"m_probability_{label}"] for label in toy.PHRASES] == [None] * 3
