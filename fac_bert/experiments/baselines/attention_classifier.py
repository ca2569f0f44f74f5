"""Jain & Wallace's classifiers, with the outputs that the audit reads from a `FacBertModel`."""

import math
from collections.abc import Iterable
from typing import Any

import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence
from transformers import PreTrainedTokenizerFast

from configuration_fac_bert import FacBertConfig
from layers_fac_bert import masked_softmax
from modeling_fac_bert import FacBertOutput
from processing_fac_bert import NO_WORD

HIDDEN_SIZE = 128
KERNEL_WIDTHS = (1, 3, 5, 7)
SPECIAL_TOKENS = {"pad_token": "<pad>", "cls_token": "<start>", "sep_token": "<end>"}
RARE_WORD = "<rare>"  # An ordinary token to these models, which attend to it like any other.


class BiLstm(nn.Module):
    size = 2 * HIDDEN_SIZE

    def __init__(self, embedding_size: int) -> None:
        super().__init__()
        self.lstm = nn.LSTM(embedding_size, HIDDEN_SIZE, batch_first=True, bidirectional=True)

    def forward(self, embeddings: Tensor, mask: Tensor) -> Tensor:
        lengths = mask.sum(-1).cpu()
        packed = pack_padded_sequence(embeddings, lengths, batch_first=True, enforce_sorted=False)
        return pad_packed_sequence(self.lstm(packed)[0], batch_first=True)[0]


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
    size = HIDDEN_SIZE

    def __init__(self, embedding_size: int) -> None:
        super().__init__()
        self.projection = nn.Linear(embedding_size, HIDDEN_SIZE)

    def forward(self, embeddings: Tensor, mask: Tensor) -> Tensor:
        return self.projection(embeddings).tanh()


ENCODERS: dict[str, Any] = {"bilstm": BiLstm, "cnn": Cnn, "average": Average}
ATTENTIONS = ("additive", "dot")


def word_tokenizer(words: Iterable[str]) -> Any:
    tokens = dict.fromkeys([*SPECIAL_TOKENS.values(), RARE_WORD, *words])
    core = Tokenizer(models.WordLevel({token: i for i, token in enumerate(tokens)}, RARE_WORD))
    core.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    return PreTrainedTokenizerFast(tokenizer_object=core, **SPECIAL_TOKENS)


class AttentionClassifier(nn.Module):
    """An encoder, attention over its states, and one sigmoid, given as the logits (0, z)."""

    device = torch.device("cpu")

    def __init__(
        self, encoder: str, attention: str, tokenizer: Any, vectors: Tensor, labels: list[str]
    ) -> None:
        super().__init__()
        self.tokenizer = tokenizer
        self.config = FacBertConfig(
            id2label=dict(enumerate(labels)),
            cut_attention=False,
            normalize_text=False,
            window_tokens=512,
        )
        self.embeddings = nn.Embedding.from_pretrained(
            vectors.clone(), freeze=False, padding_idx=tokenizer.pad_token_id
        )
        self.encoder = ENCODERS[encoder](vectors.shape[1])
        size = self.encoder.size
        self.scorer: nn.Module = nn.Linear(size, 1, bias=False)
        self.scale = 1 / math.sqrt(size)
        if attention == "additive":
            self.scorer = nn.Sequential(
                nn.Linear(size, size // 2), nn.Tanh(), nn.Linear(size // 2, 1, bias=False)
            )
            self.scale = 1.0
        self.decoder = nn.Linear(size, 1)

    def get_input_embeddings(self) -> nn.Module:
        return self.embeddings

    def forward(self, input_ids: Tensor, attention_mask: Tensor, word_ids: Tensor) -> FacBertOutput:
        states = self.encoder(self.embeddings(input_ids), attention_mask)
        real = word_ids != NO_WORD
        attention = masked_softmax(self.scale * self.scorer(states).squeeze(-1), real)
        # The decoder is linear, so decoding the weighted states equals weighing decoded ones.
        votes = nn.functional.pad(self.decoder(states), (1, 0))
        return FacBertOutput(
            logits=(attention[..., None] * votes).sum(1),
            attention=attention,
            votes=votes,
            highlight=real,
            attention_before_cut=attention,
        )
