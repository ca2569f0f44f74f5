"""The engine for many machines: Ray Data's workers run the model, and the driver writes."""

import logging
import os
import socket
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice
from typing import Any
from urllib.parse import urlsplit

import pyarrow as pa

from fac_bert.errors import FacBertError, cause
from fac_bert.inference.backends import open_backend, runs_in_onnx
from fac_bert.inference.labelling import Engine, Labeller
from fac_bert.inference.repeats import WithoutRepeats
from fac_bert.inference.results import dump_results, load_results
from fac_bert.model.results import Result
from fac_bert.store.locating import ModelSource

logger = logging.getLogger(__name__)

CLUSTER_WAIT_SECONDS = 30
WORKER_WAIT_SECONDS = 300  # Time for a cluster to start a machine.
RETRIES = 3  # Of each worker, and of each block.
# Ray reads these when it is imported or started. A user's own values win.
RAY_SETTINGS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_NUM_REDIS_GET_RETRIES": "2",
    "RAY_py_gcs_connect_timeout_s": "10",
}
# A part of the output is one row, however many posts it is of.
PART_SCHEMA = pa.schema(
    {"rows": pa.list_(pa.int64()), "results": pa.binary(), "error": pa.string()}
)


class Worker:
    """Loads the model once, and turns parts of the input into parts of the output."""

    def __init__(self, model: str, probabilities: bool = False) -> None:
        self._error = None
        try:
            self._engine = WithoutRepeats(
                Labeller(open_backend(model), probabilities=probabilities)
            )
        except FacBertError as error:  # Raised here, Ray would bury it in tracebacks.
            self._error = f"on the Ray worker {socket.gethostname()}, {error}"

    def __call__(self, part: pa.Table) -> pa.Table:
        if self._error:
            return pa.Table.from_pylist([{"error": self._error}], PART_SCHEMA)
        texts = [text.decode(errors="surrogatepass") for text in part["text"].to_pylist()]
        (results,) = self._engine([texts])
        labelled = {"rows": part["row"].to_pylist(), "results": dump_results(results)}
        return pa.Table.from_pylist([labelled], PART_SCHEMA)


@contextmanager
def ray_engine(
    model: ModelSource, address: str | None, workers: int | None, *, probabilities: bool = False
) -> Iterator[Engine]:
    uses_gpu = not runs_in_onnx(model)
    for name, value in RAY_SETTINGS.items():
        os.environ.setdefault(name, value)
    if address is None:  # Ray has no password, so one that we start listens on this machine alone.
        os.environ.setdefault("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")
    import ray

    is_ours = not ray.is_initialized()
    if is_ours:
        _connect(address, workers)
    try:
        source = os.path.abspath(model) if os.path.exists(model) else os.fspath(model)
        yield partial(_run, [source, probabilities], _pool(workers, uses_gpu=uses_gpu))
    finally:
        if is_ours:
            ray.shutdown()


def _connect(address: str | None, workers: int | None) -> None:
    import ray

    quiet: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
    if address not in (None, "auto"):
        _wait_for_cluster(str(address))
    try:
        if address is None:
            ray.init("local", num_cpus=workers, include_dashboard=False, **quiet)
        else:
            ray.init(address, **quiet)
    except (OSError, RuntimeError, ValueError, ray.exceptions.RayError) as error:
        what = f"the Ray cluster at {address} can't be joined" if address else "Ray can't start"
        raise FacBertError(
            f"{what} ({cause(error)}). Check it with `ray status`, or leave out --engine ray."
        ) from error


def _wait_for_cluster(address: str) -> None:
    try:
        parts = urlsplit(f"//{address}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not (host and port) or "/" in address:
        raise FacBertError(
            f"--ray-address is {address}. Give HOST:PORT or auto, on a machine of the cluster: "
            "Ray Data doesn't work through ray://."
        )
    deadline = time.monotonic() + CLUSTER_WAIT_SECONDS
    while True:
        try:
            socket.create_connection((host, port), timeout=5).close()
            return
        except OSError as error:
            if time.monotonic() >= deadline:
                raise FacBertError(
                    f"no Ray cluster answered at {address} in {CLUSTER_WAIT_SECONDS} seconds "
                    f"({cause(error)}). Start one, or leave out --ray-address for a local one."
                ) from error
            time.sleep(1)


def _pool(workers: int | None, *, uses_gpu: bool) -> dict[str, Any]:
    """A worker for each GPU, or else for each core."""
    import ray

    cores, gpus = (int(ray.cluster_resources().get(name, 0)) for name in ("CPU", "GPU"))
    gpus *= uses_gpu
    size = workers or min(gpus, cores) or cores or 1
    return {
        "compute": ray.data.ActorPoolStrategy(size=size),
        "num_cpus": 1,
        "num_gpus": 1 / -(-size // gpus) if gpus else 0,
        "max_restarts": RETRIES,
        "max_task_retries": RETRIES,
    }


def _run(
    arguments: list[Any], pool: dict[str, Any], blocks: Iterable[list[str]]
) -> Iterator[list[Result]]:
    import ray

    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.wait_for_min_actors_s = WORKER_WAIT_SECONDS
    context.enable_progress_bars = context.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)

    try:
        # Ray Data's own first tasks would wait for a free core without end.
        ray.get(ray.remote(num_cpus=1)(lambda: None).remote(), timeout=WORKER_WAIT_SECONDS)
        parts, sizes = _put(blocks)
        if not parts:
            return
        labelled = ray.data.from_arrow_refs(parts).map_batches(
            Worker, fn_constructor_args=arguments, batch_size=None, batch_format="pyarrow", **pool
        )
        tables = labelled.iter_batches(batch_size=None, batch_format="pyarrow")
        results = _in_order(tables, sum(sizes))
        for size in sizes:
            yield list(islice(results, size))
    except (ray.exceptions.OutOfDiskError, ray.exceptions.ObjectStoreFullError) as error:
        raise FacBertError(
            "Ray can't hold the posts: the disk is full. Free some space or set RAY_TMPDIR, "
            "then run again with --resume."
        ) from error
    except (ray.exceptions.RayError, TimeoutError) as error:
        raise FacBertError(
            f"Ray's workers failed or never started ({cause(error)}). Check that the cluster has "
            "memory, free cores and fac-bert on each machine, then run again with --resume."
        ) from error


def _put(blocks: Iterable[list[str]]) -> tuple[list[Any], list[int]]:
    """The driver owns the parts, so they outlive any worker. Ray moves them to disk if it must."""
    import ray

    parts, sizes, done = [], [], 0
    for texts in blocks:
        rows = pa.array(range(done, done + len(texts)), pa.int64())
        parts.append(ray.put(pa.table({"row": rows, "text": _as_bytes(texts)})))
        sizes.append(len(texts))
        done += len(texts)
    return parts, sizes


def _as_bytes(texts: list[str]) -> pa.Array:
    """Arrow's strings can't hold half of an emoji, which a cut post may end in."""
    return pa.array([text.encode(errors="surrogatepass") for text in texts], pa.binary())


def _in_order(tables: Iterable[pa.Table], count: int) -> Iterator[Result]:
    """Each row's result, once. The row indices are the proof."""
    done = 0
    for part in (row for table in tables for row in table.to_pylist()):
        if part["error"]:
            raise FacBertError(part["error"])
        if part["rows"] != list(range(done, done + len(part["rows"]))):
            break
        done += len(part["rows"])
        yield from load_results(part["results"])
    if done != count:
        raise FacBertError(f"Ray lost or repeated row {done + 1:,}. Run again with --resume.")
