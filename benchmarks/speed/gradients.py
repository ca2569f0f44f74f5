"""The stock classifier with highlights from Captum's integrated gradients."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import torch
from captum.attr import LayerIntegratedGradients
from datasets import Dataset
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from benchmarks.speed.labelled import part
from benchmarks.speed.posts import texts_of
from benchmarks.speed.timing import posts_per_second
from configuration_fac_bert import FacBertConfig
from fac_bert.evaluation.scores import rationale_scores
from fac_bert.model.processing import Span, split_words

STEPS = 20  # The fewest that its authors suggest. Captum's default of 50 takes longer.
TIMED_POSTS = 24  # In each round.
VALIDATION_POSTS, TEST_POSTS = 40, 120  # Samples, since a post takes most of a second.
SHARES = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)  # Of a post's words to highlight.


class Explainer:
    def __init__(self, folder: Path) -> None:
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self.tokenizer = AutoTokenizer.from_pretrained(folder)
        self.model = AutoModelForSequenceClassification.from_pretrained(folder).to(self.device)
        self.method = LayerIntegratedGradients(
            lambda ids: self.model(ids).logits, self.model.base_model.embeddings
        )

    def ranked_words(self, text: str) -> list[Span]:
        """Without links, mentions and punctuation, which fac-bert is spared too."""
        encoded = self.tokenizer(text, return_offsets_mapping=True, truncation=True)
        ids = torch.tensor([encoded["input_ids"]], device=self.device)
        baseline = ids.clone()
        baseline[:, 1:-1] = self.tokenizer.pad_token_id
        with torch.no_grad():
            label = self.model(ids).logits.argmax().item()
        scores = self.method.attribute(ids, baseline, label, n_steps=STEPS)[0].sum(-1).tolist()
        at_start: defaultdict[int, float] = defaultdict(float)
        for (start, _), score in zip(encoded["offset_mapping"][1:-1], scores[1:-1], strict=True):
            at_start[start] += score
        spans = [(word.start, word.end) for word in split_words(text) if not word.is_punctuation]
        return sorted(spans, key=lambda span: -sum(at_start[at] for at in range(*span)))


def quality(work: Path, teacher: str) -> dict[str, Any]:
    explainer = Explainer(work / "stock")
    irrelevant = FacBertConfig.from_pretrained(work / teacher).irrelevant_label

    def token_f1_by_share(posts: Dataset) -> dict[float, float]:
        ranked = list(map(explainer.ranked_words, posts["text"][:]))
        tops = {s: [sorted(words[: round(s * len(words))]) for words in ranked] for s in SHARES}
        return {s: rationale_scores(posts, tops[s], irrelevant)["token_f1"] for s in SHARES}

    on_validation = token_f1_by_share(part(work, "validation").shuffle(0).take(VALIDATION_POSTS))
    share = max(on_validation, key=on_validation.__getitem__)
    return {
        "settings": {"steps": STEPS, "share_of_words": share},
        "token_f1": token_f1_by_share(part(work, "test").shuffle(0).take(TEST_POSTS))[share],
    }


def speed(work: Path, posts: Path, _: None) -> dict[str, Any]:
    explainer, texts = Explainer(work / "stock"), texts_of(posts)[:TIMED_POSTS]
    explainer.ranked_words("The first post also warms up.")
    rate = posts_per_second(lambda: list(map(explainer.ranked_words, texts)), len(texts))
    return {"posts": len(texts), "posts_per_second": rate}
