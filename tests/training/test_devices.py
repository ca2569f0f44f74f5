"""Settings for devices that this machine lacks. tests/gpu has those that need the real one."""

import pytest
import torch
from datasets import Dataset
from transformers import TrainingArguments

from fac_bert import FacBertModel, FacBertPhase1Trainer, FacBertTrainingArguments
from fac_bert.inference.hardware import without_cudnn_attention
from fac_bert.training.arguments import hardware_settings
from fac_bert.training.job import Job
from fac_bert.training.phases import run_phases
from fac_bert.training.preparing import prepare
from tests import toy


@pytest.mark.parametrize("kind", [FacBertTrainingArguments, TrainingArguments])
def test_several_gpus_leave_a_process_its_batch_and_its_model(kind, encoder, monkeypatch, tmp_path):
    monkeypatch.setattr("torch.cuda.device_count", lambda: 4)
    assert TrainingArguments(tmp_path, per_device_train_batch_size=2).train_batch_size == 8
    settings = {"per_device_train_batch_size": 2, "num_train_epochs": 1, "save_strategy": "no"}
    arguments = kind(tmp_path, dataloader_pin_memory=False, **settings)
    model = FacBertModel.from_encoder(encoder, labels=list(toy.PHRASES))
    trainer = FacBertPhase1Trainer(model, arguments, train_dataset=Dataset.from_list(toy.posts(8)))
    assert trainer.train().global_step == 4
    assert trainer.model_wrapped is model
    assert type(arguments) is kind


def test_both_phases_of_one_model_keep_their_precision(encoder, tmp_path):
    prepared, seen = prepare(Job(data=Dataset.from_list(toy.posts(24)), encoder=encoder)), set()
    model = prepared.model

    def note(layer, _, output):
        if layer.training:
            seen.add((model.config.phase, output.dtype))

    model.context_voter.register_forward_hook(note)
    given = {"bf16": True, "max_steps": 1, "save_strategy": "no"}
    run_phases(prepared, tmp_path, {1: given, 2: given})
    assert seen == {(1, torch.bfloat16), (2, torch.bfloat16)}


@pytest.mark.parametrize(("device", "is_pinned"), [("cuda", True), ("mps", False)])
def test_memory_is_pinned_only_where_it_can_be(monkeypatch, device, is_pinned):
    monkeypatch.setattr("torch.accelerator.is_available", lambda: True)
    monkeypatch.setattr("torch.accelerator.current_accelerator", lambda **_: torch.device(device))
    assert hardware_settings({"bf16": False})["dataloader_pin_memory"] == is_pinned


@pytest.mark.parametrize("precision", ["bf16", "fp16"])
def test_the_launchers_precision_is_among_the_recorded_arguments(monkeypatch, precision):
    monkeypatch.setenv("ACCELERATE_MIXED_PRECISION", precision)
    assert hardware_settings({}).keys() & {"bf16", "fp16"} == {precision}


def test_cudnns_attention_is_given_back_to_the_caller():
    with without_cudnn_attention():
        assert not torch.backends.cuda.cudnn_sdp_enabled()
    assert torch.backends.cuda.cudnn_sdp_enabled()
