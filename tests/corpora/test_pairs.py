import pytest

from fac_bert.corpora.pairs import Pair, read_babi, read_snli
from fac_bert.errors import FacBertError
from tests import toy


def written(path, content):
    path.write_text(content, encoding="utf-8")
    return path


def test_a_question_gets_the_statements_of_its_own_story_so_far(tmp_path):
    lines = [
        *("1 Ana ran to the pier.", "2 Where is Ana? \tpier\t1"),
        *("3 Ana rowed to the mill.", "4 Where is Ana?\tmill\t3"),
        *("1 Bo hid in the barn.", "2 Where is Bo?\tbarn", ""),
    ]
    assert read_babi(written(tmp_path / "qa.txt", "\r\n".join(lines))) == [
        Pair("Ana ran to the pier.", "Where is Ana?", "pier"),
        Pair("Ana ran to the pier. Ana rowed to the mill.", "Where is Ana?", "mill"),
        Pair("Bo hid in the barn.", "Where is Bo?", "barn"),
    ]


@pytest.mark.parametrize("line", ["Ana ran.", "2", "2 Where is Ana?\t\t1", "1 Where is Bo?\tbarn"])
def test_a_line_that_is_not_babis_is_named(tmp_path, line):
    with pytest.raises(FacBertError, match=r"qa\.txt, line 2 is not bAbI's"):
        read_babi(written(tmp_path / "qa.txt", f"1 Ana ran to the pier.\n{line}\n"))


def test_snli_is_read_in_both_layouts_without_its_undecided_pairs(tmp_path):
    table = 'premise\thypothesis\tlabel\n"A ""dry"" road."\tIt rains.\t2\nA boat.\tIt sails.\t-1\n'
    rows = [
        {"sentence1": 'A "dry" road.', "sentence2": "It rains.", "gold_label": "contradiction"},
        {"sentence1": "A boat.", "sentence2": "It sails.", "gold_label": "-"},
    ]
    for path in (written(tmp_path / "a.tsv", table), toy.write_jsonl(tmp_path / "a.jsonl", rows)):
        assert read_snli(path) == [Pair('A "dry" road.', "It rains.", "contradiction")]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("text,label\nA boat.,0\n", r"lacks SNLI's columns \(found: text, label\)"),
        ("premise,label\nA boat.,0\n", "lacks SNLI's columns"),
        ("premise,hypothesis,label\nA boat.,It sails.,3\n", "row 1 .*has the label '3'"),
    ],
)
def test_a_file_that_is_not_snlis_is_refused(tmp_path, content, message):
    with pytest.raises(FacBertError, match=message):
        read_snli(written(tmp_path / "a.csv", content))


@pytest.mark.parametrize("read", [read_babi, read_snli])
def test_a_missing_file_is_named(tmp_path, read):
    with pytest.raises(FacBertError, match=r"gone\.tsv"):
        read(tmp_path / "gone.tsv")
