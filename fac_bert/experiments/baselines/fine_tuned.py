"""A pretrained encoder with a classifier on its first token: the paper's BERTweet row.

The other baselines that have an encoder build on it.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from datasets import Dataset
from torch import Tensor, nn
from transformers import get_linear_schedule_with_warmup

from fac_bert.experiments.baselines.network import Network, fit_network
from fac_bert.experiments.interface import Predictor, Setup
from fac_bert.model.lexicon import pieces_of
from fac_bert.model.processing import NO_WORD, pad_windows, split_words
from fac_bert.training.starting import new_model
from fac_bert.training.steps.rates import set_dropout

MAX_TOKENS = 128  # As in the authors' code. The rest of a post is not read.
DROPOUT = 0.1


class Encoded(NamedTuple):
    states: Tensor  # (batch, tokens, hidden)
    attention_mask: Tensor  # (batch, tokens)
    word_ids: Tensor  # (batch, tokens)


class TextEncoder(nn.Module):
    """Texts to token states, with the words and tokens that FAC-BERT's `paper` recipe reads."""

    def __init__(self, setup: Setup) -> None:
        super().__init__()
        model = new_model(setup.encoder, labels=["a", "b"], window_tokens=MAX_TOKENS)
        self.encoder, self.config, self.tokenizer = model.encoder, model.config, model.tokenizer
        if setup.schedule.economical:
            self.encoder.get_input_embeddings().requires_grad_(False)
            set_dropout(self.encoder, 0.0)
        if not torch.accelerator.is_available():  # Fused attention is slow in bfloat16 on a CPU.
            self.encoder.set_attn_implementation("eager")
        self._seen: dict[str, tuple[list[int], list[int]]] = {}

    def tokens(self, text: str) -> tuple[list[int], list[int]]:
        """The text's token ids, and each one's word."""
        if text not in self._seen:
            readings = [word.reading for word in split_words(text)]
            pieces = pieces_of(self.tokenizer, readings) if readings else []
            pairs = [(token, word) for word, piece in enumerate(pieces) for token in piece]
            pairs = pairs[: self.config.window_tokens - 2]
            self._seen[text] = (
                [self.tokenizer.cls_token_id, *(t for t, _ in pairs), self.tokenizer.sep_token_id],
                [NO_WORD, *(word for _, word in pairs), NO_WORD],
            )
        return self._seen[text]

    def forward(self, texts: Sequence[str]) -> Encoded:
        input_ids, word_ids = zip(*map(self.tokens, texts), strict=True)
        batch = pad_windows(input_ids, word_ids, self.tokenizer.pad_token_id)
        inputs = {k: torch.from_numpy(v).to(self.encoder.device) for k, v in batch.items()}
        words = inputs.pop("word_ids")
        return Encoded(self.encoder(**inputs)[0], inputs["attention_mask"], words)


class FineTuned(Network):
    weight_decay = 0.0

    def __init__(self, labels: list[str], setup: Setup) -> None:
        super().__init__(labels)
        self.epochs = min(self.epochs, setup.schedule.epochs or self.epochs)
        self.encoder = TextEncoder(setup)
        self.size = self.encoder.config.state_size
        self.pooler = nn.Sequential(nn.Linear(self.size, self.size), nn.Tanh(), nn.Dropout(DROPOUT))
        self.classifier: nn.Module = nn.Linear(self.size, len(labels))

    def classify(self, encoded: Encoded) -> Tensor:
        return self.classifier(self.pooler(encoded.states[:, 0])).float()

    def forward(self, texts: Sequence[str]) -> Tensor:
        return self.classify(self.encoder(texts))

    def length(self, text: str) -> int:
        return len(self.encoder.tokens(text)[0])

    def optimizer(self, setup: Setup, steps: int) -> tuple[Any, Any]:
        """AdamW, at a rate that falls to zero with no warm-up."""
        encoders = [module for module in self.modules() if isinstance(module, TextEncoder)]
        pretrained = {weight for encoder in encoders for weight in encoder.parameters()}
        head_rate = setup.schedule.head_rate or setup.rate
        # Few groups, since a GPU takes each in a call of its own.
        alike: dict[tuple[float, float], list[nn.Parameter]] = {}
        for weight in self.parameters():
            if weight.requires_grad:
                rate = setup.rate if weight in pretrained else head_rate
                alike.setdefault((rate, self.weight_decay * (weight.dim() > 1)), []).append(weight)
        groups = [
            {"params": weights, "lr": rate, "weight_decay": decay}
            for (rate, decay), weights in alike.items()
        ]
        optimizer = torch.optim.AdamW(groups, fused=True)
        return optimizer, get_linear_schedule_with_warmup(optimizer, 0, steps)


def fit(train: Dataset, validation: Dataset, setup: Setup) -> Predictor:
    network = FineTuned(sorted(train.unique("label")), setup)
    fit_network(network, train.to_list(), validation.to_list(), setup)
    return lambda texts: {"fine-tuned": network.answers(texts)}
