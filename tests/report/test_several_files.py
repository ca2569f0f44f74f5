"""Files that overlap, or spell their times differently, and what is new since an earlier one."""

from datetime import datetime

import pytest

from fac_bert.report.timeline import spelled
from tests.report.invented import answered, result
from tests.report.pages import cards, copies, queue, section, words


def times(html):
    return sorted(spelled(copy.minute) for copy in copies(html) if copy.minute)


def dated(*cells, column="created_at"):
    return [result(f"[need tarps] for {cell} now", **{column: cell}) for cell in cells]


def test_one_date_order_is_refused_for_files_that_spell_dates_differently(report):
    files = {"a.csv": dated("04.03.2031"), "b.csv": dated("03/05/2031")}
    _, errors = report(files, "--date-order", "day-first", fails=True)
    assert "04.03.2031 in" in errors
    assert "03/05/2031 in" in errors
    html, _ = report(files, "--date-order", "day-first", "--date-order", "month-first")
    assert times(html) == ["4 Mar, 00:00", "5 Mar, 00:00"]
    assert "2 file(s)" in report(files, *["--date-order", "day-first"] * 3, fails=True)[1]


def test_a_file_that_shows_its_own_date_order_keeps_it(report):
    files = {"a.csv": dated("04/03/2031"), "b.csv": dated("03/05/2031", "03/14/2031")}
    html, _ = report(files, "--date-order", "day-first")
    assert times(html) == ["14 Mar, 00:00", "4 Mar, 00:00", "5 Mar, 00:00"]


def test_each_file_may_have_its_own_time_column(report):
    files = {
        "a.csv": dated("2031-03-01 08:00", column="when"),
        "b.csv": dated("2031-03-02 08:00", column="Fecha"),
        "c.csv": dated("2031-03-03 08:00"),
    }
    html, _ = report(files, "--time-column", "when", "--time-column", "fecha")
    assert times(html) == ["1 Mar, 08:00", "2 Mar, 08:00", "3 Mar, 08:00"]


def test_times_with_and_without_a_zone_are_named_as_a_conflict(report):
    files = {"a.csv": dated("2031-03-14T08:00+08:00"), "b.csv": dated("2031-03-14 08:00")}
    html, errors = report(files)
    assert "a.csv state their zone" in errors
    assert "may be wrong by hours" in html
    assert "as in the file" not in html


def plea(number, **columns):
    return answered(f"we need {{water|water}} in house {number}", **columns)


@pytest.mark.parametrize("column", ["id", "created_at"])
def test_a_post_that_two_files_have_is_counted_once(report, column):
    rows = [plea(n, **{column: 1900000000 + 60 * n}) for n in range(5)]
    html, errors = report({"a.jsonl": rows[:3], "b.csv": rows[1:]})
    assert len(copies(html)) == 5
    assert "2 row(s) repeat a post" in html
    assert "2 row(s) repeat a post" in errors


def test_other_posts_with_the_same_number_or_words_are_all_counted(report):
    minute = {"created_at": "2031-03-14 08:00"}
    files = {
        "a.csv": [plea(1, id=1, **minute), plea(7, **minute), plea(7, **minute)],
        "b.csv": [plea(2, id=1, **minute), plea(1, id=1, created_at="2031-03-15 08:00")],
    }
    assert len(copies(report(files)[0])) == 5


def at(hour, marked, urgency=0.9, **columns):
    return answered(marked, urgency, created_at=f"2031-03-14 {hour:02}:00", **columns)


EARLIER = [
    at(8, "{rescue|trapped} in the mill at <Jacmel>", 0.99),
    at(9, "no {water|water} at the school in <Jacmel>", 0.7),
    at(10, "the clinic needs {medical|insulin} today", 0.8, author="clinic"),
]
LATER = [
    at(12, "RT @desk: {rescue|trapped} in the mill at <Jacmel>", 0.99),
    at(13, "the camp in <Jacmel> has no {water|water}", 0.7),
    at(14, "the clinic needs {medical|insulin} today", 0.8, author="clinic"),
    at(15, "lovely evening after all that", 0.01),
]


@pytest.mark.parametrize("since", ["2031-03-14 12:00", "14 March 2031 11:30", "file"])
def test_since_fills_read_first_with_what_is_new_and_says_what_grew(report, saved, since):
    since = saved(EARLIER, "earlier.xlsx") if since == "file" else since
    html, _ = report([*reversed(LATER), *EARLIER], "--since", since)
    assert queue(html, "new") == [LATER[1]["text"], LATER[3]["text"]]
    assert queue(html, "first") == [LATER[2]["text"], LATER[1]["text"]]
    assert [card.news for card in cards(html)] == ["", "again", "", "new", "new"]
    assert "Grown: water 1→2 Jacmel 2→3" in words(section(html, "briefing"))
    assert len(queue(html, "calls")) == 4


def test_a_copy_of_a_post_that_the_new_export_has_dropped_is_not_new(report, saved):
    html, _ = report(LATER[1:3], "--since", saved(EARLIER, "earlier.csv"))
    assert queue(html, "new") == [LATER[1]["text"]]


def test_row_numbers_that_have_moved_make_nothing_new(report, saved):
    earlier = saved([row | {"id": n} for n, row in enumerate(EARLIER)], "earlier.csv")
    rows = [row | {"id": n} for n, row in enumerate([LATER[1], *EARLIER])]
    html, _ = report(rows, "--since", earlier)
    assert sum(copy.is_new for copy in copies(html)) == 1


def test_a_post_with_no_time_counts_as_new(report):
    html, errors = report([*EARLIER, plea(1)], "--since", datetime(2031, 3, 15))
    assert queue(html, "new") == ["we need water in house 1"]
    assert "count as new" in errors


def test_with_nothing_new_the_briefing_says_so(report):
    assert "Nothing is new." in report(EARLIER, "--since", "2031-03-15")[0]


def test_since_takes_an_offset_where_the_posts_have_one(report):
    rows = [plea(n, created_at=f"2031-03-14T0{n}:00Z") for n in (1, 3)]
    html, _ = report(rows, "--since", "2031-03-14 10:00+08:00")
    assert queue(html, "new") == ["we need water in house 3"]
    assert "New since 14 Mar, 02:00 UTC" in html


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
@pytest.mark.parametrize("since", ["2031-03-14 18:00", "14 March 18:00"])
def test_a_post_that_has_only_its_date_may_be_new(report, name, since):
    midnight = "T00:00:00" * name.endswith("xlsx")  # As a workbook's dates are read.
    rows = [plea(day, created_at=f"2031-03-{day}{midnight}") for day in (13, 14)]
    assert queue(report({name: rows}, "--since", since)[0], "new") == [rows[1]["text"]]


def test_the_error_names_every_file_whose_dates_are_in_doubt(report):
    files = {
        "a.csv": dated("04/03/2031"),
        "b.csv": dated("14/03/2031"),
        "c.csv": dated("03/06/2031"),
    }
    _, errors = report(files, fails=True)
    assert [name for name in files if name in errors] == ["a.csv", "c.csv"]
    assert "once for each" in errors
    html, _ = report(files, "--date-order", "day-first", "--date-order", "month-first")
    assert times(html) == ["14 Mar, 00:00", "4 Mar, 00:00", "6 Mar, 00:00"]


def test_with_no_times_a_note_names_the_flag(report):
    assert "--time-column" in report([plea(1, when="2031-03-14")])[1]


def test_a_pin_that_only_the_later_export_has_is_not_lost(command, fast_model, tmp_path):
    plea = "[14/03/2031, 09:00:00] Ana: two people trapped\n"
    pin = "[14/03/2031, 09:01:00] Ana: Location: https://maps.google.com/?q=45.123412,15.234523\n"
    chats = [tmp_path / "earlier.txt", tmp_path / "later.txt"]
    for chat, content in zip(chats, (plea, plea + pin), strict=True):
        chat.write_text(content)
    flags = ("--model", fast_model, "--out", tmp_path / "r.html")
    assert "1 posts" in command("report", *chats, *flags, "--geojson", tmp_path / "m.geojson")[2]
    assert "45.123412" in (tmp_path / "m.geojson").read_text()
    flags = ("--model", fast_model, "--out", tmp_path / "results.csv", "--update")
    said = [command("classify", chat, *flags)[2] for chat in chats]
    assert ["got a position" in each for each in said] == [False, True]
