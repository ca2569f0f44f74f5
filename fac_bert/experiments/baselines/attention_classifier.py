"""Jain & Wallace's classifiers, with the outputs that the audit reads from a `FacBertModel`."""

import math
from collections.abc import Iterable
from typing import Any

import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from torch import Tensor, nn
from transformers import PreTrainedTokenizerFast

from configuration_fac_bert import FacBertConfig
from fac_bert.model.layers import masked_softmax, weighted_sum
from fac_bert.model.processing import NO_WORD
from modeling_fac_bert import FacBertOutput

HIDDEN_SIZE = 128
KERNEL_WIDTHS = (1, 3, 5, 7)
SPECIAL_TOKENS = {"pad_token": "<pad>", "cls_token": "<start>", "sep_token": "<end>"}
RARE_WORD = "<rare>"  # An ordinary token to these models, which attend to it like any other.


class BiLstm(nn.Module):
    """An LSTM for each direction. One on packed sequences is many times slower on a long text."""

    def __init__(self, embedding_size: int, hidden_size: int = HIDDEN_SIZE) -> None:
        super().__init__()
        self.size = 2 * hidden_size
        self.forwards = nn.LSTM(embedding_size, hidden_size, batch_first=True)
        self.backwards = nn.LSTM(embedding_size, hidden_size, batch_first=True)

    def forward(self, embeddings: Tensor, mask: Tensor) -> Tensor:
        rows, width = torch.arange(len(mask))[:, None], mask.shape[1]
        # Reverses each text, and leaves its padding at the end.
        mirror = (mask.sum(-1, keepdim=True) - 1 - torch.arange(width)) % width
        backwards = self.backwards(embeddings[rows, mirror])[0][rows, mirror]
        return torch.cat([self.forwards(embeddings)[0], backwards], -1)

    def summary(self, states: Tensor, mask: Tensor) -> Tensor:
        """Each direction's last state."""
        forwards, backwards = states.chunk(2, -1)
        return torch.cat([forwards[torch.arange(len(mask)), mask.sum(-1) - 1], backwards[:, 0]], -1)


class Cnn(nn.Module):
    size = HIDDEN_SIZE

    def __init__(self, embedding_size: int) -> None:
        super().__init__()
        filters = HIDDEN_SIZE // len(KERNEL_WIDTHS)
        self.convolutions = nn.ModuleList(
            nn.Conv1d(embedding_size, filters, width, padding="same") for width in KERNEL_WIDTHS
        )

    def forward(self, embeddings: Tensor, mask: Tensor) -> Tensor:
        channels = (embeddings * mask[..., None]).mT
        return torch.cat([each(channels) for each in self.convolutions], 1).relu().mT


class Average(nn.Module):
    def __init__(self, embedding_size: int, hidden_size: int = HIDDEN_SIZE) -> None:
        super().__init__()
        self.size = hidden_size
        self.projection = nn.Linear(embedding_size, hidden_size)

    def forward(self, embeddings: Tensor, mask: Tensor) -> Tensor:
        return self.projection(embeddings).tanh()

    def summary(self, states: Tensor, mask: Tensor) -> Tensor:
        return (states * mask[..., None]).sum(1) / mask.sum(-1, keepdim=True)


ENCODERS: dict[str, Any] = {"bilstm": BiLstm, "cnn": Cnn, "average": Average}
ATTENTIONS = ("additive", "dot")


def word_tokenizer(words: Iterable[str]) -> Any:
    tokens = dict.fromkeys([*SPECIAL_TOKENS.values(), RARE_WORD, *words])
    core = Tokenizer(models.WordLevel({token: i for i, token in enumerate(tokens)}, RARE_WORD))
    core.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    return PreTrainedTokenizerFast(tokenizer_object=core, **SPECIAL_TOKENS)


class WordModel(nn.Module):
    """What the audit asks of a model, for one that reads whole words."""

    device = torch.device("cpu")
    scorer: nn.Module  # Gives each token the logit of its attention.

    def __init__(self, tokenizer: Any, vectors: Tensor, labels: list[str], window: int) -> None:
        super().__init__()
        self.tokenizer = tokenizer
        self.config = FacBertConfig(
            id2label=dict(enumerate(labels)),
            cut_attention=False,
            normalize_text=False,
            window_tokens=window,
        )
        self.embeddings = self.new_embeddings(vectors)

    def new_embeddings(self, vectors: Tensor) -> nn.Module:
        padding = self.tokenizer.pad_token_id
        return nn.Embedding.from_pretrained(vectors.clone(), freeze=False, padding_idx=padding)

    def get_input_embeddings(self) -> nn.Module:
        return self.embeddings

    @staticmethod
    def weigh(scores: Tensor, votes: Tensor, attended: Tensor) -> FacBertOutput:
        attention = masked_softmax(scores.squeeze(-1), attended)
        return FacBertOutput(
            logits=weighted_sum(attention, votes),
            attention=attention,
            votes=votes,
            highlight=attended,
            attention_before_cut=attention,
        )


class AttentionClassifier(WordModel):
    """An encoder, attention over its states, and one sigmoid, given as the logits (0, z)."""

    def __init__(
        self, encoder: str, attention: str, tokenizer: Any, vectors: Tensor, labels: list[str]
    ) -> None:
        super().__init__(tokenizer, vectors, labels, window=512)
        self.encoder = ENCODERS[encoder](vectors.shape[1])
        size = self.encoder.size
        self.scorer = nn.Linear(size, 1, bias=False)
        self.scale = 1 / math.sqrt(size)
        if attention == "additive":
            self.scorer = nn.Sequential(
                nn.Linear(size, size // 2), nn.Tanh(), nn.Linear(size // 2, 1, bias=False)
            )
            self.scale = 1.0
        self.decoder = nn.Linear(size, 1)

    def forward(self, input_ids: Tensor, attention_mask: Tensor, word_ids: Tensor) -> FacBertOutput:
        states = self.encoder(self.embeddings(input_ids), attention_mask)
        # The decoder is linear, so decoding the weighted states equals weighing decoded ones.
        votes = nn.functional.pad(self.decoder(states), (1, 0))
        return self.weigh(self.scale * self.scorer(states), votes, word_ids != NO_WORD)
