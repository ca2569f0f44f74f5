"""The rules of docs/architecture.md."""

import ast
import os
import re
import shutil
import subprocess
import sys
import tomllib
from graphlib import TopologicalSorter
from pathlib import Path

import pytest
from transformers.dynamic_module_utils import get_relative_imports

from fac_bert.model.copies import write_code

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
MODEL_FILES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts): path
    for path in (*ROOT.glob("*_fac_bert.py"), *ROOT.glob("fac_bert/model/**/[a-z]*.py"))
}
# What an installation of torch and transformers has.
ALLOWED = {*sys.stdlib_module_names, "huggingface_hub", "numpy", "torch", "transformers"}


def lint_imports(root):
    command = [Path(sys.executable).with_name("lint-imports"), "--no-cache"]
    settings = os.environ | {"PYTHONPATH": str(root)}
    return subprocess.run(command, cwd=root, env=settings, capture_output=True, text=True)


def test_imports_point_down_the_layers():
    process = lint_imports(ROOT)
    assert process.returncode == 0, process.stdout


def test_an_import_against_the_layers_is_noticed(tmp_path):
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    shutil.copytree(
        ROOT / "fac_bert", tmp_path / "fac_bert", ignore=shutil.ignore_patterns("*.pyc")
    )
    (tmp_path / "fac_bert" / "store" / "wrong.py").write_text("import fac_bert.inference.engines")
    process = lint_imports(tmp_path)
    assert process.returncode == 1
    assert "fac_bert.store is not allowed to import fac_bert.inference" in process.stdout


def test_the_page_lists_the_layers_in_the_order_that_is_checked():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    layers = " | ".join(settings["tool"]["importlinter"]["contracts"][0]["layers"]).split(" | ")
    folders = [name for name in layers if (ROOT / "fac_bert" / name).is_dir()]
    assert re.findall(r"^\| \d+ \| `(\w+)/`", PAGE, re.MULTILINE) == folders


def test_the_top_has_only_the_four_files_of_the_design():
    assert {path.stem for path in ROOT.glob("*.py")} == {
        *("configuration_fac_bert", "modeling_fac_bert", "train_phase1", "train_phase2")
    }


@pytest.mark.parametrize("name", MODEL_FILES)
def test_a_model_file_needs_only_torch_transformers_and_other_model_files(name):
    # The configuration can be saved alone, and `transformers` then copies no other file.
    siblings = () if name == "configuration_fac_bert" else MODEL_FILES
    for node in ast.walk(ast.parse(MODEL_FILES[name].read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            assert {alias.name.split(".")[0] for alias in node.names} <= ALLOWED
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0
            assert node.module in siblings or node.module.split(".")[0] in ALLOWED


def test_the_page_lists_every_model_file():
    listed = set(re.findall(r"^\| `model/(\w+)", PAGE, re.MULTILINE))
    assert listed == {name.split(".")[2] for name in MODEL_FILES if "." in name}


def test_the_copies_suit_the_oldest_transformers(tmp_path):
    """It fetches only what the file that it loads names, and never returns from a circle."""
    write_code(tmp_path)
    named = {path.stem: set(get_relative_imports(path)) for path in tmp_path.iterdir()}
    assert len(named) == len(MODEL_FILES)
    assert named["modeling_fac_bert"] == named.keys() - {"modeling_fac_bert"}
    needed = named["pipeline_fac_bert"]
    assert needed >= {"decoding_fac_bert"}.union(*(named[name] for name in needed))
    TopologicalSorter(named).prepare()


def test_every_test_that_the_page_names_exists():
    tests = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("tests/**/test_*.py"))
    named = re.findall(r"`(test_\w+)`", PAGE)
    assert named
    assert [name for name in named if f"def {name}(" not in tests] == []
