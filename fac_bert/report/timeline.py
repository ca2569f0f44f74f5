"""Posts counted in equal, round steps of time."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

MAX_BARS = 60  # Each is still wide enough to tap.
HOUR, DAY = 60, 24 * 60
STEPS = {  # In minutes.
    1: "minute",
    5: "5 minutes",
    15: "15 minutes",
    30: "30 minutes",
    HOUR: "hour",
    3 * HOUR: "3 hours",
    6 * HOUR: "6 hours",
    12 * HOUR: "12 hours",
    DAY: "day",
    7 * DAY: "week",
    28 * DAY: "4 weeks",
    91 * DAY: "13 weeks",
    728 * DAY: "104 weeks",
}
BULK_SHARE = 0.75  # Of the posts. The shortest time that holds so many is the event.
STRAY_STRETCH = 4  # How many times longer the others must make the axis, to be left off it.
EPOCH = datetime(1970, 1, 1)
EPOCH_DAY = EPOCH.toordinal()


def minute_of(time: datetime) -> int:
    return (time.toordinal() - EPOCH_DAY) * DAY + time.hour * HOUR + time.minute


def spelled(minute: int, *, year: bool = False, clock: bool = True) -> str:
    time = EPOCH + timedelta(minutes=minute)
    return f"{time.day} {time:%b}" + f" {time.year}" * year + f", {time:%H:%M}" * clock


@dataclass(frozen=True)
class Timeline:
    edges: range  # In minutes since 1970. There is one more edge than bars.
    first: int
    last: int
    is_utc: bool
    has_zones: bool  # In any of the times.

    @property
    def step_name(self) -> str:
        return STEPS[self.edges.step]

    @property
    def spans_years(self) -> bool:
        return len({(EPOCH + timedelta(minutes=m)).year for m in (self.first, self.last)}) > 1

    def edge_name(self, minute: int) -> str:
        return spelled(minute, year=self.spans_years, clock=self.edges.step < DAY)

    def is_before(self, time: datetime | None) -> bool:
        return time is not None and minute_of(time) < self.edges.start

    def count(self, times: Iterable[datetime | None]) -> list[int]:
        start, step = self.edges.start, self.edges.step
        bars = Counter((minute_of(time) - start) // step for time in times if time)
        return [bars[bar] for bar in range(len(self.edges) - 1)]


def timeline_of(times: Sequence[datetime | None]) -> Timeline | None:
    minutes = sorted(minute_of(time) for time in times if time)
    if not minutes:
        return None
    start, end = _bulk(minutes)
    only_dates = all(minute % DAY == 0 for minute in minutes)
    steps = [step for step in STEPS if step >= DAY or not only_dates]
    step = next((step for step in steps if end // step - start // step < MAX_BARS), steps[-1])
    edges = range(start // step * step, end + step + 1, step)
    zoned = [time.tzinfo is UTC for time in times if time]
    return Timeline(edges, minutes[0], minutes[-1], all(zoned), any(zoned))


def _bulk(minutes: Sequence[int]) -> tuple[int, int]:
    """The first and last minute to draw. A few posts of another year would flatten the rest."""
    count = math.ceil(BULK_SHARE * len(minutes))
    start, end = min(zip(minutes, minutes[count - 1 :], strict=False), key=lambda p: p[1] - p[0])
    if minutes[-1] - minutes[0] <= STRAY_STRETCH * max(end - start, DAY):
        return minutes[0], minutes[-1]
    margin = max(end - start, 3 * HOUR)
    near = [minute for minute in minutes if start - margin <= minute <= end + margin]
    return near[0], near[-1]
