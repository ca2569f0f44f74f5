"""fac-bert's back ends, from file to file."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import fac_bert
from benchmarks.speed.steps import TEACHER
from benchmarks.speed.timing import MIN_SECONDS, posts_per_second
from fac_bert.cli.interpreter import tuned_for_blocks
from fac_bert.corpora.sources import open_streams, read_tables
from fac_bert.event.jobs.bulk import BulkJob
from fac_bert.inference.backends import open_backend
from fac_bert.inference.engines import EngineChoice
from fac_bert.inference.labelling import Backend, Engine, Labeller
from fac_bert.model.results import Result
from fac_bert.platforms.columns import ReadOptions
from fac_bert.training.student.agreement import agreement


@dataclass(kw_only=True)
class _Loaded(EngineChoice):
    """The model is loaded already, no word has been seen yet, and no repeat is looked for."""

    backend: Backend

    @contextmanager
    def open(self) -> Iterator[Engine]:
        yield Labeller(self.backend)


def export(work: Path, model: str, name: str, int8: bool) -> dict[str, Any]:
    from fac_bert.inference.export.run import export

    export(work / model, work / name, int8=int8, overwrite=True)
    return {}


def distill(work: Path) -> dict[str, Any]:
    from fac_bert.training.student.run import distill

    start = time.perf_counter()
    folders: dict[str, Any] = {"model": work / TEACHER, "out": work / "student"}
    record = distill(work / "pool.csv", options=ReadOptions(), overwrite=True, **folders)
    return {"seconds": time.perf_counter() - start, **record}


def speed(
    work: Path, posts: Path, _: None, name: str, seconds: float = MIN_SECONDS
) -> dict[str, Any]:
    engine, options = _Loaded(work / name, backend=open_backend(work / name)), ReadOptions()
    Labeller(engine.backend).label(["The first batch also warms up."])

    def run() -> None:
        job = BulkJob(open_streams(posts, options, usual_split="test"), engine, options)
        with tuned_for_blocks():
            job.write(work / "labelled" / name / posts.name)

    count = open_streams(posts, options, usual_split="test")[0].count
    return {"posts": count, "posts_per_second": posts_per_second(run, count, seconds)}


def quality(work: Path, name: str) -> dict[str, Any]:
    """Scores on the test posts, and an export's agreement with the model on the timed ones."""
    scores = fac_bert.evaluate(work / "test.jsonl", model=work / name)
    found = {score: scores[score] for score in ("macro_f1", "token_f1")}
    if name.startswith("onnx"):  # Not a student's, which has learned from those posts.
        reference, own = (_written(work / "labelled" / each) for each in (TEACHER, name))
        texts = list(reference)
        found["agreement"] = agreement(texts, list(reference.values()), [own[t] for t in texts])
        del found["agreement"]["per_class"]
    return found


def _written(folder: Path) -> dict[str, Result]:
    files = sorted(folder.glob("*.csv"))
    tables = read_tables(files, ReadOptions(text_column="text"), usual_split="test")
    return {
        row["text"]: Result(
            row["predicted_label"], None, json.loads(row["rationale_spans"]), row["status"]
        )
        for table in tables
        for row in table.rows
    }
