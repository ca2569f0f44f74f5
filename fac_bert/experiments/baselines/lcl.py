"""LCL (Suresh & Ong 2021): a contrastive loss, weighted by a second network's confusions."""

import random
from collections.abc import Sequence

import torch
from datasets import Dataset
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize

from fac_bert.experiments.baselines.fine_tuned import DROPOUT, FineTuned
from fac_bert.experiments.baselines.network import MAX_GRADIENT_NORM, Post, fit_network
from fac_bert.experiments.baselines.word_vectors import word_vectors
from fac_bert.experiments.interface import Predictor, Setup
from fac_bert.model.processing import split_words

CLASS_SHARE, TEMPERATURE = 0.5, 0.3
REPLACED_SHARE = 0.3  # Of a post's words, in its copy.
MIN_REPLACED_LETTERS = 4  # Shorter words are mostly grammar, and have no synonyms.


def label_aware_loss(
    features: Tensor, labels: Tensor, class_weights: Tensor, temperature: float
) -> Tensor:
    """As in its authors' code, the positive's weight is outside the log. It can be negative."""
    # (rows, size), (rows,), (rows, labels) -> ()
    features = normalize(features.float(), dim=-1)
    others = ~torch.eye(len(labels), dtype=torch.bool, device=labels.device)
    positives = (labels == labels[:, None]) & others
    weights = class_weights[:, labels]  # Each row's weight for each other row's class.
    with torch.autocast(features.device.type, enabled=False):
        similarity = features @ features.T / temperature
    log_share = similarity - (weights * similarity.exp() * others).sum(-1, keepdim=True).log()
    losses = -(weights * log_share * positives).sum(-1) / positives.sum(-1).clamp(min=1)
    return losses.sum() / positives.any(-1).sum().clamp(min=1)


def synonym_copies(texts: Sequence[str], setup: Setup) -> list[str]:
    """A word's synonym is the training word with the nearest vector, where they use WordNet."""
    posts = [[word.reading for word in split_words(text)] for text in texts]
    words = sorted(
        {word for post in posts for word in post if word.isalpha()}
        - {word for post in posts for word in post if len(word) < MIN_REPLACED_LETTERS}
    )
    synonyms = {}
    if len(words) > 1:
        vectors = normalize(word_vectors(words, setup.encoder), dim=-1)
        for word, vector in zip(words, vectors, strict=True):
            nearest = (words[index] for index in (vectors @ vector).topk(2).indices)
            synonyms[word] = next(other for other in nearest if other != word)
    generator = random.Random(f"synonyms {setup.seed}")
    return [
        " ".join(synonyms.get(w, w) if generator.random() < REPLACED_SHARE else w for w in post)
        for post in posts
    ]


class Lcl(FineTuned):
    epochs, batch_size, patience, weight_decay = 5, 10, 5, 0.01

    def __init__(self, labels: list[str], setup: Setup) -> None:
        super().__init__(labels, setup)
        self.pooler = nn.Sequential(nn.Linear(self.size, self.size), nn.Dropout(DROPOUT), nn.ReLU())
        self.classifier = nn.Sequential(self.classifier, nn.Dropout(DROPOUT))
        self.weighting = FineTuned(labels, setup)

    def loss(self, posts: Sequence[Post]) -> Tensor:
        texts = [post[view] for view in ("text", "copy") for post in posts]
        labels = self.targets(posts).repeat(2)
        encoded, weighting = self.encoder(texts), self.weighting(texts)
        classes = cross_entropy(self.classify(encoded), labels) + cross_entropy(weighting, labels)
        contrast = label_aware_loss(
            encoded.states[:, 0], labels, weighting.softmax(-1), TEMPERATURE
        )
        return CLASS_SHARE * classes + (1 - CLASS_SHARE) * contrast

    def validation_cost(self, posts: Sequence[Post]) -> Tensor:
        wrong = self([post["text"] for post in posts]).argmax(-1) != self.targets(posts)
        return wrong.float().mean()

    def clip_gradients(self) -> None:
        main = nn.ModuleList([self.encoder, self.pooler, self.classifier])
        for network in (main, self.weighting):
            nn.utils.clip_grad_norm_(network.parameters(), MAX_GRADIENT_NORM)


def fit(train: Dataset, validation: Dataset, setup: Setup) -> Predictor:
    copies = synonym_copies(train["text"][:], setup)
    posts = [post | {"copy": copy} for post, copy in zip(train.to_list(), copies, strict=True)]
    network = Lcl(sorted(train.unique("label")), setup)
    fit_network(network, posts, validation.to_list(), setup)
    return lambda texts: {"lcl": network.answers(texts)}
