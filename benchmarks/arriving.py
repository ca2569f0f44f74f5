"""Following and updating: latency, memory, the cost of an update, and kills.

    python -m benchmarks.arriving --model MODEL --name NAME [latency memory update kills]

The posts are invented, and all different. Each part replaces its own figures in the record
results/arriving/NAME.json. Memory is read from /proc, so that part needs Linux.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from statistics import median, quantiles
from typing import IO, Any, cast

from benchmarks.cost import command_cost
from benchmarks.records import RESULTS, save_record
from fac_bert.corpora.sources import read_tables
from fac_bert.inference.onnx_backend import usable_cores
from fac_bert.platforms.columns import ReadOptions

SEED, KILLS, FIRST_ID = 0, 10, 10**18
LATENCY_SECONDS, TICK_SECONDS = 20, 0.002
NEW_SHARE = 0.01
MEMORY_POSTS, MEMORY_READINGS = 1_000_000, 10

Figures = dict[str, Any]


def invented(count: int) -> Iterator[str]:
    """Lines of JSON. Each post is half of two of the sample's, and a number that no other has."""
    generator = random.Random(SEED)
    [sample] = read_tables("sample", ReadOptions(), usual_split="train")
    words = [text.split() for text in sample.texts(None)]
    for number in range(count):
        first, second = generator.choices(words, k=2)
        text = " ".join([*first[: len(first) // 2], *second[len(second) // 2 :], str(number)])
        post = {"id": str(FIRST_ID + number), "created_at": 1928826000 + number, "text": text}
        yield json.dumps(post) + "\n"


def export(path: Path, count: int) -> Path:
    with path.open("w") as file:
        file.writelines(invented(count))
    return path


@contextmanager
def running(*arguments: object) -> Iterator[subprocess.Popen[bytes]]:
    command = [sys.executable, "-m", "fac_bert", "classify", *map(str, arguments)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


def latency(model: str, posts: int, work: Path) -> Figures:
    """From when a post is due to be sent, so that a pipe that is full counts against us."""
    flags = ["--model", model, "--out", work / "rate.jsonl"]
    start_up, whole = (
        command_cost("classify", export(work / "posts.jsonl", count), *flags)["seconds"]
        for count in (1, posts // 4)
    )
    full_rate = posts // 4 / (whole - start_up)
    rate = full_rate / 2
    first, *lines = (line.encode() for line in invented(round(rate * LATENCY_SECONDS) + 1))
    with running("-", "--follow", "--model", model, "--out", "-") as process:
        into, answers = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
        into.write(first)
        into.flush()
        answers.readline()  # The model is loaded.
        start = time.perf_counter()

        def send() -> None:
            sent = 0
            while sent < len(lines):
                due = int((time.perf_counter() - start) * rate) + 1
                into.writelines(lines[sent:due])
                into.flush()
                sent = due
                time.sleep(TICK_SECONDS)

        threading.Thread(target=send).start()
        waits = [
            time.perf_counter() - start - number / rate
            for number, _ in enumerate(islice(answers, len(lines)))
        ]
    return {
        "full_posts_per_second": full_rate,
        "sent": len(lines),
        "answered_within_a_second": sum(wait <= 1 for wait in waits) / len(lines),
        "median_seconds": median(waits),
        "p99_seconds": quantiles(waits, n=100)[-1],
    }


def memory(model: str, _: int, work: Path) -> Figures:
    """Of following a file, which remembers more than following a pipe does."""
    posts, readings = export(work / "million.jsonl", MEMORY_POSTS), {}
    with running(posts, "--follow", "--model", model, "--out", "-") as process:
        for done, _line in enumerate(islice(cast(IO[bytes], process.stdout), MEMORY_POSTS), 1):
            if done % (MEMORY_POSTS // MEMORY_READINGS) == 0:
                pages = int(Path(f"/proc/{process.pid}/statm").read_text().split()[1])
                readings[done] = pages * os.sysconf("SC_PAGE_SIZE") // 2**20
    return {"mb_after_posts": readings}


def update(model: str, posts: int, work: Path) -> Figures:
    """The new export has every earlier post too, which is the costly case. Start-up counts."""
    new, flags = round(posts * NEW_SHARE), ["--model", model, "--out", out := work / "out.jsonl"]
    full = command_cost("classify", export(work / "posts.jsonl", posts), *flags)
    added = command_cost("classify", export(work / "posts.jsonl", posts + new), *flags, "--update")
    shares = {f"share_of_{key}": added[key] / full[key] for key in ("seconds", "cpu_seconds")}
    found = {"posts": posts, "new": new, "full_run": full, "update": added}
    return found | shares | _errors(out, posts + new)


def kills(model: str, posts: int, work: Path) -> Figures:
    """Each run is given more posts, and killed at a random moment of the time that one takes."""
    generator, step, source = random.Random(SEED), posts // 40, work / "growing.jsonl"
    figures: Figures = {}
    for flag in ("--update", "--follow"):
        flags = ["--model", model, "--out", out := work / f"killed{flag}.jsonl"]
        command_cost("classify", export(source, step), *flags)
        seconds = command_cost("classify", export(source, 2 * step), *flags, "--update")["seconds"]
        killed, count, rows, damaged = 0, 2 * step, [], 0
        while killed < KILLS:
            before = out.read_bytes().rpartition(b"\n")[0]
            with running(export(source, count := count + step), *flags, flag) as process:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(generator.uniform(0.2, 1.3) * seconds)
                killed += process.poll() is None
            damaged += not (after := out.read_bytes()).startswith(before)
            rows.append(after.count(b"\n"))
        command_cost("classify", source, *flags, "--update")
        found = {"kills": killed, "rows_after_each_run": rows, "runs_that_damaged_rows": damaged}
        figures[flag.lstrip("-")] = found | {"posts": count} | _errors(out, count)
    return figures


def _errors(results: Path, posts: int) -> Figures:
    with results.open() as file:
        ids = Counter(int(json.loads(line)["id"]) - FIRST_ID for line in file)
    return {"lost": len(set(range(posts)) - set(ids)), "repeated": ids.total() - len(ids)}


def processor() -> str:
    """Asked of another process, since a child's peak memory would count torch in this one."""
    code = "from benchmarks.speed.machine import describe; print(describe()['processor'])"
    return subprocess.check_output([sys.executable, "-c", code], text=True).strip()


def main() -> None:
    parts = {part.__name__: part for part in (latency, memory, update, kills)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--model", required=True)
    parser.add_argument("--name", required=True, help="of the record")
    parser.add_argument("--posts", type=int, default=100_000, help="that the update starts from")
    flags, folder = parser.parse_args(), RESULTS.with_name("arriving")
    for name in flags.parts:
        with tempfile.TemporaryDirectory() as work:
            figures = parts[name](flags.model, flags.posts, Path(work))
        figures |= {"processor": processor(), "threads": usable_cores()}
        figures["load_average"] = os.getloadavg()[0]  # Above the threads, others shared the cores.
        path = folder / f"{flags.name}.json"
        earlier = json.loads(path.read_bytes()) if path.exists() else {}
        save_record(flags.name, earlier | {name: figures}, folder)


if __name__ == "__main__":
    main()
