"""Invented results, as `classify --probabilities` writes them."""

import json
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


def embedded(html):
    """The data of a report's page."""
    return json.loads(re.search(r'id="data">(.*?)</script>', html, re.DOTALL)[1])
