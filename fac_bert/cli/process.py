"""How a command's process logs, fails and exits."""

import io
import logging
import os
import sys
from collections.abc import Callable

from fac_bert.cli.display import printable
from fac_bert.errors import FacBertError

# Libraries report every load and retry. A user who wants that sets these differently.
QUIET_LIBRARIES = {
    "TRANSFORMERS_VERBOSITY": "error",
    "HF_HUB_VERBOSITY": "error",
    "DATASETS_VERBOSITY": "critical",
    "HF_DATASETS_DISABLE_PROGRESS_BARS": "1",
    "TORCH_CPP_LOG_LEVEL": "ERROR",
    "DISABLE_SAFETENSORS_CONVERSION": "1",  # Else loading BERTweet sends the Hub a request.
}


class _PrintableFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        prefix = "warning: " if record.levelno >= logging.WARNING else ""
        return prefix + printable(record.getMessage())


def run_command(command: Callable[[], object], *, loads_weights: bool = True) -> int:
    """Run `command` with its logs on standard error, and return the exit status."""
    for name, value in QUIET_LIBRARIES.items():
        os.environ.setdefault(name, value)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # Not every terminal has every script.
    handler = logging.StreamHandler()
    handler.setFormatter(_PrintableFormatter())
    logger = logging.getLogger("fac_bert")
    logger.addHandler(handler)
    logger.setLevel(logging.INFO if os.environ.get("RANK", "0") == "0" else logging.ERROR)
    try:
        if loads_weights:
            _hide_loading_bars()
        command()
        sys.stdout.flush()
    except FacBertError as error:
        print(f"error: {printable(str(error))}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("\nInterrupted.", file=sys.stderr)
        return 130
    except BrokenPipeError:  # As under `| head`. Python would flush again on its way out.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    finally:
        logger.removeHandler(handler)
    return 0


def _hide_loading_bars() -> None:
    """Keep the bars of downloads, which take time, and not those of reading and writing weights."""
    from huggingface_hub.utils import are_progress_bars_disabled, enable_progress_bars
    from transformers.utils.logging import disable_progress_bar

    if not are_progress_bars_disabled() and "HF_HUB_DISABLE_PROGRESS_BARS" not in os.environ:
        disable_progress_bar()
        enable_progress_bars()
