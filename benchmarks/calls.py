"""How well the built-in model reads whole calls: `python -m benchmarks.calls`.

It needs the test sets in FAC_BERT_DATA. Of `HALVED` it reports on the rows at odd positions. With
--validation it scores the even ones, which are the only ones here that settings may be chosen on.
`call_labels.jsonl` is model-labelled, and no model learns from its posts.
"""

import argparse
import json
import re
from collections.abc import Sequence
from functools import cache
from itertools import cycle, pairwise
from pathlib import Path
from statistics import mean
from typing import Any

import fac_bert
from benchmarks.builtin import rows_of
from fac_bert.corpora import trecis
from fac_bert.formats.table import Row
from fac_bert.store.naming import model_name

LABELS = Path(__file__).with_name("call_labels.jsonl")
HALVED = ("turkey", "harvey_places")  # The other sources are for testing alone.
# Each call gets the next of a kind's additions.
ADDITIONS = {
    "phone": ["202-555-0166", "+44 7700 900123", "0500 000 00 14", "tel 98765 43210"],
    "hashtags": [
        "#storm #weather #breaking #news #rain #prayers #live #update",
        "#news",
        "#breaking #live",
        "#trending #today #update",
    ],
    "emoji": ["🙏🙏🙏😭😭💔🙏🙏", "😢", "‼️⚠️", "❤️🇳🇵"],
    "thanks": ["Thank you", "thanks so much, God bless you all", "Thanks in advance.", "thx"],
}
WHOLE_SHARE, SPARE_LETTERS = 0.9, 30  # Of an address's letters, and room for a town beside it.


@cache
def source_rows(source: str) -> list[Row]:
    """Each has an `id` and a `text`."""
    if source in ("turkey", "harvey_places"):
        return rows_of(source, "posts.jsonl")
    if source == "philippines":
        rows = trecis.read_posts().rows
        return [r | {"id": r["post_id"]} for r in rows if r["event_id"] == "philipinnesFloods2012"]
    if source == "messages":
        rows = rows_of("messages", "disaster_response_test.csv", text_column="message")
        return [row | {"text": row["message"]} for row in rows if row["genre"] == "direct"]
    path = {
        "idai": ("humaid", "cyclone_idai_2019_train.tsv"),
        "nequake": ("rationales", "2015_Nepal_Earthquake_en_CF_labeled_data_final.csv"),
    }[source]
    return [
        {"id": str(row["tweet_id"]).strip("'"), "text": row["tweet_text"]} for row in rows_of(*path)
    ]


def letters(text: str, spans: Any) -> set[int]:
    return {at for start, end in spans or () for at in range(start, end) if text[at].isalnum()}


def f1(pairs: Sequence[tuple[set[Any], set[Any]]]) -> float:
    sizes = sum(len(wanted) + len(found) for wanted, found in pairs)
    return 2 * sum(len(wanted & found) for wanted, found in pairs) / sizes


def is_call(result: Row) -> bool:
    return (result["urgency"] or 0) > 0.5


class Measuring:
    def __init__(self, model: str, *, is_validation: bool) -> None:
        self.model, self.is_validation = model, is_validation

    def classify(self, texts: Sequence[str]) -> list[Row]:
        return (fac_bert.classify(list(texts), model=self.model) or []) if texts else []

    @cache  # noqa: B019
    def results(self, source: str) -> list[tuple[Row, Row]]:
        if source in HALVED:
            rows = source_rows(source)[not self.is_validation :: 2]
        else:
            rows = [] if self.is_validation else source_rows(source)
        return list(zip(rows, self.classify([row["text"] for row in rows]), strict=True))

    def whole_addresses(self, source: str) -> float:
        found = []
        for row, result in self.results(source):
            text = row["text"]
            said = [letters(text, [span]) for span in result["address_spans"]]
            for wanted in filter(None, (letters(text, [s]) for s in row.get("addresses") or ())):
                digits = {at for at in wanted if text[at].isdigit()}
                found.append(
                    any(
                        digits <= each
                        and len(each & wanted) >= WHOLE_SHARE * len(wanted)
                        and len(each - wanted) <= SPARE_LETTERS
                        for each in said
                    )
                )
        return mean(found)

    def turkey(self) -> dict[str, float]:
        pairs = self.results("turkey")
        names = [
            (letters(row["text"], row["names"]), letters(row["text"], result["name_spans"]))
            for row, result in pairs
            if row["call"]
        ]
        return {
            "whole_addresses": self.whole_addresses("turkey"),
            "names_f1": f1(names),
            "addressed_found": mean(is_call(r) for row, r in pairs if row.get("addresses")),
            "false_calls": mean(is_call(result) for row, result in pairs if not row["call"]),
        }

    def harvey_places(self) -> dict[str, float]:
        return {"whole_addresses": self.whole_addresses("harvey_places")}

    def calls(self) -> dict[str, list[tuple[str, Row]]]:
        """Those that the model finds, and that people marked as calls where they marked any."""
        found = {
            source: [
                (row["text"], result)
                for row, result in self.results(source)
                if is_call(result) and row.get("call", True) and row.get("request", "1") == "1"
            ]
            for source in ("messages", "turkey", "nequake")
        }
        return {source: calls for source, calls in found.items() if calls}

    def still_calls(self) -> dict[str, Any]:
        def share(calls: list[tuple[str, Row]], additions: list[str]) -> float:
            texts = [f"{text} {more}" for (text, _), more in zip(calls, cycle(additions))]
            return mean(map(is_call, self.classify(texts)))

        return {
            source: {"calls": len(calls)} | {k: share(calls, v) for k, v in ADDITIONS.items()}
            for source, calls in self.calls().items()
        }

    def urgency_spans(self) -> dict[str, Any]:
        scores = {}
        for source, calls in self.calls().items():
            erased, alone, shares = [], [], []
            for text, result in calls:
                edges = [0, *(edge for span in result["urgency_spans"] for edge in span), len(text)]
                parts = [text[start:end] for start, end in pairwise(edges)]
                erased.append(" ".join(parts[::2]))
                alone.append(" ".join(parts[1::2]))
                # Links and mentions are never read, and would flatter the share.
                read = re.sub(r"https?://\S+|@\w+", "", text)
                shares.append(len("".join(alone[-1].split())) / len("".join(read.split())))
            scores[source] = {
                "ended_by_erasing": 1 - mean(map(is_call, self.classify(erased))),
                "kept_alone": mean(map(is_call, self.classify(alone))),
                "share_marked": mean(shares),
            }
        return scores

    def details(self) -> dict[str, float]:
        split = "validation" if self.is_validation else "test"
        labels = [json.loads(line) for line in LABELS.read_text("utf-8").splitlines()]
        labels = [each for each in labels if each["split"] == split]
        texts = {
            (source, str(row["id"])): row["text"]
            for source in {each["source"] for each in labels}
            for row in source_rows(source)
        }
        results = self.classify([texts[each["source"], each["id"]] for each in labels])
        pairs = list(zip(labels, results, strict=True))
        counted = [(a["people"], b["people"]) for a, b in pairs if a["people"] or b["people"]]
        return {
            "posts": len(pairs),
            "people_exact": mean(a["people"] == b["people"] for a, b in pairs),
            "posts_with_a_count": len(counted),
            "people_exact_where_either_has_a_count": mean(a == b for a, b in counted),
            "vulnerable_f1": f1([({*a["vulnerable"]}, {*b["vulnerable"]}) for a, b in pairs]),
            "resolved_f1": f1([({a["resolved"]} - {0}, {b["resolved"]} - {0}) for a, b in pairs]),
        }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.calls", description=__doc__)
    parser.add_argument("--model", default="builtin")
    parser.add_argument("--validation", action="store_true")
    parser.add_argument("--out", type=Path, default=Path("results/builtin/calls.json"))
    flags = parser.parse_args()
    measuring = Measuring(flags.model, is_validation=flags.validation)
    record: dict[str, Any] = {"model": model_name(flags.model)}
    for name in ("turkey", "harvey_places", "details", "urgency_spans", "still_calls"):
        record[name] = getattr(measuring, name)()
        print(name, json.dumps(record[name]), flush=True)
    if not flags.validation:
        flags.out.write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
