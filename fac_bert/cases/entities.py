"""Posts as they were typed. Some platforms export "&" as "&amp;"."""

import html
import re
from collections.abc import Sequence

from fac_bert.model.processing import Span

# Only whole ones, or the "&copy=1" of a link would become a sign.
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|nbsp|#0?3[49]|#x27);")


def as_typed(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)


def spans_as_typed(text: str, spans: Sequence[Span]) -> Sequence[Span]:
    """The same words in `as_typed(text)`, where each entity is one character."""
    if "&" not in text:
        return spans
    entities = [entity.span() for entity in _ENTITY.finditer(text)]

    def moved(position: int) -> int:
        return position - sum(
            min(position, end) - start - 1 for start, end in entities if start < position
        )

    return [(moved(start), moved(end)) for start, end in spans]


def spans_as_given(text: str, spans: Sequence[Span]) -> list[Span]:
    """The reverse of `spans_as_typed`."""
    inner = {at for found in _ENTITY.finditer(text) for at in range(found.start() + 1, found.end())}
    edges = [at for at in range(len(text) + 1) if at not in inner]
    return [(edges[start], edges[end]) for start, end in spans]
