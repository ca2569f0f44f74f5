"""The weights that ship, on the real encoder: `make test-builtin`. The first run downloads it.

The posts are invented and model-labelled, with the answers that a reader would give. They were
written before the model saw them, and those that it gets wrong stay.
"""

import json
import random
from functools import partial
from pathlib import Path

import pytest
from huggingface_hub import cached_assets_path

import fac_bert
from fac_bert.corpora.builtin.post import CLASSES
from fac_bert.inference import backends
from fac_bert.store.builtin import cache

LINES = Path(__file__).with_name("posts.jsonl").read_text("utf-8").splitlines()
POSTS = list(map(json.loads, LINES))
TEXTS = [post["text"] for post in POSTS]
# Whether a row has a post's answer, and the least share of the posts for which it must.
QUESTIONS = {
    "call": (lambda row, post: (row["urgency"] > 0.5) == post["call"], 0.9),
    "needs": (lambda row, post: set(row["needs"]) == set(post["needs"]), 0.85),
    "places": (lambda row, post: row["places"] == post["places"], 0.8),
    "label": (lambda row, post: row["predicted_label"] == CLASSES[post["label"]], 0.8),
}


@pytest.fixture(scope="module")
def rows():
    return fac_bert.classify(TEXTS)


@pytest.mark.parametrize("question", QUESTIONS)
def test_it_gives_a_readers_answers(rows, question):
    is_right, share = QUESTIONS[question]
    wrong = [row for row, post in zip(rows, POSTS, strict=True) if not is_right(row, post)]
    assert 1 - len(wrong) / len(POSTS) >= share, wrong


def test_an_answer_is_the_same_among_other_posts(rows):
    order = random.Random(0).sample(range(len(TEXTS)), len(TEXTS) // 2)
    assert fac_bert.classify([TEXTS[at] for at in order]) == [rows[at] for at in order]
    assert fac_bert.classify(TEXTS[:1]) == rows[:1]


def test_changed_weights_are_noticed(rows, monkeypatch, tmp_path):
    monkeypatch.setattr(
        cache, "cached_assets_path", partial(cached_assets_path, assets_dir=tmp_path)
    )
    with (backends.builtin_export() / "model.onnx").open("rb+") as graph:
        graph.seek(-5_000_000, 2)  # Among the last layers' weights, where it still loads.
        graph.write(bytes(10_000))
    assert fac_bert.classify(TEXTS) == rows


def test_it_gives_the_answers_of_the_model_that_pytorch_makes(rows):
    """Rounding to 8 bits may move a close call."""
    exact = fac_bert.classify(TEXTS, model=fac_bert.builtin_folder())
    for name in ("predicted_label", "needs", "places", "addresses", "names", "people"):
        assert sum(a[name] != b[name] for a, b in zip(rows, exact, strict=True)) <= 2, name
    assert [row["urgency"] for row in rows] == pytest.approx([r["urgency"] for r in exact], abs=0.1)
