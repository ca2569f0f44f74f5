"""The words of a recording, as Whisper hears them on this computer."""

import os
import threading
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from fac_bert.errors import require_extra
from fac_bert.formats.media.errors import NotInstalledError
from fac_bert.formats.media.speech_leaving import finished_before_exit

if TYPE_CHECKING:
    from fac_bert.formats.media.speech_whisper import Whisper

# ONNX Runtime, which finds the speech, reports its use unless it sees this when it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

MODEL_VARIABLE = "FAC_BERT_SPEECH_MODEL"

_loading = threading.Lock()


def check() -> None:
    require_extra("voice", "hearing a recording", error=NotInstalledError)


def read(content: bytes) -> str:
    """The words in the language spoken, or "" if nobody speaks."""
    check()
    from fac_bert.formats.media.speech_sound import decoded
    from fac_bert.formats.media.speech_stretches import spoken_stretches

    with finished_before_exit():
        stretches = spoken_stretches(decoded(content))
    if not stretches:
        return ""
    with _loading:
        whisper = _whisper(os.environ.get(MODEL_VARIABLE))
    return whisper.words(stretches)


def model_folder() -> Path:
    """The model, ready to run. The first call downloads and converts it."""
    check()
    from fac_bert.formats.media.speech_cache import converted_folder

    return converted_folder(os.environ.get(MODEL_VARIABLE))


@cache
def _whisper(name: str | None) -> "Whisper":
    from fac_bert.formats.media.speech_cache import converted_folder
    from fac_bert.formats.media.speech_whisper import Whisper

    folder = converted_folder(name)
    with finished_before_exit():
        return Whisper(folder)
