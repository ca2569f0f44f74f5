"""Comparing an export with its model, on shapes that it wasn't traced with."""

import numpy as np

from fac_bert.errors import FacBertError
from fac_bert.inference.onnx_backend import OnnxBackend
from fac_bert.model.lexicon import pieces_of
from fac_bert.model.pipeline import run_batch
from fac_bert.model.processing import NO_WORD, pad_windows
from fac_bert.model.results import Arrays
from modeling_fac_bert import FacBertModel

TRACED_SHAPE = (3, 11)
FLOAT32_TOLERANCE = 1e-3  # Of an output's largest value. Rounding gives a hundredth of that.
TIES = 0.05  # The share of posts in which rounding may move the edge of a highlight.
AFTER_A_CUT = ("logits", "attention", "urgency_logits", "urgency_attention")
INT8_MOVED_ATTENTION = 0.25  # Rounding to 8 bits moves about 0.05, and a broken graph most.
ODD_WORDS = ("floodwaters", "naïve", "水", "ጎርፍ", "🆘", "don't", "2,500", "?!", "@@@", "#sos")


def random_batch(model: FacBertModel, posts: int, tokens: int, seed: int = 0) -> Arrays:
    """Posts of random words. The first has all the tokens, and the others are padded."""
    generator, tokenizer = np.random.default_rng(seed), model.tokenizer
    usable = np.setdiff1d(np.arange(tokenizer.vocab_size), tokenizer.all_special_ids)
    lengths = [tokens - 2, *generator.integers(1, tokens - 1, posts - 1)]
    input_ids, word_ids = [], []
    for length in lengths:
        ids = generator.choice(usable, length)
        words = np.cumsum([0, *(generator.random(length - 1) < 0.7)])
        input_ids.append([tokenizer.cls_token_id, *ids, tokenizer.sep_token_id])
        word_ids.append([NO_WORD, *words, NO_WORD])
    return pad_windows(input_ids, word_ids, tokenizer.pad_token_id)


class Comparison:
    def __init__(self, model: FacBertModel) -> None:
        longest = model.config.window_tokens
        shapes = [(1, 3), (1, longest), (2, 7), (17, longest // 2 + 2), (40, longest)]
        self.model = model
        self.batches = [random_batch(model, *shape, seed) for seed, shape in enumerate(shapes, 1)]
        self.expected = [run_batch(model, batch) for batch in self.batches]

    def check_float32(self, export: OnnxBackend) -> None:
        self._check_tokenizer(export)
        ties = []
        for expected, found in zip(self.expected, self._by_export(export), strict=True):
            highlights = [name for name in found if name.endswith("highlight")]
            same = np.all([(found[name] == expected[name]).all(-1) for name in highlights], 0)
            ties += (~same).tolist()
            for name in found.keys() - highlights:
                rows = same if name in AFTER_A_CUT else slice(None)
                error = np.abs(found[name][rows] - expected[name][rows]).max(initial=0)
                if not error <= FLOAT32_TOLERANCE * max(1, np.abs(expected[name]).max()):
                    raise _mismatch(f"its {name} differ by {error:.2g}")
        if np.mean(ties) > TIES:
            raise _mismatch(f"{np.mean(ties):.0%} of its highlights differ")

    def check_int8(self, export: OnnxBackend) -> None:
        moved = [
            np.abs(found["attention_before_cut"] - expected["attention_before_cut"]).sum(-1) / 2
            for expected, found in zip(self.expected, self._by_export(export), strict=True)
        ]
        if not (share := np.concatenate(moved).mean()) <= INT8_MOVED_ATTENTION:
            raise FacBertError(
                f"in 8 bits, {share:.0%} of this model's attention goes to other words. "
                "Export it without --int8."
            )

    def _check_tokenizer(self, export: OnnxBackend) -> None:
        own = self.model.tokenizer
        pieces = own.convert_ids_to_tokens(self.batches[-1]["input_ids"].ravel().tolist())
        words = [*ODD_WORDS, *filter(None, ("".join(filter(str.isalnum, p)) for p in pieces))]
        if pieces_of(own, words) != pieces_of(export.tokenizer, words):
            raise _mismatch("its tokenizer splits words differently")

    def _by_export(self, export: OnnxBackend) -> list[Arrays]:
        try:
            return list(map(export.run, self.batches))
        except Exception as error:  # ONNX Runtime's errors share no class.
            raise _mismatch("it fails on other lengths of post") from error


def _mismatch(how: str) -> FacBertError:
    return FacBertError(
        f"the export doesn't match the model ({how}), and was not saved. "
        "Classify with the model itself, or distil a student and export that."
    )
