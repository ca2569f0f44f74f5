"""The encoder's download, from a server on this computer."""

import hashlib
import random
import threading
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from huggingface_hub import cached_assets_path, constants, hf_hub_url

from fac_bert.store.builtin import encoder as download

WEIGHTS = random.Random(0).randbytes(5000)
ENCODER = download.Encoder(
    "demo/tiny", "f00d", {"model.safetensors": hashlib.sha256(WEIGHTS).hexdigest()}
)


@pytest.fixture
def starts(monkeypatch, tmp_path):
    """The byte at which each request to the server starts."""
    starts = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            starts.append(start := int(self.headers.get("Range", "bytes=0-")[6:-1]))
            self.send_response(416 if start >= len(WEIGHTS) else 206 if start else 200)
            self.send_header("Content-Length", str(len(WEIGHTS[start:])))
            if start:
                self.send_header("Content-Range", f"bytes {start}-4999/5000")
            self.end_headers()
            self.wfile.write(WEIGHTS[start:])

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(download, "hf_hub_url", partial(hf_hub_url, endpoint=url))
        in_test = partial(cached_assets_path, assets_dir=tmp_path)
        monkeypatch.setattr(download, "cached_assets_path", in_test)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield starts
        server.shutdown()


@pytest.mark.parametrize(
    ("left", "asked"),
    [
        pytest.param(b"", [0], id="nothing"),
        pytest.param(WEIGHTS[:3000], [3000], id="a part"),
        pytest.param(WEIGHTS, [], id="all"),
        pytest.param(bytes(3000), [3000, 0], id="a damaged part"),
        pytest.param(bytes(5000), [5000, 0], id="a damaged whole"),
    ],
)
def test_a_download_goes_on_from_what_a_stopped_run_left(starts, left, asked):
    folder = download.cached_assets_path("fac-bert", "encoder", ENCODER.revision)
    (folder / "partial-model.safetensors").write_bytes(left)
    assert (download.encoder_folder(ENCODER) / "model.safetensors").read_bytes() == WEIGHTS
    assert starts == asked


def test_a_file_is_downloaded_again_only_once_it_is_damaged(starts):
    path = download.encoder_folder(ENCODER) / "model.safetensors"
    download.encoder_folder(ENCODER)
    assert starts == [0]
    path.write_bytes(WEIGHTS[::-1])
    download.encoder_folder(ENCODER)
    assert path.read_bytes() == WEIGHTS
