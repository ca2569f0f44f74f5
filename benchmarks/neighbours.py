"""Whether a post's answer depends on the posts beside it: `python -m benchmarks.neighbours`.

It classifies real posts from FAC_BERT_DATA in two orders, and each one alone.
"""

import argparse
import random
from pathlib import Path

from benchmarks.builtin import rows_of
from benchmarks.records import save_record
from fac_bert.inference.backends import open_backend
from fac_bert.inference.labelling import Labeller
from fac_bert.model.results import Result
from fac_bert.store.naming import model_name

NUMBERS = ("confidence", "urgency")
SOURCES = {  # Tweets, SMS, and long Turkish calls.
    ("streams", "hagupit_2014-12-03_04.csv.gz"): "text",
    ("messages", "disaster_response_test.csv"): "message",
    ("turkey", "posts.jsonl"): "text",
}


def real_posts(count: int) -> list[str]:
    texts: list[str] = []
    for path, column in SOURCES.items():
        distinct = sorted({row[column] for row in rows_of(*path, text_column=column)})
        texts += random.Random(0).sample(distinct, -(-count // len(SOURCES)))
    return texts[:count]


def differences(alone: list[Result], together: list[Result]) -> dict[str, float]:
    pairs = [(vars(a), vars(b)) for a, b in zip(alone, together, strict=True)]
    changed = sum(any(a[name] != b[name] for name in a.keys() - NUMBERS) for a, b in pairs)
    return {"posts_with_another_label_or_span": changed} | {
        f"largest_change_of_{name}": max(abs((a[name] or 0) - (b[name] or 0)) for a, b in pairs)
        for name in NUMBERS
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.neighbours", description=__doc__)
    parser.add_argument("--model", default="builtin")
    parser.add_argument("--posts", type=int, default=1000)
    parser.add_argument("--out", type=Path, default=Path("results/builtin"), help="a folder")
    flags = parser.parse_args()
    texts = real_posts(flags.posts)
    label = Labeller(open_backend(flags.model)).label  # It doesn't remember earlier answers.
    alone = {text: label([text])[0] for text in texts}
    orders = {"in_order": texts, "shuffled": random.Random(1).sample(texts, len(texts))}
    record = {"model": model_name(flags.model), "posts": len(texts)} | {
        name: differences([alone[text] for text in order], label(order))
        for name, order in orders.items()
    }
    save_record("neighbours", record, flags.out)


if __name__ == "__main__":
    main()
