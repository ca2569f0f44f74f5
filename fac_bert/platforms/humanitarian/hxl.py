"""Any sheet with HXL tags, such as `#description`, under its header or in its place."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from fac_bert.formats.search import chosen_names
from fac_bert.formats.stream import Record, Stream
from fac_bert.formats.table import Row
from fac_bert.platforms.columns import ReadOptions, detail_finder, matching_columns
from fac_bert.platforms.humanitarian import forms
from fac_bert.platforms.positions import Position, position_finder, position_in_cell, position_of
from fac_bert.platforms.posts import joined, post, set_aside

logger = logging.getLogger(__name__)

NAME = "HXL"
TAG = re.compile(r"(#[a-z]\w*(?:\+#?[a-z]\w*)*)(?:\(\d+\))?")  # A repeated name has a number.
# A post may be only a hashtag, so a row of tags has one of the standard's own, or an attribute.
CORE_TAGS = re.compile(
    "#(?:access|activity|adm[1-5]|affected|beneficiary|capacity|cause|channel|contact|country"
    "|crisis|currency|date|delivery|description|event|frequency|geo|group|impact|indicator|inneed"
    "|item|loc|meta|modality|need|operations|org|output|population|reached|region|respondee"
    r"|sector|service|severity|status|subsector|targeted|value|x_\w+)\b|.+\+"
)
HEADER_ROWS = 3  # A header may have several rows, and the tags are under the last.
DETAIL_TAGS = {  # Best first.
    "id": ("#meta+id", "#event+id", "#event+code"),
    "time": ("#date+reported", "#date+received", "#date+posted", "#date+created", "#date"),
    "author": ("#contact+name", "#contact", "#meta+source"),
    "link": ("#meta+url",),
}
PLACE_TAGS = ("#loc", "#adm5", "#adm4", "#adm3", "#adm2", "#adm1")  # As an address orders them.
NO_NAMES = ("+code", "+pcode", "+id", "+type", "+num", "+lat", "+lon", "+coord", "+url")
NO_PLACE = re.compile(r"[\W\d_]*|n/?a|none|unknown|[a-z]{2,3}\d+", re.IGNORECASE)  # Or a P-code.

Tags = dict[str, str]  # By their column's name.


def recognises(example: Row) -> bool:
    return bool(_tags(example) or _tags({name: name for name in example}))


def without_tags(stream: Stream) -> tuple[Stream, Tags]:
    """The rows and the tags, which sheets that were pasted together have more than once."""
    top = [row for _, _, row in islice(stream.records(), HEADER_ROWS)]
    # Below the first row, one tag is more likely a post.
    tagged = next((row for row in top if len(_tags(row)) > (row is not top[0])), None)
    if tagged is None:
        return stream, _tags({name: name for name in stream.head.columns})

    def records() -> Iterator[Record]:
        return (record for record in stream.records() if record[2] != tagged)

    logger.info("%s: skipped the row of HXL tags.", stream.head.name)
    return replace(stream.remade(records), head=stream.head), _tags(tagged)


def tagged_reader(stream: Stream, options: ReadOptions, tags: Tags) -> Callable[[Row], list[Row]]:
    columns = stream.head.columns
    chosen = [*chosen_names(options.text_column), options.label_column, options.rationale_column]
    # A flag may name a column by its tag.
    aliases = {tag: _tagged(tags, [tag]) for tag in chosen if tag and tag not in columns}
    texts, position_in = _text_columns(stream, options, tags), _position_finder(columns, tags)
    places = [] if options.text_column else _place_columns(tags)
    finders = [
        detail_finder(columns, role, _tagged(tags, wanted)) for role, wanted in DETAIL_TAGS.items()
    ]

    def rows(record: Row) -> list[Row]:
        named = {tag: joined(*map(record.get, found)) for tag, found in aliases.items() if found}
        parts = [*map(record.get, texts), *map(named.get, chosen_names(options.text_column))]
        id_, time, author, link = (find(record) for find in finders)
        text, position = joined(*parts), position_in(record)
        if text and not position:  # Places are looked for in the text.
            text = joined(text, _place(record, places, text))
        fields = record | named
        if not options.text_column and text != record.get("text"):
            fields = set_aside(fields, "text")
        return [post(fields, text, id_=id_, time=time, author=author, link=link, position=position)]

    return rows


def _text_columns(stream: Stream, options: ReadOptions, tags: Tags) -> list[str]:
    columns = stream.head.columns
    if options.text_column:
        return forms.chosen_columns(columns, options)
    usual = [stream.head.require("text", None)] if matching_columns(columns, "text") else []
    marked = matching_columns(columns, "rationale", options.rationale_column)
    marked += matching_columns(columns, "label", options.label_column)
    marked += _tagged(tags, filter(None, (options.rationale_column, options.label_column)))
    described = [name for name in _tagged(tags, ["#description"]) if name not in marked]
    return [*usual, *described] or forms.text_questions(
        stream, options, partial(forms.answers_to, columns)
    )


def _position_finder(columns: Sequence[str], tags: Tags) -> Callable[[Row], Position | None]:
    pairs = list(zip(_tagged(tags, ["#geo+lat"]), _tagged(tags, ["#geo+lon"]), strict=False))
    halves = _tagged(tags, ["#geo+lat", "#geo+lon"])
    joint = [name for name in _tagged(tags, ["#geo"]) if name not in halves]
    by_name = position_finder(columns)

    def position(record: Row) -> Position | None:
        found = [position_of(record.get(north), record.get(east)) for north, east in pairs]
        # A heading may say that the longitude is first, which no tag does.
        found += [by_name(record), *(position_in_cell(record.get(name)) for name in joint)]
        return next(filter(None, found), None)

    return position


def _place_columns(tags: Tags) -> list[str]:
    others = _tagged(tags, [tag + other for tag in PLACE_TAGS for other in NO_NAMES])
    return [name for name in _tagged(tags, PLACE_TAGS) if name not in others]


def _place(record: Row, columns: Sequence[str], text: str) -> str:
    """The names that the text doesn't have already."""
    names = dict.fromkeys(name.strip() for _, name in forms.answers_to(columns, record))
    return ", ".join(
        name
        for name in names
        if not NO_PLACE.fullmatch(name) and not re.search(rf"\b{re.escape(name)}\b", text, re.I)
    )


def _tags(row: Row) -> Tags:
    cells = {name: cell for name, cell in row.items() if cell is not None and cell != ""}
    marked = {
        name: cell for name, cell in cells.items() if isinstance(cell, str) and "#" in cell[:9]
    }
    matches = {name: TAG.fullmatch("".join(cell.lower().split())) for name, cell in marked.items()}
    tags = {name: match[1].replace("+#", "+") for name, match in matches.items() if match}
    own = list(filter(CORE_TAGS.match, tags.values()))
    # The standard's own reader lets a row of tags have a remark or a slip in it.
    is_tagged = len(tags) == len(cells) or (len(own) > 1 and len(tags) > len(cells) / 2)
    is_lone_post = len(row) == 1 and not any(tag.startswith("#description") for tag in own)
    return tags if own and is_tagged and not is_lone_post else {}


def _tagged(tags: Tags, wanted: Iterable[str]) -> list[str]:
    """The columns that have a wanted tag with all its attributes, in the order of `wanted`."""
    found = (
        name
        for each in wanted
        for name, tag in tags.items()
        if {*"".join(each.lower().split()).split("+")} <= {*tag.split("+")}
    )
    return list(dict.fromkeys(found))
