import numpy as np
import pytest

from fac_bert import FacBertConfig
from fac_bert.denials import NEGATIONS, REFUTATIONS
from fac_bert.inference.predict import predict_texts
from fac_bert.model.blocks import BlockEncoder
from fac_bert.model.denials import denying_words
from fac_bert.model.pipeline import predict
from fac_bert.model.processing import EncodedPost, split_words

CONFIG = FacBertConfig(negations=NEGATIONS, refutations=REFUTATIONS)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("rumours of a dam collapse are false", "rumours false"),
        ("the dam has NOT burst", "not"),
        ("the dam didn\u2019t burst", "didn't"),
        ("They say the dam burst. Engineers tell us that this is not true.", "not true"),
        ("The dam burst? No.", "no"),
        ("We have seen no reports at all of the Mt. Teska dam bursting", "no reports"),
        ("The ministry says that it has not seen any U.S. dam burst", "not"),
        ("I wanted to go out today but I can't. The dam burst.", ""),
        ("dam burst #FakeNews", "fake news"),
        ("The dam burst. I do not know what we will all do now.", ""),
        ("the dam burst near Nottingham", ""),
        ("dam burst " + "so " * 40 + "fake", ""),
    ],
)
def test_which_words_deny_a_highlighted_dam(text, expected):
    words = split_words(text, normalize=True)
    dam = {index for index, word in enumerate(words) if word.reading == "dam"}
    found = denying_words(EncodedPost(text, "ok", words), dam, CONFIG)
    assert " ".join(words[index].reading for index in sorted(found)) == expected


def test_every_listed_phrase_is_spelled_as_posts_are_read():
    for phrase in NEGATIONS + REFUTATIONS:
        assert [word.reading for word in split_words(phrase, normalize=True)] == phrase.split()


def test_a_denial_joins_the_highlight_and_votes(model):
    text = "footbridge gone near the market today"
    [before] = predict_texts(model, [text])
    model.config.refutations = ["today"]
    [after] = predict_texts(model, [text])
    assert (before.highlight, after.highlight) == ({0, 1}, {0, 1, 5})
    assert {word for word, weight in after.attention.items() if weight} == after.highlight
    assert sum(after.attention.values()) == pytest.approx(1)
    assert sum(after.evidence.values()) == pytest.approx(np.max(after.output["logits"]), abs=1e-5)


def test_a_denial_outside_the_deciding_window_is_shown_too(model):
    model.config.refutations = ["hoax"]
    text = "Two people trapped under the roof. So a hoax here."
    block = BlockEncoder(model.tokenizer, model.config)([text])
    block.windows.length[:] = 7  # The first sentence alone.
    [result] = predict(model, block)
    assert max(result.window.word_ids) == 6
    assert [text[start:end] for start, end in result.spans] == ["Two people trapped", "hoax"]
