"""The built-in model on events that it has never seen: `python -m benchmarks.builtin`.

It needs the test sets in FAC_BERT_DATA. With --validation it scores the model's own validation
posts instead, which are the only ones that settings may be chosen on.
"""

import argparse
import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import mean
from typing import Any

from sklearn.metrics import average_precision_score, f1_score

import fac_bert
from fac_bert.corpora import trecis
from fac_bert.corpora.builtin.post import CLASSES
from fac_bert.corpora.builtin.sources import NEED_COLUMNS
from fac_bert.corpora.corpus import load_corpus
from fac_bert.corpora.files import read_file
from fac_bert.evaluation.metrics import macro_f1
from fac_bert.evaluation.scores import rationale_scores
from fac_bert.formats.table import Row
from fac_bert.inference.engines import label_texts
from fac_bert.model.processing import Span
from fac_bert.model.results import Result
from fac_bert.platforms.columns import ReadOptions
from fac_bert.store.naming import model_name

UNSEEN_EVENTS = ("canada_wildfires_2016", "cyclone_idai_2019", "kaikoura_earthquake_2016")
BURYING = (CLASSES["unrelated"], CLASSES["other"])
TRAPPED_IDS = ("2628", "2739", "2809", "3739")  # Messages about trapped people.
# Ecuador's classes as HumAID's. Then both schemes join the two pairs that they draw differently.
ECUADOR = {
    "caution_and_advice": "caution",
    "displaced_people_and_evacuations": "displaced",
    "donation_needs_or_offers_or_volunteering_services": "effort",
    "infrastructure_and_utilities_damage": "damage",
    "injured_or_dead_people": "injured",
    "missing_trapped_or_found_people": "missing",
    "not_related_or_irrelevant": "other",
    "other_useful_information": "other",
    "sympathy_and_emotional_support": "sympathy",
}
JOINED = {CLASSES["unrelated"]: CLASSES["other"], CLASSES["requests"]: CLASSES["effort"]}
COVERED_SHARE = 0.9  # Of a street's or building's letters, for it to count as found.


def rows_of(*path: str, **options: Any) -> list[Row]:
    return read_file(Path(os.environ["FAC_BERT_DATA"], *path), ReadOptions(**options)).rows


def average_precision(truth: Sequence[bool], results: Sequence[Result]) -> float:
    return float(average_precision_score(truth, [each.urgency or 0.0 for each in results]))


def ranks(chosen: Sequence[int], results: Sequence[Result]) -> list[int]:
    urgency = [each.urgency or 0.0 for each in results]
    return [1 + sum(other > urgency[index] for other in urgency) for index in chosen]


def messages(model: str) -> dict[str, Any]:
    rows = rows_of("messages", "disaster_response_test.csv", text_column="message")
    rows = [row for row in rows if row["genre"] == "direct"]
    results, asks = (
        label_texts(model, [r["message"] for r in rows]),
        [r["request"] == "1" for r in rows],
    )
    translated = [row for row in rows if (row["original"] or "").strip()]
    originals = label_texts(model, [row["original"] for row in translated])
    needs = {
        need: f1_score(
            ["1" in map(row.get, columns) for row in rows],
            [need in (each.need_spans or ()) for each in results],
        )
        for need, columns in NEED_COLUMNS.items()
    }
    requests = [each for each, is_request in zip(results, asks, strict=True) if is_request]
    trapped = {row["id"]: at for at, row in enumerate(rows) if row["id"] in TRAPPED_IDS}
    return {
        "posts": len(rows),
        "request_ap": average_precision(asks, results),
        "originals": len(originals),
        "originals_request_ap": average_precision(
            [r["request"] == "1" for r in translated], originals
        ),
        "needs_macro_f1": mean(needs.values()),
        "needs_f1": needs,
        "requests_buried": mean(each.label in BURYING for each in requests),
        "ranks_of_the_trapped": dict(
            zip(trapped, ranks([*trapped.values()], results), strict=True)
        ),
    }


def philippine_floods(model: str) -> dict[str, Any]:
    rows = [row for row in trecis.read_posts().rows if row["event_id"] == "philipinnesFloods2012"]
    truth = ["SearchAndRescue" in row["categories"] for row in rows]
    results = label_texts(model, [row["text"] for row in rows])
    return {"posts": len(rows), "search_and_rescue_ap": average_precision(truth, results)}


def humaid(model: str) -> dict[str, Any]:
    folder = Path(os.environ["FAC_BERT_DATA"], "humaid")
    scores = {
        event: fac_bert.evaluate(folder / f"{event}_train.tsv", model=model)["macro_f1"]
        for event in UNSEEN_EVENTS
    }
    return {"macro_f1": scores, "mean_macro_f1": mean(scores.values())}


def ecuador(model: str) -> dict[str, Any]:
    rows = rows_of("ecuador", "2016_ecuador_eq_es.csv")
    rows = [row for row in rows if row["choose_one_category"] in ECUADOR]
    results = label_texts(model, [row["text"] for row in rows])
    gold = [CLASSES[ECUADOR[row["choose_one_category"]]] for row in rows]
    labels = [JOINED.get(each.label or "", each.label) for each in results]
    return {"posts": len(rows), "macro_f1": macro_f1(gold, labels)}


def span_f1(gold: Sequence[Sequence[Span]], results: Sequence[Result]) -> float:
    pairs = [
        ({*map(tuple, g)}, {*(r.place_spans or ())}) for g, r in zip(gold, results, strict=True)
    ]
    return 2 * sum(len(g & p) for g, p in pairs) / sum(len(g) + len(p) for g, p in pairs)


def idrisi_places(model: str) -> dict[str, Any]:
    files = [
        ("idrisi", "EN", e, name) for e in UNSEEN_EVENTS for name in ("train.jsonl", "dev.jsonl")
    ]
    rows = [row for file in files for row in rows_of(*file)]
    gold = [
        [
            (each["start_offset"] + each["text"].startswith("#"), each["end_offset"])
            for each in row["location_mentions"]
        ]
        for row in rows
    ]
    results = label_texts(model, [row["text"] for row in rows])
    return {"posts": len(rows), "exact_span_f1": span_f1(gold, results)}


def _harvey_posts() -> Iterator[tuple[str, list[Span]]]:
    """Its posts come as tokens, which are joined with spaces."""
    content = Path(os.environ["FAC_BERT_DATA"], "harveyner", "tweets.test.bio").read_text("utf-8")
    for block in content.split("-DOCSTART- O")[1:]:
        text, spans = "", list[Span]()
        for token, tag in (line.rsplit(" ", 1) for line in block.splitlines() if line.strip()):
            text += "" if text.endswith("#") else " "
            if tag[2:] in ("POINT", "ROAD"):
                start = spans.pop()[0] if tag[0] == "I" and spans else len(text)
                spans.append((start, len(text) + len(token)))
            text += token
        if spans:
            yield text, spans


def harvey_streets(model: str) -> dict[str, Any]:
    posts, found = list(_harvey_posts()), []
    for (text, spans), result in zip(posts, label_texts(model, [p[0] for p in posts]), strict=True):
        marked = {at for start, end in result.place_spans or () for at in range(start, end)}
        for start, end in spans:
            letters = [start + each.start() for each in re.finditer(r"\w", text[start:end])]
            found.append(sum(at in marked for at in letters) >= COVERED_SHARE * len(letters))
    return {"points_and_roads": len(found), "found": mean(found)}


def nequake(model: str) -> dict[str, Any]:
    corpus = load_corpus("nequake")
    spans = [each.spans for each in label_texts(model, corpus["text"][:])]
    scores = rationale_scores(corpus, spans, "not_related_or_irrelevant")
    return {name: scores[name] for name in scores if name.endswith("informative")}


def validation(model: str) -> dict[str, Any]:
    from fac_bert.training.builtin.mixture import mixture

    posts, scores = mixture(0).validation, {}
    pairs = list(zip(posts, label_texts(model, [post.text for post in posts]), strict=True))
    for source in sorted({post.source for post in posts}):
        own = [(post, result) for post, result in pairs if post.source == source]
        asked = [(p.findings.asks > 0.5, r) for p, r in own if p.findings.asks is not None]
        named = [(p.findings.places, r) for p, r in own if p.findings.places is not None]
        needs = [
            ({*p.findings.needs}, {*(r.need_spans or ())})
            for p, r in own
            if p.findings.needs is not None
        ]
        scores[source] = {
            "macro_f1": macro_f1([str(p.label) for p, _ in own], [r.label for _, r in own]),
            "request_ap": average_precision([a for a, _ in asked], [r for _, r in asked]),
            "exact_span_f1": span_f1([g for g, _ in named], [r for _, r in named]),
            "needs_f1": 2
            * sum(len(g & p) for g, p in needs)
            / max(1, sum(len(g) + len(p) for g, p in needs)),
        }
    return scores


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.builtin", description=__doc__)
    parser.add_argument("--model", default="builtin")
    parser.add_argument("--validation", action="store_true")
    parser.add_argument("--out", type=Path, default=Path("results/builtin/scores.json"))
    flags = parser.parse_args()
    if flags.validation:
        print(json.dumps(validation(flags.model), indent=2))
        return
    record: dict[str, Any] = {"model": model_name(flags.model)}
    for measure in (
        messages,
        philippine_floods,
        humaid,
        ecuador,
        idrisi_places,
        harvey_streets,
        nequake,
    ):
        record[measure.__name__] = measure(flags.model)
        print(measure.__name__, json.dumps(record[measure.__name__]), flush=True)
    flags.out.parent.mkdir(parents=True, exist_ok=True)
    flags.out.write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
