"""What a route may ask for, by the type of its argument."""

import asyncio
from typing import Annotated

from fastapi import Depends, HTTPException, Request

from fac_bert.app.access.keys import OWNER, Person
from fac_bert.app.desk import Desk
from fac_bert.app.office import Office

LOOK_SECONDS = 0.05  # Between two looks of a request that waits.


async def _office(request: Request) -> Office:
    return request.app.state.office


async def _person(request: Request) -> Person:
    return request.state.person


TheOffice = Annotated[Office, Depends(_office)]
Visitor = Annotated[Person, Depends(_person)]


async def _desk(office: TheOffice) -> Desk:
    if not office.desk:
        raise HTTPException(503, "No event is open yet. Its owner chooses one on the desk's page.")
    return office.desk


OpenDesk = Annotated[Desk, Depends(_desk)]


async def _ready_desk(office: TheOffice, desk: OpenDesk) -> Desk:
    """A large event takes a while to be read at the start."""
    while not desk.is_ready.is_set():
        if (trouble := desk.screen.state["trouble"]) or office.is_closing:
            raise HTTPException(
                503, f"The event can't be read: {trouble or 'the desk has stopped'}."
            )
        await asyncio.sleep(LOOK_SECONDS)
    return desk


ReadyDesk = Annotated[Desk, Depends(_ready_desk)]


async def _only_owner(person: Visitor) -> None:
    if person != OWNER:
        raise HTTPException(403, "Only the desk's owner can do this.")


ONLY_OWNER = Depends(_only_owner)


def name_of(person: Person, given: str | None) -> str:
    """A colleague can't sign as another. The owner, and a program of theirs, may give any name."""
    return given if given and person == OWNER else person.name
