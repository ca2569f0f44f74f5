from datetime import UTC, date, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fac_bert.errors import FacBertError
from fac_bert.platforms.columns import table_from_rows
from fac_bert.platforms.times.parsing import read_time
from tests.platforms.exports import parsed

TIME = datetime(2014, 12, 23, 16, 45)


def read(*cells, order=None):
    table = table_from_rows("posts.csv", [{"text": "help", "created_at": cell} for cell in cells])
    return [post.time for post in parsed(table, date_order=order)]


@pytest.mark.parametrize(
    "cell",
    [
        *(TIME, "2014-12-23 16:45:00", "2014/12/23 16:45", "20141223164500"),
        *("23/12/2014 16:45", "23.12.14 16:45", "12/23/2014 4:45 PM", "23-Dec-14 16:45"),
        *("December 23rd, 2014 at 4:45pm", "4:45 PM · Dec 23, 2014", "23. Dezember 2014 16:45"),
        *("23 de diciembre de 2014 16:45", "23 déc. 2014 à 16:45", "2014-12-23 16:45 IST"),
        *(41996.697916667, "41996,697916667"),
    ],
)
def test_a_time_without_a_zone_stays_as_written(cell):
    assert read(cell) == [TIME]


@pytest.mark.parametrize(
    "cell",
    [
        *("2014-12-23T16:45:00.000Z", "2014-12-24T00:45:00+08:00", "2014-12-23 11:45 EST"),
        *("Tue Dec 23 16:45:00 +0000 2014", "Tue, 23 Dec 2014 16:45:00 GMT"),
        *("24 Dec 2014 00:45 GMT+8", 1419353100, "1419353100000", 1419353100.0),
    ],
)
def test_a_time_with_a_zone_becomes_utc(cell):
    assert read(cell) == [TIME.replace(tzinfo=UTC)]


@pytest.mark.parametrize(
    "cell", [None, "", "soon", "16:45", "Dec 23", "31/02/2014", 0, "1900000000000000001", "9" * 70]
)
def test_what_is_no_time_is_not_guessed(cell):
    assert read(cell) == [None]


@pytest.mark.parametrize(
    ("month", "names"),
    [
        (1, "enero ene janvier janv gennaio gen janeiro Januar"),
        (3, "marzo mars março März Mär Mrz"),
        (9, "septiembre septembre settembre set setembro"),
    ],
)
def test_a_month_is_read_in_each_language_in_full_or_short(month, names):
    assert set(read(*(f"23 {name} 2014" for name in names.split()))) == {datetime(2014, month, 23)}


def test_one_date_settles_the_order_of_the_others():
    assert read("03/12/2014", "23/12/2014")[0] == datetime(2014, 12, 3)
    assert read("03/12/2014", "12/23/2014")[0] == datetime(2014, 3, 12)
    assert read("2014/12/03 4:45 pm", "23/12/2014")[0] == datetime(2014, 12, 3, 16, 45)


@pytest.mark.parametrize("others", [[], ["23/12/2014", "12/23/2014"]])
def test_an_order_that_the_file_doesnt_settle_names_the_flag(others):
    with pytest.raises(FacBertError, match=r"posts\.csv .*03/12/2014.*--date-order"):
        read("03/12/2014 10:00", *others)
    assert read("03/12/2014", *others, order="day-first")[0] == datetime(2014, 12, 3)


@pytest.mark.parametrize("day", ["23/12/2014", date(2014, 12, 23), datetime(2014, 12, 23)])
def test_date_and_time_may_have_a_column_each(day):
    table = table_from_rows("posts.xlsx", [{"text": "help", "Date": day, "Time": "16:45"}])
    assert parsed(table)[0].time == TIME


@given(st.text("0123456789/-.:, +eTZ٣DecPM", max_size=30))
def test_any_cell_gives_a_plausible_time_or_none(cell):
    (time,) = read(cell, order="day-first")
    assert time is None or 1980 <= time.year < 2100


@pytest.mark.parametrize(
    "cell", ["23/12/2014 4:45 de la tarde", "23/12/2014 下午4:45", "23.12.2014, 16.45 Uhr"]
)
def test_a_clock_may_have_its_part_of_the_day_in_any_language(cell):
    assert read(cell) == [TIME]


@pytest.mark.parametrize(
    ("cell", "exact"),
    [
        ("23/12/2014", "2014-12-23"),
        ("41996", "2014-12-23"),
        ("23 Dec 2014 0:00", "2014-12-23T00:00"),
        ("2014-12-24T00:45+08:00", "2014-12-23T16:45+00:00"),
        ("2014-12-23 16:45:00", "2014-12-23T16:45:00"),
        ("1419353100250", "2014-12-23T16:45:00.250000+00:00"),
    ],
)
def test_a_time_is_no_more_exact_than_it_was_written(cell, exact):
    assert str(read_time(cell)) == exact
    assert read_time(exact) == read_time(cell)
