"""`pack` and the two ways of taking it in, with no wheels to download and a stand-in model."""

import ast
import re
import subprocess
import sys
from functools import partial
from pathlib import Path
from zipfile import ZipFile

import pytest
from huggingface_hub import cached_assets_path

from fac_bert.inference.backends import BUILTIN_EXPORT
from fac_bert.installing import packing, starter, unpacking
from fac_bert.installing.wheel import write_wheel
from fac_bert.store.locating import PACK
from fac_bert.store.naming import model_hash

FILES = {"model.onnx": b"weights" * 1000, "more/guess.npz": b"\r\n"}


@pytest.fixture
def make_pack(command, monkeypatch, tmp_path):
    def make(release=None):
        model = tmp_path / "there" / (release or model_hash(PACK)) / BUILTIN_EXPORT
        for name, content in FILES.items():
            (model / name).parent.mkdir(parents=True, exist_ok=True)
            (model / name).write_bytes(content)
        monkeypatch.setattr(packing, "builtin_export", lambda: model)
        assert command("pack", "--out", tmp_path / "fac-bert.pyz")[0] == 0
        return tmp_path / "fac-bert.pyz"

    monkeypatch.setattr(packing, "has_extra", lambda _: False)
    monkeypatch.setattr(packing, "_wheels", lambda scratch, _: scratch)
    here = partial(cached_assets_path, assets_dir=tmp_path / "here")
    monkeypatch.setattr(unpacking, "cached_assets_path", here)
    return make


def started(pack, folder):
    process = subprocess.run([sys.executable, "-I", pack, folder], capture_output=True, text=True)
    assert process.returncode
    return process.stderr


def test_unpack_puts_the_whole_folder_where_the_model_is_looked_for(make_pack, command, tmp_path):
    pack = make_pack()
    assert [command("unpack", pack)[0] for _ in range(2)] == [0, 0]
    folder = tmp_path / "here" / "fac-bert" / "builtin" / model_hash(PACK) / BUILTIN_EXPORT
    files = filter(Path.is_file, folder.rglob("*"))
    assert {path.relative_to(folder).as_posix(): path.read_bytes() for path in files} == FILES


def test_a_changed_byte_is_noticed_before_anything_is_written(make_pack, command, tmp_path):
    pack = make_pack()
    pack.write_bytes(pack.read_bytes().replace(b"weights", b"weighty", 1))
    for errors in (command("unpack", pack)[2], started(pack, tmp_path / "here")):
        assert re.fullmatch("error: .* is damaged.*\n", errors)
    assert not (tmp_path / "here").exists()


def test_a_pack_that_was_cut_short_says_so(make_pack, command, tmp_path):
    pack = make_pack()
    pack.write_bytes(pack.read_bytes()[:-3000])
    assert "is damaged" in command("unpack", pack)[2]
    assert "cut short" in started(pack, tmp_path / "here")


def test_another_releases_model_is_refused(make_pack, command):
    assert "another release" in command("unpack", make_pack("0123456789"))[2]


def test_another_computer_is_told_what_the_pack_needs(make_pack, monkeypatch, tmp_path):
    monkeypatch.setattr(starter, "this_computer", lambda: "Python 3.99 on Windows (win-amd64)")
    errors = started(make_pack(), tmp_path / "here")
    assert re.fullmatch(r"error: .* is for Python 3.99 on Windows .*, and this is .*\n", errors)


def test_a_folder_of_other_files_is_left_alone(make_pack, tmp_path):
    assert "has other files" in started(make_pack(), tmp_path / "there")


def test_an_old_python_can_read_the_starter():
    ast.parse(Path(starter.__file__).read_text(encoding="utf-8"), feature_version=(3, 7))


def test_the_wheel_has_the_code_the_data_and_the_command(tmp_path):
    with ZipFile(write_wheel(tmp_path)) as wheel:
        names = {re.sub(r"^.*\.dist-info/", "", name) for name in wheel.namelist()}
    assert names >= {"METADATA", "RECORD", "WHEEL", "entry_points.txt", "modeling_fac_bert.py"}
    assert names >= {"fac_bert/cli/main.py", "fac_bert/store/builtin/pack/heads.safetensors"}
    assert not any(name.endswith(".pyc") for name in names)
