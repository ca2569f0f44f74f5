"""Events among a job's data. Their labels join its corpus, and the rest adjusts the finders."""

import hashlib
import logging
import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from datasets import Dataset

from fac_bert.corpora.builtin.invented import invented_posts
from fac_bert.corpora.copies import copy_groups
from fac_bert.corpora.corpus import corpus_of, labelled_only, load_corpus, respell_labels
from fac_bert.corpora.named import OTHER_DATA
from fac_bert.errors import FacBertError, listing
from fac_bert.event.file.database import is_event
from fac_bert.event.file.event import open_event
from fac_bert.event.lessons import Lesson, lessons_of, wording_of
from fac_bert.formats.search import plain_name
from fac_bert.inference.predict import predict_texts
from fac_bert.store.companions import carry_companions
from fac_bert.store.folders import record_of
from fac_bert.store.locating import public_name
from fac_bert.training.adjusting import adjust_finders, finders_for
from fac_bert.training.job import Job
from modeling_fac_bert import FacBertModel

logger = logging.getLogger(__name__)

LEAST_LESSONS = 12  # Of labels, and of all the rest together. Fewer would only be learned by heart.
KEPT_POSTS = 600  # Of the events' own undecided posts, and as many invented ones.
HOW_TO_DECIDE = (
    "On the desk, say of more posts whether they are calls, or correct their labels. "
    "To take, finish or dismiss a case teaches nothing."
)


@dataclass(frozen=True)
class Decided:
    """What people have decided in a job's events."""

    names: str
    lessons: list[Lesson]
    undecided: list[str]  # A sample of the other posts.
    other_sources: list[Any]

    @property
    def labelled(self) -> list[Lesson]:
        return [lesson for lesson in self.lessons if lesson.label]

    @property
    def teaches_classes(self) -> bool:
        classes = {plain_name(str(lesson.label)) for lesson in self.labelled}
        return bool(self.other_sources) or (
            len(self.labelled) >= LEAST_LESSONS and len(classes) > 1
        )

    def for_finders(self, model: FacBertModel) -> list[Lesson]:
        return [lesson for lesson in self.lessons if finders_for(model, lesson)]


def decided_in(job: Job) -> Decided | None:
    """None if the job has no event."""
    if not (paths := [Path(source) for source in job.sources if is_event(source)]):
        return None
    lessons, texts = dict[int, Lesson](), dict[int, str]()
    for path in paths:
        with open_event(path) as event:
            lessons |= {wording_of(lesson.text): lesson for lesson in lessons_of(event)}
            rows = event.database.execute("SELECT DISTINCT text FROM posts")
            texts |= {wording_of(text): text for (text,) in rows}
    others = [text for wording, text in texts.items() if wording not in lessons]
    sample = _sample(others, job.seed)
    # To hold a near-copy to its old answer would work against the lesson.
    groups = copy_groups([*sample, *(lesson.text for lesson in lessons.values())])
    undecided = [sample[group[0]] for group in groups if group[-1] < len(sample)]
    sources = [source for source in job.sources if not is_event(source)]
    return Decided(listing(paths), list(lessons.values()), undecided, sources)


def labelled_corpus(job: Job, decided: Decided | None) -> Dataset:
    if decided is None:
        return labelled_only(load_corpus(job.data, job))
    if not decided.teaches_classes:
        raise too_few(decided, None)
    rows = [vars(lesson) | {"findings": None} for lesson in decided.labelled]
    if decided.other_sources:
        rows = [*labelled_only(load_corpus(decided.other_sources, job)).to_list(), *rows]
    return respell_labels(corpus_of(rows), [str(row["label"]) for row in rows])


def too_few(decided: Decided, model: FacBertModel | None) -> FacBertError:
    labels = (
        f"{LEAST_LESSONS} different posts with a corrected label, of two classes or more "
        f"(it has {len(decided.labelled)})"
    )
    if model and model.config.finders:
        remedy = (
            f", or {LEAST_LESSONS} with a verdict or corrected details "
            f"(it has {len(decided.for_finders(model))}). {HOW_TO_DECIDE}"
        )
    else:
        remedy = ". Correct more labels. To learn from other decisions, use --init-from builtin."
    return FacBertError(f"{decided.names} has too few decisions. Training needs {labels}{remedy}")


def teach_finders(model: FacBertModel, decided: Decided, seed: int) -> int:
    """How many posts they learned from."""
    lessons = decided.for_finders(model)
    if len(lessons) < LEAST_LESSONS:
        if unused := sum(lesson.findings.stored() is not None for lesson in decided.lessons):
            logger.warning(
                "The verdicts and details of %d post(s) are not used. That takes %d of them, "
                "and --init-from a model that finds such things, as builtin does.",
                *(unused, LEAST_LESSONS),
            )
        return 0
    logger.info("Learning from the verdicts and details of %d posts.", len(lessons))
    verdicts = {each.text: each.findings.asks for each in lessons if each.findings.asks is not None}
    watched = [*verdicts, *decided.undecided] if verdicts else []
    before = _are_calls(model, watched)
    # An event may have few posts, or one language.
    invented = _sample([post.text for post in invented_posts()], seed)
    adjust_finders(model, lessons, [*decided.undecided, *invented], seed)
    if verdicts:
        both = before, _are_calls(model, watched)
        agreed = (
            sum(a == b for a, b in zip(each, verdicts.values(), strict=False)) for each in both
        )
        logger.info(
            "Of %d verdicts, the model agreed with %d, and now with %d. "
            "Among %d of the other posts, it found %d calls, and now finds %d.",
            *(len(verdicts), *agreed),
            *(len(decided.undecided), *(sum(each[len(verdicts) :]) for each in both)),
        )
    return len(lessons)


def train_finders_alone(model: FacBertModel, job: Job, decided: Decided, folder: Path) -> None:
    """The model's labels, highlights and confidence stay exactly as they were."""
    assert job.init_from is not None
    if decided.labelled:
        logger.warning(
            "The labels of %d post(s) are not used. That takes %d, of two classes or more.",
            *(len(decided.labelled), LEAST_LESSONS),
        )
    seen = ascii([(each.text, each.findings.stored()) for each in decided.for_finders(model)])
    record = {
        "recipe": job.recipe,
        "encoder": record_of(job.init_from).get("encoder", public_name(job.init_from)),
        "init_from": public_name(job.init_from),
        "seed": job.seed,
        "rationale_budget": None,
        "training_posts": 0,
        "training_rationales": 0,
        "training_sha256": hashlib.sha256(seen.encode()).hexdigest(),
        "decided_posts": teach_finders(model, decided, job.seed),
    }
    model.config.corpora = list(dict.fromkeys([OTHER_DATA, *(model.config.corpora or ())]))
    carry_companions(model, record)
    model.save_pretrained(folder)


def _are_calls(model: FacBertModel, texts: list[str]) -> list[bool]:
    return [(each.urgency or 0) > 0.5 for each in predict_texts(model, texts)]


def _sample(texts: list[str], seed: int) -> list[str]:
    return random.Random(f"undecided {seed}").sample(texts, min(KEPT_POSTS, len(texts)))
