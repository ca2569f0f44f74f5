"""The heads that find who needs help, what they need and where. They don't see the label.

This file is copied into every saved model.
"""

from typing import Any

from torch import Tensor, nn

from fac_bert.model.findings import FORMS, NEEDS
from fac_bert.model.layers import masked_softmax, weighted_sum


class TokenFinder(nn.Module):
    """Some logits for each token, from its contextual state."""

    def __init__(self, config: Any, output: str, size: int) -> None:
        super().__init__()
        self.output = output  # Its field of `FacBertOutput`.
        self.layers = nn.Sequential(
            nn.Linear(config.state_size, config.finder_size),
            nn.GELU(),
            nn.Linear(config.finder_size, size),
        )

    def forward(self, states: Tensor, readable: Tensor) -> Tensor:
        return self.layers(states).float()


class PostFinder(TokenFinder):
    """Some logits for the whole post: the tokens' own, under an attention of its own."""

    def __init__(self, config: Any, output: str, size: int) -> None:
        super().__init__(config, output, 1 + size)

    def forward(self, states: Tensor, readable: Tensor) -> Tensor:
        logits = super().forward(states, readable)
        return weighted_sum(masked_softmax(logits[..., 0], readable), logits[..., 1:])


class FormFinder(TokenFinder):
    """A token's logits for each way in which its word may be written. The decoder picks one.

    Each is an offset from shared ones, so a way that training seldom shows changes little.
    """

    def __init__(self, config: Any, output: str, size: int) -> None:
        super().__init__(config, output, (1 + len(FORMS)) * size)
        self.size = size

    def forward(self, states: Tensor, readable: Tensor) -> Tensor:
        # (batch, tokens, hidden) -> (batch, tokens, forms * size)
        logits = super().forward(states, readable)
        return logits[..., : self.size].repeat(1, 1, len(FORMS)) + logits[..., self.size :]


def new_finder(config: Any, name: str) -> TokenFinder:
    kind, output, size = {
        "urgency": (PostFinder, "urgency_logits", 2),
        "needs": (TokenFinder, "need_logits", len(NEEDS)),
        "places": (FormFinder if config.places_by_form else TokenFinder, "place_logits", 2),
    }[name]
    return kind(config, output, size)
