"""How many words of 20 recordings are heard wrongly, how fast, and whether noise gives words.

    FAC_BERT_DATA=DIR python -m benchmarks.speech [--no-record]

Both texts are put in lower case and NFKC, and each mark of punctuation becomes a space, so a word
with an apostrophe or a hyphen counts as two. Accents count, and "3" for "three" is an error.
The time includes loading the model. FAC_BERT_SPEECH_MODEL names another Whisper to measure.
"""

import argparse
import json
import os
import subprocess
import sys
import time
import unicodedata
from collections import Counter, defaultdict
from importlib.metadata import version
from typing import Any

from benchmarks.cost import peak_memory_mb
from benchmarks.records import data_folder, save_record
from benchmarks.sounds import recording, wordless
from fac_bert.formats.media import speech
from fac_bert.formats.media.speech_cache import MODEL
from fac_bert.formats.media.speech_sound import RATE, decoded

NOISE_SEEDS = range(4)  # Settings were chosen on others.


def words_of(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", text).lower()
    return "".join(" " if unicodedata.category(one)[0] == "P" else one for one in plain).split()


def word_errors(said: list[str], heard: list[str]) -> int:
    """The fewest words to change, add or remove."""
    above = list(range(len(heard) + 1))
    for count, word in enumerate(said, 1):
        row = [count]
        for at, other in enumerate(heard):
            row.append(min(above[at] + (word != other), above[at + 1] + 1, row[at] + 1))
        above = row
    return above[-1]


def spoken() -> dict[str, Any]:
    paths = sorted((data_folder() / "speech").glob("*.ogg"))
    length = sum(len(decoded(path.read_bytes())) for path in paths) / RATE
    start, cpu_start = time.perf_counter(), time.process_time()
    texts = [speech.read(path.read_bytes()) for path in paths]
    seconds, cpu_seconds = time.perf_counter() - start, time.process_time() - cpu_start
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for path, text in zip(paths, texts, strict=True):
        said = words_of(path.with_suffix(".txt").read_text(encoding="utf-8"))
        errors = word_errors(said, words_of(text))
        for group in ("all", path.stem.split("-")[1]):
            counts[group].update(recordings=1, words=len(said), errors=errors)
    return {
        "languages": {
            group: {**count, "word_error_rate": count["errors"] / count["words"]}
            for group, count in counts.items()
        },
        "speech_seconds": length,
        "seconds": seconds,
        "time_over_length": seconds / length,
        "cpu_time_over_length": cpu_seconds / length,
        "peak_memory_mb": peak_memory_mb(),
    }


def unspoken() -> dict[str, int]:
    texts = [speech.read(recording(one)) for seed in NOISE_SEEDS for one in wordless(seed).values()]
    return {"recordings": len(texts), "with_words": sum(map(bool, texts))}


def machine() -> dict[str, Any]:
    """Another process sets the model up and imports torch, so neither counts as memory here."""
    code = (
        "import json; from benchmarks.speed.machine import describe; "
        "from fac_bert.formats.media.speech import model_folder; "
        "model_folder(); print(json.dumps(describe()))"
    )
    described = json.loads(subprocess.check_output([sys.executable, "-c", code]))
    packages = ("av", "ctranslate2", "faster-whisper")
    return described | {"versions": {name: version(name) for name in packages}}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speech", description=__doc__)
    parser.add_argument("--no-record", action="store_true", help="only print the figures")
    flags = parser.parse_args()
    figures = {"machine": machine(), "model": os.environ.get(speech.MODEL_VARIABLE) or MODEL}
    figures |= {**spoken(), "without_speech": unspoken()}
    if flags.no_record:
        print(json.dumps(figures, indent=1))
    else:
        save_record("speech", figures)


if __name__ == "__main__":
    main()
