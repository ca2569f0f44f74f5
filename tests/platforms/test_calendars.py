from pathlib import Path

import pytest

from fac_bert.platforms.times.parsing import read_time


def test_a_chat_in_the_persian_calendar_has_its_times(read):
    chat = (Path(__file__).parent / "chats" / "whatsapp_persian_calendar.txt").read_bytes()
    times = [f"2031-02-14T09:{minute}:00" for minute in ("00", "04", "10")]
    assert read(chat, "a.txt").cells("post_time") == times


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("1396/8/21 21:48", "2017-11-12T21:48"),  # The earthquake of Kermanshah.
        ("1399/12/30", "2021-03-20"),
        ("1403-12-30", "2025-03-20"),
        ("1404/01/01 09:00:05", "2025-03-21T09:00:05"),
        ("۱۴۰۹/۱۱/۲۵، ۹:۰۰ بعدازظهر", "2031-02-14T21:00"),  # noqa: RUF001
        ("25/11/1409 09:00", "2031-02-14T09:00"),
        ("1409/06/31", "2030-09-22"),
        ("2567-02-29", "2024-02-29"),
        ("1402/12/30", "None"),
        ("1409/07/31", "None"),
        ("1452/10/21", "None"),  # Of the Islamic calendar.
    ],
)
def test_a_year_tells_its_calendar(written, meant):
    assert str(read_time(written)) == meant
