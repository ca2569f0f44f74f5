"""The corrections, as a sheet that `train` reads. It is read anew before every change."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from fac_bert.app.correcting.workspace import Workspace
from fac_bert.app.reporting.desk import Labelled
from fac_bert.corpora.copies import copy_groups
from fac_bert.corpora.files import read_file
from fac_bert.corpora.rationales import locate_rationale
from fac_bert.errors import FacBertError
from fac_bert.formats.disk.replacing import writing
from fac_bert.formats.table import Row, Table
from fac_bert.formats.writers import write_table
from fac_bert.platforms.columns import ReadOptions

# With a `suggested_label`, a post that looks like a formula is guarded, and is read back as it was.
COLUMNS = ["text", "label", "rationale", "suggested_label", "held_out"]
HELD_OUT_EVERY = 4


class Sheet:
    def __init__(self, workspace: Workspace) -> None:
        self.workspace, self.path = workspace, workspace.sheet

    def rows(self) -> list[Row]:
        if not self.path.exists():
            return []
        table = read_file(self.path, ReadOptions())
        if not {"text", "label"} <= set(table.columns):
            raise FacBertError(f"{self.path} has lost its column text or label. Put it back.")
        return table.rows

    def corrections(self) -> dict[str, Labelled]:
        return {row["text"]: labelled(row) for row in self.rows() if row["label"]}

    def save(self, post: Labelled, guess: str) -> None:
        rationale = json.dumps([list(span) for span in post.spans]) if post.spans else ""
        answer = {"label": post.label, "rationale": rationale}
        with self._changing() as rows:
            if earlier := next((row for row in rows if row["text"] == post.text), None):
                earlier |= answer
            else:
                side = "yes" if _is_to_hold_out(post.text, rows) else "no"
                rows.append(
                    {"text": post.text, "suggested_label": guess, "held_out": side} | answer
                )

    def forget(self, text: str) -> None:
        with self._changing() as rows:
            rows[:] = [row for row in rows if row["text"] != text]

    @contextmanager
    def _changing(self) -> Iterator[list[Row]]:
        self.workspace.create()
        # A second app may be running.
        with writing(self.path), FileLock(self.path.with_name(".lock")):
            rows = self.rows()
            yield rows
            if rows:
                write_rows(rows, self.path)
            else:
                self.path.unlink(missing_ok=True)


def write_rows(rows: list[Row], path: Path) -> None:
    columns = list(dict.fromkeys([*COLUMNS, *(column for row in rows for column in row)]))
    write_table(Table("the corrections", columns, rows), path)


def labelled(row: Row) -> Labelled:
    try:
        spans = locate_rationale(row["text"], row.get("rationale"))[0]
    except ValueError:  # Someone has edited the text. Training names the row.
        spans = []
    return Labelled(row["text"], row["label"], spans)


def is_held_out(row: Row) -> bool:
    return row.get("held_out") == "yes"


def _is_to_hold_out(text: str, rows: Sequence[Row]) -> bool:
    """Settled once, so that no model is scored on a post that it learned, or on a copy of one."""
    groups = copy_groups([*(row["text"] for row in rows), text])
    first = next(group[0] for group in groups if len(rows) in group)
    if first < len(rows):
        return is_held_out(rows[first])
    return HELD_OUT_EVERY * (sum(map(is_held_out, rows)) + 1) <= len(rows) + 1
