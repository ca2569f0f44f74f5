"""The bulk code must give what the pipeline gives, whatever the text."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fac_bert import FacBertModel
from fac_bert.inference import lexicon
from fac_bert.inference.blocks import BlockEncoder
from fac_bert.inference.labelling import Labeller
from fac_bert.inference.predict import predict_texts
from fac_bert.inference.torch_backend import TorchBackend
from processing_fac_bert import PostEncoder, pad_windows
from tests import toy

PIECES = [
    *("road", "collapsed", "people", "trapped", "Family", "stranded", "the", "school", "pizza"),
    *("not", "no", "fake", "is fine", "not true", "St.", "112", "ጎርፍ", "水", "™", "tm", "naïve"),
    *("RT", "RT @a:", "@b", "@5pm", "http://t.example/a", "www.", "\\n", "#RiverFlood", "#_", "#"),
    *("&amp;", "&#65;", "🆘", "👩\u200d🚒", "\u200d", "\u0301", "\ud83d", "\x00", "\x01", "\ufeff"),
    *(".", ". ", "!? ", "-", "'", "\n", "\r\n", "\t", "\xa0", "\u200b", *[" "] * 12),
    "Great match at the school today. " * 9,
]
TEXTS = st.lists(st.sampled_from(PIECES) | st.text(max_size=3), max_size=25).map("".join)
BLOCKS = st.lists(TEXTS, max_size=6)


@pytest.fixture(scope="module", params=["format_2/default", "format_1/paper"])
def model(request):
    model = FacBertModel.from_pretrained(toy.FIXTURES / request.param)
    model.config.max_characters = 700
    return model


@pytest.fixture(scope="module")
def labeller(model):
    return Labeller(TorchBackend(model))


@given(BLOCKS)
@settings(max_examples=300)
def test_a_block_has_the_words_and_windows_of_its_posts(model, labeller, texts):
    posts = list(map(PostEncoder(model.tokenizer, model.config), texts))
    block = labeller.encode(texts)
    assert block.statuses == [post.status for post in posts]
    for number, post in enumerate(posts):
        if post.status == "ok":
            assert block.post(number).words == post.words
    windows = [window for post in posts for window in post.windows]
    assert list(map(block.window, range(len(block.windows.post)))) == windows
    for batch in block.batches(100):
        ids, words = zip(*(windows[number][:2] for number in batch), strict=True)
        expected = pad_windows(ids, words, model.tokenizer.pad_token_id)
        np.testing.assert_equal(block.inputs(batch), expected)


@given(BLOCKS)
def test_results_are_the_pipelines(model, labeller, texts):
    for result, expected in zip(labeller.label(texts), predict_texts(model, texts), strict=True):
        assert (result.label, list(result.spans)) == (expected.label, expected.spans)
        assert result.confidence == pytest.approx(expected.confidence, abs=1e-5)
        assert result.status == expected.post.status


def test_every_window_is_in_one_batch_of_bounded_size(labeller):
    block = labeller.encode([row["text"] * (n % 7 + 1) for n, row in enumerate(toy.posts(200))])
    batches = list(block.batches(256))
    assert sorted(np.concatenate(batches)) == list(range(len(block.windows.post)))
    assert max(block.inputs(batch)["input_ids"].size for batch in batches) <= 256


@pytest.mark.parametrize(("limit", "value"), [("MAX_ROWS", 30), ("MAX_CHARACTERS", 100)])
def test_a_full_lexicon_is_dropped_and_no_result_changes(
    model, labeller, monkeypatch, limit, value
):
    blocks = [[f"road {n} collapsed near {n}a{k}" for k in range(20)] for n in range(10)]
    expected = list(labeller(blocks))
    monkeypatch.setattr(lexicon, limit, value)
    assert list(Labeller(labeller.backend)(blocks)) == expected
    encode = BlockEncoder(model.tokenizer, model.config)
    assert max(len(encode(texts).lexicon.chunks) for texts in blocks) < 60
