"""Files of posts that have no results yet, which the report classifies itself."""

from pathlib import Path
from typing import NamedTuple

from fac_bert.corpora.sources import Sources, open_streams
from fac_bert.errors import FacBertError
from fac_bert.formats.stream import Stream
from fac_bert.formats.table import Table
from fac_bert.inference.engines import EngineChoice
from fac_bert.inference.jobs.bulk import BulkJob
from fac_bert.inference.jobs.rows import added_columns
from fac_bert.platforms.columns import ReadOptions
from fac_bert.store.locating import BUILTIN, ModelSource, read_finders

CLASH_PREFIX = "model_"  # For a file that has a column `status`, say, of its own.


class Classified(NamedTuple):
    tables: list[Table]
    model: ModelSource | None  # That was given or used.


def with_results(
    sources: Sources,
    options: ReadOptions,
    model: ModelSource | None,
    prefix: str | None,
    keep: Path | None,
) -> Classified:
    """Each source as a table of results. `keep` is a file for the rows that are classified here."""
    streams = open_streams(sources, options, usual_split="test")
    if not (raw := [stream for stream in streams if _is_raw(stream)]):
        if keep:
            raise FacBertError("the posts are classified already. Leave out --results.")
        return Classified([stream.whole() for stream in streams], model)
    model = BUILTIN if model is None else model
    # With no urgency, the report ranks by the classes' probabilities.
    engine = EngineChoice(model, probabilities="urgency" not in read_finders(model))
    if prefix is None:
        taken = {column for stream in raw for column in stream.head.columns}
        prefix = "" if taken.isdisjoint(added_columns(engine, "")) else CLASH_PREFIX
    classified = iter(BulkJob(raw, engine, options, prefix).tables(keep))
    return Classified([next(classified) if _is_raw(s) else s.whole() for s in streams], model)


def _is_raw(stream: Stream) -> bool:
    """A file with only some of the result columns is damaged, and is reported as that."""
    return not any(c.endswith(("predicted_label", "rationale_spans")) for c in stream.head.columns)
