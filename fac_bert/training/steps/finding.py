"""Teaching the heads for urgency, needs and places: their targets, and their losses."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from configuration_fac_bert import FINDERS
from fac_bert.corpora.findings import Findings
from fac_bert.model.finders import FormFinder, PostFinder, new_finder
from fac_bert.model.findings import FORMS, NEEDS, word_forms
from fac_bert.model.processing import NO_WORD, EncodedPost, Window, words_in_spans
from fac_bert.training.steps.losses import NO_TARGET
from fac_bert.training.steps.objective import Terms
from modeling_fac_bert import FacBertModel, FacBertOutput

TARGETS = ("urgency_targets", "need_targets", "need_word_targets", "place_targets")
RARE_LOGIT = -3.0  # Few tokens show a need or name a place, and a new head starts by knowing that.
TOKEN_WEIGHT = 4.0  # A mean over tokens, few of them positive, is small beside a post's loss.


def add_finders(model: FacBertModel, names: Iterable[str]) -> None:
    """Give the model those of these heads that it lacks."""
    wanted = {*names, *(model.config.finders or ())}
    for name in (name for name in FINDERS if name in wanted and name not in model.finders):
        model.config.places_by_form |= name == "places"
        finder: Any = new_finder(model.config, name).to(model.device)
        last = finder.layers[-1]
        if not isinstance(finder, PostFinder):
            torch.nn.init.constant_(last.bias, RARE_LOGIT)
        if isinstance(finder, FormFinder):
            for weights in last.parameters():
                torch.nn.init.zeros_(weights[finder.size :])
        model.finders[name] = finder
    model.config.finders = [name for name in FINDERS if name in wanted] or None


def finder_targets(
    post: EncodedPost, window: Window, findings: Findings, *, by_form: bool
) -> dict[str, np.ndarray]:
    word_ids = np.array(window.word_ids)
    owners = np.where(word_ids == NO_WORD, NO_WORD, window.first_word + word_ids)

    def tokens_of(words: Iterable[int]) -> np.ndarray:
        return np.isin(owners, list(words))

    urgency = [NO_TARGET if each is None else each for each in (findings.asks, findings.danger)]
    needs, need_words = (
        np.full(len(NEEDS), NO_TARGET),
        np.full((len(owners), len(NEEDS)), NO_TARGET),
    )
    for at, need in enumerate(NEEDS if findings.needs is not None else ()):
        if (spans := (findings.needs or {}).get(need)) == []:
            needs[at] = 1.0  # Some word must show it, and the head is left to find which.
        else:
            need_words[:, at] = tokens_of(words_in_spans(post.words, spans or []))
            needs[at] = need_words[:, at].max()

    places = np.full((len(owners), 2), NO_TARGET)
    if findings.places is not None:
        names = [words for span in findings.places if (words := words_in_spans(post.words, [span]))]
        inside = tokens_of(set().union(*names))
        places[:, 0], places[inside, 1] = inside, tokens_of(map(min, names))[inside]
        places[tokens_of(_parts_of_hashtags(post)) & ~inside] = NO_TARGET
    need_words[owners == NO_WORD] = places[owners == NO_WORD] = NO_TARGET
    if by_form:
        forms = np.array(word_forms(post.text, [word[:2] for word in post.words]))[owners]
        is_own = forms[:, None, None] == np.arange(len(FORMS))[:, None]
        places = np.where(is_own, places[:, None], NO_TARGET).reshape(len(owners), -1)
    return dict(zip(TARGETS, (np.array(urgency), needs, need_words, places), strict=True))


def _parts_of_hashtags(post: EncodedPost) -> set[int]:
    """People don't mark the place in "#TeskaFloods", and the model reads it as two plain words."""
    tags = (words_in_spans(post.words, [tag.span()]) for tag in re.finditer(r"#\w+", post.text))
    return set().union(*(words for words in tags if len(words) > 1))


def finder_terms(output: FacBertOutput, inputs: dict[str, Any]) -> Terms:
    terms: Terms = {}
    if "urgency_targets" not in inputs:
        return terms
    is_word = (inputs["word_ids"] != NO_WORD)[..., None]

    def token_loss(logits: Tensor, name: str) -> Tensor:
        return TOKEN_WEIGHT * _loss(logits, inputs[name]) / is_word.sum((1, 2)).clamp(min=1)

    if (logits := output.urgency_logits) is not None:
        terms["urgency_loss"] = 1.0, _loss(logits, inputs["urgency_targets"])
    if (logits := output.need_logits) is not None:
        # A post has a need if any word shows it, as the decoder has it.
        highest = logits.masked_fill(~is_word, NO_TARGET).amax(1)
        losses = _loss(highest, inputs["need_targets"]) + token_loss(logits, "need_word_targets")
        terms["needs_loss"] = 0.5, losses
    if (logits := output.place_logits) is not None:
        terms["places_loss"] = 1.0, token_loss(logits, "place_targets")
    return terms


def _loss(logits: Tensor, targets: Tensor) -> Tensor:
    """Binary cross-entropy, summed over what has a target: (batch, ...) -> (batch,)."""
    known = targets != NO_TARGET
    losses = binary_cross_entropy_with_logits(logits, targets * known, reduction="none")
    return (losses * known).flatten(1).sum(-1)
