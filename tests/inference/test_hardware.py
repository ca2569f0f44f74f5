import pytest
import torch

from fac_bert.inference import hardware
from fac_bert.inference.export.check import random_batch


def logits_and_gradients(model):
    batch = {name: torch.from_numpy(ids) for name, ids in random_batch(model, 3, 12).items()}
    model.zero_grad()
    logits = model(**batch).logits
    logits.square().sum().backward()
    return logits, {n: w.grad for n, w in model.named_parameters() if w.grad is not None}


def test_the_other_matrix_library_gives_the_same_numbers_and_is_put_away(model, monkeypatch):
    monkeypatch.setattr(hardware, "_mkl_is_slow", lambda: True)
    expected = logits_and_gradients(model)
    with hardware.fastest_matrix_library(model):
        assert type(model.context_voter) is not torch.nn.Linear
        found = logits_and_gradients(model)
    assert type(model.context_voter) is torch.nn.Linear
    torch.testing.assert_close(found, expected, atol=1e-3, rtol=1e-3)


@pytest.mark.parametrize(
    ("name", "has_avx512", "is_changed"),
    [("AMD EPYC", True, True), ("AMD Ryzen 5", False, False), ("Intel Xeon", True, False)],
)
def test_the_other_matrix_library_is_used_only_where_it_is_faster(
    model, monkeypatch, name, has_avx512, is_changed
):
    processor = {"cpu_name": name, "avx512_f": has_avx512}
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: processor)
    for library in (torch.backends.mkl, torch.backends.mkldnn):
        monkeypatch.setattr(library, "is_available", lambda: True)
    with hardware.fastest_matrix_library(model):
        assert (type(model.context_voter) is not torch.nn.Linear) == is_changed


def test_plain_attention_gives_the_same_numbers_and_is_put_away(model):
    expected = logits_and_gradients(model)
    with hardware.plain_attention(model):
        assert model.encoder.config._attn_implementation == "eager"
        found = logits_and_gradients(model)
    assert model.encoder.config._attn_implementation == "sdpa"
    torch.testing.assert_close(found, expected, atol=1e-3, rtol=1e-3)
