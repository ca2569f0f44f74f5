"""Invented results, as `classify --probabilities` writes them."""

import random
import re
from datetime import datetime, timedelta

REQUESTS, HURT, DAMAGE = "requests_or_urgent_needs", "injured_or_dead_people", "damage"
OFFERS, IRRELEVANT = "offers_of_help", "not_humanitarian"
LABELS = (REQUESTS, HURT, DAMAGE, OFFERS, IRRELEVANT)
PLACES = ("Alderby", "Brookmere", "Corven", "Dunholt", "Eastwick", "Fenmouth", "Garrow", "Ivydale")
PATTERNS = {
    REQUESTS: [
        "Family of {n} [trapped on the roof] in {place}, water still rising. [Please send a boat]",
        "The shelter at {place} school [needs drinking water and insulin] for {n} people tonight",
    ],
    HURT: ["[{n} people injured] when a wall came down near {place} market, ambulances are coming"],
    DAMAGE: ["The [footbridge is gone] at {place} and [{n} streets have no power] #RiverFlood"],
    OFFERS: ["We have [{n} spare beds and hot meals] at {place} church hall, all are welcome"],
    IRRELEVANT: ["[Great match] in {place} today, that makes {n} wins in a row for the team"],
}
START = datetime(2031, 3, 14, 6)


def result(marked, label=REQUESTS, confidence=0.9, *, second=None, **columns):
    """A row whose highlights are the text's [bracketed] parts. `second` gets all the doubt."""
    text, spans = "", []
    for index, part in enumerate(re.split(r"[\[\]]", marked)):
        if index % 2:
            spans.append([len(text), len(text) + len(part)])
        text += part
    others = [second] if second else [name for name in LABELS if name != label]
    shares = dict.fromkeys(others, (1 - confidence) / len(others)) | {label: confidence}
    return {
        "text": text,
        **columns,
        "predicted_label": label,
        "confidence": confidence,
        "rationale_spans": spans,
        "rationale_text": " … ".join(text[start:end] for start, end in spans),
        "status": "ok",
        **{f"probability_{name}": shares.get(name, 0.0) for name in LABELS},
    }


def unread(text, status, **columns):
    row = dict.fromkeys(result("", **columns)) | columns
    return row | {"text": text, "rationale_spans": [], "rationale_text": "", "status": status}


def flood(count=400):
    """Two days of a flood, with retweets."""
    generator = random.Random(0)
    rows = []
    while len(rows) < count:
        label = generator.choice(LABELS)
        place, number = generator.choice(PLACES), generator.randint(2, 60)
        text = generator.choice(PATTERNS[label]).format(place=place, n=number)
        confidence, hours = generator.uniform(0.4, 0.95), generator.triangular(0, 44, 16)
        for copy in range(generator.choice([1, 1, 1, 2, 5])):
            time = START + timedelta(minutes=int(60 * hours) + 20 * copy)
            marked = f"RT @river_desk: {text}" if copy else text
            rows.append(result(marked, label, confidence, created_at=time.isoformat(" ")))
    return rows[:count]


def answered(marked, urgency=0.9, label=REQUESTS, **columns):
    """A row of a model that finds needs and places: "{water|a tanker} to <Corven>, [please]"."""
    need_spans, place_spans, text = {}, [], ""
    for need, words, place, other in re.findall(r"\{(\w+)\|(.*?)\}|<(.*?)>|(.)", marked, re.DOTALL):
        start = len(re.sub(r"[\[\]]", "", text))
        text += words or place or other
        if need:
            need_spans.setdefault(need, []).append([start, start + len(words)])
        elif place:
            place_spans.append([start, start + len(place)])
    row = result(text if "[" in text else f"[{text}]", label, **columns)
    return row | {
        "urgency": urgency,
        "needs": list(need_spans),
        "need_spans": need_spans,
        "places": [row["text"][start:end] for start, end in place_spans],
        "place_spans": place_spans,
    }


def as_in_a_sheet(row):
    return row | {"needs": ", ".join(row["needs"]), "places": "; ".join(row["places"])}


TOWNS = {"Léogâne": 5, "#Leogane": 2, "Jacmel": 4, "Petit-Goâve": 3, "Carrefour": 3, "Gressier": 2}
TOWNS |= {"Grand-Goâve": 1, "Port-au-Prince": 3, "Kenscoff": 1, "Ti Corven": 1, "Miragoâne": 1}
PLEAS = {
    "{n} people [{{rescue|trapped}} under the school] at <{n} Rue Teska, {town}>": 0.97,
    "My neighbour in <{town}> is [{{medical|bleeding badly}}], house {n} by the church": 0.9,
    "{n} families in <{town}> have [{{water|no drinking water}} and {{food|nothing to eat}}]": 0.75,
    "We are {n} sleeping outside in <{town}>, <Haiti>. [Please send {{shelter|tents}}]": 0.66,
    "[Our camp needs {{water|water}}] for {n} children, can anyone come": 0.7,
    "Somewhere in <Haiti> {n} of us still [wait for {{food|food}}]": 0.58,
}
TOLLS = [
    (2, 9, "28 dead"),
    (7, 15, "41 dead"),
    (12, 30, "77 dead, 310 injured"),
    (26, 30, "233 dead"),
]


def quake(count=150):
    """Thirty hours after an earthquake. The towns are real, and all else is invented."""
    generator, rows = random.Random(1), []

    def add(marked, hours, urgency, label=REQUESTS):
        number, author = 1900000000000000000 + len(rows), f"user_{generator.randint(1, 999)}"
        time = (START + timedelta(minutes=int(60 * hours))).isoformat() + "Z"
        link = f"https://social.example/{author}/{number}"
        details = {"id": str(number), "created_at": time, "author": author, "url": link}
        rows.append(answered(marked, round(urgency, 3), label, **details))

    for _ in range(count):
        pattern = generator.choice(list(PLEAS))
        (town,) = generator.choices(list(TOWNS), list(TOWNS.values()))
        plea, hours = (
            pattern.format(n=generator.randint(2, 60), town=town),
            generator.triangular(0, 30, 9),
        )
        urgency = PLEAS[pattern] + generator.uniform(-0.05, 0.02)
        add(plea, hours, urgency)
        for copy in range(generator.choice([0, 0, 0, 1, 3])):
            add(f"RT @relay: {plea}", min(30, hours + 0.3 * (copy + 1)), urgency)
    for first, last, toll in TOLLS:
        for _ in range(count // 6):
            hours = generator.triangular(first, last, first)
            add(f"Officials say [{toll}] after the 7.1 quake in <Haiti>", hours, 0.1, HURT)
    for _ in range(count):
        town = generator.choice(["Miami", "Les Cayes", "Saint-Marc", "Jacmel", "Hinche"])
        offer = f"Our club in <{town}> has [collected {generator.randint(2, 400)} blankets]"
        add(offer, generator.triangular(0, 30, 14), 0.02, OFFERS)
    return sorted(rows, key=lambda row: row["created_at"])


def whole(marked, urgency=0.9, *, by=None, at=None, **columns):
    """A row of a model that reads whole calls: "«4 Elm St, <Corven>», ask for ⟦Ana⟧".

    `at` is in minutes. `~These words~` show its `people`, `vulnerable`, `animals` or `resolved`.
    """
    spans, opened, plain = {"»": [], "⟧": [], "~": []}, [], ""
    for character in marked:
        position = len(re.sub(r"\{\w+\||[\[\]<>}]", "", plain))
        if character in "«⟦" or (character == "~" and "~" not in dict(opened)):
            opened.append((character, position))
        elif character in spans:
            spans[character].append([opened.pop()[1], position])
        else:
            plain += character
    details = {"people": None, "vulnerable": [], "animals": False, "resolved": False}
    told = {name: columns.pop(name) for name in details if name in columns}
    time = None if at is None else str(START + timedelta(minutes=at))
    row = answered(plain, urgency, author=by, created_at=time, **columns)
    return row | {
        "urgency_spans": row["rationale_spans"] if urgency > 0.5 else [],
        "addresses": [row["text"][a:b] for a, b in spans["»"]],
        "address_spans": spans["»"],
        "names": [row["text"][a:b] for a, b in spans["⟧"]],
        "name_spans": spans["⟧"],
        **details | told,
        "detail_spans": dict.fromkeys(told, spans["~"]),
    }
