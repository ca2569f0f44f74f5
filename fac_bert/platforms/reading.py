"""A file's rows as posts, by the platform that wrote them."""

import logging
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from fac_bert.errors import FacBertError, cause, listing
from fac_bert.formats import readers
from fac_bert.formats.formulas import is_guarded
from fac_bert.formats.json_files import rows_in
from fac_bert.formats.search import Column, Search, chosen_names
from fac_bert.formats.stream import Record, Stream, survey
from fac_bert.formats.table import Lines, Row
from fac_bert.platforms import known, sms_backup, telegram
from fac_bert.platforms.chosen import check_unchosen, with_chosen_cells, with_chosen_columns
from fac_bert.platforms.columns import (
    DETAIL_COLUMNS,
    USUAL_NAMES,
    ReadOptions,
    has_details,
    matching_columns,
    usual_names,
)
from fac_bert.platforms.humanitarian import hxl, repeats
from fac_bert.platforms.known import ByRecord, Form, Platform, Reader
from fac_bert.platforms.parts.tables import with_parts_joined
from fac_bert.platforms.positions import POSITION_COLUMNS
from fac_bert.platforms.posts import CUT_COLUMN
from fac_bert.platforms.unplaced import Unplaced
from fac_bert.platforms.whatsapp import chat

logger = logging.getLogger(__name__)

DAMAGE = (AttributeError, LookupError, TypeError, RecursionError)  # What a strange record raises.


def open_posts(
    path: Path | None, options: ReadOptions, name: str | None, others: Sequence[Platform] = ()
) -> Stream:
    """With no `path`, standard input is read. `name` is what messages call the file."""
    platforms = known.platforms_for(known.format_name(options), others)
    search, is_raw = _search(options, platforms), known.format_name(options) == known.RAW
    if path is None:
        stream = readers.open_standard_input(search)
    else:
        with_repeats = None if is_raw else repeats.open_with_repeats(path, search, name)
        stream = with_repeats or readers.open_file(path, search, name)
    with readers.within_memory(stream.head.name):
        stream = _named(_as_posts(_named(stream), options, platforms))
        if not options.text_column and not _is_read(stream.head.columns):
            check_unchosen(stream)
        stream = _named(with_chosen_columns(stream, options))
        return stream if is_raw else _named(with_parts_joined(stream, options))


def posts_of(
    record: Row, options: ReadOptions, name: str = "the record", unplaced: Unplaced | None = None
) -> list[Row]:
    """One JSON object of a live feed as rows: none for a notice, and several for a page."""
    format_ = known.format_name(options)
    platforms = known.platforms_for(format_)
    rows: list[Row] = []
    for item in rows_in(record, name, _search(options, platforms)):
        platform = None if _is_read(item) else _writer_of([item], platforms, format_)
        if platform is None:
            rows.append(item)
            continue
        alone = _named(survey(name, lambda: [(1, 0, item)]))  # noqa: B023
        rows += (own := _read(_reader(platform, alone, options), item, platform.NAME, name))
        if unplaced and not options.text_column:
            unplaced.add(item, own, _accounted_for(platform, list(item), options))
    return [with_chosen_cells(row, options) for row in rows if row]


def _search(options: ReadOptions, platforms: Sequence[Platform]) -> Search:
    format_ = known.format_name(options)

    def is_record(value: Row) -> bool:
        return any(platform.recognises(value) for platform in platforms)

    def is_first_row(row: Row) -> bool:
        if _is_read(row) or (format_ in known.PLATFORMS and len(row) > 1):
            return True
        return is_record(row) or (format_ != known.RAW and hxl.recognises(row))

    def open_chat(name: str, lines: Lines) -> Stream | None:
        if backup := sms_backup.open_backup(name, lines):
            return backup
        is_named = format_ == known.WHATSAPP
        stream = None if format_ == known.RAW else chat.open_chat(name, lines, is_named=is_named)
        if stream is None and is_named:
            raise FacBertError(
                f"{name} is not a WhatsApp chat, whose messages start as in "
                '"14/02/2031, 09:00 - Name: ". Export the chat again, or leave out --format.'
            )
        return stream

    first_text = next(iter(chosen_names(options.text_column)), None)
    return Search(
        Column("text", first_text, USUAL_NAMES["text"]),
        options.split,
        options.encoding or "utf-8",
        known.EXTENSIONS.get(format_ or ""),
        *(is_record, is_first_row, open_chat, known.ZIPPED_FILES),
    )


def _named(stream: Stream) -> Stream:
    stream.head.usual_names = usual_names(stream.head.columns)
    return stream


def _is_read(columns: Sequence[str] | Row) -> bool:
    """Results are never read as a platform's again, since their spans count in their text."""
    return has_details(columns) or is_guarded(columns)


def _as_posts(stream: Stream, options: ReadOptions, platforms: Sequence[Platform]) -> Stream:
    format_, name = known.format_name(options), stream.head.name
    if _is_read(stream.head.columns) or format_ == known.RAW:
        return stream
    stream, tags = hxl.without_tags(stream)
    if not tags and format_ == known.HXL:
        raise FacBertError(f"{name} has no row of HXL tags under its header. Leave out --format.")
    examples = [stream.example, stream.first_row()]
    if platform := _writer_of(examples, platforms, format_):
        read = _mixed_reader(platform, stream, options, platforms)
        posts = _converted(stream, read, platform, options)
        is_forced = not any(map(platform.recognises, examples))
        if is_forced and not any(row.get("text") for _, _, row in posts.records()):
            raise FacBertError(
                f"{name} has no posts as {platform.NAME} writes them "
                f"(found: {listing(stream.head.columns)}). Leave out --format, or give another."
            )
        has_loose_pins = platform is telegram and telegram.PIN in stream.head.columns
        return telegram.with_pins_given(posts) if has_loose_pins else posts
    if tags and stream.count:
        return _converted(stream, hxl.tagged_reader(stream, options, tags), None, options)
    return stream


def _writer_of(
    examples: Sequence[Row], platforms: Sequence[Platform], format_: str | None
) -> Platform | None:
    found = (each for example in examples for each in platforms if each.recognises(example))
    return next(found, platforms[0] if format_ in known.PLATFORMS else None)


def _reader(platform: Platform, stream: Stream, options: ReadOptions) -> Reader:
    return platform.rows if isinstance(platform, ByRecord) else platform.reader(stream, options)


def _mixed_reader(
    platform: Platform, stream: Stream, options: ReadOptions, platforms: Sequence[Platform]
) -> Reader:
    """Files get joined, so a record that isn't the platform's may be another's, or a plain post."""
    read = _reader(platform, stream, options)
    others = [each for each in platforms if isinstance(each, ByRecord)]
    is_named = known.format_name(options) in known.PLATFORMS
    is_marked = bool(matching_columns(stream.head.columns, "rationale", options.rationale_column))

    def rows(record: Row) -> list[Row]:
        if not platform.recognises(record):
            if other := next((each for each in others if each.recognises(record)), None):
                return other.rows(record)
            if not is_named and (own := _own_text(record)):
                return [record | {"text": own}]
        found = read(record)
        # A person's spans count in the text that they saw, so no title may be put before it.
        if is_marked and len(found) == 1 and (own := _own_text(record)):
            return [r | {"text": own} if r.get("text", "").find(own) > 0 else r for r in found]
        return found

    return rows


def _own_text(record: Row) -> str | None:
    cells = map(record.get, matching_columns(list(record), "text"))
    return next((cell for cell in cells if isinstance(cell, str)), None)


def _read(read: Reader, record: Row, platform: str, place: str) -> list[Row]:
    try:
        return read(record)
    except DAMAGE as error:
        raise FacBertError(
            f"{place}: not as {platform} writes it ({cause(error)}). "
            "Export it again, or remove that entry."
        ) from error


def _accounted_for(
    platform: Platform | None, columns: Sequence[str], options: ReadOptions
) -> set[str]:
    """The columns whose words need no note: a form's have their own, and a label is no post's."""
    return {
        *(platform.questions(columns) if isinstance(platform, Form) else ()),
        *matching_columns(columns, "label", options.label_column),
        *matching_columns(columns, "rationale", options.rationale_column),
    }


def _converted(
    stream: Stream, read: Reader, platform: Platform | None, options: ReadOptions
) -> Stream:
    """With no `platform`, it is a sheet with HXL tags."""
    name, counts, unplaced = stream.head.name, Counter[str](), Unplaced()
    writer = platform.NAME if platform else hxl.NAME
    accounted = _accounted_for(platform, stream.head.columns, options)
    # Only the first reading looks for unplaced words, and not if the user has chosen the text.
    is_looking = not options.text_column

    def records() -> Iterator[Record]:
        for number, size, record in stream.records():
            rows = _read(read, record, writer, f"{name}, line or item {number}")
            posts = list(filter(None, rows))
            if is_looking:
                unplaced.add(record, posts, accounted)
            counts["skipped"] += len(rows) - len(posts)
            for row in posts:
                counts["cut"] += CUT_COLUMN in row
                yield number, size // len(posts), row

    posts, is_looking = stream.remade(records), False
    skipped = f", without {counts['skipped']:,} notice(s)" * bool(counts["skipped"])
    logger.info("Reading %s as %s data%s.", name, writer, skipped)
    if has_details(posts.head.columns) or not posts.count:  # An annotation tool's rows have none.
        unplaced.tell(name)
    if counts["cut"]:
        logger.warning(
            "%s: %d post(s) are cut short, and the rest isn't in the export. They are marked in "
            "the column %s.",
            *(name, counts["cut"], CUT_COLUMN),
        )
    written = {"text", *DETAIL_COLUMNS.values(), *POSITION_COLUMNS}
    types = {key: kind for key, kind in stream.head.arrow_types.items() if key not in written}
    return replace(posts, head=replace(posts.head, arrow_types=types))
