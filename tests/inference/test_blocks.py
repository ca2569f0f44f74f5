"""The array code must give what the plain oracle gives, whatever the text."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fac_bert import FacBertModel, FacBertPipeline
from fac_bert.inference.labelling import Labeller
from fac_bert.inference.predict import predict_texts
from fac_bert.inference.torch_backend import TorchBackend
from fac_bert.model import lexicon
from fac_bert.model.blocks import BlockEncoder
from fac_bert.model.processing import pad_windows, split_words
from tests import oracle, toy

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
    posts = [oracle.encode(model, text) for text in texts]
    block = labeller.encode(texts)
    assert block.statuses == [post.status for post in posts]
    assert block.posts() == posts
    windows = [window for post in posts for window in post.windows]
    assert list(map(block.window, range(len(block.windows.post)))) == windows
    for batch in block.batches(100):
        ids, words = zip(*(windows[number][:2] for number in batch), strict=True)
        expected = pad_windows(ids, words, model.tokenizer.pad_token_id)
        np.testing.assert_equal(block.inputs(batch), expected)


@given(BLOCKS, st.data())
def test_a_block_of_some_words_has_their_windows(model, labeller, texts, data):
    passages = [
        (text, [word for word in split_words(text) if data.draw(st.booleans())])
        for text in (text[:200] for text in texts)
    ]
    expected = [oracle.encode_words(model, *passage) for passage in passages]
    assert labeller.encode.from_words(passages).posts() == expected


@given(BLOCKS)
def test_an_engine_and_the_pipeline_give_the_oracles_results(model, labeller, texts):
    explained = FacBertPipeline(model)(texts, batch_size=4)
    ways = zip(labeller.label(texts), predict_texts(model, texts), explained, strict=True)
    for text, (*results, entry) in zip(texts, ways, strict=True):
        expected = oracle.decode(model, oracle.encode(model, text))
        for result in results:
            assert (result.label, result.spans) == (expected.label, expected.spans)
            assert result.confidence == pytest.approx(expected.confidence, abs=1e-5)
            assert result.status == expected.status
        assert (entry["label"], entry["status"]) == (expected.label, expected.status)
        assert entry["score"] == pytest.approx(expected.confidence, abs=1e-5)
        assert tuple((span["start"], span["end"]) for span in entry["rationale"]) == expected.spans
        if expected.attention:
            found = dict(enumerate(word["attention"] for word in entry["words"]))
            assert found == pytest.approx(expected.attention, abs=1e-5)


def test_threads_may_share_an_encoder(model):
    encode = BlockEncoder(model.tokenizer, model.config)
    blocks = [[f"road {n}x{k} collapsed {k}y{n}" for k in range(30)] for n in range(40)]
    with ThreadPoolExecutor(8) as pool:
        found = list(pool.map(lambda texts: encode(texts).posts(), blocks))
    assert found == [[oracle.encode(model, text) for text in texts] for texts in blocks]


def test_an_interrupted_encoder_still_works_and_can_be_pickled(model, monkeypatch):
    encode, text = BlockEncoder(model.tokenizer, model.config), "road collapsed near the school"
    with monkeypatch.context() as patch:
        patch.setattr(lexicon, "firsts", lambda _: 1 / 0)
        with pytest.raises(ZeroDivisionError):
            encode(["people trapped"])
    assert encode([text]).posts() == [oracle.encode(model, text)]
    assert pickle.loads(pickle.dumps(encode))([text]).posts() == [oracle.encode(model, text)]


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
