"""A new model from the corrections, scored beside the one in use on those that were held out."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

import fac_bert
from fac_bert.app.correcting.sheet import Sheet, is_held_out, labelled, write_rows
from fac_bert.app.correcting.workspace import Workspace
from fac_bert.app.models import ModelInUse
from fac_bert.app.reporting.desk import Labelled
from fac_bert.app.watching import Tell
from fac_bert.app.wording import class_name, counted
from fac_bert.errors import FacBertError
from fac_bert.formats.disk.replacing import exchange, writing
from fac_bert.formats.disk.scratch import scratch_folder
from fac_bert.formats.search import plain_name
from fac_bert.inference.engines import label_texts
from fac_bert.store.locating import ModelSource, read_labels

MIN_CORRECTIONS = 12  # Three of them are held out.
ROUGH_BELOW = 30  # Held-out posts. With fewer, one post moves the share by over three points.
SHOWN_CHANGES = 10


class Score(NamedTuple):
    labels: list[str | None]
    right: int
    token_f1: float | None


class Comparison(NamedTuple):
    trained_on: int
    held_out: list[Labelled]
    before: Score
    after: Score


def retrain(model: ModelInUse, workspace: Workspace, tell: Tell) -> Comparison:
    """Always from the original model, so that a correction that was taken back leaves no trace."""
    rows = [row for row in Sheet(workspace).rows() if row["label"]]
    if len(rows) < MIN_CORRECTIONS:
        raise FacBertError(
            f"retraining needs {MIN_CORRECTIONS} checked posts, and there are {len(rows)}."
        )
    taught = [row for row in rows if not is_held_out(row)]
    if len({plain_name(row["label"]) for row in taught}) < 2:
        raise FacBertError("the posts to learn from are of one class. Check some of another.")
    # The new model has these classes for certain, whichever others it keeps.
    classes = {plain_name(row["label"]) for row in taught}
    held = [row for row in rows if is_held_out(row)]
    calibrating = [row for row in held if plain_name(row["label"]) in classes]
    if not held:
        raise FacBertError("no post is held out to score the new model. Check some other posts.")
    posts = list(map(labelled, held))
    tell("Step 1 of 3: scoring the model in use", None)
    before = _score(model.source, posts)
    tell(f"Step 2 of 3: learning from {counted(len(taught), 'post')}", None)
    with scratch_folder() as folder:
        write_rows(taught, data := folder / "corrections.csv")
        write_rows(calibrating or taught, validation := folder / "held-out.csv")
        fac_bert.train(
            data,
            validation_data=validation,
            init_from=model.original,
            out=workspace.new_model,
            overwrite=True,
        )
    tell("Step 3 of 3: scoring the new model", None)
    return Comparison(len(taught), posts, before, _score(workspace.new_model, posts))


def _score(model: ModelSource, posts: Sequence[Labelled]) -> Score:
    # `datasets` takes seconds to import, which the page's start is spared.
    from fac_bert.corpora.corpus import corpus_of
    from fac_bert.evaluation.scores import rationale_scores

    results = label_texts(model, [post.text for post in posts])
    spelling = {plain_name(label): label for label in read_labels(model)}
    gold = [spelling.get(plain_name(post.label), post.label) for post in posts]
    rows = [{"text": p.text, "label": p.label, "rationale": p.spans or None} for p in posts]
    token_f1 = rationale_scores(corpus_of(rows), [r.spans for r in results], None)["token_f1"]
    labels = [result.label for result in results]
    return Score(labels, sum(a == b for a, b in zip(gold, labels, strict=True)), token_f1)


def keep_new_model(model: ModelInUse, workspace: Workspace) -> None:
    if not workspace.new_model.is_dir():
        raise FacBertError("there is no new model any more. Retrain again.")
    model.release()
    with writing(workspace.kept_model):
        exchange([workspace.kept_model], {workspace.new_model: workspace.kept_model})


def drop_new_model(workspace: Workspace) -> None:
    with writing(workspace.new_model):
        exchange([workspace.new_model], {})


def go_back(model: ModelInUse, workspace: Workspace) -> None:
    model.release()
    with writing(workspace.kept_model):
        exchange([workspace.kept_model], {})


def comparison_html(comparison: Comparison) -> str:
    trained_on, posts, before, after = comparison
    gain, total = after.right - before.right, len(posts)
    verdict = f"{abs(gain)} {'more' if gain > 0 else 'fewer'}" if gain else "as many"
    rough = " So few posts give only a rough idea." * (total < ROUGH_BELOW)
    labels = "".join(f"<td>{score.right} of {total}</td>" for score in (before, after))
    words = "".join(
        "<td>none marked</td>" if score.token_f1 is None else f"<td>{score.token_f1:.0%}</td>"
        for score in (before, after)
    )
    changes = [
        f"<li><bdi>{escape(post.text)}</bdi><br>You: {_name(post.label)}. "
        f"In use: {_name(old)}. New: {_name(new)}.</li>"
        for post, old, new in zip(posts, before.labels, after.labels, strict=True)
        if old != new
    ]
    listed = f"<p>Labels that changed:</p><ul>{''.join(changes[:SHOWN_CHANGES])}</ul>"
    return f"""<div class="comparison"><p><b>The new model gets {verdict} of the held-out labels
        right.</b> It learned from {trained_on} posts, and is scored on {total} others.{rough}</p>
        <table><tr><td></td><th scope="col">In use</th><th scope="col">New</th></tr>
        <tr><th scope="row">Labels right</th>{labels}</tr>
        <tr><th scope="row">Highlights like yours (Token-F1)</th>{words}</tr></table>
        {listed if changes else ""}</div>"""


def _name(label: str | None) -> str:
    return escape(class_name(label or "not read"))
