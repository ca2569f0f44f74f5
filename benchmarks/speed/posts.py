"""The files that every contestant is given."""

import random
from pathlib import Path
from typing import Any

from benchmarks.speed.timing import ROUNDS
from fac_bert.corpora.copies import copy_groups
from fac_bert.corpora.sources import read_tables
from fac_bert.formats.table import Table
from fac_bert.formats.writers import write_table
from fac_bert.platforms.columns import ReadOptions

SEED = 0
POSTS_A_ROUND = 3072  # For those that would take minutes over all of them.
NEW_WORD_SHARE = 0.2  # Of made-up posts, so that their vocabulary grows without end.


def texts_of(source: str | Path) -> list[str]:
    tables = read_tables(source, ReadOptions(), usual_split="train")
    return [text for table in tables for text in table.texts(None)]


def write_texts(texts: list[str], path: Path) -> None:
    rows = [{"id": str(number), "text": text} for number, text in enumerate(texts)]
    write_table(Table(path.name, ["id", "text"], rows), path)


def prepare(work: Path, corpus: str, stream: Path) -> dict[str, Any]:
    """The labelled split, the distinct posts to time, and the posts to distil from."""
    from benchmarks.held_out import write_split  # It imports torch, which others must not pay for.

    work.mkdir(parents=True, exist_ok=True)
    parts = {
        name: part["text"][:] for name, part in write_split([corpus], None, SEED, work).items()
    }
    timed = list(dict.fromkeys(texts_of(stream)))
    random.Random(SEED).shuffle(timed)
    write_texts(timed, work / "timed.csv")
    for number in range(ROUNDS):
        write_texts(timed[number::ROUNDS][:POSTS_A_ROUND], work / f"timed-{number}.csv")

    scored = [*parts["validation"], *parts["test"]]
    every = [*scored, *parts["train"], *timed]
    unseen = (group for group in copy_groups(every) if min(group) >= len(scored))
    pool = [every[index] for group in unseen for index in group]
    write_texts(pool, work / "pool.csv")
    return {
        "corpus": corpus,
        "stream": stream.name,
        **{name: len(texts) for name, texts in parts.items()},
        "timed": len(timed),
        "pool": len(pool),
        "copies_of_scored_posts_removed": len(every) - len(scored) - len(pool),
    }


def make_many(work: Path, counts: list[int]) -> dict[str, Any]:
    """Distinct posts of the usual length: each is half of one post and half of another."""
    generator = random.Random(SEED)
    posts = [text.split() for text in texts_of(work / "timed.csv")]
    made: dict[str, None] = {}
    while len(made) < max(counts):
        first, second = generator.choices(posts, k=2)
        words = first[: len(first) // 2] + second[len(second) // 2 :]
        if generator.random() < NEW_WORD_SHARE:
            words.append("".join(generator.choices("abdegiklmnoprstu", k=7)))
        made[" ".join(words)] = None
    for count in counts:
        write_texts(list(made)[:count], work / f"many-{count}.csv")
    return {}
