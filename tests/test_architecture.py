"""The rules of docs/architecture.md."""

import ast
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
MODEL_FILES = sorted(ROOT.glob("*_fac_bert.py"))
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


@pytest.mark.parametrize("path", MODEL_FILES, ids=lambda path: path.name)
def test_a_model_file_needs_only_torch_transformers_and_its_siblings(path):
    imported = set()
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            imported.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            imported.add(node.module)
    assert {name.split(".")[0] for name in imported} <= ALLOWED | {f.stem for f in MODEL_FILES}
    assert f"`{path.name}`" in PAGE
    assert path.stem in (ROOT / "setup.cfg").read_text(encoding="utf-8").split()


@pytest.mark.parametrize("entry", ["modeling_fac_bert", "pipeline_fac_bert"])
def test_a_file_that_transformers_loads_names_every_file_that_it_needs(entry):
    def named_in(name):
        source = (ROOT / f"{name}.py").read_text(encoding="utf-8")
        return set(re.findall(r"from \.(\w+) import", source))

    named = named_in(entry)
    assert named
    assert set().union(*map(named_in, named)) - named == set()


def test_every_test_that_the_page_names_exists():
    tests = "".join(path.read_text(encoding="utf-8") for path in ROOT.glob("tests/**/test_*.py"))
    named = re.findall(r"`(test_\w+)`", PAGE)
    assert named
    assert [name for name in named if f"def {name}(" not in tests] == []
