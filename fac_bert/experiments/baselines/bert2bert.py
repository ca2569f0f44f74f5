"""BERT2BERT (Nguyen & Rudra 2022): learn class and rationale, then classify the rationale alone."""

from collections.abc import Sequence

import torch
from datasets import Dataset
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from fac_bert.experiments.baselines.fine_tuned import Encoded, FineTuned
from fac_bert.experiments.baselines.network import Post, fit_network
from fac_bert.experiments.interface import Answer, Predictor, Setup
from fac_bert.experiments.masking import only_spans
from fac_bert.model.layers import RationaleTagger
from fac_bert.model.processing import NO_TARGET, NO_WORD, split_words, words_in_spans


def balanced_tagging_loss(rationale_logits: Tensor, targets: Tensor) -> Tensor:
    """The mean binary cross-entropy inside a post's rationale, plus the mean outside it."""
    # (batch, tokens), (batch, tokens) -> (batch,)
    inside, outside = targets == 1, targets == 0
    losses = binary_cross_entropy_with_logits(rationale_logits, inside.float(), reduction="none")
    means = [(losses * side).sum(-1) / side.sum(-1).clamp(min=1) for side in (inside, outside)]
    return means[0] + means[1]


class MultiTask(FineTuned):
    """The first stage: one encoder under a classifier and a two-way GRU that tags."""

    tagging_weight = 0.07

    def __init__(self, labels: list[str], setup: Setup) -> None:
        super().__init__(labels, setup)
        self.tagger = RationaleTagger(self.encoder.config)

    def tag(self, encoded: Encoded) -> Tensor:
        return self.tagger(encoded.states, encoded.attention_mask)[..., 0]

    def loss(self, posts: Sequence[Post]) -> Tensor:
        return self.task_loss(self.encoder([post["text"] for post in posts]), posts)

    def task_loss(self, encoded: Encoded, posts: Sequence[Post]) -> Tensor:
        """As published, the class loss is a mean over the batch and the tagging loss a sum."""
        targets = torch.tensor(list(map(_token_targets, posts, encoded.word_ids.tolist())))
        tagging = balanced_tagging_loss(self.tag(encoded), targets.to(self.device)).sum()
        classes = cross_entropy(self.classify(encoded), self.targets(posts))
        return classes + self.tagging_weight * tagging

    def answer_batch(self, texts: Sequence[str]) -> list[Answer]:
        encoded = self.encoder(texts)
        marked = encoded.word_ids.masked_fill(self.tag(encoded) <= 0, NO_WORD).tolist()
        labels = self.classify(encoded).argmax(-1).tolist()
        return [
            Answer(
                self.labels[label],
                [
                    (word.start, word.end)
                    for at, word in enumerate(split_words(text))
                    if at in words
                ],
            )
            for text, label, words in zip(texts, labels, marked, strict=True)
        ]


def _token_targets(post: Post, word_ids: list[int]) -> list[float]:
    marked = words_in_spans(split_words(post["text"]), post["rationale"] or [])
    return [float(word in marked) if marked and word != NO_WORD else NO_TARGET for word in word_ids]


def fit_stages(
    name: str, first: MultiTask, train: Dataset, validation: Dataset, setup: Setup
) -> Predictor:
    """The second stage is a new encoder, which reads the first's rationales even in training."""

    def masked(texts: Sequence[str], answers: Sequence[Answer]) -> list[str]:
        return list(map(only_spans, texts, (each.spans or [] for each in answers)))

    def masked_posts(corpus: Dataset) -> list[Post]:
        texts = masked(corpus["text"][:], first.answers(corpus["text"][:]))
        return [post | {"text": text} for post, text in zip(corpus.to_list(), texts, strict=True)]

    fit_network(first, train.to_list(), validation.to_list(), setup)
    second = FineTuned(first.labels, setup)
    fit_network(second, masked_posts(train), masked_posts(validation), setup)

    def predict(texts: Sequence[str]) -> dict[str, list[Answer]]:
        early = first.answers(texts)
        late = second.answers(masked(texts, early))
        both = [Answer(b.label, a.spans) for a, b in zip(early, late, strict=True)]
        return {f"{name}-stage1": early, name: both}

    return predict


def fit(train: Dataset, validation: Dataset, setup: Setup) -> Predictor:
    first = MultiTask(sorted(train.unique("label")), setup)
    return fit_stages("bert2bert", first, train, validation, setup)
