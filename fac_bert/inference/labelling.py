"""The engine for one machine: threads run the model while this one reads and writes."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Protocol

import numpy as np

from fac_bert.formats.stream import BLOCK_BYTES, BLOCK_ROWS
from fac_bert.model.blocks import Block, BlockEncoder
from fac_bert.model.decoding import Decoded
from fac_bert.model.results import Arrays, Result

# For each block of texts, in order, their results. It may read ahead of what it has given back.
Engine = Callable[[Iterable[list[str]]], Iterator[list[Result]]]
Started = tuple[Block, list[np.ndarray], list[Future[Arrays]]]


class Backend(Protocol):
    config: Any
    tokenizer: Any
    batch_tokens: int  # Padding included. It bounds memory however long the posts are.
    workers: int  # How many batches to run at once.
    pads: bool  # Else the windows of a batch have one length.

    def run(self, inputs: Arrays) -> Arrays: ...


class Labeller:
    def __init__(self, backend: Backend, *, probabilities: bool = False) -> None:
        self.backend, self.probabilities = backend, probabilities
        self.encode = BlockEncoder(backend.tokenizer, backend.config)

    def __call__(self, blocks: Iterable[list[str]]) -> Iterator[list[Result]]:
        pool = ThreadPoolExecutor(self.backend.workers)
        started: deque[Started] = deque()
        try:
            for texts in blocks:
                started.append(self._start(texts, pool))
                # One block ahead, so that the model has work while the last one is written.
                if len(started) > 1:
                    yield self._finish(*started.popleft())
            while started:
                yield self._finish(*started.popleft())
        finally:
            pool.shutdown(cancel_futures=True)

    def label(self, texts: Sequence[str]) -> list[Result]:
        return [result for results in self(in_blocks(texts)) for result in results]

    def _start(self, texts: list[str], pool: ThreadPoolExecutor) -> Started:
        block = self.encode(texts)
        batches = list(block.batches(self.backend.batch_tokens, pads=self.backend.pads))
        inputs = map(block.inputs, batches)
        return block, batches, [pool.submit(self.backend.run, each) for each in inputs]

    def _finish(
        self, block: Block, batches: list[np.ndarray], running: list[Future[Arrays]]
    ) -> list[Result]:
        decoded = Decoded(block, batches, [future.result() for future in running])
        return decoded.results(with_probabilities=self.probabilities)


def in_blocks(texts: Iterable[str]) -> Iterator[list[str]]:
    block: list[str] = []
    size = 0
    for text in texts:
        block.append(text)
        size += len(text)
        if size >= BLOCK_BYTES or len(block) == BLOCK_ROWS:
            yield block
            block, size = [], 0
    if block:
        yield block
