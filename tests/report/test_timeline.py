from datetime import datetime, timedelta

from hypothesis import given
from hypothesis import strategies as st

from fac_bert.report.timeline import MAX_BARS, timeline_of

TIME = datetime(2014, 12, 23, 16, 45)


@given(st.lists(st.datetimes(datetime(1980, 1, 1), datetime(2090, 1, 1)), min_size=1, max_size=50))
def test_the_bars_hold_most_posts(times):
    bars = timeline_of(times).count(times)
    assert 0.75 * len(times) <= sum(bars) <= len(times)
    assert len(bars) <= MAX_BARS


def test_one_ancient_post_doesnt_squeeze_the_event_into_a_bar():
    times = [datetime(2009, 1, 1), *(TIME + timedelta(minutes=10 * n) for n in range(200))]
    timeline = timeline_of(times)
    assert (timeline.step_name, sum(timeline.count(times))) == ("hour", 200)


def test_nor_does_a_tenth_of_the_posts_from_two_years_later():
    later = [datetime(2016, 12, 1) + timedelta(days=n) for n in range(20)]
    times = [*(TIME + timedelta(minutes=10 * n) for n in range(180)), *later]
    timeline = timeline_of(times)
    assert (timeline.step_name, sum(timeline.count(times))) == ("hour", 180)


def test_a_weeks_posts_are_all_drawn():
    times = [TIME + timedelta(hours=n**2 / 60) for n in range(100)]
    assert sum(timeline_of(times).count(times)) == 100
