"""The student's training loop. Its batches are ready-made, so `Trainer` would add nothing."""

import math
import random

import torch
from tqdm.auto import tqdm

from fac_bert.inference.hardware import fastest_matrix_library
from fac_bert.training.student.design import borrowed_embeddings, new_student
from fac_bert.training.student.lessons import Lesson, lesson_loss
from modeling_fac_bert import FacBertModel

EPOCHS = 5
MIN_STEPS = 300
LEARNING_RATE = 4e-3
WEIGHT_DECAY = 0.05


def fit_student(teacher: FacBertModel, lessons: list[Lesson], seed: int) -> FacBertModel:
    torch.manual_seed(seed)
    generator = random.Random(seed)
    epochs = max(EPOCHS, math.ceil(MIN_STEPS / len(lessons)))
    order = [lesson for _ in range(epochs) for lesson in generator.sample(lessons, len(lessons))]
    # Not in training mode: the student must copy what the teacher does outside it.
    student = new_student(teacher).eval()
    with borrowed_embeddings(student, teacher), fastest_matrix_library(student):
        weights = [weight for weight in student.parameters() if weight.requires_grad]
        optimizer = torch.optim.AdamW(weights, weight_decay=WEIGHT_DECAY, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(
            optimizer, LEARNING_RATE, len(order), pct_start=0.05, cycle_momentum=False
        )
        for lesson in tqdm(order, unit="step", leave=False, delay=2, disable=None):
            lesson_loss(student, lesson).backward()
            torch.nn.utils.clip_grad_norm_(weights, 1.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
    return student
