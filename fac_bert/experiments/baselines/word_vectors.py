"""Pretrained word vectors, for the systems that have no encoder or need synonyms."""

from collections.abc import Sequence

import torch
from torch import Tensor

from fac_bert.training.starting import new_model

DEVIATION = 0.25  # Of each dimension: about that of word vectors such as fastText's.


def word_vectors(words: Sequence[str], encoder: str) -> Tensor:
    """The mean of a pretrained encoder's embeddings of each word's pieces."""
    source = new_model(encoder, labels=["a", "b"])
    table = source.encoder.get_input_embeddings().weight.detach()
    pieces = source.tokenizer([f" {word}" for word in words], add_special_tokens=False)["input_ids"]
    vectors = torch.stack([table[ids or [source.tokenizer.pad_token_id]].mean(0) for ids in pieces])
    vectors -= vectors.mean(0)
    return vectors * DEVIATION / vectors.std()
