"""How right the report's cases are, from raw posts, with the built-in model and no flag.

    FAC_BERT_DATA=DIR python -m benchmarks.cases [--validation]

Each file is reported whole. Of the Turkish posts those at odd positions are scored, or with
--validation the even ones, which are the only ones to choose settings on. Hurricane Harvey has so
few houses with two posts that all its pairs are scored.
"""

import argparse
import json
import random
import tempfile
from itertools import combinations
from pathlib import Path
from statistics import mean
from typing import Any

from benchmarks import houses
from benchmarks.records import data_folder, save_record
from fac_bert.formats.table import Row
from fac_bert.places.gazetteer import kilometres
from fac_bert.places.osm import Located
from fac_bert.platforms.positions import Position
from fac_bert.report.run import write_report
from fac_bert.store.naming import model_name

SOUTH, WEST, NORTH, EAST = 35.5, 34.5, 39.5, 41.5  # Around the Turkish earthquake.
PLEAS = (
    "We are trapped at {}, please send help",
    "{} - two people can't get out, water rising",
    "My mother needs an ambulance, {}",
    "need rescue {} hurry",
)


def rows_in(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def cases_by_post(posts: Path, work: Path, **options: Any) -> dict[str, Row]:
    write_report(posts, out=work / "report.html", cases=work / "cases.jsonl", **options)
    return {post: case for case in rows_in(work / "cases.jsonl") for post in case["post_ids"]}


def harvey(work: Path) -> dict[str, Any]:
    path = data_folder() / "harvey_places" / "posts.jsonl"
    cases, posts = cases_by_post(path, work), [row for row in rows_in(path) if row["house"]]
    called = {p["house"] for p in posts if not cases.get(p["id"], {"possible": True})["possible"]}
    same, joined = set(), set()
    for a, b in combinations(posts, 2):
        pair = a["house"], a["id"], b["id"]
        same |= {pair} if a["house"] == b["house"] else set()
        joined |= {pair} if a["id"] in cases and cases[a["id"]] is cases.get(b["id"]) else set()
    return {
        "pairs": len(same),
        "precision": len(same & joined) / len(joined),
        "recall": len(same & joined) / len(same),
        "recall_at_houses_with_a_call": mean(pair in joined for pair in same if pair[0] in called),
    }


def turkey(work: Path, *, is_validation: bool) -> dict[str, Any]:
    path = data_folder() / "turkey" / "posts.jsonl"
    cases, rows = cases_by_post(path, work), rows_in(path)[not is_validation :: 2]
    calls = [row for row in rows if row["call"]]
    placed = {post: case for post, case in cases.items() if case["latitude"] is not None}
    dots = [placed[row["id"]] for row in calls if row["id"] in placed]
    return {
        "dots": len(dots),
        "dots_outside": mean(
            not (SOUTH <= dot["latitude"] <= NORTH and WEST <= dot["longitude"] <= EAST)
            for dot in dots
        ),
        "placed_of_those_with_a_town": mean(r["id"] in placed for r in calls if r.get("towns")),
        "addressed_in_a_case_or_possible": mean(
            row["id"] in cases for row in calls if row.get("addresses")
        ),
        "share_possible": mean(cases.get(row["id"], {}).get("possible", False) for row in rows),
    }


def helsinki(work: Path, *, is_validation: bool) -> dict[str, Any]:
    """The addresses of `benchmarks.houses`, each inside a plea."""
    extract = data_folder() / "osm" / "helsinki.osm.pbf"
    draw = random.Random(houses.TUNING_SEED if is_validation else houses.HELD_OUT_SEED)
    mapped = houses.read(extract)
    drawn = draw.sample(houses.plain_houses(mapped), houses.DRAWN)
    typed = (houses.typed_in_finland(*house, mapped, draw) for house in drawn)
    rows = [{"id": f"p{n}", "text": draw.choice(PLEAS).format(t)} for n, t in enumerate(typed)]
    (posts := work / "posts.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    cases = cases_by_post(posts, work, gazetteer=extract, geojson=work / "map.geojson")
    points = json.loads((work / "map.geojson").read_bytes())["features"]
    names = {point["properties"]["id"]: point["properties"]["name"] for point in points}
    near = wrong = 0
    for row, house in zip(rows, drawn, strict=True):
        if (case := cases.get(row["id"])) and case["precision"] in ("house", "street"):
            position = Position(case["latitude"], case["longitude"])
            near += any(kilometres(position, p) <= houses.RIGHT_KM for p in mapped.houses[house])
            found = Located(position, case["precision"], names.get(case["id"], house[1]))
            wrong += houses.is_wrong_house(found, *house, mapped)
    return {"houses": len(drawn), "within_100_m": near / len(drawn), "wrong_house": wrong}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.cases", description=__doc__)
    parser.add_argument("--validation", action="store_true")
    is_validation = parser.parse_args().validation
    with tempfile.TemporaryDirectory() as folder:
        record = {
            "model": model_name("builtin"),
            "harvey": {} if is_validation else harvey(Path(folder)),
            "turkey": turkey(Path(folder), is_validation=is_validation),
            "helsinki": helsinki(Path(folder), is_validation=is_validation),
        }
    if is_validation:
        print(json.dumps(record, indent=1))
    else:
        save_record("cases", record)


if __name__ == "__main__":
    main()
