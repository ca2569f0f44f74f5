"""The redaction of a whole report: what is private in one post goes from all."""

from collections.abc import Collection, Iterable, Sequence

from fac_bert.cases.posts import ReportedPost
from fac_bert.report.sharing.addresses import AddressFinder
from fac_bert.report.sharing.redaction import Redaction


class Redactor:
    """`addresses` are streets and houses as written. `kept` are the towns that may be read."""

    def __init__(
        self, posts: Sequence[ReportedPost], addresses: Iterable[str], kept: Collection[str]
    ) -> None:
        found = (post.text[start:end] for post in posts for start, end in post.address_spans)
        self._addresses = AddressFinder([*addresses, *found])
        self._redactions: dict[str, Redaction] = {}

    def __call__(self, post: ReportedPost) -> Redaction:
        if post.text not in self._redactions:
            spans = self._addresses(post.text, post.place_spans)
            self._redactions[post.text] = Redaction(post.text, spans)
        return self._redactions[post.text]

    def text(self, text: str) -> str:
        """A title or a file's name."""
        return Redaction(text, self._addresses(text)).text
