import numpy as np
import pytest
from datasets import Dataset
from hypothesis import given
from hypothesis import strategies as st

from fac_bert import FacBertModel, FacBertPipeline
from fac_bert.model.blocks import BlockEncoder, Windows
from fac_bert.model.pipeline import BATCH_TOKENS, predict
from tests import toy

EMERGENCY = "Two people trapped under the roof."


def highlights(result):
    return [span["text"] for span in result["rationale"]]


def test_a_post_gets_its_label_and_deciding_words(either_folder):
    classifier = FacBertPipeline(FacBertModel.from_pretrained(either_folder))
    text = "@relief_demo can't cross near the market https://example.org/a"
    [result] = classifier(text)
    assert (result["label"], result["status"]) == ("roads", "ok")
    assert [(span["start"], span["end"]) for span in result["rationale"]] == [(13, 24)]
    assert highlights(result) == ["can't cross"]


@given(text=st.text(max_size=40))
def test_any_text_gets_spans_of_itself(classifier, text):
    [result] = classifier(text)
    assert bool(result["rationale"]) == (result["status"] == "ok") == (result["label"] is not None)
    for span in result["rationale"] + result["words"]:
        assert span["text"] == text[span["start"] : span["end"]] != ""


def test_evidence_adds_up_to_the_winning_logit(classifier):
    text = "we hear footbridge gone near the market"
    [result] = classifier(text)
    words = result["words"]
    inputs = classifier.tokenizer(text, return_tensors="pt")
    logits = classifier.model(**inputs).logits[0]
    assert sum(word["evidence"] for word in words) == pytest.approx(logits.max().item(), abs=1e-5)
    assert sum(word["attention"] for word in words) == pytest.approx(1)
    assert result["score"] == pytest.approx(logits.softmax(-1).max().item())


def test_a_post_scores_the_same_alone_and_in_a_batch(classifier):
    [alone] = classifier("road collapsed at the school")
    batched = classifier(["road collapsed at the school", "rain again " * 40], batch_size=2)[0]
    assert batched["score"] == pytest.approx(alone["score"], abs=1e-5)
    assert highlights(batched) == highlights(alone)


@pytest.mark.parametrize("batch_size", [1, 3])
def test_short_and_empty_posts_keep_their_places(classifier, batch_size):
    results = classifier(["help", "evacuate", "", "   ", None, "a" * 20_001], batch_size=batch_size)
    assert [r["status"] for r in results] == ["ok", "ok", "empty", "empty", "empty", "too_long"]
    assert [highlights(r) for r in results] == [["help"], ["evacuate"], [], [], [], []]
    assert {r["label"] for r in results[2:]} == {None}


def test_shapes_follow_the_stock_pipeline(classifier):
    assert [entry["label"] for entry in classifier("road collapsed", top_k=1)] == ["roads"]
    [ranking] = classifier(["road collapsed"], top_k=None)
    scores = [entry["score"] for entry in ranking]
    assert (len(scores), sum(scores)) == (3, pytest.approx(1))
    assert scores == sorted(scores, reverse=True)
    assert classifier([]) == []
    assert classifier([""], top_k=2)[0][0]["label"] is None


@pytest.mark.parametrize(
    "container", [tuple, iter, lambda texts: Dataset.from_dict({"text": texts})["text"]]
)
def test_posts_come_in_any_container(classifier, container):
    results = classifier(container(["road collapsed", "children missing"]))
    assert [result["label"] for result in results] == ["roads", "rescue"]


def test_the_last_words_of_a_long_post_are_read(either_folder):
    classifier = FacBertPipeline(FacBertModel.from_pretrained(either_folder))
    [result] = classifier("rain again " * 90 + "two people trapped")
    assert result["label"] == "rescue"
    assert highlights(result)[-1].endswith("people trapped")


@pytest.mark.parametrize("after", ["", " Great match today. So lovely pizza here." * 5])
def test_small_talk_does_not_drown_an_emergency(classifier, after):
    [result] = classifier(
        "Lovely pizza at the school today. New song here! " * 62 + EMERGENCY + after
    )
    assert result["label"] == classifier(EMERGENCY)[0]["label"] == "rescue"
    assert any("Two people trapped" in text for text in highlights(result))


def test_with_no_irrelevant_label_the_most_confident_window_decides(model):
    model.config.irrelevant_label = None
    classifier, sentences = FacBertPipeline(model), ["We hear new song today.", EMERGENCY]
    surest = max(result["score"] for result in classifier(sentences))
    assert classifier(" ".join(sentences * 20))[0]["score"] >= surest - 1e-5


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("\U0001d7cf\U0001d7d0 \U0001d429\U0001d41e\U0001d428ple killed", "12 people killed"),
        ("#TwentyDead", "Twenty Dead"),
        ("need \u200b tarps", "need tarps"),
    ],
)
def test_styled_text_scores_as_plain_text(classifier, text, plain):
    styled, expected = classifier([text, plain])
    assert (styled["label"], styled["score"]) == (expected["label"], expected["score"])


def test_emoji_are_read_by_name_and_an_unknown_script_is_not_read(classifier):
    emoji, unknown = classifier(["🆘🆘🆘", "ጎርፍ መጣ!"])
    assert emoji["status"] == "ok"
    assert (unknown["label"], unknown["status"]) == (None, "unreadable")


def test_a_word_with_no_tokens_shifts_no_highlight(classifier):
    [result] = classifier("today &nbsp; &nbsp; &nbsp; &nbsp; &nbsp; &nbsp; road collapsed")
    assert highlights(result) == ["road collapsed"]


@pytest.mark.parametrize("text", ["12", "112", "27.71, 85.32", "zqx xqz qzx", "ጎርፍ መጣ ውሃ pizza"])
def test_bare_numbers_and_unknown_words_are_never_certain(classifier, text):
    assert classifier(text)[0]["score"] <= 0.5


def test_temperature_changes_confidence_only(model):
    posts = [row["text"].rstrip(".!") + "." for row in toy.posts(200)]
    texts = [EMERGENCY, *(" ".join(posts[start : start + 20]) for start in range(0, 200, 20))]
    before = FacBertPipeline(model)(texts)
    model.config.temperature = 30.0
    for warm, plain in zip(FacBertPipeline(model)(texts), before, strict=True):
        assert warm.pop("score") < plain.pop("score")
        assert warm == plain


def test_a_window_of_bare_numbers_does_not_decide_a_long_post(model):
    block = BlockEncoder(model.tokenizer, model.config)(["112", "112 lovely pizza today"])
    # The second post is read as two windows: its number, and its chat.
    size, chat = block.windows.length[0], np.diff(block.windows.length)[0]
    columns = [0, 1, 1], [0, size, 2 * size], [size, size, chat], [0, 0, 3]
    block.windows = Windows(*map(np.array, columns), is_whole=np.array([True, False, False]))
    found = predict(model, block)
    assert [prediction.label for prediction in found] == ["rescue", "irrelevant"]


def test_batches_are_bounded_by_tokens_not_rows(model):
    sizes = []
    model.encoder.register_forward_hook(lambda _, __, out: sizes.append(out[0][..., 0].numel()))
    results = FacBertPipeline(model)(["!a" * 10_000] * 3, batch_size=64)
    assert [result["status"] for result in results] == ["ok"] * 3
    assert sum(sizes) >= 60_000
    assert max(sizes) <= BATCH_TOKENS


def test_a_phase_1_model_says_that_phase_2_is_missing(model_folder):
    with pytest.raises(ValueError, match=r"phase 2.* is missing"):
        FacBertPipeline(FacBertModel.from_pretrained(model_folder / "phase1"))
