"""Whole addresses, each with the town and postcode that stand right beside it."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from fac_bert.model.blocks import Block
from fac_bert.model.finders.finder import Arrays, Fields, Finder, Tokens
from fac_bert.model.finders.mentions import (
    mention_column,
    mention_columns,
    mention_loss,
    mention_targets,
    trimmed,
    word_logits,
)
from fac_bert.model.processing import Span

# As logits. A crew can skip a word too many, and can't guess one that is missing.
INSIDE_LOGIT = -2.5
BRIDGED_DOUBT = 4.0  # The most that the words between two parts of one address may fall short.
LEAST_EVIDENCE = 1.5  # Of all its words together. One very doubtful word is no address.
ANOTHER_LOGIT = 2.0  # That a word begins a second address, right after a first.
LEAST_WORDS_BEFORE_ANOTHER = 4

_MAY_BE_AGE = re.compile(r"\d{1,3}, +(?=\d)")  # As in "Ana, 82, 14 Elm St".


def _head(config: Any) -> Any:
    from fac_bert.model.finders.heads import TokenHead

    return TokenHead(config, 2)


def _decode(block: Block, batches: list[np.ndarray], logits: list[np.ndarray]) -> Fields:
    inside, begins = word_logits(block, batches, logits)
    margins, found = np.nan_to_num(inside - INSIDE_LOGIT), [list[Span]() for _ in block.texts]
    for post in np.unique(block.words.post[margins > 0]).tolist():
        own, text = slice(*block.word_bounds[post : post + 2]), block.texts[post]
        starts, ends = block.words.start[own].tolist(), block.words.end[own].tolist()
        # A phone number or a link is in no word, and ends an address.
        gaps = map(slice, [0, *ends], starts)
        is_cut_off = [any(map(str.isalnum, text[gap])) for gap in gaps]
        spans = []
        for first, last in _runs(margins[own].tolist(), begins[own].tolist(), is_cut_off):
            age = _MAY_BE_AGE.match(text, starts[first]) if inside[own][first] < 0 else None
            spans.append((age.end() if age else starts[first], ends[last]))
        found[post] = trimmed(text, spans)
    return {"address_spans": found}


def _runs(margins: list[float], begins: list[float], is_cut_off: list[bool]) -> Iterator[Span]:
    """The first and last word of each address."""
    runs: list[list[int]] = []
    for word in (word for word, margin in enumerate(margins) if margin > 0):
        run = runs[-1] if runs else []
        is_another = begins[word] > ANOTHER_LOGIT and len(run) >= LEAST_WORDS_BEFORE_ANOTHER
        after = run[-1] + 1 if run else word
        is_near = -sum(margins[after:word]) < BRIDGED_DOUBT
        if run and is_near and not (is_another or any(is_cut_off[after : word + 1])):
            run.append(word)
        else:
            runs.append([word])
    for run in runs:
        if sum(margins[word] for word in run) >= LEAST_EVIDENCE:
            yield run[0], run[-1]


def _targets(known: Any, tokens: Tokens, config: Any) -> Arrays:
    return {"words": mention_targets(known.addresses, tokens)}


ADDRESS_FINDER = Finder(
    name="addresses",
    output="address_logits",
    head=_head,
    fields=("address_spans",),
    decode=_decode,
    columns=mention_columns("addresses", "address_spans"),
    answers=("addresses",),
    taught=(mention_column("addresses"),),
    targets=_targets,
    loss=mention_loss,
    loss_weight=0.7,
)
