"""One upload to its results and its report."""

from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from fac_bert.errors import FacBertError
from fac_bert.event.answers import Model, insisting
from fac_bert.event.jobs.bulk import BulkJob
from fac_bert.event.jobs.uploads import TIME_COLUMN, Upload
from fac_bert.formats.readers import extension_of
from fac_bert.inference.engines import EngineChoice
from fac_bert.report.run import write_report
from fac_bert.store.locating import ModelSource

# Each way of sharing, and what it adds to the report's name.
WHOLE, REDACTED, COUNTS = "Every post, whole", "No contact details or addresses", "Counts only"
SHARING = {WHOLE: "", REDACTED: "-redacted", COUNTS: "-counts"}
MAX_STEM_BYTES = 120  # File systems allow 255, and more is added to a stem.


def results_and_report(
    upload: Upload,
    model: ModelSource,
    folder: Path,
    sharing: str,
    urgent: Sequence[str],
    prefix: str,
) -> Iterator[Path]:
    """Each file, once it is written in `folder`."""
    upload.examine()
    if upload.problem:
        raise FacBertError(upload.problem)
    stream, stem = upload.open_with_time(), _stem(upload.path.name)
    columns = stream.head.columns
    prefix = prefix or _free_prefix(columns, model)
    results = folder / f"{stem}-results.xlsx"
    engine = EngineChoice(model, probabilities=True)
    BulkJob([stream], engine, upload.choice.options, prefix).write(results)
    yield results
    page = folder / f"{stem}-report{SHARING[sharing]}.html"
    write_report(
        [results],
        out=page,
        model=model,
        # A file that already has results needs to be told which are the new ones.
        prefix=prefix if any(each.endswith("predicted_label") for each in columns) else None,
        title="Crisis posts",
        urgent=urgent or None,
        redact=sharing == REDACTED,
        counts_only=sharing == COUNTS,
        text_column=upload.text_column,
        time_column=TIME_COLUMN if upload.choice.time_column else None,
        # Where a file's dates are in no doubt, either order reads them alike.
        date_order=[upload.choice.date_order or upload.shown_order or "day-first"],
    )
    yield page


def _stem(name: str) -> str:
    stem = name[: len(name) - len(extension_of(name) or "")] or "posts"
    return stem.encode()[:MAX_STEM_BYTES].decode(errors="ignore")


def _free_prefix(taken: Sequence[str], model: ModelSource) -> str:
    prefixes = ({0: "", 1: "model_"}.get(number, f"model{number}_") for number in count())
    added = insisting(Model.at(model).columns(probabilities=True))
    return next(each for each in prefixes if not any(each + name in taken for name in added))
