"""Serving the page, with no telemetry, and so that no upload stays on the disk."""

import logging
import os
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from fac_bert.errors import require_extra
from fac_bert.formats.disk.scratch import scratch_folder
from fac_bert.store.locating import ModelSource

logger = logging.getLogger(__name__)

MAX_UPLOAD = "5mb"  # Visitors share a small machine.


def serve_hosted(model: ModelSource) -> None:
    """What a Space runs."""
    logging.basicConfig(format="%(message)s")
    logging.getLogger("fac_bert").setLevel(logging.INFO)
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that uploads are removed.
    with suppress(KeyboardInterrupt), running(model) as url:
        logger.info("Open %s in a browser. Ctrl+C stops it.", url)
        while not threading.Event().wait(1):  # Without a limit, Windows would ignore Ctrl+C.
            pass


@contextmanager
def running(model: ModelSource) -> Iterator[str]:
    """The page's address while it is served. A Space gives Gradio one through its environment."""
    require_extra("space")
    with scratch_folder() as work:
        # Gradio reads these as it is imported, and as each component is made.
        os.environ |= {"GRADIO_ANALYTICS_ENABLED": "False", "GRADIO_TEMP_DIR": str(work)}
        from fac_bert.space.page import build_page
        from fac_bert.space.style import STYLE

        page = build_page(model)
        _, url, _ = page.launch(
            share=False,
            ssr_mode=False,
            mcp_server=False,
            enable_monitoring=False,
            run_history=False,
            max_file_size=MAX_UPLOAD,
            prevent_thread_lock=True,
            quiet=True,
            **STYLE,
        )
        try:
            yield url
        finally:
            page.close(verbose=False)
