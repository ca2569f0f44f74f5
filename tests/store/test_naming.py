import json
import re
import shutil

import pytest
from huggingface_hub import HfApi

from fac_bert.inference.export.run import export
from fac_bert.store import locating
from fac_bert.store.naming import is_model_name, model_name, same_answers, same_model
from tests import toy
from tests.hub.conftest import hub  # noqa: F401


def hash_of(source):
    return model_name(source).rpartition("@")[2]


def change_last_byte(path):
    content = path.read_bytes()
    path.write_bytes(content[:-1] + bytes([content[-1] ^ 1]))


def test_a_moved_model_keeps_its_hash_and_other_weights_change_it(model_folder, tmp_path):
    moved = shutil.copytree(model_folder, tmp_path / "flood")
    (moved / "README.md").write_text("Another card.")
    assert re.fullmatch("default@[0-9a-f]{10}", model_name(model_folder))
    assert model_name(moved) == f"flood@{hash_of(model_folder)}"
    change_last_byte(moved / "model.safetensors")
    assert hash_of(moved) != hash_of(model_folder)


def test_the_built_in_name_survives_windows_line_ends_but_not_another_encoder(
    monkeypatch, tmp_path
):
    name = model_name("builtin")
    assert name.startswith("builtin@")
    monkeypatch.setattr(locating, "PACK", pack := shutil.copytree(locating.PACK, tmp_path / "pack"))
    for path in pack.glob("*.json"):
        path.write_text(path.read_text("utf-8"), "utf-8", newline="\r\n")
    assert model_name("builtin") == name
    (pack / "encoder.json").write_text('{"name": "demo/other"}')
    assert model_name("builtin") != name


def test_an_export_has_its_models_hash(model_folder, exported_folder, tmp_path):
    export(model_folder, tmp_path, int8=True)
    assert hash_of(exported_folder) == hash_of(model_folder)
    assert hash_of(tmp_path) == hash_of(model_folder) + "-int8"


def test_an_earlier_export_is_named_after_its_own_files(tmp_path):
    stored = toy.FIXTURES / "format_4" / "export"
    assert "model_hash" not in json.loads((stored / "config.json").read_bytes())
    copy = shutil.copytree(stored, tmp_path / "copy")
    assert hash_of(copy) == hash_of(stored)
    change_last_byte(copy / "model.onnx")
    assert hash_of(copy) != hash_of(stored)


def test_a_model_on_the_hub_has_the_hash_of_its_folder(hub, model_folder):  # noqa: F811
    HfApi().create_repo("demo/flood")
    HfApi().upload_folder(repo_id="demo/flood", folder_path=model_folder)
    expected = f"demo/flood@{hash_of(model_folder)}"
    assert model_name("demo/flood") == expected
    assert model_name(locating.at_revision("demo/flood", "main", None)) == expected


@pytest.mark.parametrize(
    ("other", "answers", "model"),
    [
        ("me@home/b@0123456789", True, True),
        ("a@0123456789-int8", False, True),
        ("a@012345678a", False, False),
        ("", False, False),
    ],
)
def test_names_are_compared_by_their_hashes(other, answers, model):
    assert same_answers("a@0123456789", other) == answers
    assert same_model("a@0123456789", other) == model


def test_a_users_own_cell_is_not_taken_for_a_name():
    assert is_model_name("builtin@3fa9c2d1e0")
    assert not any(map(is_model_name, [None, 3, "Ana", "ana@example.org", "@0123456789"]))
