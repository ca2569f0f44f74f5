"""The main job, on any system: a wheel in a new environment makes a report of a raw file.

python .ci/plain.py [ENVIRONMENT]
"""

import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
HAS_NO_TORCH = "import importlib.util, sys; sys.exit(importlib.util.find_spec('torch') is not None)"

with tempfile.TemporaryDirectory() as scratch:
    environment = Path(sys.argv[1]).resolve() if sys.argv[1:] else Path(scratch, "environment")
    venv.create(environment, with_pip=True, symlinks=os.name != "nt")
    commands = environment / ("Scripts" if os.name == "nt" else "bin")

    def run(name: str, *arguments: object) -> None:
        """Outside the checkout, so that only what the wheel has can be imported."""
        subprocess.run([commands / name, *map(str, arguments)], cwd=scratch, check=True)

    run("pip", "wheel", "--quiet", "--no-deps", ROOT)
    shutil.rmtree(ROOT / "build")  # A later wheel would get the files that are left there.
    run("pip", "install", "--quiet", "--only-binary", ":all:", *Path(scratch).glob("*.whl"))
    run("python", "-c", HAS_NO_TORCH)
    run("fac-bert", "report", ROOT / "docs" / "tutorial" / "export.csv", "--out", "report.html")
    if "Belize" not in Path(scratch, "report.html").read_text(encoding="utf-8"):
        sys.exit("The report lacks the posts.")
