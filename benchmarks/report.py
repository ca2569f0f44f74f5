"""The time and memory of an event's report, its size, and the time until it is usable in Chromium.

    FAC_BERT_DATA=DIR python -m benchmarks.report

The event has the Hagupit stream, labelled by `benchmarks/keywords.py`, and one post in six from the
Turkish earthquake, answered by the built-in model. Both are repeated with their rarer words
respelled, so that a longer event has that many times the distinct posts, addresses and places.
"""

import os
import random
import re
import shutil
import string
import tempfile
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count, islice
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright

import fac_bert
from benchmarks import keywords
from benchmarks.builtin import rows_of
from benchmarks.cost import command_cost
from benchmarks.records import save_record
from benchmarks.speed.machine import describe
from fac_bert.event.answers import NAME_COLUMN, Model
from fac_bert.event.file.event import open_event
from fac_bert.event.jobs.files import post_files
from fac_bert.event.result_columns import PROBABILITY
from fac_bert.formats.stream import stream_of
from fac_bert.formats.table import Row
from fac_bert.platforms.columns import ReadOptions, table_from_rows

POSTS = 100_000
TURKISH_ONE_IN = 6
KEPT_WORDS = 100  # The commonest, which a longer stream would go on sharing.
WORD = re.compile(r"[A-Za-z]{3,}")
QUIET_FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]


def repeated(rows: Sequence[Row]) -> Iterator[Row]:
    """Without end. Respelling keeps every length, so the spans still fit."""
    counts = Counter(word for row in rows for word in WORD.findall(row["text"].lower()))
    kept = {word for word, _ in counts.most_common(KEPT_WORDS)}
    for shift in count():
        moved = string.ascii_lowercase[shift:] + string.ascii_lowercase[:shift]
        cipher = str.maketrans(string.ascii_letters, moved + moved.upper())
        for row in rows:
            text = _respelled(row["text"], kept, cipher)
            yield row | {
                "text": text,
                "rationale_text": " … ".join(text[a:b] for a, b in row["rationale_spans"]),
                "places": [text[a:b] for a, b in row["place_spans"]],
            }


def _respelled(text: str, kept: set[str], cipher: dict[int, int]) -> str:
    return WORD.sub(lambda w: w[0] if w[0].lower() in kept else w[0].translate(cipher), text)


def sources() -> tuple[list[Row], list[Row]]:
    """The stream and the Turkish posts, with their answers."""
    stream = rows_of("streams", "hagupit_2014-12-03_04.csv.gz")
    turkish = fac_bert.classify([row["text"] for row in rows_of("turkey", "posts.jsonl")]) or []
    return [row | keywords.answers(row["text"]) for row in stream], turkish


def make_event(
    path: Path, stream: Sequence[Row], turkish: Sequence[Row], posts: int, authors: int = 0
) -> None:
    """With `authors`, each post is by one of so many, drawn at random."""
    draw = random.Random(0)
    share = posts // TURKISH_ONE_IN
    rows = [*islice(repeated(stream), posts - share), *islice(repeated(turkish), share)]
    own = [
        {"id": 10**17 + n, "created_at": row.get("created_at"), "text": row["text"]}
        | ({"author": f"user{draw.randrange(authors)}"} if authors else {})
        for n, row in enumerate(rows)
    ]
    [file] = post_files([stream_of(table_from_rows("posts", own))], ReadOptions())
    with open_event(path, create=True) as event:
        event.use(model := Model.at("builtin"))
        list(file.intake(event).add_all(file.blocks()))
        columns = model.columns(probabilities=True)  # An event always keeps them.
        answers = [
            {k: 1 / len(model.labels) if k.startswith(PROBABILITY) else row.get(k) for k in columns}
            | {NAME_COLUMN: model.name}
            for row in rows
        ]
        event.keep(range(1, posts + 1), answers)


def in_chromium(report: Path) -> dict[str, Any]:
    with sync_playwright() as playwright:
        path = shutil.which("chromium")
        page = playwright.chromium.launch(executable_path=path, args=QUIET_FLAGS).new_page()
        meter = page.context.new_cdp_session(page)
        meter.send("Performance.enable", {"timeDomain": "threadTicks"})
        start = time.perf_counter()
        page.goto(report.as_uri())
        page.locator("#list .post").first.wait_for()
        usable = time.perf_counter()
        used = {m["name"]: m["value"] for m in meter.send("Performance.getMetrics")["metrics"]}
        counts = page.locator("#counts tfoot td").all_inner_texts()[-2:]  # A search narrows them.
        searching = time.perf_counter()
        page.get_by_role("searchbox").fill("water")
        page.locator("#tally", has_text="water").wait_for()
        searched = time.perf_counter()
    posts, lines = (int(count.replace(",", "")) for count in counts)
    return {
        "posts": posts,
        "lines": lines,
        "seconds_until_usable": round(usable - start, 2),
        "page_cpu_seconds_until_usable": round(used["TaskDuration"], 2),
        "load_average": round(os.getloadavg()[0], 1),  # On a busy machine the clock misleads.
        "seconds_for_first_search": round(searched - searching, 2),
    }


def main() -> None:
    stream, turkish = sources()
    runs = []
    with tempfile.TemporaryDirectory() as folder:
        for posts in (POSTS // 10, POSTS):
            event, page = Path(folder, f"{posts}.sqlite"), Path(folder, "report.html")
            make_event(event, stream, turkish, posts)
            cost = command_cost("report", event, "--out", page)
            runs.append(cost | {"megabytes": page.stat().st_size / 1e6} | in_chromium(page))
    save_record("report", {"machine": describe(), "runs": runs})


if __name__ == "__main__":
    main()
