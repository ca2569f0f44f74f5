"""What only the owner can do: choose the event, invite colleagues, and change the model."""

from typing import Annotated, Any, Literal
from urllib.parse import quote

import segno
from fastapi import APIRouter, Body

from fac_bert.app.asked import Name
from fac_bert.app.folders import known_events, new_event
from fac_bert.app.office import Office
from fac_bert.app.retraining import Retraining
from fac_bert.app.routes.needs import ONLY_OWNER, OpenDesk, ReadyDesk, TheOffice
from fac_bert.errors import FacBertError
from fac_bert.platforms.gateways.known import GATEWAYS

Named = Annotated[Name, Body(embed=True)]

router = APIRouter(dependencies=[ONLY_OWNER])


@router.post("/api/event")
def open_event(
    office: TheOffice,
    path: Annotated[str, Body()] = "",
    name: Annotated[str, Body(max_length=200)] = "",
) -> None:
    """One that the page has offered, or a new one."""
    if path and path not in map(str, known_events()):
        raise FacBertError("that event is no longer there.")
    office.open(next(e for e in known_events() if str(e) == path) if path else new_event(name))


@router.get("/api/team")
def team(office: TheOffice, _: OpenDesk) -> dict[str, Any]:
    url, secret = office.address.url, quote(office.keys.hook_secret, safe="")
    return {
        "colleagues": office.keys.colleagues,
        "isPrivate": office.address.is_private,
        "hooks": {name: f"{url}/hooks/{name}/{secret}" for name in GATEWAYS},
    }


@router.post("/api/team")
def invite(name: Named, office: TheOffice, _: OpenDesk) -> dict[str, str]:
    token = office.keys.invite(name)
    link = f"{office.address.url}/?token={token}"
    return {"token": token, "link": link, "code": segno.make_qr(link).png_data_uri(scale=6)}


@router.delete("/api/team")
def withdraw(name: str, office: TheOffice, _: OpenDesk) -> None:
    office.keys.withdraw(name)


@router.get("/api/model")
def model(office: TheOffice, _: OpenDesk) -> dict[str, Any]:
    return _retraining(office).described()


@router.post("/api/model")
def change_model(
    office: TheOffice,
    desk: ReadyDesk,
    learns: Annotated[bool | None, Body()] = None,
    retrain: Annotated[bool, Body()] = False,
    use: Annotated[Literal["new", "original"] | None, Body()] = None,
) -> dict[str, Any]:
    if learns is not None:
        desk.keeper.do(lambda event: event.set("learns", learns))
    if use:
        _retraining(office).use(use)
    if retrain:
        _retraining(office).start()
    return _retraining(office).described()


def _retraining(office: Office) -> Retraining:
    assert office.retraining  # It comes with the desk.
    return office.retraining
