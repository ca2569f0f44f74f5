"""`fac-bert audit`: from posts and a saved model to `audit.json` and `audit.html`."""

import json
import logging
import random
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from datasets import Dataset

from fac_bert.audit.cases import Subject
from fac_bert.audit.conclusion import conclusion
from fac_bert.audit.controls import plan_retraining, run_controls
from fac_bert.audit.findings import against_people, examine
from fac_bert.audit.page import render_page
from fac_bert.audit.urgency import examine_urgency
from fac_bert.audit.verdicts import verdicts
from fac_bert.corpora.corpus import load_corpus, respell_labels, with_column
from fac_bert.corpora.sources import Source
from fac_bert.errors import FacBertError, check_seed, listing
from fac_bert.formats.disk.replacing import replacing
from fac_bert.formats.writers import check_destination
from fac_bert.inference.hardware import to_best_device, use_fastest_matrix_library
from fac_bert.inference.predict import predict_texts
from fac_bert.platforms.columns import ReadOptions
from fac_bert.store.card.audit_section import add_verdicts
from fac_bert.store.loading import load_classifier
from fac_bert.store.locating import ModelSource, public_name
from fac_bert.training.job import Job

logger = logging.getLogger(__name__)

REPORT_VERSION = 1


def audit(
    data: Sequence[Source],
    *,
    model: ModelSource,
    out: Path,
    max_posts: int = 200,
    quick: bool = False,
    seed: int = 0,
    controls: Sequence[Source] = (),
    control_seeds: int = 2,
    encoder: str | None = None,
    rationales_from: str | None = None,
    validation_data: str | None = None,
    **reading: Any,
) -> dict[str, Any]:
    """Run the tests, write both files into `out`, and return what `audit.json` holds."""
    check_seed(seed)
    for flag, count in (("--max-posts", max_posts), ("--control-seeds", control_seeds)):
        if count < 1:
            raise FacBertError(f"{flag} is {count}. Give a number above 0.")
    for name in ("audit.json", "audit.html"):
        check_destination(out / name, [*data, *controls])
    options = ReadOptions(**reading)
    corpus = load_corpus(data, options, usual_split="test", may_lack_labels=True)
    subject = Subject(to_best_device(load_classifier(model)))
    use_fastest_matrix_library(subject.model)
    config = subject.config
    corpus = _with_the_models_labels(corpus, config.labels)
    texts, gold, rationales = (corpus[column][:] for column in ("text", "label", "rationale"))
    sample, skipped = _sample(texts, subject, max_posts, seed)
    retraining = None
    if controls:
        for flag in ("split", "format"):  # They describe the audited data.
            reading.pop(flag, None)
        job = Job(
            data=controls,
            validation_data=validation_data,
            encoder=encoder,
            rationales_from=rationales_from,
            **reading,
        )
        retraining = plan_retraining(Path(model), config, job)

    if not quick:
        logger.info("Running every test. --quick skips the slowest, and concludes the same.")
    rows = sorted({*sample, *(row for row in range(len(texts)) if gold[row] or rationales[row])})
    predictions = dict(
        zip(rows, predict_texts(subject.model, [texts[r] for r in rows]), strict=True)
    )
    cases = subject.cases({row: predictions[row] for row in sample})
    findings = examine(subject, cases, [gold[row] for row in sample], quick=quick, seed=seed)
    report: dict[str, Any] = {
        "report_version": REPORT_VERSION,
        "model": {
            "name": public_name(model),
            **{k: getattr(config, k) for k in ("labels", "irrelevant_label", "temperature")},
        },
        "posts": {"given": len(texts), "audited": len(cases), "skipped_as_not_ok": skipped},
        "settings": {"max_posts": max_posts, "quick": quick, "seed": seed},
        "conclusion": None,
        "verdicts": [],
        **findings.figures,
        **against_people(corpus, predictions, config.irrelevant_label),
        "urgency": examine_urgency(subject.model, texts, max_posts, quick=quick, seed=seed),
        "controls": None,
    }
    if retraining:
        relevant = [case for case, keep in zip(cases, findings.is_relevant, strict=True) if keep]
        report["controls"] = run_controls(
            retraining, relevant, list(predictions.values()), [gold[r] for r in rows], control_seeds
        )
    report["verdicts"] = verdicts(report)
    report["conclusion"] = conclusion(report)
    for name, content in (
        ("audit.html", render_page(report, findings)),
        ("audit.json", json.dumps(report, indent=2, allow_nan=False) + "\n"),
    ):
        with replacing(out / name) as temporary:
            temporary.write_text(content, encoding="utf-8", errors="replace")
    add_verdicts(model, report)
    return report


def _with_the_models_labels(corpus: Dataset, known: list[str]) -> Dataset:
    corpus = respell_labels(corpus, known)
    found = set(corpus["label"][:]) - {None}
    if found and found.isdisjoint(known):
        logger.warning(
            "None of the labels (%s) is one of the model's, so the posts count as unlabelled.",
            listing(sorted(found)),
        )
        return with_column(corpus, "label", [None] * len(corpus))
    if unknown := sorted(found.difference(known)):
        logger.warning("The model has no class %s: such posts count as errors.", listing(unknown))
    return corpus


def _sample(texts: list[str], subject: Subject, size: int, seed: int) -> tuple[list[int], int]:
    """The rows of up to `size` readable posts, and how many others were drawn on the way."""
    rows, skipped = list[int](), 0
    for row in random.Random(seed).sample(range(len(texts)), len(texts)):
        if subject.encode([texts[row]]).statuses != ["ok"]:
            skipped += 1
            continue
        rows.append(row)
        if len(rows) == size:
            break
    if not rows:
        raise FacBertError(
            "the model can read none of the posts. Check --text-column, and their language."
        )
    return sorted(rows), skipped
