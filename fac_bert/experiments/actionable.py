"""The paper's Section 6: rationales that were learned for one task, used for another."""

import json
import random
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from datasets import Dataset, concatenate_datasets
from transformers import set_seed

from fac_bert.corpora import trecis
from fac_bert.corpora.corpus import FEATURES, respell_labels, with_column
from fac_bert.corpora.splits import hold_out
from fac_bert.errors import FacBertError
from fac_bert.evaluation.metrics import macro_f1
from fac_bert.experiments import recipes
from fac_bert.experiments.events import ACTIONABLE, KINDS, Event
from fac_bert.experiments.interface import Setup
from fac_bert.experiments.records import Record
from fac_bert.experiments.scoring import erasure_scores
from fac_bert.experiments.study import Study
from fac_bert.formats.search import plain_name

TYPES = (
    *("EmergingThreats", "GoodsServices", "MovePeople"),
    *("NewSubEvent", "SearchAndRescue", "ServiceAvailable"),
)
OTHERS, OTHERS_OF_A_KIND = "Others", 100
TAGGER_VALIDATION_SHARE = 0.02  # Training needs some such posts, though they choose nothing.
TRANSFERRED_FOLDER = "transferred"  # Each tagger has a record, so a stopped run need not repeat it.


def read_actionable() -> Event:
    """Posts with one actionable type, and some with none. `origin` is the kind of disaster."""
    table = trecis.read_posts(ACTIONABLE, ("event_type", "text", "categories"))
    generator, rows = random.Random("others"), []
    for kind in sorted(set(KINDS.values())):
        others = []
        for row in table.rows:
            if plain_name(row["event_type"]) == kind:
                named = set(map(plain_name, row["categories"].split(";")))
                types = [name for name in TYPES if plain_name(name) in named]
                post = {"text": row["text"], "label": OTHERS, "rationale": None, "origin": kind}
                if len(types) == 1:
                    rows.append(post | {"label": types[0]})
                elif not types:
                    others.append(post)
        rows += generator.sample(others, min(OTHERS_OF_A_KIND, len(others)))
    if len({row["label"] for row in rows}) < 2:
        raise FacBertError(
            f"{table.name} has no earthquake or typhoon post with one of the types "
            f"{', '.join(TYPES)}. Check its event_type and categories."
        )
    return Event(ACTIONABLE, Dataset.from_list(rows, features=FEATURES))


def stand_in(event: Event) -> Event:
    """For the tiny mode: an event's posts, as if they had no rationales."""
    posts = with_column(event.posts, "rationale", [None] * len(event.posts))
    return Event(ACTIONABLE, with_column(posts, "origin", ["earthquake"] * len(posts)))


def run(study: Study, recipe: str, task: Event, seed: int) -> Record:
    setup = study.setup(recipe, seed, budget=1.0)

    def measure() -> Record:
        task.split(seed)  # Refuses a class that is too small, before any training.
        kinds, marked = task.posts["origin"][:], {}
        for kind in sorted(set(kinds)):
            tag = partial(_tag, recipe, task, kind, study.corpora, setup)
            record = study.keep(recipe, task, setup, tag, Path(TRANSFERRED_FOLDER, kind))
            marked[kind] = iter(record["rationales"])
        rationales = [json.loads(next(marked[kind])) or None for kind in kinds]
        return _measure(recipe, task, rationales, setup)

    return study.keep(recipe, task, setup, measure)


def _tag(recipe: str, task: Event, kind: str, corpora: Sequence[Event], setup: Setup) -> Record:
    """The spans of each post of that kind, as text, so that a post takes one line of the record."""
    set_seed(setup.seed)
    parts = hold_out(_teaching_posts(kind, corpora), TAGGER_VALIDATION_SHARE, setup.seed)
    tagger = recipes.fit_tagger(recipe, *parts, setup)
    texts = [post["text"] for post in task.posts.to_list() if post["origin"] == kind]
    return {"rationales": [json.dumps(each.spans) for each in recipes.predictions(tagger, texts)]}


def _measure(recipe: str, task: Event, rationales: list[object], setup: Setup) -> Record:
    split = replace(task, posts=with_column(task.posts, "rationale", rationales)).split(setup.seed)
    test = split["test"]
    predict = recipes.fit(recipe, split["train"], split["validation"], setup)
    transferred = [spans or [] for spans in test["rationale"][:]]
    answers = predict(test["text"][:])[recipe]
    return {
        "posts": {name: len(part) for name, part in split.items()},
        "test": {recipe: {"macro_f1": macro_f1(test["label"][:], [a.label for a in answers])}},
        "erased": erasure_scores(predict, test, transferred, OTHERS, setup.seed),
    }


def _teaching_posts(kind: str, corpora: Sequence[Event]) -> Dataset:
    """Of the corpora of that kind of disaster or of an unknown one, and failing those, of all."""
    chosen = [event for event in corpora if KINDS.get(event.name, kind) == kind] or corpora
    posts = concatenate_datasets([event.posts for event in chosen])
    return respell_labels(posts, chosen[0].labels, key=plain_name)
