"""The map, the tables and the counts, which are of all lines and so follow a little later."""

from typing import NamedTuple

from fac_bert.app.board.board import Board
from fac_bert.app.board.folds import id_of
from fac_bert.cases.likely import likely_the_same
from fac_bert.event.decisions import Decisions
from fac_bert.report.contents import Contents, counts_of
from fac_bert.report.lines import ranked


class Overview(NamedTuple):
    contents: Contents
    ids: list[int]  # Of its lines.


def overview_of(board: Board) -> Overview:
    shown = sorted(board.screen.all(), key=lambda each: each.id)
    lines = ranked([each.line for each in shown], cases_first=board.has_calls)
    cases = [line.case for line in lines if line.case]
    model, settings = board.model, board.settings
    columns = model.columns(probabilities=False)
    contents = Contents(
        **counts_of(lines, (), board.urgent, list(board.kinds)),
        title=settings.title,
        sources=board.source_names,
        notes=(),
        lines=lines,
        cases=cases,
        likely=likely_the_same(cases),
        spellings=dict(board.survey.spellings),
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
    return Overview(contents, [id_of(line.posts) for line in lines])
