"""A KoboToolbox workbook has a sheet for each repeat group. Its rows go back to their submissions.

They are then a list in the submission's row, as the API gives them.
"""

import logging
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from pathlib import Path

from fac_bert.errors import listing, reading
from fac_bert.formats import readers
from fac_bert.formats.archives import ZIP_DAMAGE
from fac_bert.formats.disk.pinned import PinnedFile
from fac_bert.formats.headers import HEADER_SEARCH_LINES
from fac_bert.formats.search import Column, Search, plain_name
from fac_bert.formats.stream import Record, Stream
from fac_bert.formats.table import Row
from fac_bert.platforms.posts import by_heading

logger = logging.getLogger(__name__)

PARENT, COPIED = "_parent_index", "_submission_"  # As in `_submission__id`.
IDS = ("_id", "_uuid")
MAX_DEPTH = 10  # Of repeats inside repeats. A damaged sheet may name itself as its parent.

Key = tuple[str, str]  # A column of the submissions, and its cell.


def open_with_repeats(path: Path, search: Search, name: str | None) -> Stream | None:
    """None for any other file, or if another sheet is chosen."""
    name = name or str(path)
    is_named = search.extension not in (None, readers.BY_START)
    if (search.extension if is_named else readers.extension_of(name)) != ".xlsx":
        return None
    tops = _tops(name, path) if _has_several_sheets(path) else {}
    groups = [title for title, cells in tops.items() if PARENT in cells]
    mains = [title for title, cells in tops.items() if title not in groups and "_index" in cells]
    mains = [title for title in mains if not search.part or search.is_chosen(title)]
    if not groups or len(mains) != 1:
        return None
    others = [title for title in tops if tops[title] and title not in (*mains, *groups)]
    if others and not search.part:
        logger.warning(
            "%s: reading the sheet %r with its repeat groups, and not %s. --split chooses another.",
            *(name, mains[0], listing(others)),
        )
    by_parent = Search(Column("text", PARENT, []), extension=".xlsx")
    sheets = {
        title: readers.open_file(path, replace(by_parent, part=title), name).whole().rows
        for title in groups
    }
    return _joined(readers.open_file(path, replace(search, part=mains[0]), name), sheets)


def _has_several_sheets(path: Path) -> bool:
    """Far quicker than opening the workbook. Damage is for its reader to report."""
    if path.is_file():
        with suppress(OSError, *ZIP_DAMAGE), zipfile.ZipFile(path) as archive:
            folders = [part.rpartition("/")[0] for part in archive.namelist()]
            return folders.count("xl/worksheets") > 1
    return False


def _tops(name: str, path: Path) -> dict[str, set[str]]:
    """The cells of each sheet among which its header is."""
    from fac_bert.formats.xlsx.workbooks import open_workbook, sheet_rows  # Slow to import.

    with (
        reading(name),
        (source := PinnedFile(name, path)).first_reading(),
        open_workbook(name, source) as book,
    ):
        return {
            sheet.title: {
                plain_name(str(cell))
                for _, cells in islice(sheet_rows(sheet), HEADER_SEARCH_LINES)
                for cell in cells.values()
            }
            for sheet in book.worksheets
        }


def _joined(main: Stream, sheets: dict[str, list[Row]]) -> Stream:
    keys = {key for _, _, row in main.records() for key in _keys(row)}
    named = {column for column, _ in keys}
    parents = {
        (title, str(by_heading(row).get("_index"))): row
        for title, rows in sheets.items()
        for row in rows
    }
    repeats = defaultdict[Key, defaultdict[str, list[Row]]](lambda: defaultdict(list))
    orphans: list[Row] = []
    for title, rows in sheets.items():
        for row in rows:
            answers = {f"{title}/{name}": cell for name, cell in row.items() if name[:1] != "_"}
            key = next((key for key in _submissions(row, parents) if key[0] in named), None)
            if key and key in keys:
                repeats[key][title].append(answers)
            else:
                own = {name: row.get(COPIED + name) for name in (*IDS, "_submission_time")}
                orphans.append(own | {title: [answers]})
    if orphans:
        logger.warning(
            "%s: %d row(s) of %s have no submission in the workbook. Each is read on its own.",
            *(main.head.name, len(orphans), listing(sheets)),
        )

    def records() -> Iterator[Record]:
        line = 0
        for line, size, row in main.records():
            for key in _keys(row):
                groups = repeats.get(key, {}).items()
                row = row | {f"{t} (repeat)" if t in row else t: each for t, each in groups}
            yield line, size, row
        yield from ((at, len(str(row)), row) for at, row in enumerate(orphans, line + 1))

    return main.remade(records)


def _keys(submission: Row) -> list[Key]:
    cells = by_heading(submission)
    return [(name, str(cells[name])) for name in (*IDS, "_index") if cells.get(name) is not None]


def _submissions(row: Row, parents: dict[Key, Row]) -> Iterator[Key]:
    """What may name a row's submission, best first. Older exports have only the parent's number."""
    cells = by_heading(row)
    yield from ((name, str(cells[COPIED + name])) for name in IDS if cells.get(COPIED + name))
    for _ in range(MAX_DEPTH):
        above = parents.get((str(cells.get("_parent_table_name")), str(cells.get(PARENT))))
        cells = by_heading(above) if above else cells
    yield "_index", str(cells.get(PARENT))
