"""How soon `classify` finds real calls in a backlog: `python -m benchmarks.calls_first`.

It needs the test sets and the Hagupit stream in FAC_BERT_DATA. It times the whole command, from
its start, by watching the event. No setting was chosen on these calls.
"""

import argparse
import csv
import random
import sqlite3
import subprocess
import sys
import tempfile
import time
from bisect import bisect_left
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from statistics import mean, quantiles
from typing import Any

from benchmarks.builtin import rows_of
from benchmarks.calls import source_rows
from benchmarks.records import RESULTS, save_record
from fac_bert.cases.posts import CALL_URGENCY
from fac_bert.formats.table import Row
from fac_bert.inference.backends import builtin_export
from fac_bert.store.naming import model_name

HIDDEN, EARLY_SHARE = 200, 0.2
POLL_SECONDS = 0.1
FOUND = f"""SELECT post_id, turn FROM results JOIN turns ON post = post_number
    WHERE urgency > {CALL_URGENCY}"""


def real_calls() -> dict[str, list[str]]:
    """As people labelled them, whatever the model makes of them."""
    rows = {
        "turkey": [row for row in source_rows("turkey")[1::2] if row["call"]],
        "sms": [row for row in source_rows("messages") if row["request"] == "1"],
        "flood_rescue": [
            row for row in source_rows("philippines") if "SearchAndRescue" in row["categories"]
        ],
    }
    return {source: list(dict.fromkeys(row["text"] for row in own)) for source, own in rows.items()}


def backlog(seed: int) -> tuple[list[Row], dict[str, str]]:
    """The stream with a like number of each source's calls, and the source of each by its id."""
    rows, calls = rows_of("streams", "hagupit_2014-12-03_04.csv.gz"), real_calls()
    generator, sources = random.Random(seed), {}
    for texts in calls.values():
        generator.shuffle(texts)
    for number in range(HIDDEN):
        source = list(calls)[number % len(calls)]
        at, id_ = generator.randrange(len(rows)), str(10**17 + number)
        rows.insert(at, rows[at] | {"tweet_id": id_, "text": calls[source].pop()})
        sources[id_] = source
    return rows, sources


def watch(posts: Path, event: Path) -> list[tuple[int, float]]:
    """How many posts had an answer at each moment, in seconds. The last is the command's end."""
    command = [sys.executable, "-m", "fac_bert", "classify", str(posts), "--out", str(event)]
    seen, start = [], time.monotonic()
    with subprocess.Popen(command) as process:
        while process.poll() is None:
            time.sleep(POLL_SECONDS)
            with (
                suppress(sqlite3.OperationalError),  # It has no tables yet.
                closing(sqlite3.connect(f"{event.as_uri()}?mode=ro", uri=True)) as database,
            ):
                (answered,) = database.execute("SELECT ifnull(max(turn), 0) FROM turns").fetchone()
                seen.append((answered, time.monotonic() - start))
    if process.returncode:
        raise SystemExit(process.returncode)
    return [*seen, (sys.maxsize, time.monotonic() - start)]


def in_file_order(rows: Sequence[Row]) -> dict[str, float]:
    """The share of the distinct texts that come before each post. It allows nothing for storing."""
    places = {text: at for at, text in enumerate(dict.fromkeys(row["text"] for row in rows))}
    return {row["tweet_id"]: places[row["text"]] / len(places) for row in rows}


def measure(seed: int, folder: Path) -> dict[str, Any]:
    rows, sources = backlog(seed)
    with (posts := folder / "posts.csv").open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    builtin_export()  # Its first setting up is not timed.
    seen = watch(posts, event := folder / "event.sqlite")
    with closing(sqlite3.connect(event)) as database:
        times = {
            id_: seen[bisect_left(seen, (turn, 0))][1] for id_, turn in database.execute(FOUND)
        }
        (unread,) = database.execute("SELECT count(*) FROM results WHERE status IS NULL").fetchone()
    seconds, unordered = seen[-1][1], in_file_order(rows)

    def figures(ids: Sequence[str]) -> dict[str, float]:
        return {
            "found": len(ids),
            "in_first_fifth": mean(times[id_] <= EARLY_SHARE * seconds for id_ in ids),
            "in_first_fifth_of_file": mean(unordered[id_] <= EARLY_SHARE for id_ in ids),
            "seconds_to_first": min(times[id_] for id_ in ids),
            "seconds_to_nine_in_ten": quantiles((times[id_] for id_ in ids), n=10)[-1],
        }

    found = [id_ for id_ in sources if id_ in times]
    return {
        "model": model_name("builtin"),
        "seed": seed,
        "posts": len(rows),
        "unread": unread,
        "seconds": seconds,
        "hidden": HIDDEN,
        "all": figures(found),
        "sources": {
            source: figures([id_ for id_ in found if sources[id_] == source])
            for source in dict.fromkeys(sources.values())
        },
        "the_streams_own": figures([id_ for id_ in times if id_ not in sources]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.calls_first", description=__doc__)
    parser.add_argument("--seed", type=int, default=2031)
    with tempfile.TemporaryDirectory() as folder:
        record = measure(parser.parse_args().seed, Path(folder))
    save_record("calls_first", record, RESULTS.with_name("builtin"))


if __name__ == "__main__":
    main()
