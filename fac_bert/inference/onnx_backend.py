"""Running an export in ONNX Runtime. Nothing here imports torch."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from tokenizers import Tokenizer

from fac_bert.errors import FacBertError, cause
from fac_bert.formats.disk.checksums import checksum
from fac_bert.inference.unrounding import with_float_products
from fac_bert.model.folder import CONFIG_FILE, GRAPH_FILE, TOKENIZER_FILE
from fac_bert.model.results import Arrays
from fac_bert.store.locating import ModelSource, model_file, read_config

EXPORT_VERSION = 4
ROUNDING_BY_TOKEN = 4  # The first version whose 8-bit graphs don't round a batch by one scale.
CHECKSUMS = "sha256"  # In the config, for each file. Earlier exports have none.
# How an earlier export, which lacks some of these settings, behaves.
EARLIER_SETTINGS = {
    "skip_repetition": False,
    "run_on_words": 0,
    "minor_labels": None,
    "finders": None,
    "fold_text": False,
    "hashtag_pile": 0,
    "courtesies": None,
    "number_words": None,
    "place_lean": 0.0,
    "place_split_logit": 0.0,
}
BATCH_TOKENS = 384  # Small batches stay in the processor's cache.
STUDENT_BATCH_TOKENS = 4096
ONE_WINDOW = 0  # A batch has a window however few tokens it is allowed.


class ExportedTokenizer:
    """As much of a `transformers` tokenizer as `BlockEncoder` uses."""

    def __init__(self, tokenizer: Tokenizer, settings: dict[str, Any]) -> None:
        self._tokenizer, self._model_ids = tokenizer, settings.get("model_ids")
        tokenizer.no_truncation()
        tokenizer.no_padding()
        self.cls_token_id = settings["cls_token_id"]
        self.sep_token_id = settings["sep_token_id"]
        self.pad_token_id = settings["pad_token_id"]
        self.all_special_ids = settings["all_special_ids"]

    def __call__(self, texts: list[str], **_: Any) -> dict[str, list[list[int]]]:
        encodings = self._tokenizer.encode_batch_fast(texts, add_special_tokens=False)
        pieces = [encoding.ids for encoding in encodings]
        if self._model_ids:
            pieces = [[self._model_ids[token] for token in piece] for piece in pieces]
        return {"input_ids": pieces}


def export_checksums(source: ModelSource, config: dict[str, Any]) -> dict[str, str]:
    settings = json.dumps(config | {CHECKSUMS: None}, sort_keys=True)
    files = {name: Path(model_file(source, name)) for name in (GRAPH_FILE, TOKENIZER_FILE)}
    found = {name: checksum(path) for name, path in files.items()}
    return found | {CONFIG_FILE: sha256(settings.encode()).hexdigest()}


def check_export(source: ModelSource) -> None:
    """Refuse one that is newer than this release, or has changed since it was written."""
    saved = read_config(source)
    with _reading(source):
        if saved["export_version"] > EXPORT_VERSION:
            raise FacBertError(
                f"{source} is an export of version {saved['export_version']}, and this "
                f"release reads up to {EXPORT_VERSION}. Upgrade fac-bert."
            )
        if CHECKSUMS not in saved:
            return
        for name, found in export_checksums(source, saved).items():
            if found != saved[CHECKSUMS].get(name):
                raise FacBertError(
                    f"the export {source} is damaged: its {name} has changed since it was written. "
                    "Export the model again, or copy the export afresh."
                )


@contextmanager
def _reading(source: ModelSource) -> Iterator[None]:
    try:
        yield
    except FacBertError:
        raise
    except Exception as error:  # Each file format and transport has errors of its own.
        raise FacBertError(
            f"the export {source} can't be loaded ({cause(error)}). Export the model again."
        ) from error


class OnnxBackend:
    """Padding moves the last digits, which rounding would magnify, so 8-bit batches have none.

    An earlier 8-bit graph rounds a whole batch by one scale. Such a transformer reads one window at
    a time, and such a student, which that would slow several times over, multiplies in float32.
    """

    def __init__(self, source: ModelSource) -> None:
        saved = read_config(source)
        with _reading(source):
            self.config = config = SimpleNamespace(**EARLIER_SETTINGS | saved["settings"])
            config.label2id = {label: index for index, label in enumerate(config.labels)}
            tokenizer = Tokenizer.from_file(model_file(source, TOKENIZER_FILE))
            self.tokenizer = ExportedTokenizer(tokenizer, saved["tokenizer"])
            graph, is_rounded = model_file(source, GRAPH_FILE), saved["precision"] == "int8"
            by_batch = is_rounded and saved["export_version"] < ROUNDING_BY_TOKEN
            if config.encoder_kind == "convolutional":
                self.session = open_session(with_float_products(graph) if by_batch else graph)
                self.batch_tokens, self.pads = STUDENT_BATCH_TOKENS, True
            else:
                self.session = open_session(graph)
                self.batch_tokens = ONE_WINDOW if by_batch else BATCH_TOKENS
                self.pads = not is_rounded
        self.workers = usable_cores()
        self._outputs = [output.name for output in self.session.get_outputs()]

    def run(self, inputs: Arrays) -> Arrays:
        return dict(zip(self._outputs, self.session.run(self._outputs, inputs), strict=True))


def open_session(graph: str | bytes, threads: int = 1) -> Any:
    """One thread a batch and a batch a core is faster than all cores on each batch."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.enable_mem_pattern = False  # It keeps a plan for every shape of batch.
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(
        graph,
        options,
        providers=["CPUExecutionProvider"],
        disabled_optimizers=["SkipLayerNormFusion"],  # Fused, the two take four times as long.
    )


def usable_cores() -> int:
    """Those that the process may use, or OMP_NUM_THREADS, which PyTorch honours too."""
    if (asked := os.environ.get("OMP_NUM_THREADS", "")).isdecimal() and int(asked):
        return int(asked)
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
