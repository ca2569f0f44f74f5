"""What 100 decisions at the desk teach about the other posts.

    FAC_BERT_DATA=DIR python -m benchmarks.learning [--validation] [--cache DIR]

With --validation it scores the even Turkish rows and the validation SMS, which are the only ones
to choose settings on. Each seed draws nine posts in ten, the order in which they come, and the
decisions that are wrong. A case is a call if any of its posts is, and a decision labels them all.
Before and after are both measured on the posts that no decision labelled. False calls are a share
of the posts that are no calls, and lower is better. For the other measures higher is better.
"""

import argparse
import json
import math
import random
import tempfile
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import mean
from typing import Any, NamedTuple

import numpy as np
from sklearn.metrics import average_precision_score

import fac_bert
from benchmarks.builtin import rows_of
from benchmarks.calls import source_rows
from benchmarks.cases import rows_in
from benchmarks.records import save_record
from fac_bert.cases.learning import Learner
from fac_bert.cases.posts import CALL_URGENCY, ReportedPost
from fac_bert.formats.table import Row
from fac_bert.report.run import write_report
from fac_bert.store.naming import model_name

SEEDS, DECISIONS, HANDFUL = 5, 100, 5
DRAWN_SHARE, WRONG_SHARE, FOUND_SHARE = 0.9, 0.1, 0.9
# How many decisions in ten are made in Check. The rest are made at the top of the list of cases.
ORDERS = {"list": 0, "half_and_half": 5, "check": 10}
START = datetime(2023, 2, 6, tzinfo=UTC)


class Desk(NamedTuple):
    seed: int
    posts: list[ReportedPost]  # A post's number is its index.
    truth: np.ndarray
    cases: list[list[int]]  # In the list's order, without the possible calls.


def labelled(source: str) -> list[tuple[str, bool]]:
    if source == "turkey":
        return [(row["text"], bool(row["call"])) for row in source_rows(source)]
    if source == "philippines":
        return [(r["text"], "SearchAndRescue" in r["categories"]) for r in source_rows(source)]
    rows = rows_of("messages", f"disaster_response_{source[4:]}.csv", text_column="message")
    return [(r["message"], r["request"] == "1") for r in rows if r["genre"] == "direct"]


def classified(source: str, cache: Path) -> list[Row]:
    if not (path := cache / f"{source}.jsonl").exists():
        pairs = labelled(source)
        results = fac_bert.classify([text for text, _ in pairs]) or []
        rows = ({"text": t, "truth": y} | r for (t, y), r in zip(pairs, results, strict=True))
        path.write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    return rows_in(path)


def post_of(row: Row, number: int) -> ReportedPost:
    spans: dict[str, Any] = {
        name: row[name] or ()
        for name in ("urgency_spans", "address_spans", "name_spans", "place_spans")
    }
    return ReportedPost(
        text=row["text"],
        fields={},
        text_column="text",
        source="",
        row=number,
        number=number,
        file=0,
        keys=(),
        status=row["status"],
        urgency=row["urgency"],
        need_spans=[span for own in (row["need_spans"] or {}).values() for span in own or ()],
        **spans,
    )


def desk_of(rows: Sequence[Row], seed: int, work: Path) -> Desk:
    """The posts come a second apart, since the list shows first who has waited longest."""
    drawn = random.Random(seed).sample(rows, round(DRAWN_SHARE * len(rows)))
    lines = (
        json.dumps(row | {"id": f"p{n}", "created_at": str(START + timedelta(seconds=n))})
        for n, row in enumerate(drawn)
    )
    (results := work / "results.jsonl").write_text("\n".join(lines), encoding="utf-8")
    write_report(results, out=work / "report.html", cases=work / "cases.jsonl")
    cases = [case for case in rows_in(work / "cases.jsonl") if not case["possible"]]
    return Desk(
        seed,
        [post_of(row, number) for number, row in enumerate(drawn)],
        np.array([row["truth"] for row in drawn]),
        [[int(each[1:]) for each in case["post_ids"]] for case in cases],
    )


def decide(desk: Desk, checked: int, wrong_share: float, count: int) -> dict[int, bool]:
    """A case leaves the list once it is decided, or all its calls are demoted."""
    learner, verdicts = Learner(), dict[int, bool]()
    learner.see(desk.posts)
    homes = {number: case for case in desk.cases for number in case}
    count = min(count, len(desk.cases))
    wrong = random.Random(desk.seed).sample(range(count), round(wrong_share * count))
    for turn in range(count):
        gone = verdicts.keys() | learner.demoted().keys()
        listed = (n for n in homes if n not in gone and desk.posts[n].is_call)
        number = None if turn % 10 < checked else next(listed, None)
        for first in learner.worth_checking(1) if number is None else [number]:
            case = homes.get(first, [first])
            verdicts |= dict.fromkeys(case, bool(desk.truth[case].any()) != (turn in wrong))
        learner.learn(verdicts)
    return verdicts


def measures(urgency: np.ndarray, truth: np.ndarray) -> dict[str, float]:
    least = np.sort(urgency[truth])[-math.ceil(FOUND_SHARE * truth.sum())]
    return {
        "false_calls_at_nine_in_ten": (urgency[~truth] >= least).mean(),
        "false_calls": (urgency[~truth] > CALL_URGENCY).mean(),
        "calls_found": (urgency[truth] > CALL_URGENCY).mean(),
        "average_precision": average_precision_score(truth, urgency),
    }


def outcome(desk: Desk, verdicts: Mapping[int, bool]) -> dict[str, Any]:
    learner = Learner()
    learner.see(desk.posts)
    learner.learn(verdicts)
    before = np.array([post.urgency or 0.0 for post in desk.posts])
    after, others = before.copy(), [n for n in range(len(before)) if n not in verdicts]
    for number, demotion in learner.demoted().items():
        after[number] = demotion.urgency
    scores = [measures(each[others], desk.truth[others]) for each in (before, after)]
    return {name: [each[name] for each in scores] for name in scores[0]} | {
        "posts_refused": sum(not each for each in verdicts.values()),
        "real_calls_left": desk.truth[others].sum(),
        "real_calls_demoted": (desk.truth & (after < before)).sum(),
        "false_calls_demoted": (~desk.truth & (after < before)).sum(),
    }


def averaged(outcomes: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """A pair is before and after."""
    means = {name: np.mean([each[name] for each in outcomes], 0).tolist() for name in outcomes[0]}
    pairs = [each["false_calls_at_nine_in_ten"] for each in outcomes]
    before, after = means["false_calls_at_nine_in_ten"]
    return means | {
        "cut_at_nine_in_ten": 1 - after / before if before else None,
        "cut_by_seed": [1 - after / before if before else None for before, after in pairs],
    }


def demoted_by_little(desks: Sequence[Desk]) -> dict[str, float]:
    """How many real calls are demoted by verdicts that ought to demote nothing much."""

    def first(desk: Desk, is_call: bool, count: int) -> dict[int, bool]:
        cases = [case for case in desk.cases if desk.truth[case].any() == is_call][:count]
        return {number: is_call for case in cases for number in case}

    kinds = {
        "five_refusals": [first(desk, False, HANDFUL) for desk in desks],
        "five_wrong_refusals": [dict.fromkeys(first(d, True, HANDFUL), False) for d in desks],
        "ten_in_check": [decide(desk, ORDERS["check"], 0, 2 * HANDFUL) for desk in desks],
        "confirmations_alone": [first(desk, True, DECISIONS // 2) for desk in desks],
    }
    return {
        kind: mean(float(outcome(*p)["real_calls_demoted"]) for p in zip(desks, own, strict=True))
        for kind, own in kinds.items()
    }


def simulated(desks: Sequence[Desk]) -> dict[str, Any]:
    # Small sets have too few cases for all the decisions, and half must be left to measure on.
    count = min(DECISIONS, *(len(desk.cases) // 2 for desk in desks))
    return {
        "posts": len(desks[0].posts),
        "decisions": count,
        **{
            order + suffix: averaged([outcome(d, decide(d, checked, wrong, count)) for d in desks])
            for order, checked in ORDERS.items()
            for suffix, wrong in (("", 0), ("_with_a_tenth_wrong", WRONG_SHARE))
        },
        "real_calls_demoted_by": demoted_by_little(desks),
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.learning", description=__doc__)
    parser.add_argument("--validation", action="store_true")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the classified posts")
    flags = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        (cache := flags.cache or work).mkdir(parents=True, exist_ok=True)
        turkey = classified("turkey", cache)
        if flags.validation:
            sets = {"turkey_even": turkey[::2], "sms": classified("sms_validation", cache)}
        else:
            sets = {
                "turkey": turkey,
                "turkey_odd": turkey[1::2],
                "sms": classified("sms_test", cache),
                "philippines": classified("philippines", cache),
            }
        record = {"model": model_name("builtin"), "seeds": SEEDS} | {
            name: simulated([desk_of(rows, seed, work) for seed in range(SEEDS)])
            for name, rows in sets.items()
        }
    if flags.validation:
        print(json.dumps(record, indent=1))
    else:
        save_record("learning", record)


if __name__ == "__main__":
    main()
