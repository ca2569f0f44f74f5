"""The results that a run adds to: which posts they have, and whether this run fits them."""

from collections.abc import Collection, Sequence
from pathlib import Path

from fac_bert.errors import FacBertError, listing
from fac_bert.formats import readers
from fac_bert.formats.appending import drop_torn_row
from fac_bert.formats.disk.pinned import PinnedFile, version_of
from fac_bert.formats.search import Column, Search
from fac_bert.formats.stream import Stream
from fac_bert.formats.table import Table, is_missing
from fac_bert.formats.writers import is_device
from fac_bert.inference.jobs import sameness
from fac_bert.inference.jobs.known import KnownPosts, marks_of
from fac_bert.inference.labelling import Engine
from fac_bert.inference.results import PROBABILITY_COLUMN
from fac_bert.platforms.columns import usual_names
from fac_bert.store.locating import ModelSource

LABEL_COLUMN = "predicted_label"


class _LabelColumn(Column):
    def missing(self, source: str, found: Sequence[str]) -> FacBertError:
        return FacBertError(
            f"{source} has no column {self.chosen} (found: {listing(found)}), so results can't be "
            "added to it. Give the --prefix that it was written with, or another --out."
        )


def has_rows(path: Path) -> bool:
    return path.exists() and not is_device(path) and path.stat().st_size > 0


def read_back(path: Path, prefix: str) -> Stream:
    """Results as they are stored, whatever the options with which their posts were read."""
    column = _LabelColumn("label", prefix + LABEL_COLUMN, [])
    stream = readers.open_file(path, Search(column))
    if column.name not in stream.head.columns:
        raise column.missing(str(path), stream.head.columns)
    return stream


class EarlierResults:
    """`text_columns` are those of the new posts, and so the likeliest of the earlier ones."""

    def __init__(self, path: Path, prefix: str, text_columns: Sequence[str]) -> None:
        self.path, self._prefix = path, prefix
        drop_torn_row(path, prefix + LABEL_COLUMN)
        self._version = version_of(path.stat())
        self._check_sheets()
        self.stream = read_back(path, prefix)
        self.text_columns = self._text_columns(text_columns)
        self.known = KnownPosts()
        self._probes: list[sameness.Probe] = []
        for table in self.stream.blocks():
            texts = self._texts(table)
            self.known.add(marks_of(table, texts))
            sure, labels = (table.cells(prefix + name) for name in ("confidence", LABEL_COLUMN))
            rows = zip(sure, texts, labels, strict=True)
            self._probes = sameness.most_telling(self._probes, rows)

    def check_run(self, model: ModelSource, engine: Engine, added: Collection[str]) -> None:
        """Refuse a run whose rows would mean something else than the earlier ones."""
        columns, start = self.stream.head.columns, self._prefix + PROBABILITY_COLUMN.format("")
        if reason := sameness.difference(self._probes, model, engine):
            raise FacBertError(
                f"{self.path} has the results of another model: {reason}. Give the --model and "
                "--text-column that it was written with, or another --out."
            )
        had, has = (any(name.startswith(start) for name in names) for names in (columns, added))
        if had != has:
            raise FacBertError(
                f"{self.path} was written with{'' if had else 'out'} --probabilities. "
                f"{'Add' if had else 'Leave out'} that flag, or give another --out."
            )
        if missing := [name for name in added if name not in columns]:
            raise FacBertError(
                f"{self.path} lacks the column {listing(missing)}, which {model} writes. Give the "
                "--model that it was written with, or another --out."
            )

    def check_unchanged(self) -> None:
        """Somebody may have saved notes in it while the new posts were classified."""
        if not self.path.exists() or version_of(self.path.stat()) != self._version:
            raise FacBertError(f"{self.path} changed during the run, and is left so. Run again.")

    def _check_sheets(self) -> None:
        if self.path.suffix.lower() != ".xlsx":
            return
        from fac_bert.formats.xlsx.workbooks import open_workbook

        with open_workbook(name := str(self.path), PinnedFile(name, self.path)) as book:
            if len(sheets := book.sheetnames) > 1:
                raise FacBertError(
                    f"{self.path} has several sheets ({listing(sheets)}), and an update would "
                    "keep only the results. Move the others to a workbook of their own."
                )

    def _text_columns(self, likeliest: Sequence[str]) -> list[str]:
        columns = self.stream.head.columns
        chosen = (Column("text", name, []) for name in likeliest)
        usual = (Column("text", None, [group]) for group in usual_names(columns)["text"])
        found = [name for each in (*chosen, *usual) for name in each.among(columns)]
        if not found:
            raise FacBertError(
                f"{self.path} has no column {listing(likeliest) or 'of posts'} (found: "
                f"{listing(columns)}). Give the --text-column that it was written with."
            )
        return list(dict.fromkeys(found))

    def _texts(self, table: Table) -> list[str]:
        """Results may join files whose texts are in different columns."""
        first, *others = self.text_columns
        cells = table.cells(first)
        for index, cell in enumerate(cells):
            if type(cell) is not str or not cell:
                row = table.rows[index]
                is_empty = row.get(self._prefix + "status") == "empty"
                options = [cell, *([] if is_empty else map(row.get, others))]
                cells[index] = next((str(c) for c in options if c != "" and not is_missing(c)), "")
        return cells
