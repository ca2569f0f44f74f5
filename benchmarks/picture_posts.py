"""The posts that `benchmarks.pictures` draws, with the numbers that must be read exactly."""

import csv
import html
import json
import random
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import py3langid
import regex

from benchmarks.records import data_folder

COUNTS = {"tr": 25, "en": 20, "ht": 10, "es": 10, "ru": 15, "ar": 20}
LENGTHS = range(40, 400)  # In characters: what fits on one screen.
PHONE = regex.compile(r"(?<![\w/])\+?\d(?:[ ()-]{0,2}\d){6,}(?!\w)")
HOUSE = regex.compile(r"\d+(?:/\d+)?")


class Post(NamedTuple):
    language: str
    text: str
    phones: tuple[str, ...]
    houses: tuple[str, ...]  # Every number in an address: of the house, street, flat and postcode.


def _post(language: str, text: str, addresses: str = "") -> Post:
    text = " ".join(html.unescape(text).split())
    return Post(language, text, (*PHONE.findall(text),), (*HOUSE.findall(addresses),))


def _marked(language: str, name: str) -> Iterator[Post]:
    for line in (data_folder() / name / "posts.jsonl").read_text("utf-8").splitlines():
        row = json.loads(line)
        addresses = " ".join(row["text"][start:end] for start, end in row.get("addresses", []))
        yield _post(language, row["text"], addresses)


def _column(path: Path, name: str) -> list[str]:
    with path.open(encoding="utf-8", newline="") as file:
        return [row[name] for row in csv.DictReader(file)]


def _all_posts(language: str) -> list[Post]:
    folder = data_folder()
    if name := {"tr": "turkey", "en": "harvey_places"}.get(language):
        return list(_marked(language, name))
    if language == "ar":
        files = sorted(folder.glob("idrisi/AR/*/dev.jsonl"))
        lines = [line for file in files for line in file.read_bytes().splitlines()]
        return [_post(language, json.loads(line)["text"]) for line in lines]
    file, column = {
        "ht": ("messages/disaster_response_validation.csv", "original"),
        "es": ("ecuador/2016_ecuador_eq_es.csv", "text"),
        "ru": ("crisislex/2013_Russia_meteor-tweets_labeled.csv", " Tweet Text"),
    }[language]
    return [_post(language, text) for text in _column(folder / file, column)]


def drawn_posts(draw: random.Random, *, is_validation: bool, share: float = 1) -> list[Post]:
    """Validation has the rows at even positions. Posts with numbers come first, as the hardest."""
    chosen = []
    for language, count in COUNTS.items():
        rows = _all_posts(language)
        posts = [post for post in rows[not is_validation :: 2] if len(post.text) in LENGTHS]
        if not is_validation:
            seen = {post.text for post in rows[::2]}
            posts = [post for post in posts if post.text not in seen]
        posts = list(dict.fromkeys(posts))
        draw.shuffle(posts)
        posts.sort(key=lambda post: not (post.phones or post.houses))
        fitting = (post for post in posts if py3langid.classify(post.text)[0] == language)
        chosen += [post for _, post in zip(range(round(count * share)), fitting, strict=False)]
    return chosen
