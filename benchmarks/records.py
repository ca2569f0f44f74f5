"""What the benchmarks of the analyst's tools share."""

import json
import os
from pathlib import Path
from typing import Any

RESULTS = Path(__file__).parents[1] / "results" / "triage"


def data_folder() -> Path:
    return Path(os.environ["FAC_BERT_DATA"])


def save_record(name: str, figures: dict[str, Any], folder: Path = RESULTS) -> None:
    """Print the figures and keep them. A record holds no post."""
    rounded = json.loads(json.dumps(figures), parse_float=lambda text: round(float(text), 4))
    text = json.dumps(rounded, indent=1) + "\n"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name}.json").write_text(text, encoding="utf-8")
    print(text)
