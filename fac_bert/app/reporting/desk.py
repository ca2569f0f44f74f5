"""What one visitor has dropped and chosen, and the results and report that are made of it."""

import shutil
import tempfile
import weakref
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from fac_bert.app.models import ModelInUse
from fac_bert.app.reporting.names import joint_stem, stem_of
from fac_bert.app.reporting.uploads import TIME_COLUMN, Upload
from fac_bert.app.watching import Tell
from fac_bert.errors import FacBertError
from fac_bert.event.answers import Model, insisting
from fac_bert.event.jobs.bulk import BulkJob
from fac_bert.formats.stream import Stream
from fac_bert.formats.table import Row, Table
from fac_bert.formats.writers import RowWriter, check_output, row_writer
from fac_bert.inference.engines import EngineChoice
from fac_bert.model.processing import Span
from fac_bert.platforms.times.parsing import read_time
from fac_bert.report.run import write_report
from fac_bert.store.locating import read_finders

# Each way of sharing, and what it adds to a download's name.
WHOLE, REDACTED, COUNTS = "Every post, whole", "No contact details or addresses", "Counts only"
SHARING = {WHOLE: "", REDACTED: "-redacted", COUNTS: "-counts"}
TITLE = "Crisis posts"


class Settings(NamedTuple):
    sharing: str = WHOLE
    title: str = ""
    country: str | None = None
    since_time: str = ""
    since_results: str | None = None
    urgent: Sequence[str] = ()


class Labelled(NamedTuple):
    text: str
    label: str
    spans: Sequence[Span]


class Folder:
    """It is removed once nothing refers to it, so that old posts don't pile up."""

    def __init__(self, parent: Path) -> None:
        self.path = Path(tempfile.mkdtemp(dir=parent))
        weakref.finalize(self, shutil.rmtree, self.path, ignore_errors=True)


class Classified(NamedTuple):
    folder: Folder
    path: Path
    guesses: list[Labelled]


class Report(NamedTuple):
    folder: Folder
    page: Path
    map: Path | None


@dataclass
class Desk:
    uploads: list[Upload] = field(default_factory=list)
    settings: Settings = field(default_factory=Settings)
    # By all that went into them, so that another kind of report needn't classify again.
    results: dict[Hashable, Classified] = field(default_factory=dict)
    report: Report | None = None
    changes: int = 0  # Work that was begun before a change is out of date.

    def changed(self) -> None:
        self.changes += 1
        self.report = None

    def add(self, path: Path) -> None:
        """A file of the same name is a newer export, and takes the place of the older."""
        upload = Upload(path)
        upload.examine()
        self.uploads = [*(each for each in self.uploads if each.path.name != path.name), upload]

    def guesses(self) -> list[Labelled]:
        return [guess for results in self.results.values() for guess in results.guesses]


def classify_uploads(
    desk: Desk, model: ModelInUse, served: Path, tell: Tell, prefix: str | None = None
) -> tuple[dict[Hashable, Classified], str | None]:
    """Each file's results, and their prefix if the report must be told it."""
    uploads = list(desk.uploads)
    if not uploads:
        raise FacBertError("drop a file of posts first.")
    tell("Reading the files", None)
    if problem := next((upload.problem for upload in uploads if upload.problem), None):
        raise FacBertError(problem)
    streams = [upload.open_with_time() for upload in uploads]
    engine = EngineChoice(model.source, probabilities=True)
    prefix = prefix or _free_prefix(streams, engine)
    results: dict[Hashable, Classified] = {}
    for upload, stream in zip(uploads, streams, strict=True):
        name = f"{stem_of(upload, uploads)}{'-retrained' * model.is_retrained}-results.xlsx"
        key = upload.key, upload.choice, model.changes, prefix, name
        job = BulkJob([stream], engine, upload.choice.options, prefix)
        results[key] = desk.results.get(key) or _classified(job, Folder(served), name, tell)
    has_runs = any(c.endswith("predicted_label") for s in streams for c in s.head.columns)
    return results, prefix if has_runs else None


def _free_prefix(streams: Sequence[Stream], engine: EngineChoice) -> str:
    taken = {column for stream in streams for column in stream.head.columns}
    prefixes = ({0: "", 1: "model_"}.get(number, f"model{number}_") for number in count())
    added = insisting(Model.at(engine.model).columns(probabilities=True))
    return next(each for each in prefixes if taken.isdisjoint(each + name for name in added))


def _classified(job: BulkJob, folder: Folder, name: str, tell: Tell) -> Classified:
    path, (column,), guesses, done = folder.path / name, job.text_columns, list[Labelled](), 0
    source = job.streams[0].head.name

    def advance(write: RowWriter, rows: Sequence[Row]) -> None:
        nonlocal done
        write(rows)
        done += len(rows)
        for row in rows:
            if (label := row[f"{job.prefix}predicted_label"]) is not None:
                spans = [(start, end) for start, end in row[f"{job.prefix}rationale_spans"]]
                guesses.append(Labelled(str(row[column]), label, spans))
        step = f"Classifying {source}: {done:,} of {job.count:,} posts"
        tell(step, done / job.count)

    @contextmanager
    def writer(head: Table, tables: Callable[[], Iterable[Table]]) -> Iterator[RowWriter]:
        with row_writer(path, head, tables) as write:
            yield partial(advance, write)

    check_output(path, job.count)
    tell(f"Classifying {source}", None)
    job.fill(path, job.layout(path), writer, resume=False)
    return Classified(folder, path, guesses)


def report_of(
    uploads: Sequence[Upload],
    results: Sequence[Path],
    settings: Settings,
    model: ModelInUse,
    served: Path,
    prefix: str | None,
) -> Report:
    folder, since = Folder(served), since_of(settings)
    stem = joint_stem(uploads) + "-retrained" * model.is_retrained
    kind = "-with-changes" * (since is not None) + SHARING[settings.sharing]
    page, dots = folder.path / f"{stem}-report{kind}.html", None
    if "places" in read_finders(model.source):
        dots = folder.path / f"{stem}-map{kind}.geojson"
    # Where a file's dates are in no doubt, either order reads them alike.
    orders = [each.choice.date_order or each.shown_order or "day-first" for each in uploads]
    texts = {upload.text_column for upload in uploads}
    write_report(
        list(results),
        out=page,
        geojson=dots,
        model=model.source,
        prefix=prefix,
        title=settings.title.strip() or TITLE,
        since=since,
        country=settings.country or None,
        urgent=settings.urgent or None,
        redact=settings.sharing == REDACTED,
        counts_only=settings.sharing == COUNTS,
        text_column=texts.pop() if len(texts) == 1 and not settings.since_results else None,
        time_column=TIME_COLUMN if any(each.choice.time_column for each in uploads) else None,
        date_order=orders,
    )
    return Report(folder, page, dots)


def since_of(settings: Settings) -> Path | datetime | None:
    """What is typed is only ever a time, and never the name of a file on the server."""
    typed = settings.since_time.strip()
    if typed and settings.since_results:
        raise FacBertError("give “New since” a time or the earlier results, and not both.")
    if not typed:
        return Path(settings.since_results) if settings.since_results else None
    if (time := read_time(typed)) is None:
        raise FacBertError("write “New since” as in 2031-03-14 18:00.")
    return time.at
