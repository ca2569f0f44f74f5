"""Where a model's corrections and its retrained successor are kept between runs."""

import hashlib
import os
import re
from pathlib import Path

from fac_bert.formats.disk.replacing import writing
from fac_bert.store.locating import ModelSource, public_name

VARIABLE = "FAC_BERT_CORRECTIONS"


class Workspace:
    """Each model has its own, since another model has other classes."""

    def __init__(self, model: ModelSource) -> None:
        name = re.sub(r"[^\w.-]+", "--", public_name(model))
        if os.path.exists(model):  # Many a folder is called "model".
            name += "-" + hashlib.sha256(os.fsencode(Path(model).resolve())).hexdigest()[:6]
        top = Path(os.environ.get(VARIABLE) or Path.home() / "fac-bert-corrections")
        self.folder = top.absolute() / name
        self.sheet = self.folder / "corrections.csv"
        self.kept_model, self.new_model = self.folder / "model", self.folder / "new-model"

    def create(self) -> None:
        """Not before there is something to keep. It holds posts, so it is private."""
        with writing(self.folder):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
