"""Against a real Ray on this machine."""

import os
import socket
import subprocess
import sys

import pyarrow as pa
import pytest

import fac_bert
from fac_bert import FacBertError
from fac_bert.inference import ray_engine
from fac_bert.inference.results import dump_results
from fac_bert.model.results import Result
from tests import toy

ROWS = 600
# A worker that writes down what it does. The first `deaths` to reach a late part are killed.
WATCHED_RUN = """
import os, pathlib, signal, sys, ray
from fac_bert.cli.main import main
from fac_bert.formats import stream
from fac_bert.inference import ray_engine
notes, deaths = pathlib.Path(sys.argv[1]), int(sys.argv[2])
class Watched(ray_engine.Worker):
    def __init__(self, *arguments):
        with (notes / "loads").open("a") as file:
            print(os.getpid(), file=file)
        (notes / "cluster").write_text(ray.get_runtime_context().gcs_address)
        super().__init__(*arguments)
    def __call__(self, part):
        for death in range(deaths if part["row"][0].as_py() == 300 else 0):
            if not (notes / f"death-{death}").exists():
                (notes / f"death-{death}").touch()
                os.kill(os.getpid(), signal.SIGKILL)
        return super().__call__(part)
stream.BLOCK_ROWS, ray_engine.Worker = 20, Watched
sys.exit(main(sys.argv[3:]))
"""


@pytest.fixture
def posts(tmp_path):
    texts = [f"{row['text']} {n % 250}" for n, row in enumerate(toy.posts(ROWS))]
    texts[7:10] = ["", "road collapsed \ud83d", "ጎርፍ"]
    rows = [{"id": n, "text": text} for n, text in enumerate(texts)]
    return toy.write_jsonl(tmp_path / "posts.jsonl", rows)


def run_on_ray(posts, model, deaths, *flags):
    folder = posts.parent
    arguments = ["classify", posts, "--model", model, "--out", folder / "out.jsonl", *flags]
    return subprocess.run(
        [sys.executable, "-c", WATCHED_RUN, folder, str(deaths), *arguments, "--engine", "ray"],
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )


def assert_same_as_locally(posts, model, **options):
    expected = fac_bert.classify(posts, model=model, **options)
    for row in expected:
        row |= {k: pytest.approx(v, abs=1e-5) for k, v in row.items() if isinstance(v, float)}
    assert toy.read_jsonl(posts.parent / "out.jsonl") == expected


def test_every_row_comes_out_once_though_one_of_two_workers_is_killed(posts, exported_folder):
    done = run_on_ray(posts, exported_folder, 1, "--ray-workers", "2", "--probabilities")
    assert done.returncode == 0, done.stderr
    assert (posts.parent / "death-0").exists()
    loaders = (posts.parent / "loads").read_text().split()
    assert len(loaders) == len(set(loaders)) == 3
    assert_same_as_locally(posts, exported_folder, probabilities=True)


def test_retries_end_and_another_engine_can_resume(command, monkeypatch, posts, exported_folder):
    done = run_on_ray(posts, exported_folder, 99, "--ray-workers", "1")
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith("error: Ray's workers failed")
    assert len(list(posts.parent.glob("death-*"))) == 1 + ray_engine.RETRIES
    out = posts.parent / "out.jsonl"
    assert not out.exists()
    monkeypatch.setattr("fac_bert.formats.stream.BLOCK_ROWS", 20)
    _, _, errors = command("classify", posts, "--model", exported_folder, "--out", out, "--resume")
    assert "Resuming after row" in errors
    assert_same_as_locally(posts, exported_folder)


def test_a_running_cluster_is_joined_and_left_running(monkeypatch, posts, exported_folder):
    for name in ("RAY_USAGE_STATS_ENABLED", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"):
        monkeypatch.setenv(name, "0")
    head = (
        "import ray; info = ray.init('local', num_cpus=2, include_dashboard=False);"
        "print(info.address_info['gcs_address'], flush=True); input();"
        "print(ray.cluster_resources()['CPU']); ray.shutdown()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", head], env=os.environ, **pipes) as cluster:
        address = cluster.stdout.readline().strip()
        done = run_on_ray(posts, exported_folder, 0, "--ray-address", address)
        assert cluster.communicate("\n", timeout=60)[0].split()[-1] == "2.0"
    assert done.returncode == 0, done.stderr
    assert (posts.parent / "cluster").read_text() == address
    assert_same_as_locally(posts, exported_folder)


def test_the_wait_for_a_free_core_ends(monkeypatch, posts, exported_folder):
    program = (
        "import ray, sys; from fac_bert.cli.main import main;"
        "from fac_bert.inference import ray_engine; ray_engine.WORKER_WAIT_SECONDS = 1;"
        "ray.init('local', num_cpus=0, include_dashboard=False); sys.exit(main(sys.argv[1:]))"
    )
    for name in ("RAY_USAGE_STATS_ENABLED", "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"):
        monkeypatch.setenv(name, "0")
    arguments = [program, "classify", posts, "--model", exported_folder, "--engine", "ray"]
    done = subprocess.run([sys.executable, "-c", *arguments], capture_output=True, timeout=120)
    assert b"error: Ray's workers failed or never started" in done.stderr


def test_the_wait_for_a_cluster_ends(monkeypatch):
    monkeypatch.setattr(ray_engine, "CLUSTER_WAIT_SECONDS", 0)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))  # Not listening, so it refuses.
        with pytest.raises(FacBertError, match="no Ray cluster answered"):
            ray_engine._wait_for_cluster(f"127.0.0.1:{ours.getsockname()[1]}")


@pytest.mark.parametrize("address", ["head", "head:port", "ray://head:10001", ":6379"])
def test_an_address_that_cannot_work_is_refused_at_once(address):
    with pytest.raises(FacBertError, match="Give HOST:PORT"):
        ray_engine._wait_for_cluster(address)


def test_a_worker_that_lacks_the_model_says_so(tmp_path):
    part = ray_engine.Worker(str(tmp_path / "absent"))(pa.table({"row": [0], "text": [b"a"]}))
    with pytest.raises(FacBertError, match=r"on the Ray worker .*absent was not found"):
        list(ray_engine._in_order([part], 1))


@pytest.mark.parametrize("parts", [[[0], [0, 1]], [[0], [2]], [[0, 1]]])
def test_a_lost_or_repeated_row_is_an_error(parts):
    result = Result(None, None, (), "empty")
    rows = [{"rows": part, "results": dump_results([result] * len(part))} for part in parts]
    tables = [pa.Table.from_pylist([row], ray_engine.PART_SCHEMA) for row in rows]
    with pytest.raises(FacBertError, match="lost or repeated row"):
        list(ray_engine._in_order(tables, 3))


def test_ray_flags_need_the_engine(command, posts, model_folder):
    status, _, errors = command("classify", posts, "--model", model_folder, "--ray-workers", 2)
    assert (status, errors) == (1, "error: --ray-address and --ray-workers need --engine ray.\n")
