"""How much each word matters, by methods that don't rely on attention."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from captum.attr import IntegratedGradients
from torch import Tensor
from tqdm.auto import tqdm

from fac_bert.audit.cases import Case, Subject, split_like
from fac_bert.audit.distances import total_variation
from fac_bert.model.processing import pad_windows

BATCH_TOKENS = 1024  # A backward pass keeps every layer's states.
INTEGRATION_STEPS = 16  # Gauss-Legendre. Only the words' order is used, and it settles early.


def leave_one_out(
    subject: Subject, cases: Sequence[Case], *, before_cut: bool = False
) -> list[np.ndarray]:
    """How far the output moves when a word is deleted and the whole model runs again."""
    passages = [case.without([place]) for case in cases for place in range(len(case.words))]
    _, found = subject.read(passages, before_cut=before_cut)
    return [
        total_variation(part, case.probabilities_before_cut if before_cut else case.probabilities)
        for case, part in zip(cases, split_like(found, [len(c.words) for c in cases]), strict=True)
    ]


def gradients(
    subject: Subject, cases: Sequence[Case], *, before_cut: bool = False
) -> list[np.ndarray]:
    """Jain & Wallace's |embedding · gradient|, summed over the classes, with attention held."""
    attention = "attention_before_cut" if before_cut else "attention"
    rows = max(1, BATCH_TOKENS // max((len(case.window.input_ids) for case in cases), default=1))
    found = []
    for start in range(0, len(cases), rows):
        batch = cases[start : start + rows]
        inputs = _inputs(subject, batch)
        embeddings = subject.model.get_input_embeddings()(inputs["input_ids"]).requires_grad_()
        held = torch.zeros(inputs["input_ids"].shape)
        for row, case in enumerate(batch):
            held[row, case.tokens] = torch.from_numpy(case.by_token(attention)).float()
        with _embedded_as(subject.model, embeddings):
            votes = subject.model(**inputs).votes
        logits = (held.to(votes)[..., None] * votes).sum(1)
        importance = torch.zeros_like(held)
        # Apple's GPUs have no float64.
        for output in (logits.cpu().double() / subject.config.temperature).softmax(-1).sum(0):
            [gradient] = torch.autograd.grad(output, embeddings, retain_graph=True)
            importance += (gradient * embeddings.detach()).sum(-1).abs().cpu()
        found += [
            c.by_word(row[c.tokens]) for c, row in zip(batch, importance.numpy(), strict=True)
        ]
    return found


def integrated_gradients(subject: Subject, cases: Sequence[Case]) -> list[np.ndarray]:
    """Captum's attribution of the label's probability, from a post of padding tokens."""
    model = subject.model

    def probabilities(embeddings: Tensor, *tensors: Tensor) -> Tensor:
        with _embedded_as(model, embeddings):
            output = model(**dict(zip(inputs, tensors, strict=True)))
        return (output.logits / subject.config.temperature).softmax(-1)

    found = []
    for case in tqdm(cases, unit="post", leave=False, delay=2, disable=None):
        inputs = _inputs(subject, [case])
        blank = inputs["input_ids"].clone()
        blank[0, case.tokens] = model.tokenizer.pad_token_id
        embed = model.get_input_embeddings()
        attributions = IntegratedGradients(probabilities).attribute(
            embed(inputs["input_ids"]),
            baselines=embed(blank),
            target=case.label,
            additional_forward_args=tuple(inputs.values()),
            n_steps=INTEGRATION_STEPS,
            internal_batch_size=max(1, BATCH_TOKENS // blank.shape[1]),
        )
        found.append(case.by_word(attributions[0].sum(-1).detach().cpu().numpy()[case.tokens]))
    return found


def _inputs(subject: Subject, cases: Sequence[Case]) -> dict[str, Tensor]:
    arrays = pad_windows(
        [case.window.input_ids for case in cases],
        [case.window.word_ids for case in cases],
        subject.model.tokenizer.pad_token_id,
    )
    return {
        name: torch.from_numpy(array).to(subject.model.device) for name, array in arrays.items()
    }


@contextmanager
def _embedded_as(model: Any, embeddings: Tensor) -> Iterator[None]:
    """Make every look-up of the word embeddings give these."""
    # cuDNN refuses a recurrent layer's backward pass unless dropout is on.
    with (
        model.get_input_embeddings().register_forward_hook(lambda *_: embeddings),
        torch.backends.cudnn.flags(enabled=False),
    ):
        yield
