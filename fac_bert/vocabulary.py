"""Lists of words, written as a person would."""


def listed(text: str) -> frozenset[str]:
    """The words and phrases between the commas."""
    return frozenset(" ".join(entry.split()) for entry in text.split(","))
