"""Batches of posts with what the teacher made of them, and the loss of doing otherwise."""

from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from fac_bert.inference.hardware import mixed_precision, plain_attention
from fac_bert.inference.labelling import in_blocks
from fac_bert.inference.progress import progress
from fac_bert.model.blocks import INPUTS, BlockEncoder
from fac_bert.model.finders.known import FINDERS, finders_named
from modeling_fac_bert import FacBertModel

BATCH_TOKENS = 2048
TAUGHT = (
    *("logits", "context_logits", "attention_before_cut"),
    *("rationale_logits", "class_rationale_logits"),
    *(name for finder in FINDERS for name in (finder.output, *finder.imitated)),
)
TAGGING_WEIGHT = 4.0

Lesson = dict[str, Tensor]


def prepare_lessons(teacher: FacBertModel, texts: list[str]) -> list[Lesson]:
    """The teacher reads each post once. Its answers are kept in 16 bits, to spare memory."""
    encode, lessons = BlockEncoder(teacher.tokenizer, teacher.config), []
    with (
        progress(len(texts)) as advance,
        torch.no_grad(),
        mixed_precision(teacher.device.type),
        plain_attention(teacher),
    ):
        for block in map(encode, in_blocks(texts)):
            for batch in block.batches(BATCH_TOKENS):
                arrays = block.inputs(batch)
                inputs = {
                    name: torch.from_numpy(arrays[name]).to(teacher.device) for name in INPUTS
                }
                output = teacher(**inputs)
                lessons.append(
                    {name: tensor.int() for name, tensor in inputs.items()}
                    | {name: output[name].half() for name in TAUGHT if name in output}
                )
            advance(len(block.texts))
    return lessons


def lesson_loss(student: FacBertModel, lesson: Lesson) -> Tensor:
    output = student(**{name: lesson[name].long() for name in INPUTS})
    taught = {name: lesson[name].float() for name in TAUGHT if name in lesson}
    attention = taught["attention_before_cut"]
    is_word = lesson["word_ids"] >= 0

    def class_loss(name: str) -> Tensor:
        return cross_entropy(output[name], taught[name].softmax(-1))

    def tagging_loss(name: str, weights: Any) -> Tensor:
        each = binary_cross_entropy_with_logits(
            output[name], taught[name].sigmoid(), reduction="none"
        )
        return TAGGING_WEIGHT * (each * weights).sum() / is_word.sum()

    loss = class_loss("logits") + class_loss("context_logits")
    loss += -(attention * output.attention_before_cut.clamp(min=1e-9).log()).sum(-1).mean()
    loss += tagging_loss("rationale_logits", is_word)
    if "class_rationale_logits" in taught:
        likely = taught["context_logits"].softmax(-1)[:, None]
        loss += tagging_loss("class_rationale_logits", is_word[..., None] * likely)
    for finder in finders_named(student.config.finders):
        if finder.is_per_token:
            loss += tagging_loss(finder.output, is_word[..., None])
        else:
            chances = taught[finder.output].sigmoid()
            loss += 2 * binary_cross_entropy_with_logits(output[finder.output], chances)
        for name in finder.imitated:
            loss += tagging_loss(name, is_word)
    return loss
