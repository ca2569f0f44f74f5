import json
import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file

import fac_bert
from fac_bert.cli.scripts import main
from fac_bert.model.folder import COMPANION_FILES
from fac_bert.training.job import Job
from fac_bert.training.phases import phase_arguments
from fac_bert.training.recipes import RECIPES
from tests import toy
from tests.training.launching import check_equal_ranks, launch, launch_two_ranks, record

ROOT = Path(__file__).parents[2]


@pytest.fixture
def script(tmp_path, monkeypatch, encoder, posts_file):
    monkeypatch.chdir(tmp_path)

    def run(phase, flags):
        usual = ["--data", str(posts_file), "--num_train_epochs", "2"]
        if "--phase1_dir" not in flags:
            usual += ["--encoder", str(encoder)]
        return main(phase, usual + flags.split())

    return run


def test_a_script_needs_no_data_or_folder(tmp_path, encoder):
    finished = launch(tmp_path, ROOT / "train_phase1.py", "--encoder", encoder, "--max_steps", 2)
    assert "the bundled sample is used" in finished.stderr
    assert finished.stdout.startswith("Validation: 70 posts")
    assert record(tmp_path / "runs" / "phase1")["training_posts"] == 630


@pytest.mark.parametrize("recipe", ["default", "paper"])
def test_two_ranks_end_with_equal_weights(tmp_path, encoder, recipe):
    finished = launch_two_ranks(tmp_path, encoder, recipe)
    assert finished.stderr.count("phase 1 runs first") == 1
    check_equal_ranks(tmp_path, "cpu")


@pytest.mark.parametrize("phase", [1, 2])
def test_a_resumed_run_ends_like_an_unbroken_one(script, phase, capsys):
    assert script(phase, "--output_dir whole --save_steps 19 --bf16 false") == 0
    shutil.copytree("whole", "broken", ignore=shutil.ignore_patterns("checkpoint-28"))
    Path("broken/model.safetensors").unlink()
    capsys.readouterr()
    resume = "--output_dir broken --resume_from_checkpoint true --bf16 false"
    assert script(phase, f"{resume} --rationale_budget 0.5") == 1
    assert "had other training posts" in capsys.readouterr().err
    assert script(3 - phase, resume) == 1
    assert "of the other phase" in capsys.readouterr().err
    assert script(phase, resume) == 0
    assert "epoch 1:" not in capsys.readouterr().err
    torch.testing.assert_close(
        load_file("broken/model.safetensors"), load_file("whole/model.safetensors")
    )


def test_a_run_is_resumed_with_its_own_settings_not_todays_recipe(script, monkeypatch):
    earlier = "--class_weight 0 --layer_rate_decay 1 --token_dropout 0 --bf16 false"
    with monkeypatch.context() as patch:
        patch.setitem(RECIPES, "default", replace(RECIPES["default"], config={}))
        assert script(1, f"--output_dir whole {earlier}") == 0
    shutil.copytree("whole", "broken", ignore=shutil.ignore_patterns("checkpoint-28"))
    stored = record("broken")
    for name in ("class_weight", "layer_rate_decay", "token_dropout"):
        del stored["arguments"][name]
    Path("broken/training.json").write_text(json.dumps(stored))
    assert script(1, "--output_dir broken --resume_from_checkpoint true --bf16 false") == 0
    torch.testing.assert_close(
        load_file("broken/model.safetensors"), load_file("whole/model.safetensors")
    )


def test_a_refused_run_removes_no_model(script, model_folder):
    shutil.copytree(model_folder, "mine")
    assert script(1, "--output_dir other") == 0
    assert script(1, "--output_dir mine --resume_from_checkpoint other/checkpoint-14") == 1
    assert script(1, "--output_dir mine --overwrite --rationale_budget 0") == 1
    assert record("mine") == record(model_folder)
    assert Path("mine/model.safetensors").exists()


def test_a_run_that_stopped_in_its_first_steps_can_be_overwritten(script, model_folder):
    Path("runs/phase2/phase1").mkdir(parents=True)
    shutil.copy(model_folder / "phase1" / "training.json", "runs/phase2/phase1")
    assert script(2, "--overwrite") == 0


def files(folder):
    return {p.relative_to(folder): p.read_bytes() for p in Path(folder).rglob("*") if p.is_file()}


@pytest.mark.parametrize("phase", [1, 2])
def test_an_overwritten_model_stays_until_the_new_one_is_whole(
    script, model_folder, monkeypatch, phase
):
    def stop(*_):
        raise KeyboardInterrupt

    shutil.copytree(model_folder, "mine")
    Path("mine/checkpoint-99").mkdir()
    Path("mine/notes.txt").write_text("mine")
    before, flags = files("mine"), "--save_steps 19 --bf16 false"
    with monkeypatch.context() as patch:
        patch.setattr("fac_bert.training.phases.score_saved_model", stop)
        assert script(phase, f"--output_dir mine --overwrite {flags}") != 0
    shutil.rmtree("mine/unfinished-model/checkpoint-28")
    assert before.items() <= files("mine").items()

    resume = "--output_dir mine --overwrite --resume_from_checkpoint true"
    assert script(phase, f"{resume} {flags}") == 0
    assert script(phase, f"--output_dir whole {flags}") == 0
    assert {*files("mine")} == {*files("whole"), Path("notes.txt")}
    assert {*os.listdir("mine")} == {*os.listdir("whole"), "notes.txt"}
    torch.testing.assert_close(
        load_file("mine/model.safetensors"), load_file("whole/model.safetensors")
    )


@pytest.mark.parametrize("source", ["mine/phase1", "mine"])
def test_overwriting_keeps_the_phase_1_that_it_starts_from(script, model_folder, source):
    shutil.copytree(model_folder if "/" in source else model_folder / "phase1", "mine")
    assert script(2, f"--output_dir mine --overwrite --phase1_dir {source}") == 0
    assert Path("mine/checkpoint-28").is_dir()
    torch.testing.assert_close(
        load_file("mine/phase1/model.safetensors"),
        load_file(model_folder / "phase1" / "model.safetensors"),
    )


def test_a_checkpoint_is_a_complete_model(script, tmp_path):
    encoder = toy.save_encoder(tmp_path / "bertweet", "bertweet")
    assert script(2, f"--output_dir run --encoder {encoder}") == 0
    for path in Path("run").iterdir():
        if path.is_file() and path.name not in (*COMPANION_FILES, "config.json"):
            assert Path("run/checkpoint-28", path.name).read_bytes() == path.read_bytes()
    kept, final = (
        json.loads(Path(f, "config.json").read_bytes()) for f in ("run/checkpoint-28", "run")
    )
    assert kept == final | {"temperature": 1}  # It is fitted when training ends.
    assert Path("run/checkpoint-28/pipeline_fac_bert.py").is_file()


def test_phase_2_takes_the_split_and_recipe_of_phase_1_and_keeps_it(script):
    assert script(1, "--output_dir one --recipe paper --rationale_budget 0.3 --seed 7") == 0
    assert script(2, "--output_dir two --phase1_dir one --alignment-weight=0.25") == 0
    assert record("two")["training_sha256"] == record("one")["training_sha256"]
    assert (record("two")["recipe"], record("two")["arguments"]["alignment_weight"]) == (
        "paper",
        0.25,
    )
    torch.testing.assert_close(
        load_file("two/phase1/model.safetensors"), load_file("one/model.safetensors")
    )
    assert fac_bert.classify(["road collapsed"], model="two/checkpoint-14")[0]["status"] == "ok"


def test_phase_2_may_have_other_classes_than_phase_1(script, model_folder, capsys):
    rows = [row for row in toy.posts(60) if row["label"] != toy.IRRELEVANT]
    toy.write_jsonl(Path("two.jsonl"), rows)
    assert script(2, f"--data two.jsonl --phase1_dir {model_folder / 'phase1'}") == 0
    config = fac_bert.FacBertConfig.from_pretrained("runs/phase2")
    assert (config.label2id, config.irrelevant_label) == ({"rescue": 0, "roads": 1}, None)
    assert "Phase 1 had other training posts" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--output_dir {model}", "already holds a model"),
        ("--resume_from_checkpoint true", "no checkpoint to resume"),
        ("--phase1_dir {model}", "has had phase 2 already"),
        ("--phase1_dir {model}/phase1 --recipe paper", "Leave out --recipe"),
        ("--phase1_dir {model}/phase1 --encoder other", "Leave out --encoder"),
        ("--per_device_train_batch_size 0", "above 0"),
        ("--phase1_dir nowhere", "was not found"),
        ("--load_best_model_at_end --eval_strategy no", "training arguments are refused"),
    ],
)
def test_a_scripts_mistake_is_one_line(script, model_folder, capsys, flags, message):
    capsys.readouterr()
    assert script(2, flags.format(model=model_folder)) == 1
    [line] = capsys.readouterr().err.splitlines()
    assert message in line


def test_an_untrained_contextual_classifier_does_not_teach():
    def teaching(**given):
        return phase_arguments(Job(data="sample"), 2, given).teaching_weight

    assert (teaching(), teaching(context_weight=0)) == (1, 0)
    assert teaching(context_weight=0, teaching_weight=2) == 2
