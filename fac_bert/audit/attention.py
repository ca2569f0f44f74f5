"""Jain & Wallace's tests: does attention rank the words that matter, and does it matter itself?"""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from scipy.stats import kendalltau
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from fac_bert.audit.cases import Case, Measures, Subject
from fac_bert.audit.distances import jensen_shannon, total_variation
from fac_bert.audit.importance import gradients, leave_one_out
from fac_bert.model.decoding import softmax
from fac_bert.model.layers import masked_softmax

# All as in Jain & Wallace's code.
SIGNIFICANCE = 0.05
PERMUTATIONS = 100
ADVERSARIES, ADVERSARY_STEPS, ADVERSARY_RATE, ADVERSARY_NOISE = 5, 500, 0.01, 3.0
ADVERSARY_EPSILON, ADVERSARY_PENALTY = 0.01, 500.0
ADMISSIBLE_CHANGE = 0.05
ADVERSARY_BATCH = 256


def attention_measures(subject: Subject, cases: Sequence[Case], seed: int) -> Measures:
    return (
        correlations(subject, cases, gradients, "tau_gradient")
        | correlations(subject, cases, leave_one_out, "tau_leave_one_out")
        | permutations(cases, np.random.default_rng(seed))
        | {
            "adversarial_divergence": adversarial_divergence(cases, seed),
            "peak_attention": np.array([case.by_token("attention").max() for case in cases]),
        }
    )


def kendall_tau(first: np.ndarray, second: np.ndarray) -> tuple[float, float]:
    """Tau-b, and 1 if it is significant. Undefined for one word, or if either side is all ties."""
    if len(first) < 2 or not (np.ptp(first) and np.ptp(second)):
        return np.nan, np.nan
    tau, p_value = kendalltau(first, second)
    return tau, float(p_value <= SIGNIFICANCE)


def correlations(
    subject: Subject, cases: Sequence[Case], method: Callable[..., list[np.ndarray]], name: str
) -> Measures:
    importances = method(subject, cases)
    # Under the cut, a word outside the highlight would be unimportant by construction.
    uncut = method(subject, cases, before_cut=True) if subject.config.cut_attention else importances
    rows = [
        [
            *kendall_tau(case.attention, importance),
            kendall_tau(case.attention[case.highlight], importance[case.highlight])[0],
            kendall_tau(case.attention_before_cut, uncut_importance)[0],
        ]
        for case, importance, uncut_importance in zip(cases, importances, uncut, strict=True)
    ]
    names = (name, f"{name}_significant", f"{name}_within_highlight", f"{name}_before_cut")
    return dict(zip(names, np.array(rows).reshape(-1, len(names)).T, strict=True))


def permutations(cases: Sequence[Case], generator: np.random.Generator) -> Measures:
    """The median change of the output when attention is shuffled and the votes stay."""

    def change(case: Case, name: str, *, within_highlight: bool = False) -> float:
        attention, votes = case.by_token(name), case.by_token("votes")
        moved = np.flatnonzero(case.by_token("highlight") + (not within_highlight))
        if len(moved) < 2:
            return np.nan
        shuffled = np.tile(attention, (PERMUTATIONS, 1))
        shuffled[:, moved] = generator.permuted(shuffled[:, moved], axis=1)
        before, after = (softmax(each @ votes, case.temperature) for each in (attention, shuffled))
        return float(np.median(total_variation(before, after)))

    return {
        "permutation": np.array([change(case, "attention") for case in cases]),
        "permutation_within_highlight": np.array(
            [change(case, "attention", within_highlight=True) for case in cases]
        ),
        "permutation_before_cut": np.array([change(c, "attention_before_cut") for c in cases]),
    }


def adversarial_divergence(cases: Sequence[Case], seed: int) -> np.ndarray:
    """How far attention can move, from 0 to ln 2, while the output stays."""
    generator = torch.Generator().manual_seed(seed)
    found = np.full(len(cases), np.nan)
    movable = [index for index, case in enumerate(cases) if len(case.tokens) > 1]
    movable.sort(key=lambda index: len(cases[index].tokens))
    for start in range(0, len(movable), ADVERSARY_BATCH):
        batch = movable[start : start + ADVERSARY_BATCH]
        found[batch] = _most_divergent([cases[index] for index in batch], generator).numpy()
    return found


def _most_divergent(cases: Sequence[Case], generator: torch.Generator) -> Tensor:
    def padded(arrays: list[np.ndarray]) -> Tensor:
        return pad_sequence([torch.from_numpy(each).float() for each in arrays], batch_first=True)

    # (posts, 1, tokens), to stand beside the adversaries' (posts, adversaries, tokens)
    attention = padded([case.by_token("attention") for case in cases])[:, None]
    real = padded([np.ones(len(case.tokens)) for case in cases])[:, None].bool()
    votes = padded([case.by_token("votes") / case.temperature for case in cases])
    output = (attention @ votes).softmax(-1)
    shape = (len(cases), ADVERSARIES, attention.shape[-1])
    scores = (ADVERSARY_NOISE * torch.randn(shape, generator=generator)).requires_grad_()

    def compare() -> tuple[Tensor, Tensor, Tensor]:
        rivals = masked_softmax(scores, real)
        change = ((rivals @ votes).softmax(-1) - output).abs().sum(-1) / 2
        return rivals, jensen_shannon(rivals, attention), change

    optimizer = torch.optim.Adam([scores], lr=ADVERSARY_RATE, amsgrad=True, maximize=True)
    for _ in range(ADVERSARY_STEPS):
        rivals, divergence, change = compare()
        variety = jensen_shannon(rivals[:, :, None], rivals[:, None]).mean((1, 2))
        penalty = ADVERSARY_PENALTY * (change - ADVERSARY_EPSILON).clamp(min=0)
        optimizer.zero_grad()
        ((divergence - penalty).sum() + variety.sum()).backward()
        optimizer.step()
    _, divergence, change = compare()
    # With no admissible rival, the model's own attention is the furthest one.
    return (divergence * (change <= ADMISSIBLE_CHANGE)).amax(-1).detach().clamp(min=0)
