"""Every finder. Their columns come in this order."""

from collections.abc import Collection

from fac_bert.model.finders.addresses import ADDRESS_FINDER
from fac_bert.model.finders.call import CALL_FINDER
from fac_bert.model.finders.details import DETAIL_FINDER
from fac_bert.model.finders.finder import Finder, Reported
from fac_bert.model.finders.names import NAME_FINDER
from fac_bert.model.finders.needs import NEED_FINDER
from fac_bert.model.finders.places import PLACE_FINDER
from fac_bert.model.finders.urgency import URGENCY_FINDER

_OF_WHOLE_CALLS = (ADDRESS_FINDER, NAME_FINDER, DETAIL_FINDER)
FINDERS = (URGENCY_FINDER, CALL_FINDER, NEED_FINDER, PLACE_FINDER, *_OF_WHOLE_CALLS)

# A user's file may well have a column called `names`. Then ours is `found_names`.
FOUND_PREFIX = "found_"
GIVING_WAY = ("urgency_spans", *(name for finder in _OF_WHOLE_CALLS for name in finder.columns))


def finders_named(names: Collection[str] | None) -> list[Finder]:
    known = tuple(finder.name for finder in FINDERS)
    if not set(names or ()) <= set(known):
        raise ValueError(f"finders is {names!r}. Use any of {known}.")
    return [finder for finder in FINDERS if finder.name in (names or ())]


def reported_by(names: Collection[str]) -> dict[str, Reported]:
    """The columns of those finders that this release knows."""
    return {k: v for each in FINDERS if each.name in names for k, v in each.columns.items()}
