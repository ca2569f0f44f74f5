import string

import pytest
from hypothesis import given
from hypothesis import strategies as st
from transformers import RobertaTokenizer

from fac_bert import FacBertConfig
from fac_bert.model.blocks import BlockEncoder
from tests import toy

ENCODER = BlockEncoder(toy.bert_tokenizer(), FacBertConfig(window_tokens=16))


def encode(text):
    return ENCODER([text]).posts()[0]


@given(st.lists(st.sampled_from(["road", "gone.", "qz" * 3, "qz" * 20, "!"]), max_size=40))
def test_windows_fit_the_encoder_and_hold_every_word(words):
    post = encode(" ".join(["help", *words]))
    seen = {w.first_word + word for w in post.windows for word in w.word_ids[1:-1]}
    assert all(len(window.input_ids) <= 16 for window in post.windows)
    assert seen >= {index for index, word in enumerate(post.words) if not word.is_punctuation}


def test_any_two_neighbouring_words_share_a_window():
    post = encode("rain again " * 50)
    held = [{w.first_word + word for word in w.word_ids[1:-1]} for w in post.windows]
    assert all(any({word, word + 1} <= words for words in held) for word in range(99))


SKIPPING = BlockEncoder(toy.bert_tokenizer(), FacBertConfig(skip_repetition=True))


def longest_window(text):
    return max(SKIPPING([text]).posts()[0].windows, key=lambda window: len(window.input_ids))


@pytest.mark.parametrize(
    ("text", "read_as"),
    [
        ("rain again " * 100 + "two people trapped", "rain again two people trapped"),
        ("road gone " + "Help, help! " * 3 + "today", "road gone help, help! today"),
        ("so so so so people people people", "so people"),
        ("people here people here people here people trapped", "people here people trapped"),
        ("so so bad, rain again rain again", "so so bad, rain again rain again"),
        ("road gone, school gone, market gone", "road gone, school gone, market gone"),
    ],
    ids=range(6),
)
def test_a_phrase_said_three_times_in_a_row_is_read_once(text, read_as):
    window = longest_window(text)
    plain = BlockEncoder(toy.bert_tokenizer(), FacBertConfig())
    assert window.input_ids == plain([read_as]).window(0).input_ids


@pytest.mark.parametrize(("copies", "parts"), [(8, []), (9, ["road gone", "two people trapped"])])
def test_what_stands_beside_a_long_repetition_is_also_read_alone(copies, parts):
    [post] = SKIPPING(["road gone " + "rain again " * copies + "two people trapped"]).posts()
    read = {SKIPPING.tokenizer.decode(window.input_ids[1:-1]) for window in post.windows}
    assert read == {"road gone rain again two people trapped", *parts}


def test_like_posts_side_by_side_are_no_repetition():
    assert SKIPPING(["help"] * 5).statuses == ["ok"] * 5


@given(st.lists(st.sampled_from(["road", "gone", "help"]), min_size=1, max_size=40))
def test_skipping_repetition_loses_no_distinct_word(words):
    window = longest_window(" ".join(words))
    assert {words[window.first_word + word] for word in window.word_ids[1:-1]} == set(words)


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("", "empty"),
        (" \n", "empty"),
        ("...", "empty"),
        ("@ann_demo https://example.org", "empty"),
        ("ጎርፍ መጣ!", "unreadable"),
        ("ጎርፍ help", "ok"),
        ("half an emoji \ud83c", "ok"),
        ("help " * 4000, "ok"),
        ("help " * 4000 + "!", "too_long"),
    ],
    ids=range(9),
)
def test_status(text, status):
    assert encode(text).status == status


def test_a_typed_special_token_is_only_text():
    tokens = encode("help [SEP] [PAD] here").windows[0].input_ids
    assert set(tokens[1:-1]).isdisjoint(ENCODER.tokenizer.all_special_ids)


def test_byte_level_words_get_the_pieces_that_they_have_in_a_sentence():
    pieces = ["<s>", "<pad>", "</s>", "<unk>", "<mask>", "Ġ", *string.ascii_lowercase, "Ġh", "Ġhi"]
    vocabulary = {piece: index for index, piece in enumerate(pieces)}
    tokenizer = RobertaTokenizer(vocab=vocabulary, merges=[("Ġ", "h"), ("Ġh", "i")])
    window = BlockEncoder(tokenizer, FacBertConfig())(["Hits hi"]).window(0)
    assert tokenizer.convert_ids_to_tokens(window.input_ids) == [
        "<s>",
        "Ġhi",
        "t",
        "s",
        "Ġhi",
        "</s>",
    ]
    assert window.word_ids == [-1, 0, 0, 0, 1, -1]
