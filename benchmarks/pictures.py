"""How well screenshots of real posts are read, and what each of the two engines does alone.

    FAC_BERT_DATA=DIR python -m benchmarks.pictures [--validation]

Settings are chosen with --validation, which has other posts and another seed, and keeps no record.
Letters are letters and digits, in their case. Every mistake on the screen counts, also in a name or
a time, but is set against the letters of the post alone. Characters include spaces and punctuation.
"""

import argparse
import io
import json
import os
import random
import shutil
import subprocess
import time
import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from importlib.metadata import version
from statistics import mean
from typing import Any, NamedTuple

import regex
from PIL import Image, ImageOps, ImageStat
from rapidfuzz.distance import Levenshtein
from rapidocr import RapidOCR

import fac_bert
from benchmarks.arriving import processor
from benchmarks.calls import is_call
from benchmarks.picture_drawing import Screenshot, screenshots, wordless
from benchmarks.picture_posts import HOUSE, Post, drawn_posts
from benchmarks.records import save_record
from fac_bert.errors import FacBertError
from fac_bert.formats.media import pictures

VALIDATION_SEED, HELD_OUT_SEED = 0, 1
WORDLESS = 32
COMPARED = slice(None, None, 3)  # The engines alone read a third of the pictures, to save time.
TESSERACT_DATA = {"tr": "tur", "ht": "fra", "es": "spa", "ru": "rus+eng", "ar": "ara+eng"}
UNCOUNTED = {"letters": r"[^\p{L}\p{N}]", "characters": r"[^\p{L}\p{N}\p{P} ]"}

Engine = Callable[[bytes, str], str]  # From a picture and its language.


class Reading(NamedTuple):
    post: Post
    screenshot: Screenshot
    text: str
    seconds: float


def both(content: bytes, language: str) -> str:
    try:
        return pictures.read(content)
    except FacBertError:
        return "(refused)"  # Counts as all wrong, or as words in a photo that has none.


def tesseract_alone(content: bytes, language: str) -> str:
    """Helped: it is told the language, and gets the picture enlarged and dark on light."""
    grey, file = ImageOps.scale(Image.open(io.BytesIO(content)).convert("L"), 1.5), io.BytesIO()
    (ImageOps.invert(grey) if ImageStat.Stat(grey).mean[0] < 140 else grey).save(file, "BMP")
    command = ["tesseract", "-", "-", "--psm", "6", "-l", TESSERACT_DATA.get(language, "eng")]
    one_thread = {**os.environ, "OMP_THREAD_LIMIT": "1"}
    return subprocess.run(
        command, input=file.getvalue(), capture_output=True, env=one_thread, check=True
    ).stdout.decode()


@cache
def _rapidocr() -> Any:
    threads = "EngineConfig.onnxruntime.intra_op_num_threads"
    return RapidOCR(params={"Global.log_level": "error", "Global.use_cls": False, threads: 1})


def rapidocr_alone(content: bytes, language: str) -> str:
    return " ".join(_rapidocr()(content).txts or [])


def share_wrong(readings: Sequence[Reading], unit: str = "letters") -> float:
    def counted(text: str) -> str:
        return " ".join(regex.sub(UNCOUNTED[unit], "", " ".join(text.split())).split())

    wrong = total = 0
    for post, screenshot, text, _ in readings:
        texts = (screenshot.shown, text, post.text)
        shown, read, typed = (counted(unicodedata.normalize("NFKC", each)) for each in texts)
        wrong, total = wrong + Levenshtein.distance(shown, read), total + len(typed)
    return wrong / total


def exact_numbers(reading: Reading) -> tuple[int, int]:
    """Phone numbers whose digits are all there, in order and on one line; and house numbers."""
    digits = ("[ ()-]*".join(regex.findall(r"\d", phone)) for phone in reading.post.phones)
    phones = sum(bool(regex.search(rf"(?<!\d){each}(?!\d)", reading.text)) for each in digits)
    # The same number elsewhere on the screen must not stand in for one that was misread.
    lost = Counter(HOUSE.findall(reading.screenshot.shown)) - Counter(HOUSE.findall(reading.text))
    return phones, (Counter(reading.post.houses) - lost).total()


def are_calls(texts: Sequence[str]) -> list[bool]:
    return [is_call(result) for result in fac_bert.classify(list(texts)) or []]


def figures(readings: Sequence[Reading]) -> dict[str, Any]:
    phones, houses = map(sum, zip(*map(exact_numbers, readings), strict=True))
    typed = are_calls([each.post.text for each in readings])
    read = are_calls([each.text for each in readings])
    return {
        "pictures": len(readings),
        **{f"{unit}_wrong": share_wrong(readings, unit) for unit in UNCOUNTED},
        "phones": sum(len(each.post.phones) for each in readings),
        "phones_exact": phones,
        "house_numbers": sum(len(each.post.houses) for each in readings),
        "house_numbers_exact": houses,
        "calls": sum(typed),
        "still_calls": sum(was and now for was, now in zip(typed, read, strict=True)),
        "new_calls": sum(now and not was for was, now in zip(typed, read, strict=True)),
        "seconds_per_picture": mean(each.seconds for each in readings),
    }


def read_all(engine: Engine, drawn: Sequence[tuple[Post, Screenshot]]) -> list[Reading]:
    readings = []
    for post, screenshot in drawn:
        start = time.perf_counter()
        text = engine(screenshot.content, post.language)
        readings.append(Reading(post, screenshot, text, time.perf_counter() - start))
    return readings


def gave_words(engine: Engine, photos: Sequence[bytes]) -> dict[str, Any]:
    count = sum(bool(regex.search(r"\w", engine(photo, "en"))) for photo in photos)
    return {"photos": len(photos), "gave_words": count, "share": count / len(photos)}


def by(readings: Sequence[Reading], name: Callable[[Reading], str]) -> dict[str, list[Reading]]:
    return {key: [r for r in readings if name(r) == key] for key in map(name, readings)}


def measure(*, is_validation: bool) -> dict[str, Any]:
    seed = VALIDATION_SEED if is_validation else HELD_OUT_SEED
    draw = random.Random(seed)
    posts = drawn_posts(draw, is_validation=is_validation, share=0.6 if is_validation else 1)
    drawn = list(zip(posts, list(screenshots([post.text for post in posts], draw)), strict=True))
    photos = list(wordless(WORDLESS, draw))
    readings = read_all(both, drawn)
    looks = by(readings, lambda each: "dark" if each.screenshot.is_dark else "light")
    looks |= by(readings, lambda each: each.screenshot.layout)
    compared = {"both": figures(readings[COMPARED])}
    for engine in (rapidocr_alone, tesseract_alone):
        compared[engine.__name__] = figures(read_all(engine, drawn[COMPARED]))
        compared[engine.__name__]["wordless"] = gave_words(engine, photos[COMPARED])
    tesseract = subprocess.check_output(["tesseract", "--version"], text=True).split()[1]
    return {
        "seed": seed,
        "processor": processor(),
        "versions": {"rapidocr": version("rapidocr"), "tesseract": tesseract},
        "posts": "All real, in Latin, Cyrillic and Arabic script. The data has too few in others.",
        "all": figures(readings),
        "languages": {
            language: figures(own)
            for language, own in by(readings, lambda each: each.post.language).items()
        },
        "letters_wrong_by_look": {look: share_wrong(own) for look, own in looks.items()},
        "wordless": gave_words(both, photos),
        "on_a_third_of_the_pictures": compared,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--validation", action="store_true", help="print, and keep no record")
    is_validation = parser.parse_args().validation
    if not (shutil.which("tesseract") and shutil.which("chromium")):
        parser.error("this needs Tesseract and Chromium on PATH")
    record = measure(is_validation=is_validation)
    if is_validation:
        print(json.dumps(record, indent=1))
    else:
        save_record("pictures", record)


if __name__ == "__main__":
    main()
