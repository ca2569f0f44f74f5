"""Neither repetition nor chat may drown an emergency."""

import numpy as np
import pytest

import fac_bert
from fac_bert import FacBertConfig
from fac_bert.model.blocks import BlockEncoder
from fac_bert.model.decoding import doubt
from tests import toy

EMERGENCY = "two people trapped"
CHAT = "lovely pizza today so great match at the school we hear new song here"
MORE_CHAT = "so great match here new song today lovely pizza near the market we hear"
LATEST = toy.FIXTURES / "format_4"


@pytest.mark.parametrize("model", ["default", "export"])
@pytest.mark.parametrize(
    "text",
    [
        "rain again " * 100 + EMERGENCY,
        "rain again " * 12 + EMERGENCY,
        EMERGENCY + " rain again" * 100,
        f"{CHAT} {MORE_CHAT} {EMERGENCY}",
        f"{CHAT} {MORE_CHAT} " * 4 + f"{EMERGENCY} {CHAT}",
    ],
    ids=range(5),
)
def test_an_emergency_is_found_as_when_it_stands_alone(model, text):
    alone, drowned = fac_bert.classify([EMERGENCY, text], model=LATEST / model)
    assert alone["predicted_label"] == drowned["predicted_label"] == "rescue"
    assert alone["rationale_text"] == EMERGENCY
    # A part of a run-on post may begin within the emergency.
    assert drowned["rationale_text"] in [EMERGENCY, *["people trapped"] * (CHAT in text)]


@pytest.mark.parametrize(
    ("text", "is_parted"),
    [
        (f"{CHAT} {MORE_CHAT}", True),
        (f"{CHAT}, {MORE_CHAT}", False),
        (" ".join(f"{CHAT} {MORE_CHAT}".split()[:24]), False),
        (" ".join(f"{CHAT} {MORE_CHAT}".split()[:25]), True),
        (f"{CHAT} " + "rain again " * 8, False),
    ],
    ids=range(5),
)
def test_a_post_that_runs_on_is_read_whole_and_in_parts(text, is_parted):
    config = FacBertConfig(run_on_words=24, skip_repetition=True)
    block = BlockEncoder(toy.bert_tokenizer(), config)([CHAT, text, "", CHAT])
    windows = block.windows
    assert windows.post[windows.is_whole].tolist() == [0, 1, 3]
    parts = windows.length[~windows.is_whole]
    assert windows.post[~windows.is_whole].tolist() == [1] * len(parts)
    assert (len(parts) > 0, parts.max(initial=0) <= 16) == (is_parted, True)


@pytest.mark.parametrize(
    ("whole", "minor_labels", "deciding"),
    [
        ([0.1, 0.8, 0.1], ["sympathy"], 2),
        ([0.1, 0.8, 0.1], None, 0),
        ([0.8, 0.1, 0.1], None, 1),
        ([0.3, 0.3, 0.4], ["sympathy", "no such class"], 0),
    ],
)
def test_a_part_decides_only_if_the_whole_has_no_news(whole, minor_labels, deciding):
    labels = dict(enumerate(["chat", "sympathy", "rescue"]))
    config = FacBertConfig(id2label=labels, irrelevant_label="chat", minor_labels=minor_labels)
    logits = np.log([whole, [0.01, 0.98, 0.01], [0.05, 0.05, 0.9]])
    assert doubt(logits, config, np.array([True, False, False])).argmin() == deciding
