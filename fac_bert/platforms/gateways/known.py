"""Every gateway, by the name in its address."""

from datetime import datetime
from typing import Protocol

from fac_bert.errors import FacBertError, listing
from fac_bert.formats.table import Row
from fac_bert.platforms.gateways import africastalking, kobo, smssync, telegram, twilio
from fac_bert.platforms.gateways.arrivals import arrived
from fac_bert.platforms.gateways.bodies import BodyError, fields_of
from fac_bert.platforms.parsed import Post
from fac_bert.platforms.unplaced import tell_of_unplaced


class Gateway(Protocol):
    REPLY: tuple[str, str]  # The body and the media type that acknowledge a message.

    def rows(self, body: bytes, media_type: str, /) -> list[Row]:
        """None for a notice that is no message. Raises `BodyError`."""


GATEWAYS: dict[str, Gateway] = {
    "twilio": twilio,
    "africastalking": africastalking,
    "telegram": telegram,
    "smssync": smssync,
    "kobo": kobo,
}


def posts_of(name: str, body: bytes, media_type: str, now: datetime) -> list[Post]:
    if name not in GATEWAYS:
        raise FacBertError(f"there is no such gateway. Use one of {listing(GATEWAYS)}.")
    try:
        rows = GATEWAYS[name].rows(body, media_type)
        tell_of_unplaced(f"A message from {name}", fields_of(body, media_type), rows)
        return arrived(rows, name, now)
    except BodyError as error:
        raise FacBertError(
            f"the body is not a message from {name}: {error}. "
            "Check that the address names the gateway that sends to it."
        ) from error
