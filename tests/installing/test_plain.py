"""The plain package, in a process where no extra can be imported."""

import configparser
import json
import re
import subprocess
import sys
from pathlib import Path

import pyarrow as pa
import pytest
from datasets import ClassLabel, Dataset
from pyarrow import parquet

import fac_bert
from fac_bert import requirements
from fac_bert.errors import EXTRAS
from fac_bert.installing import extras

ROOT = Path(__file__).parents[2]
ABSENT = sorted({"pandas", *(module for modules in EXTRAS.values() for module in modules)})
# Answers each line of its input with the exit status, output and errors of that command.
PROGRAM = f"""
import contextlib, io, json, pydoc, sys
from importlib.machinery import PathFinder

class Without(PathFinder):
    @classmethod
    def find_spec(cls, name, *others):
        return None if name in {ABSENT} else super().find_spec(name, *others)

sys.meta_path[sys.meta_path.index(PathFinder)] = Without
import fac_bert
from fac_bert.cli import main, process, scripts

def run(first, *rest):
    if first == "python":
        return process.run_command(lambda: print(eval(*rest)))
    return scripts.main(1, rest) if first == "train_phase1.py" else main.main([first, *rest])

for line in sys.stdin:
    output, errors = io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(output), contextlib.redirect_stderr(errors):
        status = run(*json.loads(line))
    print(json.dumps([status, output.getvalue(), errors.getvalue()]), flush=True)
"""


@pytest.fixture(scope="module")
def plain():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", PROGRAM], **pipes) as process:

        def run(*arguments):
            print(json.dumps(list(map(str, arguments))), file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        yield run


@pytest.mark.parametrize(
    ("line", "extra"),
    [
        ("demo --out OUT", "train"),
        ("train POSTS --out OUT", "train"),
        ("train_phase1.py --output_dir OUT", "train"),
        ("evaluate POSTS --model builtin", "train"),
        ("distill POSTS --model builtin --out OUT", "train"),
        ("export --model builtin --out OUT", "train"),
        ("publish --model builtin --repo demo/floods --dry-run", "train"),
        ("audit POSTS --model builtin --out OUT", "audit"),
        ("reproduce in-domain --tiny --out OUT", "audit"),
        ("classify POSTS --model MODEL --out OUT.sqlite", "train"),
        ("classify POSTS --engine ray --out OUT.csv", "ray"),
        ("classify demo/posts --out OUT.csv", "train"),
        ("suggest POSTS --model MODEL --out OUT.csv", "train"),
        ("report POSTS --model MODEL --out OUT.html", "train"),
        ("report POSTS --priority-model MODEL --out OUT.html", "train"),
        *((f"python fac_bert.{name}", "train") for name in fac_bert._NEEDS),
    ],
)
def test_what_needs_an_extra_says_so_in_one_line_before_any_work(
    plain, posts_file, model_folder, tmp_path, line, extra
):
    paths = {"POSTS": posts_file, "MODEL": model_folder, "OUT": tmp_path / "out"}
    words = [re.sub("POSTS|MODEL|OUT", lambda name: str(paths[name[0]]), w) for w in line.split()]
    status, output, errors = plain(*words)
    assert (status, output, list(tmp_path.iterdir())) == (1, "", [])
    assert re.fullmatch(f"error: .* Run `fac-bert install {extra}`.\n", errors)


@pytest.mark.parametrize(
    ("name", "out"), [("classify", "a.xlsx"), ("classify", "a.sqlite"), ("suggest", "a.csv")]
)
def test_an_export_needs_no_extra(plain, posts_file, exported_folder, tmp_path, name, out):
    assert plain(name, posts_file, "--model", exported_folder, "--out", tmp_path / out)[0] == 0
    assert (tmp_path / out).is_file()


def test_help_describes_the_names_that_are_there(plain):
    status, output, _ = plain("python", "pydoc.render_doc(fac_bert, renderer=pydoc.plaintext)")
    assert status == 0
    assert "classify(posts" in output


def test_parquet_of_datasets_and_of_pandas_is_read_without_them(plain, exported_folder, tmp_path):
    labelled = Dataset.from_dict({"text": ["two people trapped"], "label": [1]})
    labelled.cast_column("label", ClassLabel(names=["no", "yes"])).to_parquet(
        tmp_path / "a.parquet"
    )
    read = "__import__('fac_bert.formats.readers').formats.readers._class_names({})"
    schema = f"__import__('pyarrow.parquet').parquet.read_schema({str(tmp_path / 'a.parquet')!r})"
    assert plain("python", read.format(schema))[1] == "{'label': ['no', 'yes']}\n"

    times = pa.array([86_400_000_001_999], pa.timestamp("ns"))
    table = pa.table({"text": ["two people trapped"], "seen": times})
    parquet.write_table(table, tmp_path / "b.parquet")
    flags = ["--model", exported_folder, "--out", "-"]
    _, output, _ = plain("classify", tmp_path / "a.parquet", tmp_path / "b.parquet", *flags)
    assert re.search("1970-01-02.00:00:00.000001", output.splitlines()[1])


def test_every_extra_of_the_product_can_be_installed():
    settings = configparser.ConfigParser()
    settings.read(ROOT / "setup.cfg", encoding="utf-8")
    assert {*settings["options.extras_require"]} - {"benchmark", "dev"} == {*EXTRAS}
    assert not {*EXTRAS["train"]} & {*re.findall(r"\w+", settings["options"]["install_requires"])}


def test_install_asks_for_the_extras_packages_and_never_for_fac_bert(command, monkeypatch):
    listed = ["numpy>=2", 'torch>=2.11; extra == "train"', 'osmium>=4.1; extra == "osm"']
    monkeypatch.setattr(requirements, "requires", lambda _: listed)
    calls = []
    monkeypatch.setattr(extras, "pip", lambda *arguments: calls.append(arguments))
    assert command("install", "train")[0] == 0
    assert calls == [("install", "numpy>=2", "torch>=2.11")]
