"""The modules that give the finders' logits, and the loss that they share."""

from typing import Any

from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from fac_bert.model.layers import masked_softmax, weighted_sum
from fac_bert.model.processing import NO_TARGET

RARE_LOGIT = -3.0  # Few tokens show a need or name a place, and a new head starts by knowing that.
TOKEN_WEIGHT = 4.0  # A mean over tokens, few of them positive, is small beside a post's loss.


class TokenHead(nn.Module):
    """Some logits for each token, from its contextual state."""

    def __init__(self, config: Any, size: int) -> None:
        super().__init__()
        self.layers: Any = nn.Sequential(
            nn.Linear(config.state_size, config.finder_size),
            nn.GELU(),
            nn.Linear(config.finder_size, size),
        )

    def start(self) -> None:
        """Set the weights with which a head that is added to a model begins to learn."""
        nn.init.constant_(self.layers[-1].bias, RARE_LOGIT)

    def forward(self, states: Tensor, readable: Tensor) -> Tensor:
        return self.layers(states).float()


class PostHead(TokenHead):
    """Some logits for the whole post: the tokens' own, under an attention of its own."""

    def __init__(self, config: Any, size: int) -> None:
        super().__init__(config, 1 + size)

    def start(self) -> None:
        """What holds for a whole post is not rare."""

    def forward(self, states: Tensor, readable: Tensor) -> Tensor:
        logits = super().forward(states, readable)
        return weighted_sum(masked_softmax(logits[..., 0], readable), logits[..., 1:])


class FormHead(TokenHead):
    """A token's logits for each way in which its word may be written. The decoder picks one.

    Each is an offset from shared ones, so a way that training seldom shows changes little.
    """

    def __init__(self, config: Any, size: int, forms: int) -> None:
        super().__init__(config, (1 + forms) * size)
        self.size, self.forms = size, forms

    def start(self) -> None:
        super().start()
        for weights in self.layers[-1].parameters():
            nn.init.zeros_(weights[self.size :])

    def forward(self, states: Tensor, readable: Tensor) -> Tensor:
        # (batch, tokens, hidden) -> (batch, tokens, forms * size)
        logits = super().forward(states, readable)
        return logits[..., : self.size].repeat(1, 1, self.forms) + logits[..., self.size :]


def summed_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Binary cross-entropy, summed over what has a target: (batch, ...) -> (batch,)."""
    known = targets != NO_TARGET
    losses = binary_cross_entropy_with_logits(logits, targets * known, reduction="none")
    return (losses * known).flatten(1).sum(-1)


def token_loss(logits: Tensor, targets: Tensor, is_word: Tensor) -> Tensor:
    """The same, as a mean over each post's tokens."""
    return TOKEN_WEIGHT * summed_loss(logits, targets) / is_word.sum(1).clamp(min=1)
