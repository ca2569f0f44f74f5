"""Every finder. Their columns come in this order."""

from collections.abc import Collection

from fac_bert.model.finders.finder import Finder, Reported
from fac_bert.model.finders.needs import NEED_FINDER
from fac_bert.model.finders.places import PLACE_FINDER
from fac_bert.model.finders.urgency import URGENCY_FINDER

FINDERS = (URGENCY_FINDER, NEED_FINDER, PLACE_FINDER)


def finders_named(names: Collection[str] | None) -> list[Finder]:
    known = tuple(finder.name for finder in FINDERS)
    if not set(names or ()) <= set(known):
        raise ValueError(f"finders is {names!r}. Use any of {known}.")
    return [finder for finder in FINDERS if finder.name in (names or ())]


def reported_by(names: Collection[str]) -> dict[str, Reported]:
    """The columns of those finders that this release knows."""
    return {k: v for each in FINDERS if each.name in names for k, v in each.columns.items()}
