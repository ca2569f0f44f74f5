"""The map, the tables and the counts, which are of all lines and so follow a little later."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from fac_bert.app.board.board import Board
from fac_bert.cases.likely import likely_the_same
from fac_bert.event.decisions import Decisions
from fac_bert.report.contents import Contents, counts_of, searched_spellings
from fac_bert.report.lines import ranked
from fac_bert.report.media import notes_of_unread


class Overview(NamedTuple):
    contents: Contents
    ids: list[int]  # Of its lines.


def overview_of(board: Board, listed: Callable[[Iterable[Any]], list[Any]] = list) -> Overview:
    """`listed` makes the lists that the work goes through: see `Paced`."""
    shown = sorted(board.screen.all(), key=lambda each: each.id)
    lines = listed(ranked(listed(each.line for each in shown), cases_first=board.has_calls))
    cases = listed(line.case for line in lines if line.case)
    model, settings = board.model, board.settings
    columns = model.columns(probabilities=False)
    contents = Contents(
        **counts_of(lines, (), board.urgent, list(board.kinds)),
        title=settings.title,
        sources=board.source_names,
        notes=notes_of_unread(post for line in lines for post in line.posts),
        lines=lines,
        cases=cases,
        likely=likely_the_same(cases),
        spellings=searched_spellings(board.survey),
        area=board.survey.area,
        streets=settings.streets,
        since=None,
        languages=model.languages or ["en"],
        ranked_by="urgency" if board.has_calls else "probabilities",
        has_calls=board.has_calls,
        has_needs=board.has_calls and "needs" in columns,
        has_places="places" in columns,
        redacted=False,
        counts_only=False,
        marks=(),
        decisions=Decisions(),
    )
    ids = {id(each.line): each.id for each in shown}
    return Overview(contents, [ids[id(line)] for line in lines])
