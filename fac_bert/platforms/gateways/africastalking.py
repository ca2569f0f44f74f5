"""Africa's Talking's callback for an incoming SMS."""

from fac_bert.formats.table import Row
from fac_bert.platforms.gateways.arrivals import message
from fac_bert.platforms.gateways.bodies import fields_of, require, text_at
from fac_bert.platforms.times.parsing import utc_time

REPLY = "OK", "text/plain"


def rows(body: bytes, media_type: str, /) -> list[Row]:
    fields = fields_of(body, media_type)
    require(fields, "from", "text")
    row = message(
        fields,
        text_at(fields, "text"),
        id_=text_at(fields, "id"),
        time=utc_time(text_at(fields, "date")),
        contact=text_at(fields, "from"),
    )
    return [row]
