"""The report's time, size and time until it is usable in Chromium, and how they grow.

    FAC_BERT_DATA=DIR python -m benchmarks.report [RESULTS]

Without results, the Hagupit stream is labelled by `benchmarks/keywords.py`. The larger input
repeats the posts with their rarer words respelled each time, so that it has that many times the
distinct posts, lines and names of places.
"""

import argparse
import json
import os
import re
import resource
import shutil
import string
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from playwright.sync_api import sync_playwright

from benchmarks import keywords
from benchmarks.records import data_folder
from benchmarks.speed.machine import describe
from fac_bert.corpora.sources import read_tables
from fac_bert.formats.headers import is_id_column
from fac_bert.formats.table import Table
from fac_bert.formats.writers import write_table
from fac_bert.platforms.columns import ReadOptions
from fac_bert.report.run import write_report

KEPT_WORDS = 100  # The commonest, which a longer stream would go on sharing.
WARMING_POSTS = 300
WORD = re.compile(r"[A-Za-z]{3,}")
QUIET_FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]


def multiplied(table: Table, times: int) -> Table:
    """Respelling keeps every length, so the spans still fit."""
    column, texts = table.require("text", None), table.texts(None)
    counts = Counter(word for text in texts for word in WORD.findall(text.lower()))
    kept = {word for word, _ in counts.most_common(KEPT_WORDS)}
    rows, ids = list(table.rows), list(filter(is_id_column, table.columns))
    for shift in range(1, times):
        moved = string.ascii_lowercase[shift:] + string.ascii_lowercase[:shift]
        cipher = str.maketrans(string.ascii_letters, moved + moved.upper())
        for row, text in zip(table.rows, texts, strict=True):
            letters = list(text)
            for word in WORD.finditer(text):
                if word[0].lower() not in kept:
                    letters[word.start() : word.end()] = word[0].translate(cipher)
            new = "".join(letters)
            changed = {
                column: new,
                "rationale_text": " … ".join(marked(new, row["rationale_spans"])),
            }
            if row.get("place_spans"):
                changed["places"] = "; ".join(marked(new, row["place_spans"]))
            # With the same id, a post that has no rare word would be counted once.
            rows.append(row | changed | {name: f"{row[name]}{shift}" for name in ids})
    return replace(table, rows=rows, lines=())


def marked(text: str, spans: Any) -> list[str]:
    return [
        text[start:end] for start, end in (json.loads(spans) if isinstance(spans, str) else spans)
    ]


def timed_report(results: Path, out: Path) -> dict[str, Any]:
    """The whole command, from the start of its process."""
    command = [sys.executable, "-m", "fac_bert", "report", str(results), "--out", str(out)]
    before, start = resource.getrusage(resource.RUSAGE_CHILDREN), time.perf_counter()
    subprocess.run(command, check=True)
    seconds, after = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu_seconds = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return {
        "seconds": round(seconds, 1),
        "cpu_seconds": round(cpu_seconds, 1),
        "megabytes": round(out.stat().st_size / 1e6, 1),
    } | in_chromium(out)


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
        page.get_by_role("searchbox").fill("water")
        page.locator("#tally", has_text="water").wait_for()
        searched = time.perf_counter()
        counts = page.locator("#counts tfoot td").all_inner_texts()[-2:]
    posts, lines = (int(count.replace(",", "")) for count in counts)
    return {
        "posts": posts,
        "lines": lines,
        "seconds_until_usable": round(usable - start, 2),
        "page_cpu_seconds_until_usable": round(used["TaskDuration"], 2),
        "load_average": round(os.getloadavg()[0], 1),  # On a busy machine the clock misleads.
        "seconds_for_first_search": round(searched - usable, 2),
    }


def growth(results: Path, posts: int | None, times: int, work: Path) -> dict[str, Any]:
    """Processor time in one process, after a first run has loaded what any report needs once."""
    (table,) = read_tables(results, ReadOptions(), usual_split="test")
    table = replace(table, rows=table.rows[:posts], lines=())
    sizes, seconds = [], []
    for each in (replace(table, rows=table.rows[:WARMING_POSTS]), table, multiplied(table, times)):
        write_table(each, path := work / f"grown{results.suffix}")
        start = time.process_time()
        write_report(path, out=work / "grown.html")
        seconds.append(time.process_time() - start)
        sizes.append(len(each.rows))
    return {
        "posts": sizes[1:],
        "cpu_seconds": [round(each, 1) for each in seconds[1:]],
        "ratio": round(seconds[2] / seconds[1], 1),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("results", type=Path, nargs="?", help="what classify wrote")
    parser.add_argument("--times", type=int, default=10, choices=range(1, 27), metavar="N")
    parser.add_argument("--grow", type=int, metavar="POSTS", help="repeat only the first so many")
    parser.add_argument("--out", type=Path, default=Path("results/triage/report.json"))
    flags = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        results = flags.results or work / "results.csv"
        if flags.results is None:
            keywords.classify(data_folder() / "streams" / "hagupit_2014-12-03_04.csv.gz", results)
        record = {
            "labelled_by": "a model" if flags.results else "keywords",
            "plain": timed_report(results, work / "report.html"),
        }
        print(record, flush=True)
        record["growth"] = growth(results, flags.grow, flags.times, work)
    flags.out.parent.mkdir(parents=True, exist_ok=True)
    flags.out.write_text(json.dumps({"machine": describe()} | record, indent=2) + "\n")
    print(json.dumps(record, indent=2))


if __name__ == "__main__":
    main()
