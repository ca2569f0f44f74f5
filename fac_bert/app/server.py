"""Serving the page, with no telemetry, and so that no upload stays on the disk."""

import logging
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from fac_bert.errors import FacBertError
from fac_bert.formats.disk.scratch import scratch_folder
from fac_bert.store.locating import ModelSource

logger = logging.getLogger(__name__)


class Audience(NamedTuple):
    address: str | None  # None leaves it to Gradio, which a Space tells through its environment.
    max_upload: str
    notice: str
    saves: bool  # Whether corrections and retrained models may be kept on the server's disk.


LOCAL = Audience("127.0.0.1", "500mb", "Posts stay on this computer.", saves=True)
HOSTED = Audience(
    None, "5mb", "Posts are sent to this page's server, so enter nothing private.", saves=False
)


def serve(model: ModelSource, *, port: int | None = None, audience: Audience = LOCAL) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that uploads are removed.
    with running(model, port, audience) as url:
        logger.info("Open %s in a browser. Ctrl+C stops it.", url)
        while not threading.Event().wait(1):  # Without a limit, Windows would ignore Ctrl+C.
            pass


def serve_hosted(model: ModelSource) -> None:
    """What a Space runs."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("fac_bert").setLevel(logging.INFO)
    with suppress(KeyboardInterrupt):
        serve(model, audience=HOSTED)


@contextmanager
def running(
    model: ModelSource, port: int | None = None, audience: Audience = LOCAL
) -> Iterator[str]:
    """The address of the page, for as long as it is served."""
    if port is not None and not 0 < port < 2**16:
        raise FacBertError(f"--port is {port}. Give a number from 1 to 65535.")
    with scratch_folder() as work, scratch_folder() as served:
        # Gradio reads these as it is imported, and as each component is made.
        os.environ |= {"GRADIO_ANALYTICS_ENABLED": "False", "GRADIO_TEMP_DIR": str(work)}
        from fac_bert.app.page import build_page
        from fac_bert.app.style import STYLE

        page = build_page(model, audience.notice, served, saves=audience.saves)
        try:
            _, url, _ = page.launch(
                server_name=audience.address,
                server_port=port,
                share=False,
                ssr_mode=False,
                mcp_server=False,
                enable_monitoring=False,
                run_history=False,
                max_file_size=audience.max_upload,
                # Only from here is HTML shown as a page. No upload is ever in it.
                allowed_paths=[str(served)],
                prevent_thread_lock=True,
                quiet=True,
                **STYLE,
            )
        except OSError as error:
            raise FacBertError("the port is in use. Choose another with --port.") from error
        try:
            yield url
        finally:
            page.close(verbose=False)
