"""A new model from the event's decisions. What it would change is shown before it is used."""

import json
import logging
import random
import threading
from pathlib import Path
from typing import Any

from fac_bert.app.commands import Commands
from fac_bert.app.desk import Desk
from fac_bert.app.folders import private_folder
from fac_bert.cases.posts import CALL_URGENCY
from fac_bert.errors import FacBertError, cause, require_extra
from fac_bert.event.answers import Model
from fac_bert.event.jobs.advice import without_flags
from fac_bert.formats.disk.partial import remove
from fac_bert.formats.disk.scratch import scratch_folder

logger = logging.getLogger(__name__)

COMPARED_POSTS = 2000  # A minute's work for a model that isn't exported.
SHOWN_CHANGES = 30  # Of each kind.
SETTING = "retraining"  # The `original` model, the `new` one, and what that `changes`.


class Retraining:
    def __init__(self, desk: Desk, commands: Commands) -> None:
        self._desk, self._commands = desk, commands
        self._lock, self._step, self._problem = threading.Lock(), "", ""

    def described(self) -> dict[str, Any]:
        model, kept = self._now()
        return {
            "name": model.name,
            "step": self._step,
            "problem": self._problem,
            "changes": kept.get("changes") if kept.get("new") != model.source else None,
            "isRetrained": self._is_ours(model.source),
        }

    def start(self) -> None:
        require_extra("train", "retraining")
        if not self._lock.acquire(blocking=False):
            raise FacBertError("a new model is being trained already.")
        self._step, self._problem = "Learning from the decisions", ""
        threading.Thread(target=self._run, daemon=True).start()

    def use(self, which: str) -> None:
        """The "new" or the "original" one. The other stays, so this can be undone."""
        if not (source := self._now()[1].get(which)):
            raise FacBertError("no model has been retrained here.")
        model = Model.at(source)
        self._desk.keeper.do(lambda event: event.use(model))

    def _now(self) -> tuple[Model, dict[str, Any]]:
        model, kept = self._desk.keeper.do(lambda event: (event.model, event.setting(SETTING, {})))
        return model or self._desk.board.model, kept

    def _is_ours(self, source: str) -> bool:
        return Path(source).parent == private_folder(self._desk.path)

    def _run(self) -> None:
        try:
            self._retrain()
        except Exception as error:  # Nobody is watching the terminal.
            self._problem = without_flags(str(error), [self._desk.path]) or cause(error)
            logger.warning("Retraining failed.", exc_info=not isinstance(error, FacBertError))
        finally:
            self._step = ""
            self._lock.release()

    def _retrain(self) -> None:
        """Always from the original, so that a decision that was undone leaves no trace."""
        (model, kept), event = self._now(), self._desk.path.absolute()
        original = kept["original"] if self._is_ours(model.source) else model.source
        folder = private_folder(event)
        earlier = {int(path.suffix[1:]): path for path in folder.glob("model.[0-9]*")}
        new = folder / f"model.{max(earlier, default=0) + 1}"
        self._commands.run("train", event, f"--init-from={original}", "--out", new)
        self._step = "Finding out what it would change"
        made = {"original": original, "new": str(new), "changes": self._changes(new)}
        self._desk.keeper.do(lambda opened: opened.set(SETTING, made))
        for path in earlier.values():
            if str(path) != self._now()[0].source:
                remove(path)

    def _changes(self, model: Path) -> dict[str, Any]:
        """For posts of which nobody has said what they are, since that outranks any model."""
        said_of = self._desk.board.decisions.said_of
        lines = [line for line in list(self._desk.board.lines.values()) if line.lead.label]
        posts = [line.lead for line in lines if not said_of(line.lead.number, line.lead.text)]
        sample = random.Random(0).sample(posts, min(COMPARED_POSTS, len(posts)))
        answers = self._answers(model, [post.text for post in sample]) if sample else []
        changes: dict[str, list[str]] = {"lost": [], "gained": [], "labels": []}
        for post, answer in zip(sample, answers, strict=True):
            if ((answer.get("urgency") or 0) > CALL_URGENCY) != post.is_call:
                changes["lost" if post.is_call else "gained"].append(post.text)
            if (label := answer["predicted_label"]) != post.label:
                changes["labels"].append(f"{post.label} → {label}: {post.text}")
        listed = {kind: [len(own), own[:SHOWN_CHANGES]] for kind, own in changes.items()}
        return listed | {"compared": len(sample), "of": len(posts)}

    def _answers(self, model: Path, texts: list[str]) -> list[dict[str, Any]]:
        with scratch_folder() as folder:
            posts, results = folder / "posts.jsonl", folder / "results.jsonl"
            posts.write_text("".join(f"{json.dumps({'text': text})}\n" for text in texts), "utf-8")
            self._commands.run("classify", posts, "--model", model, "--out", results)
            return list(map(json.loads, results.read_bytes().splitlines()))
