"""Each language's patterns of addresses, names and fragments of posts. README.md has the format."""

import random
import re
import tomllib
from collections import defaultdict
from functools import cache
from pathlib import Path

from fac_bert.model.finders.counting import number_key
from fac_bert.model.folding import folded_reading, folded_text
from fac_bert.model.processing import split_words

FOLDER = Path(__file__).with_name("patterns")
SYMBOL = re.compile(r"\$([a-z_]+)(~?)")
MARKED_SYMBOLS = ("address", "name")
# So long a list is one of names. Some are spliced into new ones, or the model would learn the list.
NAME_LIST_SIZE, SPLICED_SHARE, SPLICED_LETTERS = 50, 0.3, 5


class Patterns:
    def __init__(self, source: str) -> None:
        symbols = tomllib.loads(source)
        self.numbers: dict[str, int] = symbols.pop("numbers")
        self.symbols = {
            name: [each.strip() for each in re.split(r"[|\n]", text.strip())]
            for name, text in symbols.items()
        }

    def write(self, pattern: str, generator: random.Random) -> str:
        """The pattern with every symbol filled in. It keeps its marks."""

        def filled(symbol: re.Match[str]) -> str:
            name, is_optional = symbol.groups()
            if is_optional and generator.random() < 0.5:
                return ""
            text = self.write(self._choose(name, generator), generator)
            return f"{{{name}:{text}}}" if name in MARKED_SYMBOLS else text

        return " ".join(SYMBOL.sub(filled, pattern).split())

    def _choose(self, name: str, generator: random.Random) -> str:
        first, second = generator.choices(self.symbols[name], k=2)
        is_name = len(self.symbols[name]) >= NAME_LIST_SIZE and (first + second).isalpha()
        is_long = min(len(first), len(second)) >= SPLICED_LETTERS
        is_alike = is_latin(first) == is_latin(second)
        if is_name and is_long and is_alike and generator.random() < SPLICED_SHARE:
            return first[: len(first) // 2] + second[len(second) // 2 :]
        return first


def is_latin(text: str) -> bool:
    letters = list(filter(str.isalpha, text))
    return 2 * sum(map(str.isascii, letters)) >= len(letters)


@cache
def all_patterns() -> dict[str, Patterns]:
    return {path.stem: Patterns(path.read_text("utf-8")) for path in sorted(FOLDER.glob("*.toml"))}


def number_words() -> dict[str, int]:
    """Without those that are different numbers in two languages."""
    values = defaultdict(set)
    for patterns in all_patterns().values():
        for word, value in patterns.numbers.items():
            values[number_key(word)].add(value)
    return {word: min(each) for word, each in sorted(values.items()) if len(each) == 1}


def courtesies() -> list[str]:
    """Every language's greetings and thanks, as the model reads them."""
    phrases = (each for patterns in all_patterns().values() for each in patterns.symbols["thanks"])
    words = (split_words(folded_text(SYMBOL.sub("", each)), normalize=True) for each in phrases)
    read = ([folded_reading(w.reading) for w in each if not w.is_punctuation] for each in words)
    return sorted({" ".join(each) for each in read if each})
