import math

import pytest
import torch

from fac_bert.training.steps.losses import (
    NO_TARGET,
    alignment_loss,
    class_loss,
    inverse_frequency_weights,
    remainder_loss,
    tagging_loss,
    teaching_loss,
)


def test_alignment_of_the_worked_example():
    loss = alignment_loss(torch.tensor([[0.5, 0.5, 0]]), torch.tensor([[1, 0, NO_TARGET]]))
    assert loss.item() == pytest.approx(0.29289, abs=1e-5)


def test_alignment_ignores_scale():
    loss = alignment_loss(torch.tensor([[0.75, 0.25]]), torch.tensor([[0.9, 0.3]]))
    assert loss.item() == pytest.approx(0, abs=1e-6)


def test_tagging_averages_over_a_posts_own_tokens_and_spares_the_unannotated():
    logits = torch.tensor([[0, math.log(3), 9], [5, -5, 9]], requires_grad=True)
    losses = tagging_loss(logits, torch.tensor([[0, 1, NO_TARGET], [NO_TARGET] * 3]))
    assert losses.tolist() == pytest.approx([-(math.log(0.5) + math.log(0.75)) / 2, 0])
    losses.sum().backward()
    assert logits.grad.bool().tolist() == [[True, True, False], [False] * 3]


def test_a_class_weighs_the_inverse_of_its_frequency():
    assert inverse_frequency_weights([0, 1, 0, 1], 2).tolist() == [1, 1]
    weights = inverse_frequency_weights([0, 0, 0, 1], 3)
    assert weights[:2].tolist() == pytest.approx([2 / 3, 2])
    losses = class_loss(torch.zeros(2, 3), torch.tensor([0, 1]), weights)
    assert losses.tolist() == pytest.approx([2 / 3 * math.log(3), 2 * math.log(3)])


def test_label_smoothing_moves_part_of_the_target():
    logits, label = torch.tensor([[math.log(3), 0]]), torch.tensor([0])
    loss = class_loss(logits, label, torch.ones(2), smoothing=0.2)
    assert loss.item() == pytest.approx(-0.9 * math.log(0.75) - 0.1 * math.log(0.25))


def test_the_remainder_loss_is_about_the_words_left_out():
    votes = torch.tensor([[[9.0, 0], [math.log(3), 0], [math.log(3), 0]]]).repeat(2, 1, 1)
    remainder = torch.tensor([[False, True, True], [False, False, False]])
    losses = remainder_loss(votes, remainder, torch.tensor([0, 0]))
    assert losses.tolist() == pytest.approx([math.log(4), 0], abs=1e-3)


def test_teaching_moves_the_learner_alone():
    learner = torch.zeros(1, 2, requires_grad=True)
    teacher = torch.tensor([[2 * math.log(3), 0]], requires_grad=True)
    loss = teaching_loss(learner, teacher)
    assert loss.item() == pytest.approx(4 * (0.75 * math.log(1.5) + 0.25 * math.log(0.5)))
    loss.backward()
    assert teacher.grad is None
    assert learner.grad[0, 0] < 0
