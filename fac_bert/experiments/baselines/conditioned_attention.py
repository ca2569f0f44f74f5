"""Jain & Wallace's model for two texts: attention over a passage, conditioned on a question."""

from typing import Any

import torch
from torch import Tensor, nn

from configuration_fac_bert import FacBertConfig
from fac_bert.experiments.baselines.attention_classifier import ENCODERS, WordModel
from fac_bert.model.processing import NO_WORD
from modeling_fac_bert import FacBertOutput

DIVIDER = "¶"
WHOLE_TEXT = FacBertConfig.max_characters + 2  # Tokens: no text that can be read is longer.


def as_one_text(passage: str, question: str) -> str:
    """The audit reads one text, and tests only the words that can get attention."""
    return f" {DIVIDER} ".join(text.replace(DIVIDER, " ") for text in (passage, question))


class Combination(nn.Module):
    """W tanh(W₁h + W₂Q), for each state h of the passage."""

    def __init__(self, size: int, outputs: int, *, bias: bool = True) -> None:
        super().__init__()
        self.passage, self.question = nn.Linear(size, size // 2), nn.Linear(size, size // 2)
        self.output = nn.Linear(size // 2, outputs, bias=bias)

    def forward(self, states: Tensor, question: Tensor) -> Tensor:
        # (batch, tokens, size), (batch, size) -> (batch, tokens, outputs)
        return self.output((self.passage(states) + self.question(question)[:, None]).tanh())


class ConditionedAttention(WordModel):
    """Reads `as_one_text`. The passage and the question each have embeddings and an encoder.

    They decode the weighted sum of the states. Here each state is decoded and then weighed,
    since the audit's tests need logits that are a weighted sum of votes.
    """

    def __init__(
        self, encoder: str, hidden_size: int, tokenizer: Any, vectors: Tensor, labels: list[str]
    ) -> None:
        super().__init__(tokenizer, vectors, labels, window=WHOLE_TEXT)
        self.divider = tokenizer.convert_tokens_to_ids(DIVIDER)
        self.encoder = ENCODERS[encoder](vectors.shape[1], hidden_size)
        self.question_embeddings = self.new_embeddings(vectors)
        self.question_encoder = ENCODERS[encoder](vectors.shape[1], hidden_size)
        self.scorer = Combination(self.encoder.size, 1, bias=False)
        self.decoder = Combination(self.encoder.size, len(labels))

    def forward(self, input_ids: Tensor, attention_mask: Tensor, word_ids: Tensor) -> FacBertOutput:
        # The divider is the passage's end token, and the question's start token.
        divider = (input_ids == self.divider).int().argmax(-1, keepdim=True)
        positions = torch.arange(input_ids.shape[1])
        states = self.encoder(self.embeddings(input_ids), positions <= divider)

        lengths = attention_mask.sum(-1, keepdim=True) - divider
        offsets = positions[: int(lengths.max())]
        is_asked = offsets < lengths
        asked = self.question_embeddings(input_ids.gather(1, divider + offsets * is_asked))
        question = self.question_encoder.summary(self.question_encoder(asked, is_asked), is_asked)

        attended = (word_ids != NO_WORD) & (positions < divider)
        return self.weigh(self.scorer(states, question), self.decoder(states, question), attended)
