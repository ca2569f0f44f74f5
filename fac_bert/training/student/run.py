"""From a teacher and unlabelled posts to a saved student, and how well the two agree."""

import logging
import os
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

from fac_bert import __version__
from fac_bert.corpora.named import OTHER_DATA, corpus_name
from fac_bert.corpora.sources import Sources, each_source, open_streams
from fac_bert.errors import FacBertError, check_seed
from fac_bert.formats.stream import Stream
from fac_bert.inference.hardware import to_best_device
from fac_bert.inference.labelling import Labeller, in_blocks
from fac_bert.inference.torch_backend import TorchBackend
from fac_bert.model.blocks import BlockEncoder
from fac_bert.model.folder import write_companions
from fac_bert.platforms.columns import ReadOptions
from fac_bert.store.companions import companions_of
from fac_bert.store.folders import check_derived_folder, distillation_of, record_of, staged
from fac_bert.store.loading import load_classifier
from fac_bert.store.locating import ModelSource, public_name
from fac_bert.training.student.agreement import agreement
from fac_bert.training.student.fitting import fit_student
from fac_bert.training.student.lessons import prepare_lessons
from fac_bert.training.student.pool import sample_distinct, set_aside, with_variations
from modeling_fac_bert import FacBertModel

logger = logging.getLogger(__name__)

EXAMPLES = 100_000
EXAMPLE_CHARACTERS = 200
MIN_POSTS = 50
FEW_POSTS = 3000
MAX_VARIATIONS = 30  # Of each post. More of them teach little that is new.


def distill(
    posts: Sources,
    *,
    model: ModelSource,
    out: str | os.PathLike[str],
    options: ReadOptions,
    examples: int = EXAMPLES,
    seed: int = 0,
    overwrite: bool = False,
) -> dict[str, Any]:
    """Save a student of `model` in `out`, and return the record that is saved with it."""
    check_seed(seed)
    if examples < MIN_POSTS:
        raise FacBertError(f"--examples is {examples}. Give {MIN_POSTS} or more.")
    folder = Path(out)
    check_derived_folder(folder, model, overwrite=overwrite)
    streams = open_streams(posts, options, usual_split="train")
    for stream in streams:
        stream.check_texts(options.text_column)
    teacher = to_best_device(load_classifier(model)).float().eval()
    texts = sample_distinct(_readable(streams, options, teacher), examples, seed)
    learned, aside = set_aside(texts, seed)
    _check_count(len(learned) + len(aside), is_sample=len(texts) == examples)
    # Time and memory go with the amount of text, so a long post counts as several examples.
    room = examples * min(1, EXAMPLE_CHARACTERS / fmean(map(len, learned)))
    learned = learned[: max(MIN_POSTS, round(room))]
    varied = with_variations(learned, min(round(room), MAX_VARIATIONS * len(learned)), seed)

    with staged(folder, overwrite=overwrite) as staging:
        by_teacher = Labeller(TorchBackend(teacher)).label(aside)
        made = f"{len(varied) - len(learned):,}"
        logger.info("The teacher reads %s posts and %s variations.", f"{len(learned):,}", made)
        lessons = prepare_lessons(teacher, varied)
        logger.info("Training the student.")
        student = fit_student(teacher, lessons, seed)
        names = map(corpus_name, each_source(posts))
        student.config.corpora = list(
            dict.fromkeys([*(teacher.config.corpora or [OTHER_DATA]), *names])
        )
        student.save_pretrained(staging)
        taught = record_of(model) or distillation_of(model)
        record = {
            "fac_bert_version": __version__,
            "teacher": public_name(model),
            "encoder": taught.get("encoder"),
            "seed": seed,
            "posts": len(learned),
            "examples": len(varied),
            "agreement": agreement(aside, by_teacher, Labeller(TorchBackend(student)).label(aside)),
        }
        write_companions(companions_of(student, distillation=record), staging)
    logger.info("Saved the student in %s.", out)
    return record


def _readable(streams: list[Stream], options: ReadOptions, teacher: FacBertModel) -> Iterator[str]:
    encode = BlockEncoder(teacher.tokenizer, teacher.config)
    tables = (table for stream in streams for table in stream.blocks())
    for texts in in_blocks(text for table in tables for text in table.texts(options.text_column)):
        pairs = zip(texts, encode(texts).statuses, strict=True)
        yield from (text for text, status in pairs if status == "ok" and text.split())


def _check_count(posts: int, *, is_sample: bool) -> None:
    remedy = f"Give {FEW_POSTS:,} or more if you can. They need no labels."
    if is_sample:
        remedy = "Raise --examples, which limits how many are taken."
    if posts < MIN_POSTS:
        raise FacBertError(
            f"only {posts} posts can be read and are not copies of one another, and a student "
            f"needs {MIN_POSTS}. {remedy}"
        )
    if posts < FEW_POSTS:
        logger.warning(
            "A student learns few words from %s posts, copies aside. %s", f"{posts:,}", remedy
        )
