"""A plain spelling of a text, on which patterns can be simple.

It is ASCII, with "é" for a letter of a script that has spaces, "▣" for one of a script in which an
address touches the next word, "*" for degrees and "¶" for any other sign.
"""

import unicodedata

BLANK = "\0"  # Stands for what a pattern has found, so that no later one finds it again.
_UNSPACED = ("CJK", "HIRAGANA", "KATAKANA", "THAI", "LAO", "KHMER", "MYANMAR", "HANGUL")
_DASHES = "\u2212\u30fc\u00b7\u2022\u30fb"
_LIKE_O = "\u041e\u039f"  # Cyrillic and Greek, which get typed for a zero.


def _plain(character: str) -> str:
    category, normal = unicodedata.category(character), unicodedata.normalize("NFKC", character)
    name = unicodedata.name(character, "")
    if character.isspace():
        return " "
    # Invisible characters are dropped, since they turn up inside copied numbers and addresses.
    if category in ("Cf", "Me") or name.startswith("VARIATION SELECTOR"):
        return ""
    if character in "°º":
        return "*"
    if len(normal) == 1 and normal.isascii():
        return normal
    if character.isdigit():
        return str(unicodedata.digit(character))
    if category == "Pd" or character in _DASHES:
        return "-"
    if character in _LIKE_O:
        return "O"
    if category[0] in "LM":
        return "▣" if name.startswith(_UNSPACED) else "é"
    return "¶"


class _Spellings(dict[int, str]):
    def __missing__(self, code: int) -> str:
        self[code] = _plain(chr(code))
        return self[code]


_SPELLINGS = _Spellings()


def spelled_plainly(text: str) -> str:
    return text.translate(_SPELLINGS).replace("\\n", "  ")


def places_of_plain(text: str) -> list[int]:
    """Where each character of the plain spelling is in the text, and then the text's end."""
    return [at for at, character in enumerate(text) if _SPELLINGS[ord(character)]] + [len(text)]
