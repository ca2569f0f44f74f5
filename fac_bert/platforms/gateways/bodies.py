"""A request's body as fields: a form, JSON or XML. No secret gets past here."""

import json
import re
from collections import defaultdict
from typing import Any
from urllib.parse import parse_qsl
from xml.etree.ElementTree import Element

from defusedxml import ElementTree

from fac_bert.formats.table import Row

# Far beyond any real message. Much more would overflow the stack, or stall whoever stores it.
MAX_DEPTH = 32
MAX_FIELDS = 5000
MAX_NAME_CHARACTERS = 500
SECRET_NAME = re.compile(
    r"(?:secret|token|passw(?:or)?d|(?:api|access|secret)[\W_]?key|authorization)s?(?-i:(?![a-z]))",
    re.IGNORECASE,
)


class BodyError(ValueError):
    """What is wrong with a body. It never quotes the body, which may hold a secret."""


def fields_of(body: bytes, media_type: str) -> Row:
    """By its first character too, since senders often name the wrong type."""
    start, kind = body.removeprefix(b"\xef\xbb\xbf").lstrip()[:1], media_type.lower()
    if start in (b"{", b"["):
        given = _json(body)
    elif start == b"<":
        given = _xml(body)
    elif "json" in kind or "xml" in kind:
        raise BodyError("it is neither a JSON object nor XML")
    else:
        given = dict(form_pairs(body))
    if not isinstance(given, dict):
        raise BodyError("it has no named fields")
    return without_secrets(given)


def form_pairs(body: bytes) -> list[tuple[str, str]]:
    """A broken character is replaced, since the rest of the message may still save someone."""
    return parse_qsl(body.decode(errors="replace"), keep_blank_values=True)


def without_secrets(value: Any, depth: int = 0) -> Any:
    if depth > MAX_DEPTH:
        raise BodyError(f"it is nested more than {MAX_DEPTH} deep")
    if isinstance(value, list):
        return [without_secrets(item, depth + 1) for item in value]
    if not isinstance(value, dict):
        return value
    if len(value) > MAX_FIELDS:
        raise BodyError(f"it has more than {MAX_FIELDS:,} fields")
    if any(len(name) > MAX_NAME_CHARACTERS for name in value):
        raise BodyError(f"a field's name has more than {MAX_NAME_CHARACTERS} characters")
    return {
        name: without_secrets(item, depth + 1)
        for name, item in value.items()
        if not SECRET_NAME.search(name)
    }


def text_at(fields: Row, name: str) -> str:
    """Blank if it is missing."""
    cell = fields.get(name)
    if isinstance(cell, list | dict):
        raise BodyError(f"its {name} is not text")
    return "" if cell is None else str(cell)


def require(fields: Row, *names: str) -> None:
    if missing := [name for name in names if name not in fields]:
        raise BodyError(f"it has no {' and no '.join(missing)}")


def _json(body: bytes) -> Any:
    try:
        return json.loads(body.decode("utf-8-sig", "replace"), strict=False)
    except (ValueError, RecursionError) as error:
        raise BodyError("its JSON can't be read") from error


def _xml(body: bytes) -> Any:
    try:
        return _content(ElementTree.fromstring(body.lstrip(), forbid_dtd=True))
    except (SyntaxError, ValueError, LookupError, RecursionError) as error:
        raise BodyError("its XML can't be read, or has a DTD") from error


def _content(element: Element) -> Any:
    """Its text, or its children by name. Those of one name make a list."""
    children = defaultdict(list)
    for child in element:
        children[child.tag.rpartition("}")[2]].append(_content(child))
    named = {name: each if len(each) > 1 else each[0] for name, each in children.items()}
    return named or element.text or ""
