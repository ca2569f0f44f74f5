"""Twilio's webhook for an SMS or a WhatsApp message, and its signature."""

import base64
import hmac
from urllib.parse import urlsplit

from fac_bert.formats.table import Row
from fac_bert.platforms.gateways.arrivals import message
from fac_bert.platforms.gateways.bodies import fields_of, form_pairs, require, text_at
from fac_bert.platforms.posts import joined

# With no <Message> in it, nothing is sent back.
REPLY = '<?xml version="1.0" encoding="UTF-8"?><Response/>', "text/xml"
USUAL_PORTS = {"https": 443, "http": 80}


def rows(body: bytes, media_type: str, /) -> list[Row]:
    fields = fields_of(body, media_type)
    require(fields, "MessageSid")
    if "MessageStatus" in fields and fields.keys().isdisjoint({"Body", "NumMedia", "Latitude"}):
        return []  # It tells what became of a message that was sent out.
    require(fields, "From")
    row = message(
        fields,
        joined(*(text_at(fields, name) for name in ("Body", "Label", "Address"))),
        id_=text_at(fields, "MessageSid"),
        author=text_at(fields, "ProfileName"),
        contact=text_at(fields, "From").removeprefix("whatsapp:"),
        pin=(fields.get("Latitude"), fields.get("Longitude")),
    )
    return [row]


def is_signed(url: str, body: bytes, signature: str, token: str) -> bool:
    """`url` is the whole address that Twilio called, which it signs with or without the port."""
    signed = "".join(name + value for name, value in sorted(set(form_pairs(body))))
    digests = (hmac.digest(_bytes(token), _bytes(each + signed), "sha1") for each in _forms(url))
    matches = [hmac.compare_digest(base64.b64encode(each), _bytes(signature)) for each in digests]
    return bool(token) and any(matches)


def _forms(url: str) -> list[str]:
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        return []
    if port is None:
        other = f"{parts.netloc}:{USUAL_PORTS.get(parts.scheme)}"
    else:
        other = parts.netloc.rpartition(":")[0]
    return [url, parts._replace(netloc=other).geturl()]


def _bytes(text: str) -> bytes:
    return text.encode(errors="replace")
