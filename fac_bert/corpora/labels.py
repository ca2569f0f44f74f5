"""Labels that mean the same in many corpora."""

from collections.abc import Iterable

from fac_bert.errors import FacBertError, listing
from fac_bert.formats.search import plain_name

IRRELEVANT_NAMES = (
    "not_related_or_irrelevant",
    "not_humanitarian",
    "irrelevant",
    "not_relevant",
    "not_related",
    "unrelated",
    "off_topic",
)
# Classes that chat is easily taken for, and that nobody has to act on.
MINOR_LABELS = ["other_relevant_information", "other_useful_information", "sympathy_and_support"]


def chosen_label(labels: Iterable[str], chosen: str, flag: str) -> str:
    """The label that a user means, whatever its letter case and spacing."""
    plain = {plain_name(label): label for label in labels}
    if plain_name(chosen) not in plain:
        raise FacBertError(f"{flag} is {chosen!r}. Give one of {listing(plain.values())}.")
    return plain[plain_name(chosen)]


def irrelevant_label(labels: Iterable[str], chosen: str | None = None) -> str | None:
    if chosen is not None:
        return chosen_label(labels, chosen, "--irrelevant-label")
    plain = {plain_name(label): label for label in labels}
    return next((plain[name] for name in IRRELEVANT_NAMES if name in plain), None)
