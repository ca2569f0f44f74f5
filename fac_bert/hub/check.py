"""Whether the files to be published are enough, in a process with no network and no cache."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import fac_bert
from fac_bert.corpora.examples import INVENTED_POSTS
from fac_bert.errors import FacBertError
from fac_bert.model.folder import CODE_FILES, Files
from fac_bert.model.pipeline import FacBertPipeline
from modeling_fac_bert import FacBertModel

PREDICT = """
import json, pathlib, sys
folder, posts = pathlib.Path(sys.argv[1]), json.loads(sys.argv[2])
sys.modules.update(dict.fromkeys(sys.argv[3:]))
from transformers import pipeline
results = pipeline("text-classification", model=str(folder), trust_remote_code=True)(posts)
print(json.dumps([result["label"] for result in results]))
"""


def check_in_clean_process(files: Files, model: FacBertModel | None, work: Path) -> None:
    """`model` is what the files should agree with, or None for an export."""
    folder = work / "model"
    folder.mkdir()
    for name, content in files.items():
        if isinstance(content, Path):
            shutil.copyfile(content, folder / name)
    if model is None:  # It has no code of its own, and only this package runs it.
        fac_bert.classify(INVENTED_POSTS, model=folder)
        return
    installed = [path.stem for path in Path(fac_bert.__file__).parents[1].glob(CODE_FILES)]
    settings = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    process = subprocess.run(
        [sys.executable, "-c", PREDICT, folder, json.dumps(INVENTED_POSTS), "fac_bert", *installed],
        env=settings | {"HF_HOME": str(work / "cache"), "HF_HUB_OFFLINE": "1"},
        cwd=work,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        errors="replace",
    )
    remedy = "Nothing was uploaded. Restore the folder's files, or save the model again."
    if process.returncode:
        reason = (process.stderr.strip().splitlines() or ["it was killed"])[-1]
        raise FacBertError(f"the model doesn't load without fac-bert ({reason:.200}). {remedy}")
    labels = json.loads(process.stdout.splitlines()[-1])
    expected = FacBertPipeline(model)(INVENTED_POSTS)
    differing = sum(each["label"] != label for each, label in zip(expected, labels, strict=True))
    if differing > 1:  # One may be a near tie, in half precision.
        raise FacBertError(f"the model's own code gives other labels than fac-bert. {remedy}")
