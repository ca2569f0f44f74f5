"""The event: overlapping exports, kills, a full disk, the cost of adding, and of a plain run.

    python -m benchmarks.event exports                     # needs FAC_BERT_DATA
    python -m benchmarks.event --model FAST kills adding
    python -m benchmarks.event --model FAST --small-disk FOLDER disk
    python -m benchmarks.event --model STUDENT --against CHECKOUT plain

Each part replaces its own figures in results/arriving/event.json.
"""

import argparse
import csv
import gzip
import json
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing, suppress
from itertools import islice, pairwise
from pathlib import Path
from statistics import median
from typing import Any

import xlsxwriter

from benchmarks.arriving import FIRST_ID, Figures, export, invented, processor, running
from benchmarks.cost import command_cost
from benchmarks.records import RESULTS, data_folder, save_record

STREAM = "streams/hagupit_2014-12-03_04.csv.gz"
EXPORTS, OVERLAP_SHARE = 10, 0.3
KILLS, KILLED_POSTS = 20, 5000  # More for each run.
EVENT_SIZES, ADDED_POSTS = (1000, 100_000), 100
PLAIN_POSTS, REPEATS = 100_000, 5
ANSWERS = "predicted_label, confidence, rationale_spans, urgency, need_spans, place_spans"


def query(event: Path, statement: str) -> list[Any]:
    with closing(sqlite3.connect(event)) as database:
        return database.execute(statement).fetchall()


def exports(flags: argparse.Namespace, work: Path) -> Figures:
    """In four formats and in no order. Every third has no ids."""
    with gzip.open(stream := data_folder() / STREAM, "rt", encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    step, order = -(-len(rows) // EXPORTS), random.Random(0).sample(range(EXPORTS), EXPORTS)
    given = 0
    for number in order:
        part = rows[number * step : round((number + 1 + OVERLAP_SHARE) * step)]
        if number % 3 == 1:
            part = [{"Date": row["created_at"], "Message": row["text"]} for row in part]
        path = _saved(part, work / f"{number}.{('csv', 'jsonl', 'xlsx', 'json')[number % 4]}")
        command_cost("classify", path, "--model", flags.model, "--out", work / "e.sqlite")
        given += len(part)
    command_cost("classify", stream, "--model", flags.model, "--out", work / "whole.jsonl")
    with (work / "whole.jsonl").open(encoding="utf-8") as lines:
        whole = Counter(
            json.dumps([row["text"], row["created_at"], *map(row.get, ANSWERS.split(", "))])
            for row in map(json.loads, lines)
        )
    found = Counter(
        json.dumps([text, at.replace("T", " "), label, *map(_unpacked, rest)])
        for text, at, label, *rest in query(
            work / "e.sqlite", f"SELECT text, post_time, {ANSWERS} FROM results"
        )
    )
    differing = {"lacking": (whole - found).total(), "extra": (found - whole).total()}
    return {"rows_given": given, "posts": len(rows), "in_event": found.total()} | differing


def kills(flags: argparse.Namespace, work: Path) -> Figures:
    """Each run has more posts, and is killed at a random moment. Every other one follows."""
    generator, source, event = random.Random(0), work / "posts.jsonl", work / "e.sqlite"
    options, count = ["--model", flags.model, "--out", event], KILLED_POSTS
    seconds = command_cost("classify", export(source, count), *options)["seconds"]
    states: list[tuple[int, int]] = []
    while len(states) < KILLS:
        follow = ["--follow"] * (len(states) % 2)
        with running(export(source, count := count + KILLED_POSTS), *options, *follow) as process:
            with suppress(subprocess.TimeoutExpired):
                process.wait(generator.uniform(0.3, 1 + len(states) / 3) * seconds)
            is_killed = process.poll() is None
        if is_killed:
            states += query(event, "SELECT count(*), count(status) FROM results")
    command_cost("classify", source, *options)
    shrank = sum(a[0] > b[0] or a[1] > b[1] for a, b in pairwise(states))
    found = {"kills": len(states), "stored_and_answered": states, "times_it_shrank": shrank}
    return found | _errors(event, count)


def disk(flags: argparse.Namespace, work: Path) -> Figures:
    """The run is repeated on a disk that is too small, and then finished on a larger one."""
    source, event = export(work / "posts.jsonl", 50_000), flags.small_disk / "e.sqlite"
    command: list[Any] = [
        sys.executable,
        "-m",
        "fac_bert",
        "classify",
        source,
        "--model",
        flags.model,
    ]
    runs = [subprocess.run([*command, "--out", event], capture_output=True) for _ in range(2)]
    named = sum(run.returncode == 1 and b"the disk is full" in run.stderr for run in runs)
    ((stored,),) = query(moved := Path(shutil.move(event, work)), "SELECT count(*) FROM posts")
    command_cost("classify", source, "--model", flags.model, "--out", moved)
    return {"runs_that_said_it_was_full": named, "stored": stored} | _errors(moved, 50_000)


def adding(flags: argparse.Namespace, work: Path) -> Figures:
    """Whole commands, with their start. The model's time is that of the same posts to a file."""
    figures: Figures = {}
    model = ["--model", flags.model, "--out"]
    for size in EVENT_SIZES:
        event, costs, plain = work / f"{size}.sqlite", [], []
        filling = command_cost("classify", export(work / "posts.jsonl", size), *model, event)
        lines = islice(invented(size + REPEATS * ADDED_POSTS), size, None)
        for _ in range(REPEATS):
            (new := work / "new.jsonl").write_text("".join(islice(lines, ADDED_POSTS)))
            costs.append(command_cost("classify", new, *model, event))
            plain.append(command_cost("classify", new, *model, work / "plain.jsonl")["seconds"])
        seconds = median(cost["seconds"] for cost in costs)
        figures[str(size)] = {
            "filling": filling,
            "seconds": seconds,
            "seconds_beside_the_model": seconds - median(plain),
            "peak_memory_mb": max(cost["peak_memory_mb"] for cost in costs),
            "file_mb": event.stat().st_size / 2**20,
        } | _errors(event, size + REPEATS * ADDED_POSTS)
    return figures


def plain(flags: argparse.Namespace, work: Path) -> Figures:
    """File to file, by turns with another checkout of fac-bert."""
    source, figures = export(work / "posts.jsonl", PLAIN_POSTS), {}
    command: list[Any] = [
        sys.executable,
        "-m",
        "fac_bert",
        "classify",
        source,
        "--model",
        Path(flags.model).resolve(),
    ]
    for extension in ("jsonl", "csv"):
        times: dict[Path, list[float]] = {Path.cwd(): [], flags.against: []}
        for checkout in [*times] * REPEATS:
            start = time.perf_counter()
            subprocess.run([*command, "--out", work / f"out.{extension}"], cwd=checkout, check=True)
            times[checkout].append(time.perf_counter() - start)
        ours, other = map(median, times.values())
        figures[extension] = {"seconds": ours, "other_seconds": other, "ratio": ours / other}
    return figures


def _saved(rows: list[dict[str, str]], path: Path) -> Path:
    if path.suffix == ".xlsx":
        with xlsxwriter.Workbook(path) as book:
            sheet = book.add_worksheet()
            for at, cells in enumerate([rows[0], *(row.values() for row in rows)]):
                for column, cell in enumerate(cells):
                    sheet.write_string(at, column, cell)
        return path
    with path.open("w", encoding="utf-8", newline="") as file:
        if path.suffix == ".csv":
            csv.writer(file).writerows([rows[0], *(row.values() for row in rows)])
        else:
            file.write("\n".join(map(json.dumps, rows if path.suffix == ".jsonl" else [rows])))
    return path


def _unpacked(cell: Any) -> Any:
    return json.loads(cell) if isinstance(cell, str) else cell


def _errors(event: Path, posts: int) -> Figures:
    rows = query(event, "SELECT post_id FROM results WHERE status IS NOT NULL")
    ids = Counter(int(id_) - FIRST_ID for (id_,) in rows)
    lost, doubled = len(set(range(posts)) - set(ids)), ids.total() - len(ids)
    return {"posts": posts, "lost": lost, "doubled": doubled}


def main() -> None:
    parts = {part.__name__: part for part in (exports, kills, disk, adding, plain)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="+", choices=parts)
    parser.add_argument("--model", default="builtin")
    parser.add_argument("--small-disk", type=Path, help="a folder with about 20 MB free")
    parser.add_argument("--against", type=Path, help="a checkout of another release")
    flags, folder = parser.parse_args(), RESULTS.with_name("arriving")
    for name in flags.parts:
        with tempfile.TemporaryDirectory() as work:
            figures = parts[name](flags, Path(work)) | {"processor": processor()}
        earlier = json.loads(path.read_bytes()) if (path := folder / "event.json").exists() else {}
        save_record("event", earlier | {name: figures}, folder)


if __name__ == "__main__":
    main()
