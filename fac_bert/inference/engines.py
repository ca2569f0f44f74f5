"""Where the model runs: in this process, or on Ray's workers."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from fac_bert.errors import TO_RUN_A_MODEL, FacBertError, has_extra, require_extra
from fac_bert.inference.backends import open_backend, runs_in_onnx
from fac_bert.inference.labelling import Backend, Engine, Labeller, in_blocks
from fac_bert.inference.progress import progress
from fac_bert.inference.repeats import WithoutRepeats
from fac_bert.model.results import Result
from fac_bert.store.locating import ModelSource


def check_runnable(model: ModelSource) -> None:
    if not has_extra("train", TO_RUN_A_MODEL) and not runs_in_onnx(model):
        require_extra("train", f"the model {model} is no export, so it")


class LocalEngine(WithoutRepeats):
    def __init__(self, backend: Backend, *, probabilities: bool) -> None:
        super().__init__(labeller := Labeller(backend, probabilities=probabilities))
        self.encode = labeller.encode


@dataclass
class EngineChoice:
    model: ModelSource
    name: str = "local"
    ray_address: str | None = None
    ray_workers: int | None = None
    probabilities: bool = False

    def __post_init__(self) -> None:
        if self.name == "ray":
            require_extra("ray", "--engine ray")
        elif self.ray_address is not None or self.ray_workers is not None:
            raise FacBertError("--ray-address and --ray-workers need --engine ray.")
        if self.ray_workers is not None and self.ray_workers < 1:
            raise FacBertError(f"--ray-workers is {self.ray_workers}. Give 1 or more.")
        check_runnable(self.model)

    @property
    def reads_everything_first(self) -> bool:
        return self.name == "ray"

    @contextmanager
    def open(self) -> Iterator[Engine]:
        if self.name == "ray":
            from fac_bert.inference.ray_engine import ray_engine

            with ray_engine(
                self.model, self.ray_address, self.ray_workers, probabilities=self.probabilities
            ) as engine:
                yield engine
        else:
            yield LocalEngine(open_backend(self.model), probabilities=self.probabilities)


def label_texts(model: ModelSource, texts: Sequence[str]) -> list[Result]:
    """Each text's result with its probabilities, and a progress bar."""
    results: list[Result] = []
    with EngineChoice(model, probabilities=True).open() as engine, progress(len(texts)) as advance:
        for block in engine(in_blocks(texts)):
            results += block
            advance(len(block))
    return results
