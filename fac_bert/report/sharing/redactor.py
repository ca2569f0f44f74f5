"""The redaction of a whole report: what is private in one post goes from all."""

from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from functools import cache

from fac_bert.cases.posts import ReportedPost
from fac_bert.model.processing import Span
from fac_bert.report.sharing import address_words, name_words
from fac_bert.report.sharing.addresses import AddressFinder
from fac_bert.report.sharing.names import NameFinder
from fac_bert.report.sharing.phrases import Phrases
from fac_bert.report.sharing.reading import Marks, Reading, runs_of
from fac_bert.report.sharing.redaction import Redaction
from fac_bert.report.sharing.usage import Usage
from fac_bert.report.sharing.words import Word, has_unspaced, words_in

MAX_SAMPLED_TEXTS = 10_000  # Enough to know the ordinary words, in a second for any file.


class Redactor:
    """`addresses` are streets and houses as written. `kept` are the towns that may be read.

    The posts whose numbers are `in_cases` are as private as calls, whatever their urgency.
    """

    def __init__(
        self,
        posts: Sequence[ReportedPost],
        addresses: Iterable[str],
        kept: Collection[str],
        in_cases: Container[int] = (),
    ) -> None:
        self._marks: dict[str, Marks] = {}
        for post in posts:
            marks = self._marks.get(post.text, Marks())
            marks = marks._replace(is_call=True) if post.number in in_cases else marks
            self._marks[post.text] = _with_post(marks, post)
        sample = sorted(self._marks)[:: 1 + len(self._marks) // MAX_SAMPLED_TEXTS]
        usage = Usage(Reading(text, self._marks[text]) for text in sample)
        self._towns = Phrases(usage)
        for words in filter(None, map(words_in, kept)):
            self._towns.add([word.key for word in words])
        self._addresses, self._names = (
            AddressFinder(usage, self._towns),
            NameFinder(usage, self._towns),
        )
        self._own: dict[str, tuple[set[int], set[int]]] = {}
        self._learn(addresses)
        self._redactions: dict[str, Redaction] = {}
        self._may_be_private = cache(self._has_clue)

    def __call__(self, post: ReportedPost) -> Redaction:
        if post.text not in self._redactions:
            marks = self._marks.get(post.text) or _with_post(Marks(), post)
            self._redactions[post.text] = self._redacted(post.text, marks)
        return self._redactions[post.text]

    def text(self, text: str) -> str:
        """A title or a file's name."""
        return self._redacted(text, self._marks.get(text, Marks())).text

    def _learn(self, streets: Iterable[str]) -> None:
        names: set[tuple[Word, ...]] = set()
        addresses = {(tuple(words_in(street)), True) for street in streets}
        for text, marks in self._marks.items():
            if marks.is_personal:
                reading = self._read(text, marks)
                own_addresses, own_names = self._own[text] = self._found_in(reading)
                names.update(_words(reading, own_names, is_name=True))
                addresses.update((words, marks.is_call) for words in _words(reading, own_addresses))
        for name in names:
            self._names.learn(name)
        not_alone = self._names.known, self._towns
        for address, is_from_call in addresses:
            self._addresses.learn(address, not_alone, is_from_call=is_from_call)

    def _read(self, text: str, marks: Marks) -> Reading:
        reading = Reading(text, marks)
        reading.towns = self._towns.find(reading)
        return reading

    def _found_in(self, reading: Reading) -> tuple[set[int], set[int]]:
        addresses = self._addresses.own(reading)
        return addresses, self._names.own(reading, addresses)

    def _redacted(self, text: str, marks: Marks) -> Redaction:
        is_marked = marks.is_personal or any(text[a:b][:1].isdigit() for a, b in marks.places)
        if not (is_marked or any(map(self._may_be_private, text.split()))):
            return Redaction(text)
        reading = self._read(text, marks)
        addresses, names = self._own.get(text) or self._found_in(reading)
        addresses = self._addresses(reading, addresses, names)
        names = self._names(reading, names, addresses)
        return Redaction(text, _spans(reading, addresses), _spans(reading, names, is_name=True))

    def _has_clue(self, piece: str) -> bool:
        """Whether a text is worth reading for having this between two spaces."""
        if has_unspaced(piece) and (
            address_words.WITHOUT_SPACES.search(piece) or name_words.WITHOUT_SPACES.search(piece)
        ):
            return True
        return any(self._addresses.may_find(w) or self._names.may_find(w) for w in words_in(piece))


def _with_post(marks: Marks, post: ReportedPost) -> Marks:
    def both(known: tuple[Span, ...], more: Sequence[Span]) -> tuple[Span, ...]:
        return tuple(sorted({*known, *((start, end) for start, end in more)})) if more else known

    return Marks(
        both(marks.addresses, post.address_spans),
        both(marks.names, post.name_spans),
        both(marks.places, post.place_spans),
        marks.is_call or post.is_call,
    )


def _phrases(reading: Reading, found: set[int], *, is_name: bool) -> Iterator[list[int]]:
    """Runs of words. A hashtag stands apart, and so does each name of a list."""
    for run in runs_of(found):
        phrase: list[int] = []
        for at in run:
            word = reading.words[at]
            is_tag = word.gap.endswith("#") and word.key.isalpha()
            if phrase and (is_tag or (is_name and word.gap.strip(" .*'\u2019-_"))):
                yield phrase
                phrase = []
            phrase.append(at)
        yield phrase


def _words(reading: Reading, found: set[int], *, is_name: bool = False) -> list[tuple[Word, ...]]:
    runs = _phrases(reading, found, is_name=is_name)
    return [tuple(reading.words[run[0] : run[-1] + 1]) for run in runs]


def _spans(reading: Reading, found: set[int], *, is_name: bool = False) -> list[Span]:
    return [reading.span(run) for run in _phrases(reading, found, is_name=is_name)]
