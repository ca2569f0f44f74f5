"""The modules that give the finders' logits, and the loss that they share."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, logsigmoid

from fac_bert.model.highlighting import choose_highlight
from fac_bert.model.layers import masked_softmax, weighted_sum
from fac_bert.model.processing import NO_TARGET

RARE_LOGIT = -3.0  # Few tokens show a need or name a place, and a new head starts by knowing that.
TOKEN_WEIGHT = 4.0  # A mean over tokens, few of them positive, is small beside a post's loss.
TRAINING_FLOOR = 0.35  # In the place of `urgency_floor`, which can so be chosen afterwards.


class Reading(NamedTuple):
    """What every head is given. It returns a tensor for each of its finder's `outputs`."""

    states: Tensor  # (batch, tokens, hidden)
    embeddings: Tensor  # Each token's own, which knows nothing of the other words.
    word_ids: Tensor
    readable: Tensor
    config: Any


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

    def forward(self, reading: Reading) -> tuple[Tensor, ...]:
        return (self.layers(reading.states).float(),)


class PostHead(TokenHead):
    """Some logits for the whole post: the tokens' own, under an attention of its own."""

    def __init__(self, config: Any, size: int) -> None:
        super().__init__(config, 1 + size)

    def start(self) -> None:
        """What holds for a whole post is not rare."""

    def forward(self, reading: Reading) -> tuple[Tensor, ...]:
        [logits] = super().forward(reading)
        return (weighted_sum(masked_softmax(logits[..., 0], reading.readable), logits[..., 1:]),)


class VotingHead(TokenHead):
    """The two logits of a post's urgency, as a sum of the votes of the words that it highlights.

    Each word votes from its own embedding. The attention that the words don't take stays on the
    start token, whose vote is the same in every post, so a post with nothing to say has that one.
    """

    def __init__(self, config: Any) -> None:
        super().__init__(config, 2)  # That a token is in the highlight, and its attention's score.
        width = getattr(config.encoder_config, "embedding_size", None) or config.state_size
        self.voter: Any = nn.Sequential(
            nn.LayerNorm(width),
            nn.Linear(width, config.finder_size),
            nn.GELU(),
            nn.Linear(config.finder_size, 2),
        )
        self.start_vote = nn.Parameter(torch.zeros(2))

    def start(self) -> None:
        """Words are for the first logit and the start token against, with most attention on it."""
        with torch.no_grad():
            self.layers[-1].bias.copy_(torch.tensor([0.0, RARE_LOGIT]))
            self.voter[-1].bias[0], self.start_vote[0] = -RARE_LOGIT, 1.5 * RARE_LOGIT

    def forward(self, reading: Reading) -> tuple[Tensor, ...]:
        """The logits, the attention, the votes, the highlight, and the logits that chose it."""
        tagged, scores = super().forward(reading)[0].unbind(-1)
        floor = TRAINING_FLOOR if self.training else reading.config.urgency_floor
        chances = tagged.detach().sigmoid()
        highlight = choose_highlight(
            "near_best", chances, chances, reading.word_ids, reading.readable, floor
        )
        is_start = torch.arange(scores.shape[1], device=scores.device)[None] == 0
        scores = (scores + logsigmoid(tagged)).masked_fill(is_start, 0.0)
        attention = masked_softmax(scores, highlight | is_start)
        votes = self.voter(reading.embeddings).float()
        votes = torch.where(is_start[..., None], self.start_vote.float(), votes)
        if not self.training:
            votes = votes + votes.new_tensor(
                [reading.config.urgency_lean, reading.config.danger_lean]
            )
        return weighted_sum(attention, votes), attention, votes, highlight, tagged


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

    def forward(self, reading: Reading) -> tuple[Tensor, ...]:
        # (batch, tokens, hidden) -> (batch, tokens, forms * size)
        [logits] = super().forward(reading)
        return (logits[..., : self.size].repeat(1, 1, self.forms) + logits[..., self.size :],)


def summed_loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Binary cross-entropy, summed over what has a target: (batch, ...) -> (batch,)."""
    known = targets != NO_TARGET
    losses = binary_cross_entropy_with_logits(logits, targets * known, reduction="none")
    return (losses * known).flatten(1).sum(-1)


def token_loss(logits: Tensor, targets: Tensor, is_word: Tensor) -> Tensor:
    """The same, as a mean over each post's tokens."""
    return TOKEN_WEIGHT * summed_loss(logits, targets) / is_word.sum(1).clamp(min=1)
