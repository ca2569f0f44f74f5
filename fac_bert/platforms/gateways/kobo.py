"""A submission that a REST service of KoboToolbox sends, as JSON or XML."""

import re
from collections.abc import Iterator
from typing import Any

from fac_bert.formats.table import Row
from fac_bert.platforms.gateways.arrivals import message
from fac_bert.platforms.gateways.bodies import BodyError, fields_of, text_at
from fac_bert.platforms.humanitarian.submissions import answers_in, point_of
from fac_bert.platforms.posts import joined
from fac_bert.platforms.times.parsing import utc_time

REPLY = "{}", "application/json"
# A submission has one of these, unless the form's owner has chosen to send only some answers.
MARKS = frozenset({"_id", "_uuid", "_submission_time", "_xform_id_string", "meta/instanceID"})
OTHERS_MARKS = frozenset({"update_id", "MessageSid", "sent_timestamp", "linkId"})
# One submission doesn't show which questions offer choices, so only these answers are left out.
NO_TEXT = re.compile(
    r"""[\W\d_]* | yes | no | true | false | ok  # Numbers, points, and the commonest choices.
    | (?-i:[a-z\d]*_[a-z\d_]*(?:\ [a-z\d_]+)*)  # The codes of other choices.
    | \d{4}-\d\d-\d\dT\S* | [\d:.]+Z | uuid:\S+
    | [^\n]{1,120}\.(?:jpe?g|png|heic|gif|mp[34]|m4a|amr|3gpp?|wav|ogg|webm|mov|pdf)""",
    re.IGNORECASE | re.VERBOSE,
)
ASKS_PHONE = re.compile(r"phone|mobile|contact|whatsapp|msisdn|(?<![a-z])tel", re.IGNORECASE)
NUMBER = re.compile(r"\+?[\d ().-]{7,20}")
ASKS_NAME = re.compile(r"(?:your_|full_|contact_|respondent_)?name", re.IGNORECASE)


def rows(body: bytes, media_type: str, /) -> list[Row]:
    whole = fields_of(body, media_type)
    fields = next(_submissions(whole), whole)
    answers = [(path.rpartition("/")[2], answer.strip()) for path, answer in answers_in(fields)]
    text = joined(*(answer for _, answer in answers if not NO_TEXT.fullmatch(answer)))
    pin = point_of(fields)
    meta = fields["meta"] if isinstance(fields.get("meta"), dict) else {}
    instance = text_at(fields, "meta/instanceID") or text_at(meta, "instanceID")
    id_ = text_at(fields, "_id") or text_at(fields, "_uuid") or instance.removeprefix("uuid:")
    if not id_ and not ((text or pin) and OTHERS_MARKS.isdisjoint(fields)):
        raise BodyError("it has neither a submission's id nor a form's answers")
    phones = (a for question, a in answers if ASKS_PHONE.search(question) and NUMBER.fullmatch(a))
    names = (answer for question, answer in answers if ASKS_NAME.fullmatch(question))
    row = message(
        fields,
        text,
        id_=id_,
        time=utc_time(text_at(fields, "_submission_time")) or text_at(fields, "end"),
        author=text_at(fields, "_submitted_by") or next(names, None),
        contact=next(phones, None),
        pin=pin or (),
    )
    return [row]


def _submissions(value: Any) -> Iterator[Row]:
    """Inside whatever wrapper the form's owner has written."""
    if isinstance(value, dict) and not MARKS.isdisjoint(value):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _submissions(inner)
