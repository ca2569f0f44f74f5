"""The training loop and the batches that the neural baselines share."""

import copy
import logging
import math
from collections.abc import Iterator, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.utils.data import BatchSampler, RandomSampler, Sampler

from fac_bert.errors import FacBertError
from fac_bert.experiments.interface import Answer, Setup
from fac_bert.inference.hardware import best_device, mixed_precision
from fac_bert.training.steps.batches import SeededLengthSampler

logger = logging.getLogger(__name__)

Post = dict[str, Any]  # A corpus's row.
PREDICTION_BATCH = 64
MAX_GRADIENT_NORM = 1.0


class Network(nn.Module):
    """A classifier, whose `forward` takes texts and returns logits."""

    epochs = 10
    batch_size = 16
    patience = 3  # It stops after more epochs than this without a better validation cost.

    def __init__(self, labels: list[str]) -> None:
        super().__init__()
        self.labels = labels

    @property
    def device(self) -> torch.device:
        return next(self.parameters()).device

    def optimizer(self, setup: Setup, steps: int) -> tuple[Any, Any]:
        """An optimizer and its scheduler."""
        raise NotImplementedError

    def length(self, text: str) -> int:
        """What a text costs in a batch. Texts of like length are batched together."""
        return 1

    def targets(self, posts: Sequence[Post]) -> Tensor:
        return torch.tensor(
            [self.labels.index(post["label"]) for post in posts], device=self.device
        )

    def loss(self, posts: Sequence[Post]) -> Tensor:
        return cross_entropy(self([post["text"] for post in posts]), self.targets(posts))

    def validation_cost(self, posts: Sequence[Post]) -> Tensor:
        return self.loss(posts)

    def clip_gradients(self) -> None:
        nn.utils.clip_grad_norm_(self.parameters(), MAX_GRADIENT_NORM)

    def answer_batch(self, texts: Sequence[str]) -> list[Answer]:
        return [Answer(self.labels[index]) for index in self(texts).argmax(-1).tolist()]

    def answers(self, texts: Sequence[str]) -> list[Answer]:
        self.eval()
        found: dict[int, Answer] = {}
        with torch.no_grad(), mixed_precision(self.device.type):
            for batch in _by_length(self, texts, PREDICTION_BATCH):
                found.update(zip(batch, self.answer_batch([texts[i] for i in batch]), strict=True))
        return [found[index] for index in range(len(texts))]


def fit_network(
    network: Network, train: Sequence[Post], validation: Sequence[Post], setup: Setup
) -> None:
    """Train in place, and keep the epoch with the lowest validation cost."""
    network.to(best_device())
    steps = network.epochs * math.ceil(len(train) / network.batch_size)
    optimizer, scheduler = network.optimizer(setup, steps)
    lengths = [network.length(post["text"]) for post in train]
    best_cost, best_epoch, best_weights = math.inf, 0, None
    for epoch in range(network.epochs):
        network.train()
        order: Sampler[int] = RandomSampler(lengths)
        if setup.schedule.economical:
            order = SeededLengthSampler(lengths, network.batch_size, setup.seed, epoch)
        for batch in shuffled_batches(order, network.batch_size):
            with mixed_precision(network.device.type):
                loss = network.loss([train[index] for index in batch])
            optimizer.zero_grad()
            loss.backward()
            network.clip_gradients()
            optimizer.step()
            scheduler.step()
        cost = _validation_cost(network, validation)
        logger.info("  epoch %d: validation cost %.3f", epoch + 1, cost)
        if cost < best_cost:
            best_cost, best_epoch, best_weights = cost, epoch, copy.deepcopy(network.state_dict())
        elif epoch - best_epoch > network.patience:
            break
    if best_weights is None:
        raise FacBertError(f"training diverged at the rate {setup.rate:g}. Use another --schedule.")
    network.load_state_dict(best_weights)


def _validation_cost(network: Network, posts: Sequence[Post]) -> float:
    network.eval()
    total = 0.0
    with torch.no_grad(), mixed_precision(network.device.type):
        for batch in _by_length(network, [post["text"] for post in posts], network.batch_size):
            total += len(batch) * network.validation_cost([posts[i] for i in batch]).item()
    return total / len(posts)


def _by_length(network: Network, texts: Sequence[str], size: int) -> Iterator[list[int]]:
    order = sorted(range(len(texts)), key=lambda index: network.length(texts[index]))
    return iter(BatchSampler(order, size, drop_last=False))


def shuffled_batches(order: Sampler[int], size: int) -> list[list[int]]:
    """Shuffled again, since an order that groups by length starts with the longest."""
    batches = list(BatchSampler(order, size, drop_last=False))
    return [batches[index] for index in torch.randperm(len(batches))]
