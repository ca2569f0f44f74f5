"""The parts that `FacBertModel` is built from."""

import inspect
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence
from transformers import MODEL_MAPPING, AutoModel

from configuration_fac_bert import FacBertConfig


class ConvolutionLayer(nn.Module):
    """Updates each token from itself, a neighbour on either side, and the mean of its post."""

    def __init__(self, size: int, dilation: int) -> None:
        super().__init__()
        self.dilation = dilation
        self.nearby = nn.Linear(3 * size, size, bias=False)
        self.whole_post = nn.Linear(size, size)

    def forward(self, states: Tensor, mask: Tensor, shares: Tensor) -> Tensor:
        # (batch, tokens, size), (batch, tokens, 1), (batch, 1, tokens) -> (batch, tokens, size)
        # Padding is zero, like what lies beyond the ends, so a batch doesn't change a post.
        padded = nn.functional.pad(states, (0, 0, self.dilation, self.dilation))
        places = torch.arange(states.shape[1], device=states.device)
        trios = torch.stack([places + step * self.dilation for step in range(3)], 1).flatten()
        nearby = padded.index_select(1, trios).reshape(*states.shape[:2], -1)
        update = self.nearby(nearby) + self.whole_post(shares @ states)
        return torch.addcmul(states, update.relu_(), mask)


class ConvolutionalEncoder(nn.Module):
    """A student's encoder: word embeddings and a few dilated convolutions."""

    def __init__(self, config: FacBertConfig) -> None:
        super().__init__()
        size = config.state_size
        self.embeddings = nn.Embedding(config.convolution_vocabulary or 0, size)
        self.layers = nn.ModuleList(
            ConvolutionLayer(size, dilation) for dilation in config.convolution_dilations or ()
        )

    def get_input_embeddings(self) -> nn.Embedding:
        return self.embeddings

    def forward(self, input_ids: Tensor, attention_mask: Tensor) -> tuple[Tensor]:
        states = self.embeddings(input_ids)
        mask = attention_mask[..., None].to(states.dtype)
        shares = (mask / mask.sum(1, keepdim=True).clamp(min=1)).transpose(1, 2)
        states = states * mask
        for layer in self.layers:
            states = layer(states, mask, shares)
        return (states,)


class RationaleTagger(nn.Module):
    """A GRU and a linear layer that say how likely each token is to be in the rationale."""

    def __init__(self, config: FacBertConfig) -> None:
        super().__init__()
        self.gru: nn.GRU | None = None
        if config.tagger_size:
            self.gru = nn.GRU(
                config.state_size,
                config.tagger_size,
                batch_first=True,
                bidirectional=config.tagger_bidirectional,
            )
        size = config.tagger_size * (1 + config.tagger_bidirectional) or config.state_size
        self.output = nn.Linear(size, 1)
        self.class_offsets = nn.Linear(size, config.num_labels) if config.tagger_by_class else None

    def forward(self, states: Tensor, attention_mask: Tensor) -> Tensor:
        # (batch, tokens, hidden), (batch, tokens) -> (batch, tokens, labels or 1)
        states = states.to(self.output.weight.dtype)
        # A GRU's many small products are slower in mixed precision than without it.
        with torch.autocast(states.device.type, enabled=False):
            if self.gru is not None:
                # Packed, or the backward direction would carry padding into the post.
                lengths = attention_mask.sum(-1).clamp(min=1).cpu()
                packed = pack_padded_sequence(
                    states, lengths, batch_first=True, enforce_sorted=False
                )
                states, _ = pad_packed_sequence(
                    self.gru(packed)[0], batch_first=True, total_length=states.shape[1]
                )
            logits = self.output(states)
            return logits if self.class_offsets is None else logits + self.class_offsets(states)


def masked_softmax(scores: Tensor, mask: Tensor) -> Tensor:
    """Softmax over the tokens in `mask`, and exactly zero elsewhere, even if it holds none."""
    return scores.masked_fill(~mask, torch.finfo(scores.dtype).min).softmax(-1) * mask


def weighted_sum(attention: Tensor, votes: Tensor) -> Tensor:
    # (batch, tokens), (batch, tokens, labels) -> (batch, labels)
    return (attention[..., None] * votes).sum(1)


def new_encoder(config: FacBertConfig) -> Any:
    if config.encoder_kind == "convolutional":
        return ConvolutionalEncoder(config)
    encoder_class: Any = MODEL_MAPPING[type(config.encoder_config)]
    parameters = inspect.signature(encoder_class.__init__).parameters
    no_pooler = {"add_pooling_layer": False} if "add_pooling_layer" in parameters else {}
    return AutoModel.from_config(config.encoder_config, **no_pooler)
