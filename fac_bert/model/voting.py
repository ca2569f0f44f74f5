"""The ways in which a token votes for the classes."""

from typing import Any, Protocol

from torch import Tensor, nn


class VoteSource(Protocol):
    """It holds no state: its weights are the model's `token_voter`."""

    def new_voter(self, config: Any, embedding_size: int) -> nn.Module | None: ...

    def votes(self, model: Any, input_ids: Tensor, context_votes: Tensor) -> Tensor:
        """(batch, tokens), (batch, tokens, labels) -> (batch, tokens, labels), in float32."""


class FromContext:
    """As published. A contextual state has seen the whole post, and may vote for other words."""

    def new_voter(self, config: Any, embedding_size: int) -> None:
        return None

    def votes(self, model: Any, input_ids: Tensor, context_votes: Tensor) -> Tensor:
        return context_votes


class FromToken:
    """From the token's own embedding, so that no other word can speak through it."""

    def new_voter(self, config: Any, embedding_size: int) -> nn.Module:
        if not config.vote_size:
            return nn.Linear(embedding_size, config.num_labels)
        return nn.Sequential(
            nn.LayerNorm(embedding_size),
            nn.Dropout(config.head_dropout),
            nn.Linear(embedding_size, config.vote_size),
            nn.GELU(),
            nn.Linear(config.vote_size, config.num_labels),
        )

    def votes(self, model: Any, input_ids: Tensor, context_votes: Tensor) -> Tensor:
        return model.token_voter(model.encoder.get_input_embeddings()(input_ids)).float()


VOTE_SOURCES: dict[str, VoteSource] = {"context": FromContext(), "token": FromToken()}
