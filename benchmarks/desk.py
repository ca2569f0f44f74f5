"""A busy desk: how soon it answers and shows, its memory, and what a kill loses.

    FAC_BERT_DATA=DIR python -m benchmarks.desk [--posts N] [--seconds N] [--authors N]
    FAC_BERT_DATA=DIR python -m benchmarks.desk --kills 20

The event is that of `benchmarks/report.py`. Posts arrive one by one: a sixth each of Turkish
tweets and of SMS, and the rest from the Hagupit stream in its order. One screen is Chromium. The
others ask for all that its script does, and draw nothing. All share the machine with the desk.
"""

import argparse
import asyncio
import json
import os
import random
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, closing, suppress
from itertools import count, cycle
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import aiohttp
import numpy as np
import psutil
from playwright.async_api import async_playwright

from benchmarks.builtin import rows_of
from benchmarks.records import save_record
from benchmarks.report import POSTS, QUIET_FLAGS, make_event, sources
from benchmarks.speed.machine import describe

SCREENS, POSTS_PER_SECOND, DECISIONS_PER_SECOND = 20, 50, 4
TOKEN, PORT = "a-token-for-the-benchmark", 7871
URL = f"http://127.0.0.1:{PORT}"
PAUSE_SECONDS = 0.4  # As in the page's script.
KILLED_EVENT_POSTS = 2000  # A desk takes decisions only once it has read its event.
DECISIONS: list[Any] = [
    *[{"status": "taken"}] * 4,
    *[{"status": "done"}, {"note": "boat 2"}] * 2,
    *({"call": False}, {"people": 4}),
]
ARRIVAL = re.compile(rb'"(arrival-\d+)"')
# It notes when the page has drawn each post.
WATCH = """() => {
  const take = takeCards;
  window.drawnAt = {};
  takeCards = (changes) => {
    const cards = take(changes);
    const ids = [...cards].flatMap((card) => card.posts.map((post) => post.id));
    setTimeout(() => ids.forEach((id) => { drawnAt[id] ??= Date.now() / 1000; }));
    return cards;
  };
}"""


async def ask(client: aiohttp.ClientSession, path: str, body: object = None) -> bytes:
    async with client.request("GET" if body is None else "POST", path, json=body) as answer:
        return await answer.read()


@asynccontextmanager
async def desk(event: Path) -> AsyncIterator[tuple[aiohttp.ClientSession, psutil.Process]]:
    """It ends with a kill."""
    line = [sys.executable, "-m", "fac_bert", "app", str(event), "--port", str(PORT)]
    process = psutil.Popen(line, env=os.environ | {"FAC_BERT_TOKEN": TOKEN})
    client = aiohttp.ClientSession(
        URL,
        headers={"Authorization": f"Bearer {TOKEN}"},
        connector=aiohttp.TCPConnector(limit=0),
        raise_for_status=True,
    )
    try:
        while process.poll() is None:
            with suppress(aiohttp.ClientConnectionError):
                await ask(client, "/api/cases")  # It answers once the event is read.
                break
            await asyncio.sleep(0.1)
        else:
            raise subprocess.SubprocessError("the desk didn't start")
        yield client, process
    finally:
        process.kill()
        process.wait()
        await client.close()


def arrivals(authors: int) -> Iterator[dict[str, Any]]:
    draw = random.Random(0)
    sms = rows_of("messages", "disaster_response_test.csv", text_column="message")
    stream = [row["text"] for row in rows_of("streams", "hagupit_2014-12-03_04.csv.gz")]
    turkish = [row["text"] for row in rows_of("turkey", "posts.jsonl")]
    direct = [row["message"] for row in sms if row["genre"] == "direct"]
    pools = [cycle(turkish), cycle(direct), *[cycle(stream[len(stream) // 2 :])] * 4]
    for number in count():
        author = {"author": f"user{draw.randrange(authors)}"} if authors else {}
        yield {"id": f"arrival-{number}", "text": next(draw.choice(pools))} | author


async def screen(client: aiohttp.ClientSession, seen: dict[str, list[float]]) -> None:
    asked, overview, own, page = dict[str, Any](), None, set[bytes](), None
    while True:
        start = time.time()
        content = await ask(client, f"/api/changes?{urlencode(asked)}")
        for name in set(ARRIVAL.findall(content)) - own:
            own.add(name)
            seen[name.decode()].append(time.time())
        head = content[content.rindex(b'"isReady"') :]
        said = dict(re.findall(rb'"(epoch|serial|overview)":"?([\w-]+)', head))
        asked = {"epoch": said[b"epoch"].decode(), "after": int(said[b"serial"])}
        if said[b"overview"] != overview and not (page and not page.done()):
            overview, page = said[b"overview"], asyncio.create_task(ask(client, "/"))
        await asyncio.sleep(PAUSE_SECONDS - (time.time() - start))


async def paced(per_second: float, seconds: float, work: Any) -> None:
    """Each starts on time, however slow the others are."""
    start = time.time()
    async with asyncio.TaskGroup() as group:
        for number in range(int(per_second * seconds)):
            await asyncio.sleep((due := start + number / per_second) - time.time())
            group.create_task(work(due))


async def busy(event: Path, seconds: float, authors: int) -> dict[str, Any]:
    posts, draw, start = arrivals(authors), random.Random(0), time.time()
    sent, answers, seen = dict[str, float](), defaultdict(list), defaultdict[str, list[float]](list)
    async with desk(event) as (client, process), async_playwright() as playwright:
        record: dict[str, Any] = {"seconds_to_start": time.time() - start}
        names = [case["id"] for case in json.loads(await ask(client, "/api/cases"))]
        record["cases"], first = len(names), next(posts)
        browser = await playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=QUIET_FLAGS
        )

        async def opened() -> tuple[Any, dict[str, float]]:
            page = await browser.new_page()
            page.on("pageerror", print)
            start = time.time()
            await page.goto(f"{URL}/?token={TOKEN}")
            await page.wait_for_function("() => document.querySelector('#list .post')")
            first_cases = time.time() - start
            await page.wait_for_function("() => desk.epoch")
            return page, {"first_cases": first_cases, "all_cases": time.time() - start}

        async def send(due: float) -> None:
            post = next(posts) if sent else first
            sent[post["id"]] = due
            await ask(client, "/api/posts", post)

        async def decide(due: float) -> None:
            decision, name = draw.choice(DECISIONS), draw.choice(names[:2000])
            await ask(client, f"/api/cases/{name}/decisions", decision)
            answers[next(iter(decision))].append(time.time() - due)

        async def open_another() -> None:
            await asyncio.sleep(seconds / 2)
            other, record["seconds_to_open_when_busy"] = await opened()
            await other.close()

        page, record["seconds_to_open"] = await opened()
        await page.evaluate(WATCH)
        screens = [asyncio.create_task(screen(client, seen)) for _ in range(SCREENS - 1)]
        await asyncio.sleep(8)
        before = sum(process.cpu_times()[:2])
        await asyncio.gather(
            paced(POSTS_PER_SECOND, seconds, send),
            paced(DECISIONS_PER_SECOND, seconds, decide),
            open_another(),
        )
        record["cores_used"] = (sum(process.cpu_times()[:2]) - before) / seconds
        await asyncio.sleep(10)
        drawn = await page.evaluate("drawnAt")
        for task in screens:
            task.cancel()
        cases = json.loads(await ask(client, "/api/cases"))
        status = Path(f"/proc/{process.pid}/status").read_text()
        record["peak_megabytes"] = int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) * 1024 / 1e6
    calls = {id_ for case in cases if not case["possible"] for id_ in case["post_ids"]} & {*sent}
    never = [np.inf] * (SCREENS - 1)
    waits = [at - sent[id_] for id_ in calls for at in (seen[id_] + never)[: SCREENS - 1]]
    return record | {
        "decisions": summary([wait for own in answers.values() for wait in own], 0.2),
        "decisions_by_kind": {kind: summary(own, 0.2) for kind, own in sorted(answers.items())},
        "calls_sent_to_screens": summary(waits, 2),
        "calls_in_chromium": summary([drawn.get(id_, np.inf) - sent[id_] for id_ in calls], 2),
    }


def summary(seconds: list[float], limit: float) -> dict[str, float]:
    own = np.minimum(seconds, 999)
    percentiles = {f"p{n}": float(np.percentile(own, n).round(3)) for n in (50, 95, 99)}
    return {"count": len(own), f"within_{limit}_s": float((own <= limit).mean())} | percentiles


async def killed(event: Path, kills: int) -> dict[str, int]:
    posts, draw, notes = arrivals(0), random.Random(0), count()
    acknowledged: dict[str, set[str]] = {"posts": set(), "decisions": set()}

    async def hammer(client: aiohttp.ClientSession, name: str) -> None:
        with suppress(aiohttp.ClientConnectionError, aiohttp.ClientPayloadError):
            while True:
                await ask(client, "/api/posts", post := next(posts))
                acknowledged["posts"].add(post["id"])
                note = {"note": f"note {next(notes)}"}
                await ask(client, f"/api/cases/{name}/decisions", note)
                acknowledged["decisions"].add(note["note"])

    for _ in range(kills):
        async with desk(event) as (client, process):
            cases = draw.sample(json.loads(await ask(client, "/api/cases")), 6)
            hammers = [asyncio.create_task(hammer(client, case["id"])) for case in cases]
            await asyncio.sleep(draw.uniform(0.3, 1.5))
            process.kill()
            await asyncio.gather(*hammers)
    queries = {"posts": "id FROM posts", "decisions": "value ->> 'text' FROM decisions"}
    with closing(sqlite3.connect(event)) as database:
        record = {"kills": kills}
        for kind, query in queries.items():
            stored = {cell for (cell,) in database.execute(f"SELECT {query}")}
            record |= {
                kind: len(acknowledged[kind]),
                f"{kind}_lost": len(acknowledged[kind] - stored),
            }
    return record


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.desk", description=__doc__)
    parser.add_argument("--posts", type=int, default=POSTS)
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--kills", type=int, default=0, help="kill a small desk so often, instead")
    parser.add_argument("--authors", type=int, default=0, help="among whom the posts are shared")
    flags = parser.parse_args()
    record = {"machine": describe()}
    with tempfile.TemporaryDirectory() as folder:
        event = Path(folder, "event.sqlite")
        if flags.kills:
            make_event(event, *sources(), KILLED_EVENT_POSTS)
            save_record("desk_kills", record | asyncio.run(killed(event, flags.kills)))
            return
        make_event(event, *sources(), flags.posts, flags.authors)
        figures = asyncio.run(busy(event, flags.seconds, flags.authors))
    save_record("desk_with_authors" if flags.authors else "desk", record | vars(flags) | figures)


if __name__ == "__main__":
    main()
