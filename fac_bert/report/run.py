"""`fac-bert report`: from posts, results or an event to one page that opens offline."""

import logging
import os
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from fac_bert.cases.case import Case
from fac_bert.cases.records import write_cases
from fac_bert.corpora.language import language_codes
from fac_bert.corpora.sources import Sources, each_source
from fac_bert.errors import FacBertError
from fac_bert.event.file.database import is_event
from fac_bert.event.file.reports import note_report
from fac_bert.event.jobs.gathering import Gathered, read_media
from fac_bert.formats.disk.replacing import is_device, replacing
from fac_bert.formats.writers import check_destination, check_output
from fac_bert.platforms.columns import ReadOptions
from fac_bert.report.contents import Contents, contents_of
from fac_bert.report.geojson import geojson_of
from fac_bert.report.marks import take_marks
from fac_bert.report.page.render import render_page
from fac_bert.report.reading.results import Results, results_of
from fac_bert.report.reading.since import as_reported
from fac_bert.report.reading.sources import Sourcing
from fac_bert.report.settings import open_settings
from fac_bert.store.locating import ModelSource

logger = logging.getLogger(__name__)


def write_report(
    results: Sources,
    *,
    out: str | os.PathLike[str],
    since: str | os.PathLike[str] | datetime | None = None,
    country: str | Sequence[str] | None = None,
    area: str | os.PathLike[str] | None = None,
    gazetteer: str | os.PathLike[str] | None = None,
    cases: str | os.PathLike[str] | None = None,
    geojson: str | os.PathLike[str] | None = None,
    redact: bool = False,
    counts_only: bool = False,
    urgent: Sequence[str] | None = None,
    priority_model: ModelSource | None = None,
    languages: str | Sequence[str] | None = None,
    model: ModelSource | None = None,
    title: str = "Crisis posts",
    prefix: str | None = None,
    time_column: str | Sequence[str] | None = None,
    date_order: str | Sequence[str] | None = None,
    text_column: str | Sequence[str] | None = None,
    encoding: str | None = None,
    split: str | None = None,
    format: str | None = None,
    keep: str | os.PathLike[str] | None = None,
    marks: Sequence[str | os.PathLike[str]] = (),
) -> None:
    """The options are the command's flags, and `keep` is --results."""
    path = Path(out)
    inputs = [*each_source(results), since, gazetteer, area, *marks]
    _check_name(path, "a web page", (".html", ".htm"), inputs)
    if geojson is not None:
        _check_name(Path(geojson), "a GeoJSON file", (".geojson", ".json"), inputs)
    if keep is not None:
        check_destination(Path(keep), [gazetteer, area, *marks])
    if cases is not None:
        _check_cases(Path(cases), inputs, keep, counts_only=counts_only)
    options = ReadOptions(
        text_column=text_column,
        encoding=encoding,
        split=split,
        format=format,
        time_column=time_column,
        date_order=date_order,
    )
    start = since.isoformat() if isinstance(since, datetime) else since and os.fspath(since)
    outputs = [Path(each) for each in (out, geojson, cases) if each is not None]
    is_whole = not (redact or counts_only)
    with ExitStack() as stack:
        settings = open_settings(
            stack,
            country=country,
            area=area,
            gazetteer=gazetteer,
            title=title,
            languages=language_codes(languages or "en"),
            urgent=urgent,
            priority_model=priority_model,
            redacted=redact,
            counts_only=counts_only,
            is_event=any(map(is_event, each_source(results))),
        )
        sourcing = Sourcing(
            stack, results, options, prefix, start or None, Path(keep) if keep else None
        )
        event = sourcing.event
        if marks and not (event and is_whole):
            raise FacBertError("--marks needs an event, and neither --redact nor --counts-only.")
        gathered = sourcing.gather(model)
        taking = partial(take_marks, event, [*map(Path, marks)])

        def write(read: Results, news: str | None) -> Contents:
            own = language_codes(languages or read.languages or "en")
            contents = contents_of(read, news, replace(settings, languages=own), event, taking)
            _write_files(contents, path, geojson, cases)
            return contents

        if _has_typed_before_media(gathered) and not any(map(is_device, outputs)):
            write(results_of(gathered), None)
            logger.info("Wrote %s with the typed posts. Pictures and recordings are next.", path)
        read_media(gathered)
        read = results_of(gathered)
        contents = write(read, sourcing.compare(read.posts, is_whole=is_whole))
        # Last, so that a run that fails leaves its posts new for the next.
        sourcing.keep(gathered, read.posts)
        if event and not counts_only:
            note_report(event, as_reported(read.posts, gathered.last), is_whole=is_whole)
    _tell(
        path,
        contents,
        wants_map=any(each is not None for each in (geojson, country, area, gazetteer)),
    )


def _check_name(path: Path, kind: str, endings: Sequence[str], inputs: Sequence[object]) -> None:
    if path.suffix.lower() not in endings and not is_device(path):
        raise FacBertError(f"{path} is not the name of {kind}. End it in {endings[0]}.")
    check_destination(path, inputs)


def _check_cases(
    path: Path, inputs: Sequence[object], keep: str | os.PathLike[str] | None, *, counts_only: bool
) -> None:
    if counts_only:
        raise FacBertError(
            "--cases quotes posts, and --counts-only has none. Use --redact with it."
        )
    if keep is not None and path.resolve() == Path(keep).resolve():
        raise FacBertError(f"--cases and --results are both {path}. Give them two names.")
    check_output(path, 0)
    check_destination(path, inputs)


def _has_typed_before_media(gathered: Gathered) -> bool:
    """Then a first report has the typed posts, since the others may take an hour."""
    has_work = any(entry.post.media and entry.post.media.load for entry in gathered.unread)
    return has_work and any(entry.post.text for entry in gathered.entries())


def _write_files(
    contents: Contents,
    page: Path,
    geojson: str | os.PathLike[str] | None,
    cases: str | os.PathLike[str] | None,
) -> None:
    if cases is not None and not contents.has_calls:
        raise FacBertError(
            "--cases needs the result column `urgency`, which these results lack. "
            "Classify the posts with the built-in model."
        )
    _write(page, render_page(contents))
    if geojson is not None:
        _write(Path(geojson), [geojson_of(contents)])
    if cases is not None:
        write_cases(sorted(contents.cases, key=Case.order), Path(cases))


def _write(path: Path, pieces: Iterable[str]) -> None:
    with replacing(path) as temporary, temporary.open("wb") as file:
        file.writelines(piece.encode(errors="replace") for piece in pieces)


def _tell(path: Path, contents: Contents, *, wants_map: bool) -> None:
    if wants_map and not (contents.has_places or contents.dots):
        logger.warning(
            "There is nothing to map: the results have no `places` column and no coordinates. "
            "Classify the posts with a model that finds places."
        )
    if contents.redacted and not contents.counts_only:
        logger.warning(
            "--redact removes the names, addresses, coordinates and contact details that it finds, "
            "and may miss some. Outside the team, use --counts-only."
        )
    counts = [
        f"{contents.total.posts:,} posts",
        f"{sum(k.lines for k in contents.kinds):,} without copies",
    ]
    if contents.has_calls:
        calls = contents.total.calls[""]
        counts.append(f"{calls:,} case{'s' * (calls != 1)}")
        if possible := len(contents.cases) - calls:
            counts.append(f"{possible:,} possible call{'s' * (possible != 1)}")
    if contents.since:
        counts.append(f"{sum(line.is_new for line in contents.lines):,} new")
    logger.info("Wrote %s: %s.", path, ", ".join(counts))
