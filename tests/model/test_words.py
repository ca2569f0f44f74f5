import html
from itertools import pairwise

import numpy as np
import pytest
import regex
from hypothesis import given
from hypothesis import strategies as st

from fac_bert import FacBertConfig
from fac_bert.model.blocks import BlockEncoder
from fac_bert.model.processing import marked_html, split_words, words_in_spans
from tests import toy

FRAGMENTS = [
    *"aZ1 .,'-_#@&:\n",
    *["&amp;", "RT ", "@ann", "http://example.org", "#RiverFlood", "\\n", "U.S.", "é", "É", "桥"],
    *["\u0301", "\u200d", "\u200b", "\ufe0f", "\u20e3", "🌊", "👩", "🏽", "🇳", "🇵", "©", "▪"],
    *["प", "ु", "्", "ल", "น", "ำ", "\u1112", "\u1161", "\u11ab", "ب", "\u064e"],
]
posts = st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join)


def readings(text, normalize=True):
    return " ".join(word.reading for word in split_words(text, normalize=normalize))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("RT @ann_demo: 3 hurt, 1,200 out... Don't go!", "3 hurt , 1,200 out ... don't go !"),
        ("Food &amp; water (7.8) at 10:30, U.S. aid", "food & water ( 7.8 ) at 10:30 , u.s. aid"),
        ("RTE says AT&T down", "rte says at & t down"),
        ("RT 9 closed", "rt 9 closed"),
        ("Rt. 9 closed", "rt . 9 closed"),
        ("RT- road closed", "- road closed"),
        ("safe.in town,all well", "safe . in town , all well"),
        ("trapped@12 Elm St", "trapped @ 12 elm st"),
        ("meet @5pm @ann@example.org", "meet @ 5pm"),
        ("map https://example.org/a?b=1\\nshut www.example.org htt…", "map shut"),
        ("need\u200btarps", "need tarps"),
        ("shel\u00adter", "shelter"),
        ("#TwentyDead #UNAid2031 #no_water", "twenty dead un aid 2031 no water"),
        ("\U0001d7cf\U0001d7d0 \U0001d41d\U0001d41e\U0001d41a\U0001d41d", "12 dead"),
        ("🆘🙏🏽", "squared sos person with folded hands"),
        ("पुल टूटा", "पुल टूटा"),
        ("桥塌了", "桥 塌 了"),
    ],
)
def test_words_are_read_as_a_person_would(text, expected):
    assert readings(text) == expected


def test_the_paper_only_lowercases_and_leaves_out_mentions_and_links():
    text = "@ann_demo #TwentyDead 🆘 https://example.org"
    assert readings(text, normalize=False) == "#twentydead 🆘"


@given(posts | st.text(max_size=30), st.booleans())
def test_words_are_ordered_disjoint_and_inside_the_text(text, normalize):
    words = split_words(text, normalize=normalize)
    assert all(0 <= word.start < word.end <= len(text) for word in words)
    assert all(before.end <= after.start for before, after in pairwise(words))


@given(posts, st.booleans())
def test_a_word_never_splits_a_grapheme(text, normalize):
    boundaries = {0, *(match.end() for match in regex.finditer(r"\X", text))}
    for word in split_words(text, normalize=normalize):
        assert {word.start, word.end} <= boundaries


ENCODE = BlockEncoder(toy.bert_tokenizer(), FacBertConfig())


def spans_of(text, chosen):
    block = ENCODE([text])
    return block.spans(np.isin(np.arange(len(block.words.post)), list(chosen)))[0]


@given(posts, st.data())
def test_spans_of_chosen_words_cover_exactly_those_words(text, data):
    words = split_words(text, normalize=True)
    chosen = {index for index in range(len(words)) if data.draw(st.booleans())}
    assert words_in_spans(words, spans_of(text, chosen)) == chosen


def test_a_span_bridges_spaces_but_not_a_mention():
    text = "road  gone @ann_demo near"
    assert [text[a:b] for a, b in spans_of(text, {0, 1, 2})] == ["road  gone", "near"]


@given(st.text("<>&;\"'amark/ "), st.sets(st.integers(0, 12)))
def test_marked_html_holds_the_text_and_no_markup_of_its_own(text, edges):
    edges = sorted(edge for edge in edges if edge <= len(text))
    spans = list(zip(edges[::2], edges[1::2], strict=False))
    parts = regex.split("</?mark>", marked_html(text, spans))
    assert "<" not in "".join(parts)
    assert "".join(map(html.unescape, parts)) == text
    assert list(map(html.unescape, parts[1::2])) == [text[start:end] for start, end in spans]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("पुल टूट गया। मदद भेजें", ["पुल", "टूट", "गया", "।", "मदद", "भेजें"]),
        ("\u200fعائِلة محاصَرة، ١٢ شخصًا", ["عائِلة", "محاصَرة", "،", "١٢", "شخصًا"]),  # noqa: RUF001
        ("橋が落ちた。12人", ["橋", "が", "落", "ちた", "。", "12", "人"]),
        ("สะพานพัง น้ำท่วม", ["สะพานพัง", "น้ำท่วม"]),
    ],
)
def test_other_scripts_have_whole_words_at_their_own_offsets(text, words):
    assert [text[word.start : word.end] for word in split_words(text, normalize=True)] == words
