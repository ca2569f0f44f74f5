"""A model's tokenizer in a form that the `tokenizers` library reads without `transformers`."""

from typing import Any

from tokenizers import Tokenizer, models, pre_tokenizers

from fac_bert.errors import FacBertError

WORD_END, WORD_GOES_ON = "</w>", "@@"


def standalone_tokenizer(tokenizer: Any) -> tuple[Tokenizer, dict[str, Any]]:
    """The tokenizer, and what `ExportedTokenizer` must know beside it."""
    names = ("cls_token_id", "sep_token_id", "pad_token_id", "all_special_ids")
    settings = {name: getattr(tokenizer, name) for name in names}
    if type(tokenizer).__name__ == "BertweetTokenizer":
        standalone, settings["model_ids"] = _from_bertweet(tokenizer)
    elif tokenizer.is_fast:
        standalone = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
        standalone.no_truncation()
        standalone.no_padding()
    else:
        raise FacBertError(
            f"a {type(tokenizer).__name__} can't be exported. "
            "Train on an encoder that has a tokenizer.json."
        )
    return standalone, settings


def _from_bertweet(tokenizer: Any) -> tuple[Tokenizer, list[int]]:
    """Its merges make pieces that its vocabulary lacks, so ours has ids of its own to translate."""
    merges = sorted(tokenizer.bpe_ranks, key=tokenizer.bpe_ranks.get)
    ids = tokenizer.get_vocab()
    pieces = {piece for left, right in merges for piece in (left, right, left + right)}
    pieces.update(token + WORD_END for token in ids)
    pieces.update(token.removesuffix(WORD_GOES_ON) for token in ids)

    def model_id(piece: str) -> int:
        token = piece.removesuffix(WORD_END) if piece.endswith(WORD_END) else piece + WORD_GOES_ON
        return int(ids.get(token, tokenizer.unk_token_id))

    ordered = sorted(pieces - {""})
    vocabulary = {piece: number for number, piece in enumerate(ordered)}
    standalone = Tokenizer(
        models.BPE(vocabulary, merges, unk_token=tokenizer.unk_token, end_of_word_suffix=WORD_END)
    )
    standalone.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    return standalone, list(map(model_id, ordered))
