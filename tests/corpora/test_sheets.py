import pytest

from fac_bert import FacBertError
from fac_bert.corpora.corpus import load_corpus

HEADER = "Text;Suggested label;suggested_rationale;Confirmed;Label;rationale\n"


def read(tmp_path, *rows, header=HEADER):
    path = tmp_path / "sheet.csv"
    path.write_text(header + "".join(f"{row}\n" for row in rows), encoding="utf-8")
    corpus = load_corpus(path)
    return list(zip(corpus["label"][:], corpus["rationale"][:], strict=True))


@pytest.mark.parametrize(
    ("answers", "expected"),
    [
        (";;", (None, None)),
        ("no;;", (None, None)),
        ("yes;;", ("roads", [[0, 9]])),
        (" X ;;", ("roads", [[0, 9]])),
        ("TRUE;Roads;", ("roads", [[0, 9]])),
        ("yes;;gone", ("roads", [[5, 9]])),
        (";roads;", ("roads", None)),
        (";rescue;", ("rescue", None)),
        ("yes;rescue;", ("rescue", None)),
        (";rescue;two trapped", ("rescue", [[11, 22]])),
    ],
)
def test_only_what_a_person_confirmed_or_typed_counts(tmp_path, answers, expected):
    assert read(tmp_path, f"Road gone, two trapped;roads;Road gone;{answers}") == [expected]


def test_a_mark_that_is_neither_yes_nor_no_is_refused(tmp_path):
    with pytest.raises(FacBertError, match=r"row 2.*confirmed is 'maybe'"):
        read(tmp_path, "a road;roads;road;yes;;", "a boat;rescue;boat;maybe;;")


def test_an_untouched_sheet_says_what_to_do(tmp_path, caplog):
    assert read(tmp_path, "a road;roads;road;;;") == [(None, None)]
    assert "holds only the model's guesses" in caplog.text


def test_without_its_confirmed_column_a_sheet_has_no_guesses(tmp_path):
    header = "text;suggested_label;suggested_rationale;label\n"
    assert read(tmp_path, "a road;roads;road;", header=header) == [(None, None)]


def test_a_renamed_column_of_answers_is_still_read(tmp_path):
    header = "text;suggested_label;confirmed;class\n"
    found = read(tmp_path, "a road;roads;✔️;", "a tent;roads;;needs", header=header)
    assert found == [("roads", None), ("needs", None)]


def test_a_confirmed_highlight_stays_where_it_was_shown(tmp_path):
    header = "text;suggested_label;suggested_rationale;confirmed;suggested_spans\n"
    rows = [f"help far, need help;a;{words};yes;[[15, 19]]" for words in ("help", "need")]
    assert read(tmp_path, *rows, header=header) == [("a", [[15, 19]]), ("a", [[10, 14]])]
