import pytest
import torch

import fac_bert
from fac_bert import FacBertError
from fac_bert.store.folders import read_record
from fac_bert.store.loading import load_model
from fac_bert.training.job import Job
from fac_bert.training.preparing import prepare
from tests import toy

NEEDS = [
    {"text": f"need {thing} {filler}", "label": "needs", "rationale": [f"need {thing}"]}
    for thing in ("tarps", "water")
    for filler in toy.FILLERS
]
GENTLE = {"epochs": 1, "learning_rate": 1e-6}


def labels_of(texts, model):
    return [row["predicted_label"] for row in fac_bert.classify(texts, model=model)]


def test_a_new_class_is_learned_and_the_old_ones_stay(command, model_folder, tmp_path):
    sheet = toy.write_jsonl(tmp_path / "sheet.jsonl", toy.posts(45, seed=3) + NEEDS)
    out = tmp_path / "model"
    flags = ["--init-from", model_folder, "--out", out, "--epochs", 25, "--learning-rate", 3e-3]
    status, _, errors = command("train", sheet, *flags)
    assert status == 0
    assert "New classes: needs." in errors
    texts = ["need tarps", "road collapsed", "family stranded", "lovely pizza"]
    assert labels_of(texts, out) == ["needs", "roads", "rescue", "irrelevant"]
    assert read_record(out)["init_from"] == "default"
    assert load_model(out).config.irrelevant_label == "irrelevant"


def test_before_any_step_the_old_classes_have_their_old_votes(either_folder, tmp_path):
    rows = [
        row | {"label": row["label"].upper()} for row in toy.posts(30) if row["label"] != "roads"
    ]
    sheet = toy.write_jsonl(tmp_path / "sheet.jsonl", rows + NEEDS[:1])
    prepared, old = prepare(Job(data=sheet, init_from=either_folder)), load_model(either_folder)
    assert prepared.model.config.labels == ["irrelevant", "needs", "rescue", "roads"]
    assert prepared.job.recipe == either_folder.name
    inputs = old.tokenizer("road collapsed today", return_tensors="pt")
    torch.testing.assert_close(prepared.model(**inputs).votes[..., [0, 2, 3]], old(**inputs).votes)


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ([], ["boats", "irrelevant", "needs", "rescue", "roads"]),
        (["--replace-classes"], ["boats", "needs", "roads"]),
    ],
)
def test_classes_that_a_sheet_of_mostly_new_ones_lacks_are_kept_unless_asked(
    command, model_folder, tmp_path, flags, expected
):
    boats = [{"text": f"boat ready {filler}", "label": "boats"} for filler in toy.FILLERS]
    roads = [row for row in toy.posts(15) if row["label"] == "roads"]
    sheet = toy.write_jsonl(tmp_path / "sheet.jsonl", NEEDS + boats + roads)
    out = tmp_path / "model"
    gentle = ["--epochs", 1, "--learning-rate", 1e-6]
    status, _, errors = command(
        "train", sheet, "--init-from", model_folder, "--out", out, *gentle, *flags
    )
    assert status == 0, errors
    config = load_model(out).config
    assert config.labels == expected
    assert config.irrelevant_label == (None if flags else "irrelevant")
    assert ("add --replace-classes" in errors) == (not flags)
    if not flags:
        assert labels_of(["family stranded", "lovely pizza"], out) == ["rescue", "irrelevant"]


def test_labels_alone_keep_the_highlights_and_rationales_bring_them(
    model_folder, encoder, tmp_path
):
    bare = [{"text": row["text"], "label": row["label"]} for row in toy.posts(30)]
    bare = toy.write_jsonl(tmp_path / "bare.jsonl", bare)
    fac_bert.train(bare, out=tmp_path / "kept", init_from=model_folder, **GENTLE)
    (row,) = fac_bert.classify(["we hear road collapsed today"], model=tmp_path / "kept")
    assert row["rationale_text"] == "road collapsed"

    fac_bert.train(bare, out=tmp_path / "plain", encoder=encoder, **GENTLE)
    marked = toy.write_jsonl(tmp_path / "marked.jsonl", toy.posts(30))
    fac_bert.train(marked, out=tmp_path / "taught", init_from=tmp_path / "plain", **GENTLE)
    rules = [load_model(tmp_path / name).config.highlight_rule for name in ("plain", "taught")]
    assert rules == ["above_mean_attention", "expected_f1"]


def test_what_cannot_go_on_is_refused(model_folder, exported_folder, posts_file, tmp_path):
    refusals = [
        ({"init_from": exported_folder}, "is an export"),
        ({"init_from": toy.FIXTURES / "format_3" / "student"}, "is a student"),
        ({"encoder": "some/encoder"}, "Leave out --encoder"),
        ({"learning_rate": 1e30, "epochs": 2, "rationale_budget": 0}, "phase 2 diverged"),
        ({"init_from": None, "replace_classes": True}, "Add --init-from"),
        ({"recipe": "paper"}, "Leave out --recipe"),
        ({"out": model_folder, "overwrite": True}, "holds the model itself"),
    ]
    for options, message in refusals:
        with pytest.raises(FacBertError, match=message):
            fac_bert.train(posts_file, **{"out": tmp_path, "init_from": model_folder} | options)
