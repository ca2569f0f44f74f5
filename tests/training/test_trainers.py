import copy
import math

import pytest
import torch
from datasets import Dataset
from transformers import TrainerCallback, TrainingArguments

from fac_bert import (
    FacBertError,
    FacBertModel,
    FacBertPhase1Trainer,
    FacBertPhase2Trainer,
    FacBertTrainingArguments,
)
from fac_bert.training.arguments import hardware_settings
from fac_bert.training.recipes import RECIPES
from fac_bert.training.steps.rates import set_dropout
from tests import toy

TRAINERS = [FacBertPhase1Trainer, FacBertPhase2Trainer]
EVERY_PART = {"encoder", "tagger", "attention_scorer", "context_voter", "token_voter"}
POSTS = Dataset.from_list(toy.posts(16))


@pytest.fixture
def new_model(encoder):
    def build(recipe="default"):
        torch.manual_seed(0)
        return FacBertModel.from_encoder(
            encoder, labels=list(toy.PHRASES), **RECIPES[recipe].config
        )

    return build


@pytest.fixture
def arguments(tmp_path):
    def build(**settings):
        usual = {"use_cpu": True, "max_steps": 2, "save_strategy": "no", "logging_steps": 1}
        return FacBertTrainingArguments(tmp_path, **usual | settings)

    return build


class Gradients(TrainerCallback):
    def on_pre_optimizer_step(self, args, state, control, model, **kwargs):
        self.found = {n: w.grad.clone() for n, w in model.named_parameters() if w.grad is not None}


@pytest.mark.parametrize("trainer", TRAINERS)
def test_accumulation_gives_the_gradients_of_one_large_batch(trainer, new_model, arguments):
    def gradients(batch_size):
        model, recorder = new_model(), Gradients()
        set_dropout(model, 0.0)
        args = arguments(
            max_steps=1,
            max_grad_norm=0,
            per_device_train_batch_size=batch_size,
            gradient_accumulation_steps=16 // batch_size,
            tagging_weight=1.0,
            context_weight=1.0,
        )
        trainer(model, args, train_dataset=POSTS, callbacks=[recorder]).train()
        return recorder.found

    whole = gradients(16)
    assert whole["tagger.output.weight"].any()
    torch.testing.assert_close(gradients(4), whole, atol=1e-6, rtol=1e-4)


@pytest.mark.parametrize(
    ("trainer", "recipe", "expected"),
    [
        (FacBertPhase1Trainer, "paper", {"encoder", "tagger"}),
        (FacBertPhase1Trainer, "default", EVERY_PART),
        (FacBertPhase2Trainer, "paper", {"encoder", "attention_scorer", "context_voter"}),
        (FacBertPhase2Trainer, "default", EVERY_PART),
    ],
)
def test_each_phase_moves_its_own_parts_only(trainer, recipe, expected, new_model, arguments):
    model = new_model(recipe)
    before = copy.deepcopy(model.state_dict())
    settings = RECIPES[recipe].arguments | RECIPES[recipe].phases[TRAINERS.index(trainer) + 1]
    trainer(model, arguments(**settings), train_dataset=POSTS).train()
    moved = {name for name, value in model.state_dict().items() if not value.equal(before[name])}
    assert {name.split(".")[0] for name in moved} == expected
    assert ("encoder.embeddings.word_embeddings.weight" in moved) == (recipe == "paper")


def test_the_loss_is_the_weighted_sum_of_its_logged_parts(new_model, arguments):
    added = {"alignment": 0.5, "tagging": 2, "context": 0.25, "teaching": 30, "remainder": 4}
    args = arguments(**{f"{name}_weight": weight for name, weight in added.items()})
    trainer = FacBertPhase2Trainer(new_model(), args, train_dataset=POSTS)
    trainer.train()
    weights = {f"{name}_loss": weight for name, weight in (added | {"class": 1}).items()}
    for log in trainer.state.log_history[:2]:
        assert log["loss"] == pytest.approx(sum(log[k] * v for k, v in weights.items()), abs=1e-3)


def test_the_heads_have_their_own_learning_rate(new_model, arguments):
    model = new_model()
    args = arguments(learning_rate=1e-5, head_learning_rate=1e-2)
    groups = FacBertPhase1Trainer(model, args, train_dataset=POSTS).create_optimizer().param_groups
    rates = {weight: group["lr"] for group in groups for weight in group["params"]}
    assert {rates[weight] for weight in model.encoder.parameters()} == {1e-5}
    assert {rates[weight] for weight in model.tagger.parameters()} == {1e-2}


def test_each_layer_learns_more_slowly_than_the_one_above(tmp_path, arguments):
    encoder = toy.save_encoder(tmp_path / "deep", num_hidden_layers=3)
    model = FacBertModel.from_encoder(encoder, labels=list(toy.PHRASES))
    args = arguments(learning_rate=8.0, layer_rate_decay=0.5)
    groups = FacBertPhase1Trainer(model, args, train_dataset=POSTS).create_optimizer().param_groups
    rates = {weight: group["lr"] for group in groups for weight in group["params"]}
    parts = [model.encoder.embeddings, *model.encoder.encoder.layer, model.tagger]
    assert [{rates[w] for w in part.parameters()} for part in parts] == [{1}, {2}, {4}, {8}, {8}]


def test_tokens_are_masked_in_training_only_and_never_the_edges(new_model, arguments):
    model, seen = new_model(), {True: [], False: []}
    model.register_forward_pre_hook(
        lambda module, _, inputs: seen[module.training].append(inputs["input_ids"]),
        with_kwargs=True,
    )
    trainer = FacBertPhase1Trainer(model, arguments(token_dropout=1.0), train_dataset=POSTS)
    trainer.train()
    trainer.evaluate(POSTS)
    tokenizer = model.tokenizer
    edges = {tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.pad_token_id}
    assert set(seen[True][0].flatten().tolist()) == edges | {tokenizer.mask_token_id}
    assert not any(tokenizer.mask_token_id in batch for batch in seen[False])


def test_class_losses_do_not_reach_the_tagger(new_model):
    model = new_model().train()
    inputs = model.tokenizer(["footbridge gone near the market"], return_tensors="pt")
    model(**inputs, labels=torch.tensor([1])).loss.backward()
    assert all(weight.grad is None for weight in model.tagger.parameters())


def test_phase_1_without_class_losses_needs_no_known_label(encoder, arguments):
    model = FacBertModel.from_encoder(encoder, labels=["some", "other"])
    assert FacBertPhase1Trainer(model, arguments(), train_dataset=POSTS).train().global_step == 2


def test_posts_without_a_rationale_do_not_dilute_phase_1(new_model, arguments):
    rows = [row | {"rationale": None} for row in toy.posts(19)] + toy.posts(1)
    losses = []
    for data in (rows, rows[-1:]):
        trainer = FacBertPhase1Trainer(
            new_model(), arguments(), train_dataset=Dataset.from_list(data)
        )
        losses.append(trainer.train().training_loss)
    assert losses[0] == losses[1] == pytest.approx(math.log(2), abs=0.1)


def test_the_papers_phase_1_has_as_many_steps_with_few_rationales(new_model, arguments):
    rows = [row | ({"rationale": None} if at > 1 else {}) for at, row in enumerate(toy.posts(16))]

    def trained(batch_size, **settings):
        model, recorder = new_model("paper"), Gradients()
        set_dropout(model, 0.0)
        args = arguments(
            max_steps=-1, num_train_epochs=1, per_device_train_batch_size=batch_size, **settings
        )
        posts = Dataset.from_list(rows)
        trainer = FacBertPhase1Trainer(model, args, train_dataset=posts, callbacks=[recorder])
        steps = trainer.train().global_step
        assert all(weight.isfinite().all() for weight in model.parameters())
        return steps, recorder.found

    published = {"keep_unannotated": RECIPES["paper"].phases[1]["keep_unannotated"]}
    assert (trained(2)[0], trained(2, **published)[0]) == (1, 8)
    torch.testing.assert_close(trained(16, **published), trained(16), atol=1e-6, rtol=1e-4)


def test_phase_1_needs_a_rationale(new_model, arguments):
    with pytest.raises(FacBertError, match="no training post has a rationale"):
        FacBertPhase1Trainer(
            new_model(), arguments(), train_dataset=POSTS.remove_columns("rationale")
        )


def test_a_long_post_is_learned_from_the_window_with_its_rationale(new_model, arguments):
    row = {"text": "rain again " * 90 + "road collapsed", "label": "roads"}
    model, data = new_model(), Dataset.from_list([row | {"rationale": "road collapsed"}])
    [example] = FacBertPhase2Trainer(model, arguments(), train_dataset=data).train_dataset
    pairs = zip(example["input_ids"], example["rationale_targets"], strict=True)
    assert (
        model.tokenizer.decode([token for token, target in pairs if target == 1])
        == "road collapsed"
    )


def test_evaluation_without_rationales_gives_class_scores(model, tmp_path):
    args = TrainingArguments(tmp_path, use_cpu=True, train_sampling_strategy="group_by_length")
    trainer = FacBertPhase2Trainer(model, args, eval_dataset=POSTS.remove_columns("rationale"))
    scores = trainer.evaluate()
    assert scores["eval_macro_f1"] == 1
    assert scores["eval_loss"] > 0
    assert "eval_token_f1" not in scores
    assert trainer.evaluate({"annotated": POSTS})["eval_annotated_token_f1"] > 0.9


@pytest.mark.parametrize(
    ("has_gpu", "has_bf16", "given", "expected"),
    [
        (True, True, {}, {"bf16"}),
        (True, False, {}, {"fp16"}),
        (True, True, {"bf16": False}, set()),
        (True, False, {"use_cpu": True}, {"use_cpu"}),
        (False, True, {}, {"use_cpu", "bf16"}),
        (False, False, {}, {"use_cpu"}),
    ],
)
def test_mixed_precision_follows_the_hardware(monkeypatch, has_gpu, has_bf16, given, expected):
    monkeypatch.delenv("ACCELERATE_MIXED_PRECISION", raising=False)
    monkeypatch.setattr("torch.accelerator.is_available", lambda: has_gpu)
    monkeypatch.setattr("torch.accelerator.current_accelerator", lambda **_: torch.device("cuda"))
    monkeypatch.setattr("torch.cuda.is_bf16_supported", lambda **_: has_bf16)
    monkeypatch.setattr("torch.cpu.get_capabilities", lambda: {"avx512_bf16": has_bf16})
    settings = hardware_settings(given)
    assert {name for name in ("use_cpu", "bf16", "fp16") if settings.get(name)} == expected
