"""A CSV file without a header keeps its first post."""

import pytest

from fac_bert import FacBertError
from fac_bert.corpora.files import read_file
from fac_bert.platforms.columns import ReadOptions
from tests.platforms.exports import parsed

MILL, WATER = (
    "Two people are trapped under the mill, please send help",
    "We need water at the school",
)
THREE_COLUMNS = (
    f'2031-02-14 09:00:00,+447700900123,"{MILL}"\n2031-02-14 09:01:00,+447700900456,{WATER}\n'
)


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        (tmp_path / "a.csv").write_text(content, encoding="utf-8", newline="")
        return read_file(tmp_path / "a.csv", ReadOptions(**options))

    return read


@pytest.mark.parametrize(
    "content",
    [
        f'"{MILL}"\n{WATER}\n',
        f"{MILL}\r\n\r\n{WATER}",
        f'"{MILL}",\n{WATER},\n',
        THREE_COLUMNS,
        f"sep=;\n7;{MILL};Ann\n8;{WATER};Ben\n",
        f"{MILL}\t14/02/2031 09:00\n{WATER}\t14/02/2031 09:01\n",
    ],
)
def test_the_first_row_is_a_post(read, content, caplog):
    assert read(content).texts(None) == [MILL, WATER]
    assert "found no header" in caplog.text


@pytest.mark.parametrize("column", [None, "3"])
def test_times_and_phones_are_found(read, column):
    table = read(THREE_COLUMNS, text_column=column)
    first, second = parsed(table, text_column=column)
    assert (first.text, first.contact, first.row) == (MILL, "+447700900123", 1)
    assert second.time.isoformat() == "2031-02-14T09:01:00"


def test_a_number_chooses_a_column_though_a_cell_has_it_too(read):
    assert read("1,help\n2,water\n3,boat\n", text_column="2").texts("2") == [
        "help",
        "water",
        "boat",
    ]


def test_a_header_of_numbers_is_still_a_header(read):
    assert read(f"id,1,2\n7,{WATER},a\n", text_column="1").texts("1") == [WATER]


@pytest.mark.parametrize(
    "content",
    [
        f"What do you need most?\n{WATER}\n",
        f"id,Describe what has happened to you\n1,{WATER}\n",
        f"Name,Describe what has happened to you\nAnn,{WATER}\n",
        f"Reports from the east bank\nid,words\n1,{WATER}\n",
    ],
)
def test_a_row_that_may_be_a_header_is_not_taken_for_a_post(read, content):
    with pytest.raises(FacBertError, match=r"no text column .* give the column's number"):
        read(content)
