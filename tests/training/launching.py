"""Training under `accelerate launch`, on the CPU or on GPUs."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import torch
from safetensors.torch import load_file

from tests import toy


def launch(folder, *arguments):
    finished = subprocess.run(
        [sys.executable, "-m", "accelerate.commands.launch", *map(str, arguments)],
        cwd=folder,
        env=os.environ | {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"},
        capture_output=True,
        text=True,
        timeout=240,
    )
    assert finished.returncode == 0, finished.stderr
    return finished


def record(folder):
    return json.loads(Path(folder, "training.json").read_bytes())


def launch_two_ranks(tmp_path, encoder, recipe):
    # Three posts have rationales, so most of a rank's batches have none.
    rows = [row | ({"rationale": None} if i > 2 else {}) for i, row in enumerate(toy.posts(48))]
    data = toy.write_jsonl(tmp_path / "posts.jsonl", rows)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    return launch(
        tmp_path,
        *("--multi_gpu", "--num_processes", 2),
        *("--main_process_ip", "127.0.0.1", "--main_process_port", port),
        *(Path(__file__).with_name("one_rank.py"), "--data", data, "--encoder", encoder),
        *("--num_train_epochs", 2, "--per_device_train_batch_size", 2, "--logging_steps", 3),
        *("--gradient_accumulation_steps", 2, "--recipe", recipe),
    )


def check_equal_ranks(tmp_path, device_type):
    for phase, folder in ((1, "runs/phase2/phase1"), (2, "runs/phase2")):
        saved = load_file(tmp_path / folder / "model.safetensors")
        assert record(tmp_path / folder)["arguments"]["world_size"] == 2
        for rank in (0, 1):
            weights = dict(torch.load(tmp_path / f"phase{phase}-rank{rank}.pt"))
            assert {each.device.type for each in weights.values()} == {device_type}
            torch.testing.assert_close(weights, saved, rtol=0, atol=0, check_device=False)
