"""The positions that are written in a post's text."""

from typing import NamedTuple

from fac_bert.model.processing import Span
from fac_bert.platforms.positions import Position


class Written(NamedTuple):
    position: Position
    span: Span
    is_exact: bool  # False if it has too few digits to tell a house.


def positions_in(text: str) -> list[Written]:
    """In the order in which they are written."""
    return []


def short_links_in(text: str) -> list[Span]:
    """Links to a map that hide their position. They are shown, and never fetched."""
    return []
