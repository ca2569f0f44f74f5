"""Teaching a finished model's finders a few lessons, while they keep their other answers.

Lessons are one-sided: most say "not a call". Alone, they would teach that nothing is one.
So each step also holds the finders to what they answered before on posts that nobody decided.
"""

import random
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import torch
from torch import Tensor

from fac_bert.corpora.corpus import corpus_of
from fac_bert.corpora.findings import FINDINGS_COLUMN, Findings
from fac_bert.event.lessons import Lesson
from fac_bert.model.blocks import BlockEncoder
from fac_bert.model.finders.finder import Finder
from fac_bert.model.finders.heads import Reading, summed_loss
from fac_bert.model.finders.known import finders_named
from fac_bert.model.processing import NO_TARGET, NO_WORD
from fac_bert.training.steps.batches import Collator
from fac_bert.training.steps.examples import class_examples
from fac_bert.training.steps.finding import finder_terms
from modeling_fac_bert import FacBertModel

BATCH_POSTS = 32
LEAST_STEPS, LEAST_EPOCHS = 300, 10
LEARNING_RATE = 5e-4
KEEPING_WEIGHT = 30.0  # Beside the lessons' loss. A tenth of it lost twice as many real calls.


class Batch(NamedTuple):
    reading: Reading  # The encoder doesn't move, so it reads each post once.
    inputs: dict[str, Tensor]
    before: dict[str, Tensor]


def finders_for(model: FacBertModel, lesson: Lesson) -> list[Finder]:
    """Those of the model's that it has an answer for. A few lessons can't teach a new one."""
    given = {name for name, answer in vars(lesson.findings).items() if answer is not None}
    return [each for each in finders_named(model.config.finders) if given & set(each.answers)]


def adjust_finders(
    model: FacBertModel, lessons: Sequence[Lesson], undecided: Sequence[str], seed: int
) -> None:
    """In place. Only the heads that a lesson is for change."""
    finders = finders_named({f.name for each in lessons for f in finders_for(model, each)})
    model.eval().requires_grad_(False)
    taught = _batches(model, [(each.text, each.findings) for each in lessons])
    kept = _batches(model, [(text, Findings()) for text in undecided])
    if not (taught and finders):
        return
    weights = [w for each in finders for w in model.finders[each.name].parameters()]
    optimizer = torch.optim.Adam([each.requires_grad_() for each in weights], LEARNING_RATE)
    steps = max(LEAST_STEPS, LEAST_EPOCHS * len(taught))
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, 0.0, steps)
    generator = random.Random(f"adjust {seed}")
    lesson_batches, kept_batches = _rounds(taught, generator), _rounds(kept, generator)
    for _ in range(steps):
        loss = _lesson_loss(model, finders, next(lesson_batches))
        if kept:
            loss = loss + KEEPING_WEIGHT * _keeping_loss(model, finders, next(kept_batches))
        optimizer.zero_grad()
        (loss / BATCH_POSTS).backward()
        torch.nn.utils.clip_grad_norm_(weights, 1.0)
        optimizer.step()
        schedule.step()


def _lesson_loss(model: FacBertModel, finders: list[Finder], batch: Batch) -> Any:
    terms = finder_terms(_outputs(model, finders, batch), batch.inputs, model.config)
    return sum(weight * losses.sum() for weight, losses in terms.values())


def _keeping_loss(model: FacBertModel, finders: list[Finder], batch: Batch) -> Any:
    outputs, is_word = _outputs(model, finders, batch), batch.inputs["word_ids"] != NO_WORD
    losses = []
    for name in (name for each in finders for name in (each.output, *each.imitated)):
        targets = batch.before[name].sigmoid()
        if name != "urgency_logits":  # The only one that is of the whole post.
            targets[~is_word] = NO_TARGET
        losses.append(summed_loss(outputs[name], targets).sum())
    return sum(losses)


def _outputs(model: FacBertModel, finders: list[Finder], batch: Batch) -> Any:
    """The other finders' are as they were."""
    outputs = dict(batch.before)
    for finder in finders:
        outputs |= zip(finder.outputs, model.finders[finder.name](batch.reading), strict=True)
    return outputs


def _batches(model: FacBertModel, posts: Sequence[tuple[str, Findings]]) -> list[Batch]:
    block = BlockEncoder(model.tokenizer, model.config)([text for text, _ in posts])
    label = model.config.labels[0]  # An example must have one. No loss here reads it.
    rows = [
        {"text": text, "label": label, "rationale": found.plea, FINDINGS_COLUMN: found.stored()}
        for (text, found), status in zip(posts, block.statuses, strict=True)
        if status == "ok"
    ]
    examples = class_examples(corpus_of(rows), model, use_tagger=False) if rows else []
    examples.sort(key=lambda example: len(example["input_ids"]))
    collate, batches = Collator(model.tokenizer.pad_token_id), []
    names = [name for finder in finders_named(model.config.finders) for name in finder.outputs]
    readings: list[Reading] = []
    head = next(iter(model.finders.values()))
    with head.register_forward_pre_hook(lambda _, given: readings.extend(given)), torch.no_grad():
        for start in range(0, len(examples), BATCH_POSTS):
            tensors = collate(examples[start : start + BATCH_POSTS])
            inputs = {name: tensor.to(model.device) for name, tensor in tensors.items()}
            output = model(**{k: inputs[k] for k in ("input_ids", "attention_mask", "word_ids")})
            batches.append(Batch(readings.pop(), inputs, {name: output[name] for name in names}))
    return batches


def _rounds(batches: list[Batch], generator: random.Random) -> Iterator[Batch]:
    while True:
        yield from generator.sample(batches, len(batches))
