"""`fac-bert report`: from results to one page that opens offline and can be mailed."""

import logging
import os
from collections.abc import Sequence
from itertools import islice
from pathlib import Path

from fac_bert.corpora.labels import irrelevant_label
from fac_bert.corpora.language import language_codes
from fac_bert.corpora.sources import Sources, each_source
from fac_bert.errors import FacBertError
from fac_bert.formats.writers import check_destination, is_device, replacing
from fac_bert.platforms.columns import ReadOptions
from fac_bert.report import redaction
from fac_bert.report.counts import kinds_of
from fac_bert.report.folding import distinct_wordings
from fac_bert.report.lines import Line, lines_of, ranked
from fac_bert.report.page import Contents, render_page
from fac_bert.report.posts import read_results
from fac_bert.report.timeline import timeline_of
from fac_bert.report.urgency import priority_scores, urgent_weights
from fac_bert.store.locating import ModelSource, read_config, read_labels

logger = logging.getLogger(__name__)


def write_report(
    results: Sources,
    *,
    out: str | os.PathLike[str],
    redact: bool = False,
    counts_only: bool = False,
    urgent: Sequence[str] | None = None,
    priority_model: ModelSource | None = None,
    languages: str | Sequence[str] | None = None,
    model: ModelSource | None = None,
    title: str = "Crisis posts",
    prefix: str | None = None,
    time_column: str | None = None,
    date_order: str | None = None,
    text_column: str | Sequence[str] | None = None,
    encoding: str | None = None,
) -> None:
    """Write the report of what `classify` wrote. The options are the command's flags."""
    path = Path(out)
    if path.suffix.lower() not in (".html", ".htm") and not is_device(path):
        raise FacBertError(f"{path} is not the name of a web page. End it in .html.")
    check_destination(path, each_source(results))
    config = read_config(model) if model is not None else {}
    known = language_codes(languages or config.get("languages") or "en")
    options = ReadOptions(text_column=text_column, encoding=encoding)
    posts, labels, sources = read_results(
        results, options, prefix=prefix, time_column=time_column, date_order=date_order
    )
    # A class that no post was given is still one that --urgent may name.
    labels = list(dict.fromkeys([*labels, *(read_labels(model) if model is not None else ())]))
    chosen = urgent_weights(labels, urgent)
    relevant = {label: 1.0 for label in labels if label != irrelevant_label(labels)}
    lines = lines_of(posts, chosen or relevant, known)
    has_probabilities = all(post.probabilities for post in posts if post.status == "ok")
    ranked_by = "probabilities" if has_probabilities else "labels"
    if priority_model is not None and not counts_only:
        ranked_by = "priority"
        _prioritise(lines, priority_model)
    elif not counts_only:
        _warn_of_ranking(has_probabilities, bool(chosen))

    def shown(name: str) -> str:
        return redaction.redact(name)[0] if redact else name

    timeline = timeline_of([post.time for post in posts])
    kinds = kinds_of(lines, labels, chosen, timeline)
    contents = Contents(
        title=shown(title),
        sources=[] if counts_only else [shown(os.path.basename(name)) for name in sources],
        lines=ranked(lines),
        kinds=[kind._replace(name=shown(kind.name)) for kind in kinds],
        timeline=timeline,
        languages=known,
        ranked_by=ranked_by,
        redacted=redact,
        counts_only=counts_only,
    )
    page = render_page(contents)
    with replacing(path) as temporary:
        temporary.write_bytes(page.encode(errors="replace"))
    if redact and not counts_only:
        logger.warning(
            "--redact removes handles, phone numbers, e-mail addresses and links. It leaves names "
            "and street addresses in: to share outside the team, use --counts-only."
        )
    logger.info(
        "Wrote %s: %s posts, %s without copies.", path, f"{len(posts):,}", f"{len(lines):,}"
    )


def _prioritise(lines: Sequence[Line], model: ModelSource) -> None:
    """A line is as urgent as its most urgent wording, since a copy may add a plea to a headline."""
    wordings = [distinct_wordings([post.text for post in line.posts]) for line in lines]
    scores = iter(priority_scores(model, [text for texts in wordings for text in texts]))
    for line, texts in zip(lines, wordings, strict=True):
        known = [score for score in islice(scores, len(texts)) if score is not None]
        line.urgency = max(known, default=line.urgency)


def _warn_of_ranking(has_probabilities: bool, has_urgent_classes: bool) -> None:
    if not has_probabilities:
        logger.warning(
            '"Read first" is ranked by label and confidence. '
            "It ranks better from the results of `classify --probabilities`."
        )
    if not has_urgent_classes:
        logger.warning(
            'No class is known to be urgent, so "Read first" only puts irrelevant posts last. '
            "Name the urgent classes with --urgent."
        )
