"""Robust-CNN (Nguyen et al. 2017), with the settings of its authors' run script."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import torch
from datasets import Dataset
from torch import Tensor, nn

from fac_bert.experiments.baselines.network import Network, fit_network
from fac_bert.experiments.baselines.word_vectors import word_vectors
from fac_bert.experiments.interface import Predictor, Setup
from fac_bert.model.processing import split_words

RATES = tuple(2.0**power for power in range(-5, 5))  # Adadelta's. Theirs is 1.
WORDS = 100  # Every post is cut or padded to this.
FILTERS, WIDTH, POOL, HIDDEN_SIZE, DROPOUT = 150, 2, 3, 128, 0.2
VOCABULARY_SHARE = 0.9  # The rarest words train the vector of those that training never sees.
PADDING, UNKNOWN = 0, 1


class RobustCnn(Network):
    """One convolution, pooled locally and flattened: not Kim's CNN, which pools the whole post."""

    epochs, batch_size = 25, 128

    def __init__(self, labels: list[str], words: list[str], vectors: Tensor) -> None:
        super().__init__(labels)
        self.ids = {word: index for index, word in enumerate(words, UNKNOWN + 1)}
        self.embeddings = nn.Embedding.from_pretrained(
            nn.functional.pad(vectors, (0, 0, UNKNOWN + 1, 0)), freeze=False, padding_idx=PADDING
        )
        self.layers = nn.Sequential(
            nn.Conv1d(vectors.shape[1], FILTERS, WIDTH),
            nn.ReLU(),
            nn.MaxPool1d(POOL),
            nn.Dropout(DROPOUT),
            nn.Flatten(),
            nn.Linear((WORDS - WIDTH + 1) // POOL * FILTERS, HIDDEN_SIZE),
            nn.ReLU(),
            nn.Dropout(DROPOUT),
            nn.Linear(HIDDEN_SIZE, len(labels)),
        )

    def forward(self, texts: Sequence[str]) -> Tensor:
        rows = [
            torch.tensor(
                [self.ids.get(w.reading, UNKNOWN) for w in split_words(text)[:WORDS]]
            ).int()
            for text in texts
        ]
        ids = nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=PADDING)
        vectors = nn.functional.dropout(
            self.embeddings(ids.to(self.device)), DROPOUT, self.training
        )
        return self.layers(nn.functional.pad(vectors.mT, (0, WORDS - ids.shape[1])))

    def optimizer(self, setup: Setup, steps: int) -> tuple[Any, Any]:
        optimizer = torch.optim.Adadelta(self.parameters(), setup.rate, rho=0.95)
        return optimizer, torch.optim.lr_scheduler.ConstantLR(optimizer, factor=1.0)

    def clip_gradients(self) -> None:
        """Theirs are not clipped."""


def fit(train: Dataset, validation: Dataset, setup: Setup) -> Predictor:
    counts = Counter(word.reading for text in train["text"][:] for word in split_words(text))
    words = [word for word, _ in counts.most_common(round(VOCABULARY_SHARE * len(counts)))]
    network = RobustCnn(sorted(train.unique("label")), words, word_vectors(words, setup.encoder))
    fit_network(network, train.to_list(), validation.to_list(), setup)
    return lambda texts: {"robust-cnn": network.answers(texts)}
