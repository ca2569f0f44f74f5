"""A pack's `__main__.py`: `python FILE [FOLDER]` installs fac-bert with no network.

It runs where there is only Python, of any version, so it has nothing but the standard library and
no syntax newer than 3.7's.
"""

from __future__ import annotations

import argparse
import json
import os
import platform
import subprocess
import sys
import sysconfig
import tempfile
import venv
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

CONTENTS_FILE = "contents.json"
WHEELS = "wheels"
DAMAGED = "is damaged, or is no pack of fac-bert's. Copy it again."
SYSTEMS = {"Darwin": "macOS"}
# From its wheel, as `ensurepip` does. On Windows, a program that is called pip can't install pip.
RUN_PIP = (
    "import runpy, sys; sys.path.insert(0, sys.argv.pop(1)); "
    "runpy.run_module('pip', run_name='__main__', alter_sys=True)"
)


def this_computer() -> str:
    """What compiled wheels must have been built for."""
    system = SYSTEMS.get(platform.system(), platform.system())
    # On Windows, `machine` is the processor's even for a Python that was built for another.
    machine = sysconfig.get_platform() if os.name == "nt" else platform.machine()
    return f"Python {sys.version_info.major}.{sys.version_info.minor} on {system} ({machine})"


def checked_contents(file: Path) -> dict[str, Any] | None:
    """None unless every byte of the pack agrees with the zip's checksums."""
    try:
        with ZipFile(file) as pack:
            return None if pack.testzip() else dict(json.loads(pack.read(CONTENTS_FILE)))
    except (BadZipFile, EOFError, KeyError, NotImplementedError, RuntimeError, ValueError):
        return None


def main() -> None:
    parser = argparse.ArgumentParser(description="Install fac-bert, with no network.")
    usual = Path.home() / "fac-bert-offline"
    parser.add_argument("folder", nargs="?", type=Path, default=usual, help="default: %(default)s")
    file, folder = Path(sys.argv[0]).absolute(), parser.parse_args().folder.absolute()
    try:
        _check(file, folder)
        print(f"Installing fac-bert in {folder}.", flush=True)
        commands = _install(file, folder)
    except OSError as error:
        sys.exit(f"error: {error.filename or folder}: {error.strerror}.")
    if subprocess.call([str(commands / "python"), "-I", "-m", "fac_bert", "unpack", str(file)]):
        sys.exit(1)
    print(f"Done. The command is {commands / 'fac-bert'}")


def _check(file: Path, folder: Path) -> None:
    contents = checked_contents(file)
    if not contents:
        sys.exit(f"error: {file} {DAMAGED}")
    if contents["computer"] != this_computer():
        sys.exit(
            f"error: {file.name} is for {contents['computer']}, and this is {this_computer()}. "
            "Run it with that Python, or pack again on a computer like this one."
        )
    if folder.is_dir() and any(folder.iterdir()) and not (folder / "pyvenv.cfg").is_file():
        sys.exit(f"error: {folder} has other files. Name a new folder after {file.name}.")


def _install(file: Path, folder: Path) -> Path:
    """Returns the folder of the environment's commands."""
    venv.create(folder, symlinks=os.name != "nt")  # Without pip, which Debian's Python can't add.
    commands = folder / ("Scripts" if os.name == "nt" else "bin")
    with tempfile.TemporaryDirectory(dir=folder) as scratch, ZipFile(file) as pack:
        names = [name for name in pack.namelist() if name.startswith(f"{WHEELS}/")]
        wheels = [pack.extract(name, scratch) for name in names]
        pip = next(wheel for wheel in wheels if Path(wheel).name.startswith("pip-"))
        # Isolated from the user's settings, which may name an index or another place to install.
        command = [str(commands / "python"), "-I", "-c", RUN_PIP, pip, "--isolated"]
        flags = ["--quiet", "--no-index", "--no-deps", "--force-reinstall"]
        if subprocess.call([*command, "install", *flags, *names], cwd=scratch):
            sys.exit(
                "error: pip failed, and says why above. If a wheel isn't supported, this system "
                "is older than the one that packed. Pack again on one like it."
            )
    return commands


if __name__ == "__main__":
    main()
