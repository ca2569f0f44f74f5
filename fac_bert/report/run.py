"""`fac-bert report`: from posts or results to one page that opens offline and can be mailed."""

import logging
import os
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from fac_bert.corpora.language import language_codes
from fac_bert.corpora.sources import Sources, each_source
from fac_bert.errors import FacBertError
from fac_bert.formats.disk.replacing import is_device, replacing
from fac_bert.formats.writers import check_destination
from fac_bert.platforms.columns import ReadOptions
from fac_bert.report.contents import Contents, Settings, contents_of
from fac_bert.report.page.render import render_page
from fac_bert.report.places.gazetteer import Gazetteer
from fac_bert.report.places.geojson import geojson_of
from fac_bert.report.places.regions import country_codes
from fac_bert.report.reading.raw import with_results
from fac_bert.report.reading.results import Reading, results_of
from fac_bert.report.reading.since import compare, read_earlier
from fac_bert.store.locating import ModelSource, read_config, read_labels

logger = logging.getLogger(__name__)


def write_report(
    results: Sources,
    *,
    out: str | os.PathLike[str],
    since: str | os.PathLike[str] | datetime | None = None,
    country: str | Sequence[str] | None = None,
    gazetteer: str | os.PathLike[str] | None = None,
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
) -> None:
    """Write the report of posts or results. The options are the flags; `keep` is --results."""
    path = Path(out)
    inputs = [*each_source(results), since, gazetteer]
    _check_name(path, "a web page", (".html", ".htm"), inputs)
    if geojson is not None:
        _check_name(Path(geojson), "a GeoJSON file", (".geojson", ".json"), inputs)
    if keep is not None:
        check_destination(Path(keep), [gazetteer])
    settings = Settings(
        title=title,
        languages=language_codes(languages or "en"),
        urgent=urgent,
        priority_model=priority_model,
        countries=[] if country is None else country_codes(country),
        gazetteer=Gazetteer(gazetteer),
        redacted=redact,
        counts_only=counts_only,
    )
    reading = Reading(
        text_column=text_column,
        encoding=encoding,
        prefix=prefix,
        time_columns=_each(time_column),
        date_orders=_each(date_order),
    )
    options = ReadOptions(text_column=text_column, encoding=encoding, split=split, format=format)
    # Before the new results are kept, since they may replace these.
    earlier = None if since is None else read_earlier(since, reading)
    tables, model = with_results(
        results, options, model, prefix, None if keep is None else Path(keep)
    )
    if model is not None and not languages and (known := read_config(model).get("languages")):
        settings = replace(settings, languages=language_codes(known))
    read = results_of(tables, reading)
    # A class that no post was given is still one that --urgent may name.
    labels = [*read.labels, *(read_labels(model) if model is not None else ())]
    read = read._replace(labels=list(dict.fromkeys(labels)))
    compared = None if earlier is None else compare(read.posts, earlier, reading)
    contents = contents_of(read, compared, settings)

    _write(path, render_page(contents))
    if geojson is not None:
        _write(Path(geojson), geojson_of(contents.dots, contents.unplaced, contents.lines))
    _tell(path, contents, wants_map=any(each is not None for each in (geojson, country, gazetteer)))


def _each(given: str | Sequence[str] | None) -> Sequence[str]:
    return [given] if isinstance(given, str) else given or []


def _check_name(path: Path, kind: str, endings: Sequence[str], inputs: Sequence[object]) -> None:
    if path.suffix.lower() not in endings and not is_device(path):
        raise FacBertError(f"{path} is not the name of {kind}. End it in {endings[0]}.")
    check_destination(path, inputs)


def _write(path: Path, text: str) -> None:
    with replacing(path) as temporary:
        temporary.write_bytes(text.encode(errors="replace"))


def _tell(path: Path, contents: Contents, *, wants_map: bool) -> None:
    if wants_map and not (contents.has_places or contents.dots):
        logger.warning(
            "There is nothing to map: the results have no `places` column and no coordinates. "
            "Classify the posts with a model that finds places."
        )
    if contents.redacted and not contents.counts_only:
        logger.warning(
            "--redact removes contact details, coordinates and the addresses that it finds. It "
            "leaves names in, and may miss an address. Outside the team, use --counts-only."
        )
    counts = [f"{contents.total.posts:,} posts", f"{len(contents.lines):,} without copies"]
    if contents.has_calls:
        calls = contents.total.calls[""]
        counts.append(f"{calls:,} call{'s' * (calls != 1)} for help")
    if contents.since:
        counts.append(f"{sum(line.is_new for line in contents.lines):,} new")
    logger.info("Wrote %s: %s.", path, ", ".join(counts))
