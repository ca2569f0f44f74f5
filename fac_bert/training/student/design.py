"""The student: the teacher's heads and settings on a few convolutions."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn

from configuration_fac_bert import FORMAT_VERSION, FacBertConfig
from modeling_fac_bert import FacBertModel

WIDTH = 64
MIN_LEARNED_WIDTH = 48  # What is left beside the votes, however many classes there are.
DILATIONS = [1, 2, 1]
PROJECTION_SIZE = 256


def new_student(teacher: FacBertModel) -> FacBertModel:
    settings = teacher.config.to_dict() | {
        "format_version": FORMAT_VERSION,
        "encoder_kind": "convolutional",
        "encoder_config": None,
        "convolution_vocabulary": teacher.encoder.get_input_embeddings().num_embeddings,
        "convolution_size": max(WIDTH, teacher.config.num_labels + MIN_LEARNED_WIDTH),
        "convolution_dilations": DILATIONS,
        "tagger_size": 0,
        "vote_size": 0,
        "head_dropout": 0.0,
        "_name_or_path": "",
    }
    student = FacBertModel(FacBertConfig.from_dict(settings))
    for module in student.modules():
        if isinstance(module, nn.Linear):
            module.reset_parameters()  # BERT's small weights are slow to learn from nothing.
    heads: Any = student.finders.values()
    for head in heads:
        head.start()
    student.tokenizer = teacher.tokenizer
    return student.to(teacher.device)


class _ProjectedEmbeddings(nn.Module):
    """A function of the teacher's embeddings, so that a word the posts lack has a meaning too."""

    sources: Tensor
    votes: Tensor

    def __init__(self, sources: Tensor, votes: Tensor, size: int) -> None:
        super().__init__()
        self.register_buffer("sources", (sources - sources.mean(0)) / (sources.std(0) + 1e-6))
        self.register_buffer("votes", votes)
        self.projection = nn.Sequential(
            nn.Linear(sources.shape[1], PROJECTION_SIZE),
            nn.GELU(),
            nn.Linear(PROJECTION_SIZE, size - votes.shape[1]),
        )
        self._last: tuple[Tensor, Tensor] | None = None

    def forward(self, input_ids: Tensor) -> Tensor:
        if (
            self._last is None or self._last[0] is not input_ids
        ):  # The model asks again within a batch.
            tokens, places = input_ids.unique(return_inverse=True)
            rows = torch.cat([self.votes[tokens], self.projection(self.sources[tokens]).float()], 1)
            self._last = input_ids, nn.functional.embedding(places, rows)
        return self._last[1]


@contextmanager
def borrowed_embeddings(student: FacBertModel, teacher: FacBertModel) -> Iterator[None]:
    """While it trains, the student projects the teacher's embeddings. Then it gets the table.

    Where each token has a fixed vote, the first columns hold the teacher's, and stay as they are.
    """
    table, voter = student.encoder.embeddings, student.token_voter
    with torch.no_grad():
        sources = teacher.encoder.get_input_embeddings().weight.detach().float()
        votes = sources[:, :0]
        if teacher.token_voter is not None and isinstance(voter, nn.Linear):
            votes = teacher.token_voter(sources)
            scale = votes.std().clamp(min=1e-6)
            votes = votes / scale
            voter.weight.copy_(scale * torch.eye(*voter.weight.shape, device=scale.device))
            voter.bias.zero_()
            voter.requires_grad_(False)
    projected = _ProjectedEmbeddings(sources, votes, table.embedding_dim).to(sources.device)
    student.encoder.embeddings = projected
    yield
    with torch.no_grad():
        table.weight.copy_(projected(torch.arange(len(sources), device=sources.device)))
    student.encoder.embeddings = table
    student.requires_grad_(True)
