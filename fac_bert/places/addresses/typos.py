"""Names that are one slip of a finger apart."""

MIN_TYPO_LETTERS = 5  # Shorter names that differ by a letter are mostly other names.


def shortenings(name: str) -> list[str]:
    """The name less each letter. Names one typo apart share one of these, or one is the other's."""
    if len(name) < MIN_TYPO_LETTERS:
        return []
    return [name[:at] + name[at + 1 :] for at, letter in enumerate(name) if not letter.isdigit()]


def is_one_typo_apart(a: str, b: str) -> bool:
    """A letter more, less or other, or two letters swapped."""
    same = next((at for at, letter in enumerate(a) if letter != b[at : at + 1]), len(a))
    a, b = a[same:], b[same:]
    is_swapped = a[:2] == b[1::-1] and a[2:] == b[2:]
    return a != b and (a[1:] == b[1:] or a[1:] == b or a == b[1:] or is_swapped)
