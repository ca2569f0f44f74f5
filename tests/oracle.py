"""Encoding and decoding one post at a time, slowly and plainly. The array code must agree."""

from typing import NamedTuple

import numpy as np
import torch

from fac_bert.model.decoding import doubt, reported_probabilities
from fac_bert.model.denials import denying_words
from fac_bert.model.processing import NO_WORD, EncodedPost, Window, split_words, window_ranges


class Expected(NamedTuple):
    status: str
    label: str | None = None
    confidence: float | None = None
    spans: tuple = ()
    attention: dict | None = None


def encode(model, text):
    if len(text) > model.config.max_characters:
        return EncodedPost(text, "too_long", (), [])
    return encode_words(model, text, split_words(text, normalize=model.config.normalize_text))


def encode_words(model, text, words):
    if all(word.is_punctuation for word in words):
        return EncodedPost(text, "empty", (), [])
    tokenizer, size = model.tokenizer, model.config.window_tokens - 2
    silent = set(tokenizer.all_special_ids)
    pieces = [tokenizer.encode(f" {word.reading}", add_special_tokens=False) for word in words]
    tokens = [token for piece in pieces for token in piece]
    owners = [index for index, piece in enumerate(pieces) for _ in piece]
    ranges = window_ranges(text, words, owners, size) if len(tokens) > size else [(0, len(tokens))]
    windows = []
    for start, end in ranges:
        if all(
            tokens[at] in silent or words[owners[at]].is_punctuation for at in range(start, end)
        ):
            continue
        known, unknown = set(), set()
        for owner in owners[start:end]:
            reading, piece = words[owner].reading, pieces[owner]
            if letters := sum(map(str.isalpha, reading)):
                is_known = silent.isdisjoint(piece) and len(piece) < max(letters, 2)
                (known if is_known else unknown).add(reading)
        windows.append(
            Window(
                [tokenizer.cls_token_id, *tokens[start:end], tokenizer.sep_token_id],
                [NO_WORD, *(owner - owners[start] for owner in owners[start:end]), NO_WORD],
                owners[start],
                len(known) if len(known) >= len(unknown) else 0,
            )
        )
    return EncodedPost(text, "ok" if windows else "unreadable", words, windows)


def decode(model, post):
    if not post.windows:
        return Expected(post.status)
    config = model.config
    window, output = min(
        ((window, _run(model, window)) for window in post.windows),
        key=lambda pair: (pair[0].known_words == 0, doubt(pair[1]["logits"], config)),
    )
    owners = window.first_word + np.array(window.word_ids)
    highlight = set(owners[output["highlight"]].tolist())
    highlight |= denying_words(post, highlight, config)
    weights = output["attention_before_cut"]
    if config.cut_attention:
        weights = weights * np.isin(owners, list(highlight))
        weights = weights / weights.sum()
    logits = weights @ output["votes"]
    confidence = reported_probabilities(logits, window.known_words, config).max()
    attention = {word: weights[owners == word].sum() for word in range(len(post.words))}
    label = config.labels[logits.argmax()]
    return Expected("ok", label, confidence, spans_of(post, highlight), attention)


def spans_of(post, chosen):
    spans = []
    for index in sorted(chosen):
        start, end = post.words[index][:2]
        if index - 1 in chosen and not post.text[spans[-1][1] : start].strip():
            start = spans.pop()[0]
        spans.append((start, end))
    return tuple(spans)


def _run(model, window):
    with torch.no_grad():
        output = model(torch.tensor([window.input_ids]), word_ids=torch.tensor([window.word_ids]))
    return {name: tensor[0].numpy() for name, tensor in output.items()}
