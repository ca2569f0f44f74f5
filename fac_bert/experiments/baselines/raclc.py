"""RACLC (Nguyen & Rudra 2022): BERT2BERT, with each post drawn towards its human rationale."""

from collections.abc import Sequence

import torch
from datasets import Dataset
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, normalize

from fac_bert.experiments.baselines.bert2bert import MultiTask, fit_stages
from fac_bert.experiments.baselines.network import Post
from fac_bert.experiments.interface import Predictor, Setup

PROJECTION_SIZE, TEMPERATURE, CONTRASTIVE_WEIGHT = 128, 0.05, 0.07


def contrastive_loss(posts: Tensor, rationales: Tensor, temperature: float) -> Tensor:
    """Each vector must pick its other view from all the rest. Classes play no part."""
    # (batch, size), (batch, size) -> ()
    views = normalize(torch.cat([posts, rationales]).float(), dim=-1)
    places = torch.arange(len(views), device=views.device)
    with torch.autocast(views.device.type, enabled=False):
        similarity = (views @ views.T / temperature).masked_fill(
            places == places[:, None], -torch.inf
        )
    return cross_entropy(similarity, places.roll(len(posts)))


def rationale_view(post: Post) -> str:
    snippets = [post["text"][start:end] for start, end in post["rationale"] or []]
    return ". ".join(snippets) or post["text"]


class Raclc(MultiTask):
    tagging_weight = 0.17

    def __init__(self, labels: list[str], setup: Setup) -> None:
        super().__init__(labels, setup)
        self.projection = nn.Linear(self.size, PROJECTION_SIZE)

    def loss(self, posts: Sequence[Post]) -> Tensor:
        whole = self.encoder([post["text"] for post in posts])
        views = whole, self.encoder(list(map(rationale_view, posts)))
        first, second = (self.projection(self.pooler(view.states[:, 0])) for view in views)
        contrast = contrastive_loss(first, second, TEMPERATURE)
        return self.task_loss(whole, posts) + CONTRASTIVE_WEIGHT * contrast


def fit(train: Dataset, validation: Dataset, setup: Setup) -> Predictor:
    first = Raclc(sorted(train.unique("label")), setup)
    return fit_stages("raclc", first, train, validation, setup)
