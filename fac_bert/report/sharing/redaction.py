"""A text with placeholders for what is private, and its spans moved to fit."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

from fac_bert.model.processing import Span, merged
from fac_bert.report.sharing.contacts import Found, contacts_in


class Redaction:
    """Contact details and positions always go. `addresses` and `names` are further spans."""

    def __init__(
        self, text: str, addresses: Iterable[Span] = (), names: Iterable[Span] = ()
    ) -> None:
        private = [
            *contacts_in(text),
            *((*span, "address") for span in addresses),
            *((*span, "name") for span in names),
        ]
        self.found: list[Found] = []
        for start, end, kind in sorted(private, key=lambda each: (each[0], -each[1])):
            if self.found and start < self.found[-1][1]:
                start, last, kind = self.found.pop()
                end = max(end, last)
            self.found.append((start, end, kind))
        pieces, position, length = [], 0, 0
        self._placeholders: list[Span] = []
        for start, end, kind in self.found:
            placeholder = f"[{kind}]"
            pieces += [text[position:start], placeholder]
            length += start - position + len(placeholder)
            self._placeholders.append((length - len(placeholder), length))
            position = end
        self.text = "".join([*pieces, text[position:]])

    def moved(self, spans: Sequence[Span]) -> list[Span]:
        """Spans that mark the same words, or their placeholders."""
        return merged([(self._place(a)[0], self._place(b - 1)[1]) for a, b in spans if a < b])

    def _place(self, character: int) -> Span:
        last = bisect_right(self.found, character, key=lambda each: each[0]) - 1
        if last >= 0 and character < self.found[last][1]:
            return self._placeholders[last]
        shift = self._placeholders[last][1] - self.found[last][1] if last >= 0 else 0
        return character + shift, character + shift + 1


def redact(text: str, spans: Sequence[Span] = ()) -> tuple[str, list[Span]]:
    """Without its contact details. Names and addresses need a `Redactor`."""
    redaction = Redaction(text)
    return redaction.text, redaction.moved(spans)
