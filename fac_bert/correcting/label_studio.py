"""Suggested posts as Label Studio tasks, with the labelling set-up that they fit."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from fac_bert.formats.disk.replacing import replacing
from fac_bert.formats.table import Row
from fac_bert.model.results import Result


def setup_path(tasks: Path) -> Path:
    return tasks.with_name(f"{tasks.name}.setup.xml")


def write_tasks(
    posts: Sequence[Row], results: Sequence[Result], labels: Sequence[str], path: Path
) -> None:
    """A guess goes under `predictions`. It becomes an annotation only when a person submits it."""
    tasks = [
        {"data": post, "predictions": [_prediction(post["text"], result)]}
        for post, result in zip(posts, results, strict=True)
    ]
    with replacing(path) as temporary:
        temporary.write_text(json.dumps(tasks, indent=1) + "\n", encoding="utf-8")
    with replacing(setup_path(path)) as temporary:
        temporary.write_text(_setup(labels) + "\n", encoding="utf-8")


def _prediction(text: str, result: Result) -> dict[str, Any]:
    def part(name: str, kind: str, **value: Any) -> dict[str, Any]:
        return {"from_name": name, "to_name": "text", "type": kind, "value": value}

    spans = [
        part(
            "rationale", "labels", start=start, end=end, text=text[start:end], labels=["rationale"]
        )
        for start, end in result.spans
    ]
    return {
        "model_version": "fac-bert",
        "score": result.confidence,
        "result": [part("label", "choices", choices=[result.label]), *spans],
    }


def _setup(labels: Sequence[str]) -> str:
    view, add = ElementTree.Element("View"), ElementTree.SubElement
    add(add(view, "Labels", name="rationale", toName="text"), "Label", value="rationale")
    add(view, "Text", name="text", value="$text")
    choices = add(view, "Choices", name="label", toName="text", choice="single", required="true")
    for label in labels:
        add(choices, "Choice", value=label)
    ElementTree.indent(view)
    return ElementTree.tostring(view, encoding="unicode")
