"""How many addresses, typed as people would, are placed at their house by an extract.

    FAC_BERT_DATA=DIR python -m benchmarks.houses [--tuning-only]

The addresses are given to `locate` as they are, so the model's part in finding them isn't measured.
Settings are chosen on one seed, and the record has another. The seeds share houses, since the
extract has only a few hundred, but type them differently.
"""

import argparse
import json
import random
import re
from collections import defaultdict
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

import osmium
from anyascii import anyascii

from benchmarks.records import data_folder, save_record
from fac_bert.places.gazetteer import kilometres
from fac_bert.places.osm import Located, StreetMap, open_extract
from fac_bert.platforms.positions import Position

TUNING_SEED, HELD_OUT_SEED = 0, 1
DRAWN = 200
RIGHT_KM = 0.1
HELSINKI, TAMPERE = Position(60.1695, 24.9354), Position(61.4991, 23.7871)
KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
FINNISH_SHORT = {"katu": ("k.", "k"), "tie": ("t.", "t"), "esplanadi": ("espl.", "espa")}
FINNISH_APART = {"katu": (" katu",), "tie": (" tie",)}
FINNISH_CASES = {
    "katu": ("kadulla", "kadun", "kadulle"),
    "tie": ("tiellä", "tien"),
    "ranta": ("rannassa",),
    "kuja": ("kujalla",),
    "aukio": ("aukiolla",),
    "di": ("dilla", "din"),
}
PORTUGUESE_SHORT = {
    "Rua": ("R.", "r"),
    "Avenida": ("Av.", "av", "Rua"),
    "Travessa": ("Tv.", "Trav."),
    "Doutor": ("Dr.", ""),
    "Professor": ("Prof.", ""),
    "Coronel": ("Cel.", ""),
    "General": ("Gen.", "Gal."),
    "Engenheiro": ("Eng.",),
    "Santa": ("Sta.",),
    "São": ("S.",),
    "Nossa": ("N.",),
    "Dona": ("D.",),
    "de": ("",),
    "da": ("de",),
    "dos": ("",),
}


class Mapped(NamedTuple):
    """An extract, read apart from the index."""

    houses: dict[tuple[str, str], list[Position]]
    streets: dict[str, list[Position]]
    swedish: dict[str, str]


def read(path: Path) -> Mapped:
    mapped = Mapped(defaultdict(list), defaultdict(list), {})
    item: Any
    for item in osmium.FileProcessor(path).with_locations():
        tags = item.tags
        nodes = [item] if item.is_node() else item.nodes if item.is_way() else []
        points = [Position(n.lat, n.lon) for n in nodes if n.location.valid()] if len(tags) else []
        if points and "addr:street" in tags and "addr:housenumber" in tags:
            middle = Position(*(sum(axis) / len(points) for axis in zip(*points, strict=True)))
            mapped.houses[tags["addr:street"], tags["addr:housenumber"]].append(middle)
        if points and item.is_way() and "highway" in tags and "name" in tags:
            mapped.streets[tags["name"]] += points
            if "name:sv" in tags:
                mapped.swedish[tags["name"]] = tags["name:sv"]
    return mapped


def mistyped(name: str, draw: random.Random) -> str:
    at = draw.choice([at for at, letter in enumerate(name) if letter.isalpha()])
    row = next((row for row in KEYBOARD if name[at].lower() in row), "aeo")
    key = row.find(name[at].lower())
    beside = draw.choice(row[max(key - 1, 0) : key + 2])
    slips = (beside, "", name[at] * 2, name[at] + beside)
    swapped = name[:at] + name[at : at + 2][::-1] + name[at + 2 :]
    return draw.choice([*(name[:at] + slip + name[at + 1 :] for slip in slips), swapped])


def in_some_case(text: str, draw: random.Random) -> str:
    text = anyascii(text) if draw.random() < 0.3 else text
    return draw.choices([text, text.lower(), text.upper()], [5, 4, 1])[0]


def with_ending(street: str, endings: dict[str, Any], draw: random.Random) -> str:
    own = next((ending for ending in endings if street.endswith(ending)), None)
    return street.removesuffix(own) + draw.choice(endings[own]) if own else street


def typed_in_finland(street: str, number: str, mapped: Mapped, draw: random.Random) -> str:
    changed = [
        with_ending(street, one, draw) for one in (FINNISH_SHORT, FINNISH_CASES, FINNISH_APART)
    ]
    forms = [street, mapped.swedish.get(street, street), *changed]
    name = draw.choices(forms, [50, 18, 12, 14, 6])[0]
    name = mistyped(name, draw) if draw.random() < 0.15 else name
    flat = draw.randint(1, 60)
    if number.isdecimal() and draw.random() < 0.4:
        stair = draw.choice("AABBCDE")
        doors = (f" {stair} {flat}", f" {stair}{flat}", f"{stair} {flat}", f" {stair}")
        number += draw.choice([*doors, f" as. {flat}", f" rappu {stair}", ", 3. krs"])
    layout = draw.choices(["{0} {1}", "{0}{1}", "{0}, {1}", "{0} nro {1}"], [85, 5, 5, 5])[0]
    layout = "{1} {0}" if number.isdecimal() and draw.random() < 0.08 else layout
    before = draw.choice([*[""] * 6, "osoite ", "apua ", "Helsinki, ", "at ", "Matti Virtanen "])
    towns = (", Helsinki", " Helsinki", ", 00100 Helsinki", " Hki", " Helsingissä")
    after = draw.choice([*[""] * 5, *towns, " kellarissa", ", 2 lasta", " help"])
    return in_some_case(before + layout.format(name, number) + after, draw)


def typed_in_brazil(street: str, draw: random.Random) -> str:
    words = [
        draw.choice(PORTUGUESE_SHORT[word])
        if word in PORTUGUESE_SHORT and draw.random() < 0.5
        else word
        for word in street.split()
    ]
    name = " ".join(filter(None, words))
    name = mistyped(name, draw) if draw.random() < 0.15 else name
    number = draw.choice(["", " {}", ", {}", " nº {}", " {} ap 302"]).format(draw.randint(1, 2000))
    before = draw.choice([*[""] * 4, "na ", "resgate ", "POA, "])
    after = draw.choice([*[""] * 3, ", Porto Alegre", " Porto Alegre RS", " - Sarandi", " urgente"])
    return in_some_case(before + name + number + after, draw)


def digits_of(number: str) -> range:
    """The house numbers in a tag: "5 A" has one, and "3-7" several."""
    found = re.match(r"(\d+)(?:-(\d+))?", number)
    ends = sorted(int(end) for end in found.groups() if end) if found else [0, -1]
    return range(ends[0], ends[-1] + 1)


def is_wrong_house(found: Located | None, street: str, number: str, mapped: Mapped) -> bool:
    """Whether it claims a house, but has another's number or isn't where the map has that one."""
    if not found or found.precision != "house":
        return False
    own = digits_of(number)
    named = re.search(r"\d.*", found.name)
    points = [
        point
        for (name, other), points in mapped.houses.items()
        if name.lower() == street.lower() and {*own} & {*digits_of(other)}
        for point in points
    ]
    is_there = any(kilometres(found.position, point) <= RIGHT_KM for point in points)
    return not (is_there and named and {*own} & {*digits_of(named[0])})


def plain_houses(mapped: Mapped) -> list[tuple[str, str]]:
    return sorted(
        (street, number)
        for street, number in mapped.houses
        if re.fullmatch(r"\d+(-\d+| ?[A-Za-z])?", number) and not re.search(r"[\d,]", street)
    )


def helsinki(streets: StreetMap, mapped: Mapped, seed: int, is_shown: bool) -> dict[str, Any]:
    draw = random.Random(seed)
    counts = dict.fromkeys(("within_100_m", "as_house", "wrong_house", "not_placed"), 0)
    made_up = elsewhere = 0
    for street, number in draw.sample(plain_houses(mapped), DRAWN):
        text = typed_in_finland(street, number, mapped, draw)
        found = streets.locate(text, draw.choice([HELSINKI, None]))
        truth = draw.choice(mapped.houses[street, number])
        is_near = bool(found and kilometres(found.position, truth) <= RIGHT_KM)
        is_wrong = is_wrong_house(found, street, number, mapped)
        is_house = bool(found and found.precision == "house")
        for name, is_so in zip(counts, (is_near, is_house, is_wrong, not found), strict=True):
            counts[name] += is_so
        if is_shown and (is_wrong or not (is_near and is_house)):
            print(f"{street} {number} | {text} | {found and found[1:]} {is_near=} {is_wrong=}")
        taken = {n for name, other in mapped.houses if name == street for n in digits_of(other)}
        unused = str(draw.choice([n for n in range(1, 70) if n not in taken]))
        text = typed_in_finland(street, unused, mapped, draw)
        if (found := streets.locate(text)) and found.precision == "house":
            made_up += 1
            if is_shown:
                print(f"no such house | {text} | {found.name}")
        elsewhere += (
            streets.locate(typed_in_finland(street, number, mapped, draw), TAMPERE) is not None
        )
    return {
        "houses": DRAWN,
        **counts,
        "unmapped_numbers_given_a_house": made_up,
        "placed_though_in_another_town": elsewhere,
    }


def porto_alegre(streets: StreetMap, mapped: Mapped, seed: int, is_shown: bool) -> dict[str, Any]:
    draw = random.Random(seed)
    counts = {"streets": DRAWN, "on_the_street": 0, "on_another": 0, "not_placed": 0}
    for street in draw.sample(sorted(mapped.streets), DRAWN):
        text = typed_in_brazil(street, draw)
        if found := streets.locate(text):
            away = min(kilometres(found.position, point) for point in mapped.streets[street])
            is_there = found.name == street or away <= RIGHT_KM  # Its nodes may be far apart.
            outcome = "on_the_street" if is_there else "on_another"
        else:
            outcome = "not_placed"
        counts[outcome] += 1
        if is_shown and outcome != "on_the_street":
            print(f"{street} | {text} | {found and found[1:]}")
    return counts


def figures(seed: int, is_shown: bool = False) -> dict[str, Any]:
    found: dict[str, Any] = {"seed": seed}
    for measure in (helsinki, porto_alegre):
        path = data_folder() / "osm" / f"{measure.__name__}.osm.pbf"
        with closing(open_extract(path)) as streets:
            found[measure.__name__] = measure(streets, read(path), seed, is_shown)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tuning-only", action="store_true", help="print misses, and no record")
    if parser.parse_args().tuning_only:
        print(json.dumps(figures(TUNING_SEED, is_shown=True), indent=1))
    else:
        save_record("houses", figures(HELD_OUT_SEED))


if __name__ == "__main__":
    main()
