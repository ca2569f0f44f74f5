"""Serving the page on loopback. Nothing leaves the machine, and no post stays on its disk."""

import logging
import os
import signal
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from pathlib import Path

from fac_bert.data.language import foreign_languages
from fac_bert.errors import FacBertError
from fac_bert.inference.loading import load_classifier, to_best_device
from fac_bert.inference.locating import ModelSource, public_name
from pipeline_fac_bert import FacBertPipeline

logger = logging.getLogger(__name__)

LOOPBACK = "127.0.0.1"
MAX_UPLOAD = "500mb"


def serve(model: ModelSource, *, port: int | None = None) -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # So that uploads are removed.
    with running(model, port) as url:
        logger.info("Open %s in a browser. Ctrl+C stops it.", url)
        while not threading.Event().wait(1):  # Without a limit, Windows would ignore Ctrl+C.
            pass


@contextmanager
def running(model: ModelSource, port: int | None = None) -> Iterator[str]:
    """The address of the page, for as long as it is served."""
    if port is not None and not 0 < port < 2**16:
        raise FacBertError(f"--port is {port}. Give a number from 1 to 65535.")
    loaded = to_best_device(load_classifier(model))
    pipeline, languages = FacBertPipeline(loaded, device=loaded.device), loaded.config.languages

    def caution(text: str) -> str:
        (found,) = foreign_languages([text], languages or ["en"])
        warning = f"This post seems to be in a language ({found}) that the model wasn't trained on."
        return warning if found else ""

    with tempfile.TemporaryDirectory(prefix="fac-bert-") as work:
        # Gradio reads these as it is imported, and as each component is made.
        os.environ |= {"GRADIO_ANALYTICS_ENABLED": "False", "GRADIO_TEMP_DIR": work}
        import gradio as gr

        from fac_bert.triage.app.files import add_file_tab
        from fac_bert.triage.app.post import CSS, add_post_tab

        with gr.Blocks(title="fac-bert", analytics_enabled=False) as page:
            name = escape(public_name(model))
            gr.HTML(f"<h1>fac-bert</h1><p>Model: {name}. Posts stay on this computer.</p>")
            with gr.Tab("One post"):
                add_post_tab(lambda text: pipeline(text, top_k=None), caution)
            with gr.Tab("A file"):
                add_file_tab(model, Path(work))
        try:
            _, url, _ = page.launch(
                server_name=LOOPBACK,
                server_port=port,
                share=False,
                ssr_mode=False,
                mcp_server=False,
                enable_monitoring=False,
                run_history=False,
                max_file_size=MAX_UPLOAD,
                footer_links=[],
                # The usual fonts would be fetched from the web.
                theme=gr.themes.Base(font=["system-ui", "sans-serif"], font_mono=["monospace"]),
                css=CSS + ".gradio-container { max-width: 60rem !important; margin: auto; }",
                prevent_thread_lock=True,
                quiet=True,
            )
        except OSError as error:
            raise FacBertError("the port is in use. Choose another with --port.") from error
        try:
            yield url
        finally:
            page.close(verbose=False)
