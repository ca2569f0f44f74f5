"""SMSSync, the Android app that forwards a phone's SMS as a form, JSON or XML."""

from fac_bert.formats.table import Row
from fac_bert.platforms.gateways.arrivals import message
from fac_bert.platforms.gateways.bodies import fields_of, require, text_at
from fac_bert.platforms.times.parsing import utc_time

# The app counts any other reply as a failure, and sends the message again.
REPLY = '{"payload": {"success": true, "error": null}}', "application/json"


def rows(body: bytes, media_type: str, /) -> list[Row]:
    fields = fields_of(body, media_type)
    require(fields, "from", "message")
    row = message(
        fields,
        text_at(fields, "message"),
        id_=text_at(fields, "message_id"),
        time=utc_time(text_at(fields, "sent_timestamp")),
        contact=text_at(fields, "from"),
    )
    return [row]
