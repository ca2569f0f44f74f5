import pytest
from hypothesis import given
from hypothesis import strategies as st

from fac_bert.corpora.rationales import locate_rationale

TEXT = "Road gone, two  trapped"


@pytest.mark.parametrize(
    "cell",
    [
        "road gone\ntwo trapped ",
        "Road gone[SEP]two trapped",
        "Road gone … two trapped",
        ["two trapped", "Road gone"],
        [[0, 9], [11, 23]],
        [[0.0, 9.0], "two trapped"],
        [{"start": 0, "end": 9}, {"start": 11, "end": 23, "text": "two  trapped"}],
        {"start": [0, 11], "end": [9, 23]},
        "[[0, 9], [11, 23]]",
        "['Road gone', 'two trapped']",
    ],
)
def test_every_form_gives_the_same_spans(cell):
    assert locate_rationale(TEXT, cell) == ([(0, 9), (11, 23)], 0)


@pytest.mark.parametrize("cell", [None, "", " ", [], "[]", float("nan")])
def test_a_blank_cell_is_no_rationale(cell):
    assert locate_rationale(TEXT, cell) == ([], 0)


@pytest.mark.parametrize(
    ("text", "snippet", "expected"),
    [
        ("Ukraine rain ends", "rain", ([(8, 12)], 0)),
        ("Ukraine talks end", "rain", ([], 1)),
        ("roof collapsed", "collapse", ([(5, 13)], 0)),
        ("people killed", "eople killed", ([(1, 13)], 0)),
        ("河上的桥塌了", "桥塌", ([(3, 5)], 0)),
        ("gauge [1, 2] is under", "[1, 2]", ([(6, 12)], 0)),
        ("road gone", "road gone\nbridge gone", ([(0, 9)], 1)),
    ],
)
def test_snippets_match_whole_words_first(text, snippet, expected):
    assert locate_rationale(text, snippet) == expected


def test_a_span_in_utf16_units_is_moved_to_code_points():
    span = {"start": 5, "end": 25, "text": "footbridge collapsed"}
    assert locate_rationale("🌊🌊 footbridge collapsed near market", [span]) == ([(3, 23)], 0)


@given(st.text("ab 🌊", max_size=8), st.text("xy🆘", min_size=1, max_size=5), st.booleans())
def test_a_span_with_its_text_is_found_in_either_unit(before, marked, is_utf16):
    def length(text):
        return len(text.encode("utf-16-le")) // 2 if is_utf16 else len(text)

    span = {"start": length(before), "end": length(before + marked), "text": marked}
    spans, _ = locate_rationale(f"{before}{marked} end", [span])
    assert spans == [(len(before), len(before + marked))]


@pytest.mark.parametrize(
    "cell",
    [
        [[0, 99]],
        [[-1, 3]],
        [[4, 4]],
        [[1, 2, 3]],
        [[0.5, 3]],
        [{"start": 0, "end": 4, "text": "x"}],
    ],
)
def test_a_span_that_does_not_fit_is_refused(cell):
    with pytest.raises(ValueError, match="span"):
        locate_rationale(TEXT, cell)
