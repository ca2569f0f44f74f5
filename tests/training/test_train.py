import json
import random
import shutil

import pytest
from datasets import Dataset

import fac_bert
from fac_bert.corpora.corpus import load_corpus
from fac_bert.training.calibration import fit_temperature
from fac_bert.training.job import Job
from fac_bert.training.preparing import prepare
from tests import toy


@pytest.fixture
def train(encoder, tmp_path):
    def run(rows, **options):
        usual = {"out": tmp_path / "model", "encoder": encoder, "epochs": 1}
        return fac_bert.train(Dataset.from_list(rows), **usual | options)

    return run


def test_both_recipes_learn_classes_and_rationales(trained_folder):
    scores = fac_bert.evaluate(Dataset.from_list(toy.posts(60, seed=1)), model=trained_folder)
    assert scores["macro_f1"] > 0.95
    assert min(scores["token_f1"], scores["phase1"]["token_f1"]) > scores["all_words_floor"] + 0.2


def test_the_budget_covers_training_and_validation_together(trained_folder):
    record = json.loads((trained_folder / "training.json").read_bytes())
    assert record["training_posts"] + record["validation"]["posts"] == 240
    assert record["training_rationales"] + record["validation"]["rationales_scored"] == 120


@pytest.mark.parametrize(
    ("width", "options", "rates"),
    [
        (32, {}, [3e-4, 1.5e-4]),
        (768, {}, [7.5e-5, 3.75e-5]),
        (768, {"learning_rate": 1e-3}, [1e-3, 1e-3]),
        (768, {"recipe": "paper"}, [2e-5, 2e-5]),
    ],
)
def test_the_default_recipe_slows_a_wider_encoder(train, tmp_path, width, options, rates):
    train(toy.posts(18), encoder=toy.save_encoder(tmp_path / "encoder", size=width), **options)
    folders = (tmp_path / "model" / "phase1", tmp_path / "model")
    records = [json.loads((folder / "training.json").read_bytes()) for folder in folders]
    assert [record["arguments"]["learning_rate"] for record in records] == pytest.approx(rates)


def test_a_seed_gives_the_same_model_again(train, tmp_path):
    weights = []
    for seed in (1, 1, 2):
        train(toy.posts(30), seed=seed, overwrite=True)
        weights.append((tmp_path / "model" / "model.safetensors").read_bytes())
    assert weights[0] == weights[1] != weights[2]


def test_with_no_rationales_it_says_so_and_still_highlights(train, tmp_path, caplog):
    scores = train(toy.posts(90), rationale_budget=0, epochs=25, learning_rate=3e-3)
    assert "phase 1 is skipped" in caplog.text
    assert scores["macro_f1"] > 0.8
    assert scores["token_f1"] is None
    [row] = fac_bert.classify(["so we hear family stranded today"], model=tmp_path / "model")
    assert 0 < len(row["rationale_text"]) < len(row["text"])


def test_validation_data_may_have_labels_only(train):
    validation = Dataset.from_list(toy.posts(9, seed=1)).remove_columns("rationale")
    scores = train(toy.posts(30), validation_data=validation)
    assert (scores["posts"], len(scores["per_class"]), scores["token_f1"]) == (9, 3, None)


def test_posts_that_cannot_be_learned_from_are_reported_once(train, caplog):
    unusable = [{"text": text, "label": "roads", "rationale": []} for text in ("", "a" * 20_001)]
    train([*unusable, *toy.posts(30)])
    assert caplog.text.count("2 post(s) whose status is empty or too_long: row 1, row 2") == 1


def test_windows_grow_to_hold_the_training_posts_up_to_the_encoders_limit(train, tmp_path):
    words = random.Random(0).choices(toy.OTHER_WORDS.split(), k=200)  # A repetition is read once.
    train([row | {"text": ", ".join([row["text"], *words])} for row in toy.posts(9)])
    assert fac_bert.FacBertConfig.from_pretrained(tmp_path / "model").window_tokens == 128


def test_overwriting_replaces_the_model_and_nothing_else(train, paper_folder, tmp_path):
    folder = shutil.copytree(paper_folder, tmp_path / "model")
    (folder / "notes.txt").write_text("mine")
    train(toy.posts(30), overwrite=True)
    assert (folder / "notes.txt").read_text() == "mine"
    assert not (folder / "bpe.codes").exists()
    assert fac_bert.FacBertConfig.from_pretrained(folder).vote_source == "token"


def test_a_model_that_appears_during_training_is_not_replaced(train, tmp_path, monkeypatch):
    other = tmp_path / "model" / "model.safetensors"
    monkeypatch.setattr("fac_bert.training.run.announce", lambda _: other.write_text("other"))
    with pytest.raises(fac_bert.FacBertError, match="meanwhile"):
        train(toy.posts(30))
    assert other.read_text() == "other"
    assert len(list(other.parent.glob("training-*/model.safetensors"))) == 1


def test_a_named_rationale_column_serves_the_validation_data_if_it_is_there(train):
    rows = [row | {"why": row["rationale"], "rationale": None} for row in toy.posts(12)]
    for validation, scored in ((rows, 12), ([{"text": "help", "label": "roads"}], 0)):
        options = {"validation_data": Dataset.from_list(validation), "rationale_column": "why"}
        assert train(rows, overwrite=True, **options)["rationales_scored"] == scored


def test_a_failed_training_leaves_the_old_model(train, model_folder, tmp_path):
    folder = shutil.copytree(model_folder, tmp_path / "model")
    with pytest.raises(fac_bert.FacBertError, match="diverged"):
        train(toy.posts(60), overwrite=True, learning_rate=1e30, epochs=2)
    assert {path.name for path in folder.iterdir()} == {
        path.name for path in model_folder.iterdir()
    }
    assert (folder / "training.json").read_bytes() == (model_folder / "training.json").read_bytes()


def test_another_models_tagger_marks_the_posts_that_people_did_not(either_folder, encoder):
    rows = [
        {"text": f"we hear {phrase} near the market {n}", "label": label, "rationale": None}
        for n in ("today", "here", "so")
        for label, phrase in (("north", "footbridge gone"), ("south", "family stranded"))
    ]
    data = Dataset.from_list([rows[0] | {"rationale": "market"}, *rows[1:]])
    job = Job(data=data, validation_data=data, encoder=encoder, rationales_from=either_folder)
    prepared = prepare(job)
    marked = [row["text"][slice(*row["rationale"][0])] for row in prepared.train]
    assert marked == ["market", *["family stranded", "footbridge gone"] * 3][:6]
    assert sum(map(bool, prepared.validation["rationale"][:])) == 1
    record = prepared.record()
    assert (record["model_labelled_rationales"], record["rationales_from"]) == (
        5,
        either_folder.name,
    )


def test_borrowed_rationales_are_learned_and_never_scored_as_peoples(train, model_folder, tmp_path):
    rows = [row | {"rationale": None} for row in toy.posts(30)]
    assert train(rows, rationales_from=model_folder)["token_f1"] is None
    assert (tmp_path / "model" / "phase1" / "config.json").exists()


def test_a_model_without_a_sound_tagger_lends_no_rationales(train, paper_folder, tmp_path):
    spoiled = shutil.copytree(paper_folder, tmp_path / "a", ignore=shutil.ignore_patterns("phase1"))
    with pytest.raises(fac_bert.FacBertError, match="spoils the tagger"):
        train(toy.posts(30), rationales_from=spoiled)
    train(toy.posts(30), rationale_budget=0, out=tmp_path / "b")
    with pytest.raises(fac_bert.FacBertError, match="has no tagger"):
        train(toy.posts(30), rationales_from=tmp_path / "b")


def test_the_temperature_brings_confidence_down_to_accuracy(model):
    model.config.full_confidence_words = 0
    rows = toy.posts(200, seed=2)
    wrong = {"rescue": "roads", "roads": toy.IRRELEVANT, toy.IRRELEVANT: "rescue"}
    for row in rows[::4]:
        row["label"] = wrong[row["label"]]
    model.config.temperature = fit_temperature(model, load_corpus(Dataset.from_list(rows)))
    results = fac_bert.FacBertPipeline(model)([row["text"] for row in rows])
    assert sum(each["score"] for each in results) / 200 == pytest.approx(0.75, abs=0.04)


def test_a_trained_model_keeps_its_fitted_temperature(trained_folder):
    record = json.loads((trained_folder / "training.json").read_bytes())
    assert fac_bert.FacBertConfig.from_pretrained(trained_folder).temperature != 1
    assert record["validation"]["calibration_error"] < 0.15
