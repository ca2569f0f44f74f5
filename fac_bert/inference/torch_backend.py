"""Running a model in PyTorch: in float32 on a processor, in half precision on a GPU."""

import numpy as np
import torch

from fac_bert.inference.hardware import use_fastest_matrix_library, without_cudnn_attention
from fac_bert.model.pipeline import BATCH_TOKENS, run_batch
from fac_bert.model.results import Arrays
from modeling_fac_bert import FacBertModel

STUDENT_BATCH_TOKENS = 8192
GPU_BATCH_TOKENS = 32_768


class TorchBackend:
    workers = 1  # PyTorch spreads each batch over the cores itself.
    pads = True

    def __init__(self, model: FacBertModel) -> None:
        self.model, self.config, self.tokenizer = model.eval(), model.config, model.tokenizer
        is_student = model.config.encoder_kind == "convolutional"
        self.batch_tokens = STUDENT_BATCH_TOKENS if is_student else BATCH_TOKENS
        self._device = model.device
        if self._device.type != "cpu":
            self.batch_tokens = GPU_BATCH_TOKENS
        use_fastest_matrix_library(model)

    def run(self, inputs: Arrays) -> Arrays:
        with torch.inference_mode():
            if self._device.type == "cuda":
                # Not bfloat16, whose three fewer bits would move more highlights.
                with torch.autocast("cuda", torch.float16), without_cudnn_attention():
                    output = run_batch(self.model, inputs)
                # Some encoders overflow float16.
                if np.isfinite(output["logits"].sum() + output["rationale_logits"].sum()):
                    return output
            return run_batch(self.model, inputs)
