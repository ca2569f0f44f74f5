"""An update of Telegram's Bot API."""

from fac_bert.formats.paths import dig
from fac_bert.formats.table import Row
from fac_bert.platforms.gateways.arrivals import message
from fac_bert.platforms.gateways.bodies import BodyError, fields_of, require, text_at
from fac_bert.platforms.posts import joined
from fac_bert.platforms.times.parsing import utc_time
from fac_bert.platforms.unplaced import phrases_in

REPLY = "{}", "application/json"  # A `method` in it would make the bot act.
KINDS = ("message", "channel_post")  # The ends of their names, as in `edited_business_message`.
# With none of these and no words, it only says that someone joined, or that something was pinned.
CONTENTS = frozenset(
    """text caption location venue contact poll photo video video_note voice audio document
    animation sticker story paid_media checklist""".split()  # noqa: SIM905
)
LIVE_DECIMALS = 3  # Of a degree, so about 100 metres.


def rows(body: bytes, media_type: str, /) -> list[Row]:
    update = fields_of(body, media_type)
    require(update, "update_id")
    kind = next((kind for kind in update if kind.endswith(KINDS)), None)
    fields = _part(update, kind) if kind else {}
    if kind is None or (CONTENTS.isdisjoint(fields) and not any(phrases_in(fields))):
        return []
    venue, chat = _part(fields, "venue"), _part(fields, "chat")
    point = _part(fields, "location") or _part(venue, "location")
    pin = point.get("latitude"), point.get("longitude")
    sender = _part(fields, "sender_chat") or _part(fields, "from") or chat
    id_ = text_at(update, "update_id")
    if kind.startswith("edited_") and all(isinstance(degrees, float) for degrees in pin):
        # A live location is edited every few seconds, and is news only once it has moved.
        place = ",".join(f"{degrees:.{LIVE_DECIMALS}f}" for degrees in pin)
        id_ = f"{text_at(chat, 'id')}/{text_at(fields, 'message_id')}@{place}"
    row = message(
        {"update_id": update["update_id"], "update": kind} | fields,
        _text(fields, venue),
        id_=id_,
        time=utc_time(text_at(fields, "edit_date") or text_at(fields, "date")),
        author=_name(sender),
        # A bot is not told the sender's number, and two senders may have one name.
        contact=f"Telegram account {account}" if (account := text_at(sender, "id")) else None,
        pin=pin,
    )
    return [row]


def _text(fields: Row, venue: Row) -> str:
    card = _part(fields, "contact")
    tasks = dig(fields, "checklist.tasks")
    number = text_at(card, "phone_number")
    return joined(
        text_at(fields, "text"),
        text_at(fields, "caption"),
        text_at(venue, "title"),
        text_at(venue, "address"),
        text_at(_part(fields, "poll"), "question"),
        text_at(_part(fields, "checklist"), "title"),
        *(str(dig(task, "text") or "") for task in (tasks if isinstance(tasks, list) else [])),
        f"{_name(card)} {number}".strip(),
    )


def _name(account: Row) -> str:
    name = f"{text_at(account, 'first_name')} {text_at(account, 'last_name')}".strip()
    return name or text_at(account, "title") or text_at(account, "username")


def _part(fields: Row, name: str) -> Row:
    if not isinstance(part := fields.get(name) or {}, dict):
        raise BodyError(f"its {name} is not an object")
    return part
