"""The desk's two pages: the report's, with what a team needs, and the choice of an event."""

from collections.abc import Sequence
from datetime import datetime
from functools import cache
from pathlib import Path

from markupsafe import Markup

from fac_bert.app.board.overview import Overview
from fac_bert.model.finders.needs import NEEDS
from fac_bert.report.page import render as report
from fac_bert.templates import html_template

PACKAGE = "fac_bert.app.page"
SCRIPTS = (
    *("asking", "cards", "controls", "correcting", "pinning", "regrouping"),
    *("dropping", "adding", "team", "model", "listing", "following"),
)


def desk_page(overview: Overview, edition: str) -> bytes:
    live = report.Live(
        overview.ids,
        edition,
        report.assets(PACKAGE, "css", ("desk",)),
        report.assets(PACKAGE, "js", SCRIPTS),
        _part("bar"),
        _part("dialogs"),
    )
    return "".join(report.render_page(overview.contents, live)).encode(errors="replace")


def events_page(events: Sequence[Path], folder: Path) -> bytes:
    style = report.assets(report.PACKAGE, "css", ("base",))
    style += report.assets(PACKAGE, "css", ("desk",))
    script = report.assets(PACKAGE, "js", ("asking", "events"))
    template = html_template(PACKAGE, "templates/events.html.jinja", hashed=report.hashed)
    times = [datetime.fromtimestamp(path.stat().st_mtime) for path in events]
    listed = zip(events, times, strict=True)
    page = template.render(style=Markup(style), script=Markup(script), events=listed, folder=folder)
    return page.encode(errors="replace")


@cache
def _part(name: str) -> Markup:
    return Markup(html_template(PACKAGE, f"templates/{name}.html.jinja").render(needs=NEEDS))
