"""The tests of attention and erasure again, for the words that make a post a call for help."""

import copy
import logging
import random
from itertools import islice
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from fac_bert.audit import erasure
from fac_bert.audit.attention import attention_measures
from fac_bert.audit.cases import Subject
from fac_bert.audit.highlights import highlight_shape
from fac_bert.audit.summaries import means, summaries
from fac_bert.inference.predict import predict_texts
from fac_bert.model.layers import masked_softmax
from fac_bert.model.processing import NO_WORD
from modeling_fac_bert import FacBertModel, FacBertOutput

logger = logging.getLogger(__name__)

LABELS = ("no call", "call")
SEARCHED_POSTS = 10  # For each call that is wanted, since most posts are none.
LEAST_SHARE = 1e-12


class CallClassifier(nn.Module):
    """A model's urgency in the shape of its label, which is the one that the tests know.

    The start token's vote and its share of the attention go into each word's vote. The sum is the
    same, and a test that moves attention moves it between words alone.
    """

    def __init__(self, model: FacBertModel) -> None:
        super().__init__()
        self.model, self.tokenizer, self.device = model, model.tokenizer, model.device
        self.get_input_embeddings = model.get_input_embeddings
        self.config = config = copy.deepcopy(model.config)
        config.id2label, config.irrelevant_label = dict(enumerate(LABELS)), LABELS[0]
        config.finders = config.negations = config.refutations = config.minor_labels = None
        config.temperature, config.cut_attention = 1.0, False

    def forward(self, input_ids: Tensor, attention_mask: Tensor, word_ids: Tensor) -> FacBertOutput:
        output = self.model(input_ids, attention_mask, word_ids=word_ids)
        attention = output.urgency_attention * output.urgency_highlight
        share = attention.sum(1, keepdim=True).clamp(min=LEAST_SHARE)
        votes = output.urgency_votes[..., 0]
        votes = votes[:, :1] + share.detach() * (votes - votes[:, :1])
        is_read = (word_ids != NO_WORD) & (output.attention_before_cut > 0)
        return FacBertOutput(
            logits=nn.functional.pad(output.urgency_logits[:, :1], (1, 0)),
            attention=attention / share,
            votes=torch.stack([0 * votes, votes], -1),
            highlight=output.urgency_highlight,
            # It only ranks the words, for erasing them one by one.
            attention_before_cut=masked_softmax(
                nn.functional.logsigmoid(output.urgency_word_logits), is_read
            ),
        )


def examine_urgency(
    model: FacBertModel, texts: list[str], max_posts: int, *, quick: bool, seed: int
) -> dict[str, Any] | None:
    """Of the posts that the model takes for calls. None if its urgency has no highlight."""
    if "call" not in (model.config.finders or ()):
        return None
    subject = Subject(CallClassifier(model))
    rows = random.Random(seed).sample(
        range(len(texts)), min(len(texts), SEARCHED_POSTS * max_posts)
    )
    found = zip(rows, predict_texts(subject.model, [texts[row] for row in rows]), strict=True)
    calls = dict(islice(((row, each) for row, each in found if each.label == LABELS[1]), max_posts))
    cases = subject.cases(calls)
    logger.info("Testing the urgency of %d calls.", len(cases))
    everyone, rankings = np.ones(len(cases), bool), erasure.own_and_random(cases, seed)
    erased = erasure.erasure_measures(subject, cases, rankings, quick=quick)
    for measures in erased.values():
        measures.pop("share_muted_to_flip", None)  # It needs an attention from before the cut.
    attention = attention_measures(subject, cases, seed)
    return {
        "posts": len(cases),
        "attention": summaries({k: attention[k] for k in attention if "cut" not in k}, everyone),
        "erasure": {name: means(measures, everyone) for name, measures in erased.items()},
        "highlight": summaries(highlight_shape(cases), everyone),
    }
