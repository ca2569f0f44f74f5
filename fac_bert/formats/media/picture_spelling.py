"""Mends the letters that the engines confuse in Arabic and in Turkish."""

import regex

from fac_bert.formats.media.picture_strips import Word

ARABIC_DIGITS = regex.compile(r"[\p{Arabic}&&\d]", regex.V1)
ARABIC_KAF_YEH, PERSIAN_KAF_YEH = "\u0643\u064a", "\u06a9\u06cc"
TURKISH_CAPITALS = str.maketrans("iÍÌğĠČş", "İİİĞĞĞŞ")


def without_guessed_digits(word: Word) -> Word:
    """Tesseract misreads most Arabic numerals, and a wrong digit sends a crew to another house."""
    is_guessed = ARABIC_DIGITS.search(word.text) and (len(word.text) > 1 or word.confidence < 0.85)
    return word._replace(text=regex.sub(r"\d", "?", word.text)) if is_guessed else word


def _turkish(match: regex.Match) -> str:
    """RapidOCR takes the dotted and dotless i, and the soft g, for their other case."""
    word = match[0]
    capitals = word.translate(TURKISH_CAPITALS)
    if capitals.isupper() and len(regex.findall(r"\p{Lu}", word)) > max(1, len(word) / 2):
        return capitals
    return regex.sub(r"(?<=\p{Ll}{2})I$", "\u0131", word)


def respelt(text: str) -> str:
    if len(regex.findall("[\u0131İğĞşŞ]", text)) > 1:
        text = regex.sub(r"\p{Latin}+", _turkish, text)
    # Tesseract has one model for Arabic, Persian and Urdu, and mixes their forms of two letters.
    if len(regex.findall("[پچژگےںٹڈڑ]", text)) > len(regex.findall("[ةأإ]", text)):
        return text.translate(str.maketrans(ARABIC_KAF_YEH, PERSIAN_KAF_YEH))
    return text.translate(str.maketrans(PERSIAN_KAF_YEH, ARABIC_KAF_YEH))
