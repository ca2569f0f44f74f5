"""How many of the towns that IDRISI gives coordinates for are placed, and in the right spot.

    FAC_BERT_DATA=DIR python -m benchmarks.placing [--tuning-only]

The placer is given each event's posts and their gold names as one file, with no country or area.
Its settings are chosen on three events, and the other three are only scored.
"""

import argparse
import json
from collections.abc import Sequence
from operator import itemgetter
from typing import Any, NamedTuple

from benchmarks.records import data_folder, save_record
from fac_bert.places.gazetteer import Gazetteer
from fac_bert.places.names import key_of, words_of
from fac_bert.places.placer import Mention, Survey
from fac_bert.places.towns import Town, kilometres
from fac_bert.platforms.positions import Position

EVENTS = {
    "tuning": ("greece_wildfires_2018", "hurricane_harvey_2017", "kerala_floods_2018"),
    "held_out": ("canada_wildfires_2016", "cyclone_idai_2019", "kaikoura_earthquake_2016"),
}
RIGHT_KM = 50


class Answer(NamedTuple):
    name: str
    truth: Position
    town: Town | None
    largest_namesake: Town | None
    nearest_namesake: Town | None  # The best that any choice among namesakes could do.


def answers_for(event: str) -> list[Answer]:
    files = sorted((data_folder() / "idrisi" / "LMD" / event).glob("*.jsonl"))
    posts = [json.loads(line) for file in files for line in file.read_bytes().splitlines()]
    marked = [sorted(post["location_mentions"], key=itemgetter("start_offset")) for post in posts]
    mentions = [
        Mention(post["text"], [name["text"] for name in names], (), None, is_call=False)
        for post, names in zip(posts, marked, strict=True)
    ]
    placing = Survey(mentions, gazetteer := Gazetteer())
    answers = []
    for names, places in zip(marked, placing.places, strict=True):
        for name in names:
            if name["type"] == "City/town" and "lat" in (known := name.get("osm_json") or {}):
                truth, text = Position(float(known["lat"]), float(known["lon"])), name["text"]
                own = (p for p in places if any(each in text for each in placing.spellings[p]))
                chosen = next((place.town for place in own if place.town), None)
                key = key_of(words_of(text))
                towns = [match.town for match in gazetteer.named(key)]
                largest = max(towns, key=lambda town: town.population, default=None)
                away = {town: kilometres(town.position, truth) for town in towns}
                nearest = min(towns, key=away.__getitem__, default=None)
                answers.append(Answer(key, truth, chosen, largest, nearest))
    return answers


def shares(answers: Sequence[Answer], field: str = "town") -> dict[str, Any]:
    placed = [(town, answer.truth) for answer in answers if (town := getattr(answer, field))]
    right = sum(kilometres(town.position, truth) <= RIGHT_KM for town, truth in placed)
    return {
        "towns": len(answers),
        "within_50_km": right / len(answers),
        "right_of_placed": right / len(placed),
    }


def figures(events: Sequence[str]) -> dict[str, Any]:
    by_event = {event: answers_for(event) for event in events}
    answers = [answer for own in by_event.values() for answer in own]
    distinct = [a for own in by_event.values() for a in {a.name: a for a in own}.values()]
    return {
        "mentions": shares(answers),
        "distinct_names": shares(distinct),
        "mentions_by_largest_namesake": shares(answers, "largest_namesake"),
        "distinct_names_by_largest_namesake": shares(distinct, "largest_namesake"),
        "mentions_by_nearest_namesake": shares(answers, "nearest_namesake"),
        "events": {event: shares(own) for event, own in by_event.items()},
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning-only", action="store_true", help="print, and write no record")
    if parser.parse_args().tuning_only:
        print(json.dumps(figures(EVENTS["tuning"]), indent=1))
    else:
        save_record("placing", {part: figures(events) for part, events in EVENTS.items()})


if __name__ == "__main__":
    main()
