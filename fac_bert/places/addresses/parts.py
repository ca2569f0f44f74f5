"""The parts of an address, in plain keys."""

from collections.abc import Sequence
from typing import NamedTuple

HOME = "home"  # The kind of any building that people live in: they mix up the words for it.
ESTATE = "estate"  # Hundreds of homes, so only one of its blocks is a house.


class Name(NamedTuple):
    """A street's, building's or quarter's, where its far end may be in doubt.

    In "Elbistan Can Sokak" the street is "can" or "elbistancan". Those are its readings.
    """

    kind: str
    readings: tuple[str, ...]  # The shortest first.


class Address(NamedTuple):
    """What is not said is ""."""

    number: str = ""
    street: str = ""
    kind: str = ""  # Of street, such as "row".
    building: str = ""
    quarter: str = ""
    block: str = ""
    flat: str = ""
    floor: str = ""
    postcode: str = ""
    rest: tuple[str, ...] = ()  # The other words, and those that may not belong to a name.
    direction: str = ""
    stair: str = ""
    streets: tuple[Name, ...] = ()  # The one that the number is in comes first.
    buildings: tuple[Name, ...] = ()
    quarters: tuple[Name, ...] = ()
    zones: tuple[tuple[str, str], ...] = ()  # ("ward", "5")
    is_numbered_by_quarter: bool = False  # As a village's houses are, with no street.
    is_doubtful: bool = False  # The number may be a district's, or a landmark's.


def named(
    address: Address, streets: Sequence[Name], buildings: Sequence[Name], quarters: Sequence[Name]
) -> Address:
    """With these names, and the likeliest reading of the first of each."""
    zone = "".join(address.zones[0]) if address.zones else ""
    return address._replace(
        street=streets[0].readings[-1] if streets else "",
        kind=streets[0].kind if streets else "",
        building=buildings[0].readings[-1] if buildings else "",
        quarter=quarters[0].readings[0] if quarters else zone,  # A town often stands before it.
        streets=tuple(streets),
        buildings=tuple(buildings),
        quarters=tuple(quarters),
    )
