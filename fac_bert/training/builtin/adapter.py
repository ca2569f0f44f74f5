"""Training the encoder through a low-rank adapter (LoRA), so that its change is small to store."""

from collections.abc import Iterator
from contextlib import contextmanager

from torch import nn

from modeling_fac_bert import FacBertModel

FROZEN_SHARE = 0.25  # Of the layers, from the bottom. No gradient then passes through them.


def adapted_layers(encoder: nn.Module) -> list[str]:
    names = [name for name, layer in encoder.named_modules() if isinstance(layer, nn.Linear)]
    return names[int(FROZEN_SHARE * len(names)) :]


@contextmanager
def through_adapter(model: FacBertModel, rank: int) -> Iterator[None]:
    """Afterwards the adapter is merged, and the model is an ordinary one."""
    from peft import LoraConfig, LoraModel
    from peft.helpers import disable_input_dtype_casting

    settings = LoraConfig(r=rank, lora_alpha=2 * rank, target_modules=adapted_layers(model.encoder))
    adapter = LoraModel(model.encoder, settings, "default")  # It freezes all the rest.
    try:
        with disable_input_dtype_casting(model.encoder):  # Mixed precision would only undo it.
            yield
    finally:
        adapter.merge_and_unload()
