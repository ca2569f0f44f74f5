"""The open corpora, joined with the labels in `labels/`.

Those labels are offsets into these very files, which are so read as they are, with no cleaning.
"""

import csv
import json
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from fac_bert.corpora.builtin.post import CLASSES, Post
from fac_bert.corpora.findings import Findings
from fac_bert.corpora.named import (
    BROAD_TWITTER,
    CRISIS_LEX,
    IDRISI,
    MESSAGES,
    Download,
    Origin,
    checked_path,
)

HERE = Path(__file__).parent
ARABIC = IDRISI._replace(url=IDRISI.url.replace("/EN/", "/AR/"), folder="idrisi/AR")
# The classes that each of a source's own can be, for posts that the model itself will label.
POSSIBLE_CLASSES = {
    "Affected individuals": "injured missing displaced requests",
    "Caution and advice": "caution displaced other",
    "Donations and volunteering": "effort requests",
    "Infrastructure and utilities": "damage",
    "Other Useful Information": "other",
    "Sympathy and support": "sympathy",
    "Not applicable": "unrelated",
    "Not related": "unrelated",
    "affected_individuals_and_help": "injured missing displaced requests effort sympathy",
    "caution_advice_and_crisis_updates": "caution other",
    "infrastructure_and_utilities_damage": "damage",
}
NEED_COLUMNS = {
    "medical": ("medical_help", "medical_products"),
    **{need: (need,) for need in ("water", "food", "shelter")},
}
# The file's annotators left many plain pleas unflagged, so their flag has the smaller say.
REQUEST_COLUMN_WEIGHT = 0.3


def open_posts() -> list[Post]:
    return [*_idrisi(), *_arabic(), *_crisis_lex(), *_messages(), *_names()]


def _idrisi() -> Iterator[Post]:
    answers = _answers("idrisi", "event")
    for name, path in _files("idrisi", IDRISI):
        for row in _json_lines(path):
            event, number = name.partition("/")[0], row["tweet_id"]
            places = [
                (each["start_offset"], each["end_offset"]) for each in row["location_mentions"]
            ]
            post = Post(row["text"], "idrisi", event, number, row["humAID_class"])
            yield post.with_answers(answers.get((event, number), {}) | {"places": places})


def _arabic() -> Iterator[Post]:
    for name, path in _files("idrisi_arabic", ARABIC):
        for row in _json_lines(path):
            spans = [(each["startIdx"], each["endIdx"]) for each in row["location_mentions"]]
            outer = [s for s in spans if not any(o != s and o[0] <= s[0] < o[1] for o in spans)]
            post = Post(row["text"], "idrisi_arabic", name.partition("/")[0], row["tweet_id"])
            yield _unlabelled(post.with_answers({"places": outer}), row["info_class"])


def _crisis_lex() -> Iterator[Post]:
    answers = _answers("crisislex", "event")
    for name, path in _files("crisislex", CRISIS_LEX):
        for row in _csv_rows(path, skipinitialspace=True):
            post = Post(row["Tweet Text"], "crisislex", _crisis_lex_event(name), row["Tweet ID"])
            is_unrelated = row["Informativeness"] == "Not related"
            post = _unlabelled(post, row["Informativeness" if is_unrelated else "Information Type"])
            yield post.with_answers(answers.get((post.group, post.id), {}))


def _messages() -> Iterator[Post]:
    answers = _answers("messages", "column")
    [(_, path)] = _files("messages", MESSAGES)
    for row in _csv_rows(path):
        if not (english := answers.pop(("message", row["id"]), None)):
            continue
        post = Post(row["message"], "messages", row["genre"], row["id"]).with_answers(english)
        if row["genre"] == "direct":
            post = replace(post, findings=_with_columns(post.findings, row))
        yield post
        if row["original"].strip() not in ("", row["message"].strip()):
            needs: dict[str, Any] = {need: [] for need in post.findings.needs or ()}
            findings = post.findings.without_spans().with_answers(needs=needs)
            original = Post(row["original"], "messages", "original", row["id"], post.label)
            yield replace(original, findings=findings).with_answers(
                answers.get(("original", row["id"]), {})
            )


def _names() -> Iterator[Post]:
    """Everyday tweets that name a person. They come as tokens, which are joined with spaces."""
    [(_, path)] = _files("broad_twitter", BROAD_TWITTER)
    for number, block in enumerate(re.split(r"\n\s*\n", path.read_text(encoding="utf-8"))):
        text, names = "", list[tuple[int, int]]()
        for token, _, tag in (line.rpartition("\t") for line in block.split("\n")):
            is_attached = text.endswith(("@", "#"))
            text += " " * bool(text and not is_attached)
            if tag.endswith("PER") and not (is_attached or token.startswith(("@", "#"))):
                start = names.pop()[0] if tag[0] == "I" and names else len(text)
                names.append((start, len(text) + len(token)))
            text += token
        if names:
            yield Post(text, "broad_twitter", "en", str(number)).with_findings(names=names)


def _with_columns(found: Findings, row: dict[str, str]) -> Findings:
    """Joined with what the file's own annotators said."""
    asks = (1 - REQUEST_COLUMN_WEIGHT) * (found.asks or 0) + REQUEST_COLUMN_WEIGHT * int(
        row["request"]
    )
    flagged = [need for need, names in NEED_COLUMNS.items() if "1" in map(row.get, names)]
    needs: dict[str, Any] = {need: [] for need in flagged if asks}
    return found.with_answers(asks=asks, needs=needs | (found.needs or {}))


def _unlabelled(post: Post, own_class: str) -> Post:
    names = POSSIBLE_CLASSES.get(own_class, "").split()
    return replace(post, possible_labels=tuple(CLASSES[name] for name in names))


def _files(source: str, origin: Origin) -> Iterator[tuple[str, Path]]:
    for name, sha256 in json.loads((HERE / "checksums.json").read_bytes())[source].items():
        url = f"{origin.url}/{_crisis_lex_event(name)}" if origin is CRISIS_LEX else origin.url
        yield name, checked_path(name, Download(origin._replace(url=url), name, sha256))


def _crisis_lex_event(file_name: str) -> str:
    return file_name.removesuffix("-tweets_labeled.csv")


def _answers(source: str, group: str) -> dict[tuple[str, str], dict[str, Any]]:
    return {
        (row[group], row["id"]): row for row in _json_lines(HERE / "labels" / f"{source}.jsonl")
    }


def _json_lines(path: Path) -> list[dict[str, Any]]:
    return list(map(json.loads, path.read_bytes().splitlines()))


def _csv_rows(path: Path, **dialect: Any) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, **dialect))
