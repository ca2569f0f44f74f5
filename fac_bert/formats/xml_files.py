"""The elements under an XML file's root, one at a time, as Android's apps write them."""

import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element, TreeBuilder

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import ParseError, XMLParser

from fac_bert.errors import FacBertError
from fac_bert.formats.table import Lines

# Java writes an emoji as its two halves, and a control character as it is. XML allows neither.
_REFERENCES = re.compile(r"(?:&#(?:\d{1,7}|x[0-9a-fA-F]{1,6});)+")
_CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


class _Children(TreeBuilder):
    """It never holds the root, so memory doesn't grow with the file."""

    def __init__(self) -> None:
        super().__init__()
        self.whole: list[Element] = []
        self._open: list[Element] = []

    def start(self, tag: str, attributes: dict[str, str], /) -> Element:
        self._open.append(element := Element(tag, attributes))
        return element

    def end(self, tag: str, /) -> Element:
        element = self._open.pop()
        if self._open:
            (self.whole if len(self._open) == 1 else self._open[-1]).append(element)
        return element

    def data(self, text: str, /) -> None:
        """These files have all that they say in attributes."""

    def close(self) -> Element:
        return Element("")


def children(name: str, lines: Lines) -> Iterator[tuple[int, Element]]:
    """Each with the line on which it ends."""
    parser, number = XMLParser(target=(found := _Children())), 0
    try:
        for number, line in enumerate(lines(), 1):
            legal = _CONTROLS.sub(" ", _REFERENCES.sub(_legal, line))
            parser.feed(legal)
            yield from ((number, element) for element in found.whole)
            found.whole.clear()
        parser.close()
    except (ParseError, DefusedXmlException) as error:
        raise FacBertError(
            f"{name}, line {number}: the XML is cut short or damaged. Copy or export it again."
        ) from error
    yield from ((number, element) for element in found.whole)


def _legal(references: re.Match[str]) -> str:
    codes = (int(code.removeprefix("x"), 16 if "x" in code else 10) for code in _codes(references))
    halves = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
    text = halves.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return "".join(f"&#{ord(character)};" for character in _CONTROLS.sub(" ", text))


def _codes(references: re.Match[str]) -> list[str]:
    return re.findall(r"\w+", references[0])
