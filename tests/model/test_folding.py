"""What carries no meaning never reaches a model whose config has `fold_text`."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fac_bert import FacBertConfig
from fac_bert.model.blocks import BlockEncoder
from fac_bert.model.folding import folded_text
from tests import toy

COURTESIES = ["thanks", "thank you all", "god bless"]
ENCODE = BlockEncoder(
    toy.bert_tokenizer(), FacBertConfig(fold_text=True, hashtag_pile=3, courtesies=COURTESIES)
)
PHONES = [
    *("202-555-0166", "(202) 555-0166", "202.555.0166", "1-202-555-0166", "2025550166"),
    *("+44 7700 900123", "+1 (202) 555-0166", "+90 500 000 00 14", "+33 6 00 00 00 14"),
    *("0500 000 00 14", "0 500 000 00 14", "06 00 00 00 14", "07700 900123", "500 000 00 14"),
    *("(51) 99000-0014", "130 0000 0014", "90000 00014", "600 000 014", "30 00 00 14", "555-0134"),
    *("٠١٠٠٠٠٠٠٠١٤", "০১৭০০০০০০১৪", "０９０－００００－００１４"),  # noqa: RUF001
]
EMOJI = ["🙏", "🙏🏽😭", "❤️", "‼️", "⚠️", "🇹🇷", "👨‍👩‍👧", "➡️"]
WORDS = st.lists(st.sampled_from(["help", "need", "trapped", "3", ",", "水", "#sos"]), min_size=1)


def readings(text):
    return [word.reading for word in ENCODE([text]).words_of(0)]


def tokens(text):
    return [window.input_ids for window in ENCODE([text]).posts()[0].windows]


@given(WORDS, st.sampled_from(PHONES + EMOJI))
def test_a_phone_number_or_an_emoji_adds_no_token(words, extra):
    text = " ".join(["help", *words, "now"])
    assert tokens(f"{text} {extra}") == tokens(f"{extra} {text}") == tokens(text)


@pytest.mark.parametrize("phone", PHONES)
def test_the_numbers_beside_a_phone_number_stay(phone):
    text = f"flat 6 {phone} 3 kids"
    words = ENCODE([text]).words_of(0)
    assert [text[word.start : word.end] for word in words] == ["flat", "6", "3", "kids"]


@pytest.mark.parametrize(
    "text",
    [
        *(
            "06.02.2023 5",
            "4417-4419",
            "1200-1500",
            "38.0512345, 37.3512345",
            "1,250,000",
            "TX 77095",
        ),
        *("01310-100", "〒927-0053", "TX 77002-1234", "500-1000", "12 15 70 82", "02115 120"),
    ],
)
def test_dates_ranges_positions_and_postcodes_are_no_phone_numbers(text):
    assert folded_text(f"at {text} now") == f"at {text} now"


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("ɴᴇᴇᴅ ʜᴇʟᴘ ᴏɴ ʀᴏᴏꜰ", "need help on roof"),
        ("ʀᴏᴏғ", "roof"),
        ("𝐡𝐞𝐥𝐩 𝓱𝓮𝓵𝓹 ｈｅｌｐ", "help help help"),  # noqa: RUF001
        ("ⓗⓔⓛⓟ 🅷🅴🅻🅿 🅗🅔🅛🅟", "help help help"),
        ("h\u0332e\u0332l\u0332p\u0332 h\u0336e\u0336l\u0336p\u0336", "help help"),
        ("h\u0435lp", "help"),
        ("ACİL", "acil"),
        ("نَحْنُ تَحْتَ الْأَنْقَاضِ", "نحن تحت الأنقاض"),
        ("ساعـــدونا", "ساعدونا"),
        ("עֶזְרָה", "עזרה"),
        ("допомо\u0301га", "допомога"),  # noqa: RUF001
        ("help!!!! now...", "help! now."),
        ("3 at 4417, flat 6b", "٧ at 1,200, flat 22b"),  # noqa: RUF001
    ],
)
def test_decoration_and_the_size_of_a_number_are_not_read(written, plain):
    assert readings(written) == readings(plain)


@pytest.mark.parametrize("word", ["cứu", "yardım", "ґанок", "मदद", "সাহায্য", "助", "0"])  # noqa: RUF001
def test_a_languages_own_letters_and_zero_stay(word):
    assert readings(word) == [word]


def test_a_link_with_a_long_number_stays_unread():
    assert readings("nice https://example.org/2025550166/trapped @a2025550166b") == ["nice"]


def test_a_list_of_numbers_is_no_repetition_but_one_number_again_and_again_is():
    encode = BlockEncoder(ENCODE.tokenizer, FacBertConfig(fold_text=True, skip_repetition=True))
    block = encode(["ages 34 , 36 , 70 , help", "112 112 112 112 help"])
    read = set(block.token_words.tolist())
    assert [len(read & {*range(*block.word_bounds[n : n + 2])}) for n in (0, 1)] == [8, 2]


def test_the_sign_for_sos_is_read_and_so_is_a_post_of_nothing_but_emoji():
    assert readings("help 🆘🙏") == ["help", "squared sos"]
    assert ENCODE(["🌊", "@desk 202-555-0166"]).statuses == ["ok", "ok"]


@given(
    st.text() | st.lists(st.sampled_from([*PHONES, *EMOJI, "ʜ", "#", "a", " ", "َ"])).map("".join)
)
def test_words_lie_in_order_within_the_text_as_given(text):
    assert len(folded_text(text)) == len(text)
    edges = [0, *(edge for word in ENCODE([text]).words_of(0) for edge in word[:2]), len(text)]
    assert edges == sorted(edges)


@pytest.mark.parametrize(
    "pile", ["#a #b #c", "#RiverFlood, #news2 #c!", "#a #b @desk #水水 https://example.org 🙏"]
)
def test_a_post_is_also_read_without_the_hashtags_that_it_ends_in(pile):
    assert tokens(f"need #water now {pile}")[1:] == tokens("need #water now")


@pytest.mark.parametrize("text", ["need #water #food", "#a #b #c need water", "#a #b #c"])
def test_other_hashtags_are_only_read_with_their_post(text):
    assert len(tokens(text)) == 1


@pytest.mark.parametrize("post", ["need water", "we need you", "need water #a #b #c"])
@pytest.mark.parametrize("thanks", ["Thanks!", "thank you, God bless you all", "thanks #a #b #c"])
def test_a_post_that_ends_in_thanks_is_also_read_as_it_was_without_them(post, thanks):
    assert all(window in tokens(f"{post} {thanks}") for window in tokens(post))


@pytest.mark.parametrize("text", ["thanks", "3 were trapped, thanks to you all are safe"])
def test_thanks_with_more_to_say_are_not_cut_off(text):
    assert len(tokens(text)) == 1
