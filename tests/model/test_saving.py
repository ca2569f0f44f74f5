import json
import os
import pickle
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import AutoTokenizer, PreTrainedTokenizerFast, configuration_utils

from configuration_fac_bert import FORMAT_VERSION
from fac_bert import FacBertModel, FacBertPipeline, classify
from fac_bert.model.processing import prepare_tokenizer

FIXTURES = Path(__file__).parents[1] / "fixtures"
TEXTS = ["footbridge gone, two people trapped", "@relief_demo can't cross 🌊 #RiverFlood"]


def with_generic_tokenizer(folder):
    """As the built-in model has."""
    model = FacBertModel.from_pretrained(folder)
    rules, special = model.tokenizer.backend_tokenizer, model.tokenizer.special_tokens_map
    model.tokenizer = prepare_tokenizer(PreTrainedTokenizerFast(tokenizer_object=rules, **special))
    return model


def test_a_generic_tokenizer_is_saved_so_that_transformers_4_reads_it(model_folder, tmp_path):
    model = pickle.loads(pickle.dumps(with_generic_tokenizer(model_folder)))
    FacBertPipeline(model).save_pretrained(tmp_path)
    settings = json.loads((tmp_path / "tokenizer_config.json").read_bytes())
    assert settings["tokenizer_class"] == "PreTrainedTokenizerFast"


def test_a_copied_folder_predicts_offline_without_this_project(trained_by, other_python, tmp_path):
    student = FacBertModel.from_pretrained(FIXTURES / "format_3" / "student")
    student.save_pretrained(tmp_path / "student")
    with_generic_tokenizer(FIXTURES / "format_5" / "finders").save_pretrained(tmp_path / "finders")
    sources = [trained_by("default"), trained_by("paper")]
    sources += [tmp_path / "student", tmp_path / "finders"]
    # Its code is an earlier release's, which needs a recent library.
    if other_python == sys.executable and hasattr(configuration_utils, "SubConfigSpec"):
        sources.append(FIXTURES / "format_1" / "default")
    folders = [shutil.copytree(source, tmp_path / f"m{i}") for i, source in enumerate(sources)]
    finished = subprocess.run(
        [
            other_python,
            Path(__file__).with_name("without_project.py"),
            json.dumps(TEXTS),
            *folders,
        ],
        cwd=tmp_path,
        env=os.environ | {"HF_HOME": str(tmp_path / "empty")},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
    )
    assert finished.returncode == 0, finished.stderr
    for source, found in zip(sources, json.loads(finished.stdout), strict=True):
        model = FacBertModel.from_pretrained(source)
        logits = model(**model.tokenizer(TEXTS, padding=True, return_tensors="pt")).logits
        torch.testing.assert_close(torch.tensor(found["logits"]), logits)
        for remote, local in zip(found["results"], FacBertPipeline(model)(TEXTS), strict=True):
            assert (remote["label"], remote["score"]) == (
                local["label"],
                pytest.approx(local["score"], abs=1e-5),
            )
            assert [s["text"] for s in remote["rationale"]] == [
                s["text"] for s in local["rationale"]
            ]


@pytest.mark.parametrize(
    ("version", "recipe"),
    [
        (version, recipe)
        for version in range(1, FORMAT_VERSION + 1)
        for recipe in ["default", "paper", *["student", "export"] * (version >= 3)]
        + ["finders"] * (version >= 4)
        + ["finders_export"] * (version >= 5)
    ],
)
def test_a_model_of_every_format_version_gives_its_recorded_outputs(version, recipe):
    folder = FIXTURES / f"format_{version}"
    expected = json.loads((folder / "expected.json").read_bytes())[recipe]
    found = classify([row["text"] for row in expected], model=folder / recipe)
    for row in expected:
        for name in row.keys() & {"confidence", "urgency"}:
            row[name] = row[name] and pytest.approx(row[name], abs=1e-4)
    unnamed = {"classified_by": None}
    assert [row | unnamed for row in found] == [row | unnamed for row in expected]


def code_in(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.py")}


def test_saving_over_an_earlier_save_leaves_todays_code_and_the_users_own(model, tmp_path):
    model.save_pretrained(tmp_path / "fresh")
    folder = shutil.copytree(FIXTURES / "format_4" / "default", tmp_path / "used")
    shutil.copy(folder / "voting_fac_bert.py", folder / "dropped_fac_bert.py")
    shutil.copy(tmp_path / "fresh" / "words_fac_bert.py", folder / "renamed_fac_bert.py")
    (folder / "run_fac_bert.py").write_bytes(b"print('mine')")
    model.save_pretrained(folder)
    model.config.save_pretrained(folder)
    found, expected = code_in(folder), code_in(tmp_path / "fresh")
    assert found.pop("run_fac_bert.py") == b"print('mine')"
    assert found.pop("configuration_fac_bert.py") in expected.pop("configuration_fac_bert.py")
    assert found == expected


def test_python_started_inside_a_saved_folder_can_use_it(model, tmp_path):
    model.save_pretrained(tmp_path)
    script = f"import fac_bert; print(fac_bert.classify({TEXTS}, model='.')[0]['predicted_label'])"
    command = [sys.executable, "-W", "error::ImportWarning", "-c", script]
    finished = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert finished.stdout.split() == ["rescue"], finished.stderr


def test_loading_changes_no_tensor(trained_folder):
    saved = load_file(trained_folder / "model.safetensors")
    torch.testing.assert_close(
        dict(FacBertModel.from_pretrained(trained_folder).state_dict()), saved, rtol=0, atol=0
    )


def test_gru_weights_that_share_one_buffer_are_all_saved(model, tmp_path):
    # As cuDNN leaves them after a run on a GPU.
    weights = list(model.tagger.gru.parameters())
    buffer = torch.cat([weight.detach().flatten() for weight in weights])
    for weight, part in zip(weights, buffer.split([w.numel() for w in weights]), strict=True):
        weight.data = part.view_as(weight)
    model.save_pretrained(tmp_path)
    torch.testing.assert_close(load_file(tmp_path / "model.safetensors"), dict(model.state_dict()))


def test_a_gru_that_the_file_lacks_is_initialised(model, tmp_path):
    model.save_pretrained(tmp_path)
    weights = {name: value for name, value in model.state_dict().items() if ".gru." not in name}
    save_file(weights, tmp_path / "model.safetensors", {"format": "pt"})
    torch.use_deterministic_algorithms(True)  # Fills uninitialised memory with NaN.
    try:
        gru = FacBertModel.from_pretrained(tmp_path).tagger.gru
    finally:
        torch.use_deterministic_algorithms(False)
    assert all(0 < weight.abs().max() < 1 for weight in gru.parameters())


def test_bertweet_pieces_survive_every_way_of_saving(paper_folder, tmp_path):
    FacBertModel.from_pretrained(paper_folder).save_pretrained(tmp_path / "model")
    classifier = FacBertPipeline(FacBertModel.from_pretrained(tmp_path / "model"))
    classifier.save_pretrained(tmp_path / "pipeline")
    for folder in (tmp_path / "model", tmp_path / "pipeline"):
        tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        assert type(tokenizer).__name__ == "BertweetTokenizer"
        assert tokenizer.tokenize("footbridge trapped") == ["footbridge", "trapped"]


def test_damaged_bertweet_merges_are_refused(paper_folder, tmp_path):
    folder = shutil.copytree(paper_folder, tmp_path / "model")
    merges = folder / "bpe.codes"
    merges.write_text(merges.read_text().replace(" 1\n", "\n"))
    with pytest.raises(ValueError, match=r"bpe\.codes was damaged"):
        FacBertModel.from_pretrained(folder)


def test_a_folder_holds_no_pickle_local_path_or_post(trained_folder):
    files = [path for path in trained_folder.rglob("*") if path.is_file()]
    assert {path.suffix for path in files} <= {
        ".json",
        ".md",
        ".py",
        ".safetensors",
        ".txt",
        ".codes",
    }
    for path in files:
        assert str(trained_folder.parent).encode() not in path.read_bytes(), path
        assert b"footbridge gone" not in path.read_bytes(), path
