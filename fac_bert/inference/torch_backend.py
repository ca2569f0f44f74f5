"""Running a model in PyTorch: in float32 on a processor, in half precision on a GPU."""

import torch

from fac_bert.inference.hardware import use_fastest_matrix_library
from fac_bert.inference.results import NEEDED_OUTPUTS, Arrays
from modeling_fac_bert import FacBertModel

BATCH_TOKENS = 2048
STUDENT_BATCH_TOKENS = 8192
GPU_BATCH_TOKENS = 32_768


class TorchBackend:
    workers = 1  # PyTorch spreads each batch over the cores itself.

    def __init__(self, model: FacBertModel) -> None:
        self.model, self.config, self.tokenizer = model.eval(), model.config, model.tokenizer
        is_student = model.config.encoder_kind == "convolutional"
        self.batch_tokens = STUDENT_BATCH_TOKENS if is_student else BATCH_TOKENS
        self._device = model.device
        if self._device.type != "cpu":
            self.batch_tokens = GPU_BATCH_TOKENS
        use_fastest_matrix_library(model)

    def run(self, inputs: Arrays) -> Arrays:
        tensors = {name: torch.from_numpy(array).to(self._device) for name, array in inputs.items()}
        with torch.inference_mode():
            if self._device.type == "cuda":
                # Not bfloat16, whose three fewer bits would move more highlights.
                with torch.autocast("cuda", torch.float16):
                    output = self.model(**tensors)
                if not (output.logits.sum() + output.rationale_logits.sum()).isfinite():
                    output = self.model(**tensors)  # Some encoders overflow float16.
            else:
                output = self.model(**tensors)
        return {name: output[name].cpu().numpy() for name in NEEDED_OUTPUTS}
