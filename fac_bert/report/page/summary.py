"""Which of a report's places, tolls and changes get room on the page."""

from collections.abc import Sequence
from typing import NamedTuple

from fac_bert.model.finders.needs import NEEDS
from fac_bert.report.contents import Contents
from fac_bert.report.tallies import Tally
from fac_bert.report.timeline import HOUR, minute_of
from fac_bert.report.tolls.claims import KINDS, Claim, leading

MAX_ROWS = 300  # Of local places. More would slow the page, and no one reads so far.
SHOWN_LOCAL, SHOWN_WIDE = 10, 2
MAX_UNPLACED = 300
SHOWN_CLAIMS = 5  # Of each kind, until the reader asks for all.


class Places(NamedTuple):
    """Indices count in `listed`."""

    listed: list[Tally]
    rows: list[int]  # Of the table, which has only places that calls for help name.
    extra: set[int]  # The rows that wait until the reader asks for all.
    unplaced: list[int]
    most: int  # Calls for one need in one local place.


class Toll(NamedTuple):
    number: int  # Its index among the claims.
    claim: Claim
    is_main: bool


def places_of(contents: Contents) -> Places:
    called = [tally for tally in contents.places if tally.calls[""]]
    local = [tally for tally in called if tally.is_local]
    wide = [tally for tally in called if tally.place and not tally.is_local]
    rows = local[:MAX_ROWS]
    if len(local) > MAX_ROWS:
        rest = Tally(f"{len(local) - MAX_ROWS:,} more places")
        for index in sorted({index for tally in local[MAX_ROWS:] for index in tally.lines}):
            rest.add(index, contents.lines[index])
        rows.append(rest)
    rows += [tally for tally in called if not tally.is_local]
    unplaced = contents.unplaced[:MAX_UNPLACED]
    listed = {id(tally): tally for tally in [*rows, *unplaced, *grown_places(contents)]}
    indices = {key: index for index, key in enumerate(listed)}
    return Places(
        list(listed.values()),
        list(range(len(rows))),
        {indices[id(tally)] for tally in [*local[SHOWN_LOCAL:MAX_ROWS], *wide[SHOWN_WIDE:]]},
        [indices[id(tally)] for tally in unplaced],
        max([1, *(tally.calls[need] for tally in local for need in NEEDS)]),
    )


def grown_places(contents: Contents) -> list[Tally]:
    grown = [tally for tally in contents.places if tally.is_local and tally.new_calls[""]]
    return sorted(grown, key=lambda tally: -tally.new_calls[""])[:2]


def tolls_of(claims: Sequence[Claim]) -> dict[str, list[Toll]]:
    tolls = {}
    for kind in KINDS:
        own = [(index, claim) for index, claim in enumerate(claims) if claim.figure.kind == kind]
        by_posts = sorted((claim for _, claim in own), key=lambda claim: -len(claim.posts))
        new = [claim for claim in by_posts if claim.is_new]
        main = {c.figure for c in [*by_posts[:SHOWN_CLAIMS], *new[:2], *leading(claims)]}
        if own:
            tolls[kind] = [Toll(index, claim, claim.figure in main) for index, claim in own]
    return tolls


def last_hour(contents: Contents) -> Tally | None:
    """The lines that began in the posts' last hour. It stands in for --since."""
    if not contents.timeline or contents.timeline.last - contents.timeline.first <= HOUR:
        return None
    recent = Tally("The last hour")
    for index, line in enumerate(contents.lines):
        minutes = [minute_of(post.time) for post in line.posts if post.time]
        if minutes and min(minutes) > contents.timeline.last - HOUR:
            recent.add(index, line)
    return recent
