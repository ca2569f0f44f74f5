"""Runs Tesseract on strips of writing, through pipes, and says how to install its scripts."""

import io
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path

from PIL import Image, ImageOps

from fac_bert.formats.media.errors import NotInstalledError
from fac_bert.formats.media.picture_lines import Word

# Each script's code in the names of packages, and the languages whose data can stand in for its own.
SCRIPTS = {
    "Arabic": ("arab", "ara fas urd"),
    "Cyrillic": ("cyrl", "rus ukr bul srp"),
    "Devanagari": ("deva", "hin nep mar"),
    "Bengali": ("beng", "ben"),
    "Thai": ("thai", "tha"),
    "Hebrew": ("hebr", "heb"),
    "Hangul": ("hang", "kor"),
    "Tamil": ("taml", "tam"),
    "Telugu": ("telu", "tel"),
    "Kannada": ("knda", "kan"),
    "Malayalam": ("mlym", "mal"),
    "Gujarati": ("gujr", "guj"),
    "Gurmukhi": ("guru", "pan"),
    "Oriya": ("orya", "ori"),
    "Sinhala": ("sinh", "sin"),
    "Myanmar": ("mymr", "mya"),
    "Khmer": ("khmr", "khm"),
    "Lao": ("laoo", "lao"),
    "Ethiopic": ("ethi", "amh"),
    "Georgian": ("geor", "kat"),
    "Armenian": ("armn", "hye"),
}
MARGIN_PIXELS = 10  # Tesseract misses letters that touch the edge.


def not_installed(script: str | None) -> NotInstalledError:
    if sys.platform == "darwin":
        remedy = "Run `brew install tesseract tesseract-lang`."
    elif sys.platform == "win32":
        remedy = "Run `winget install -i UB-Mannheim.TesseractOCR`, and tick the script's data."
    elif shutil.which("dnf"):
        remedy = f"Run `sudo dnf install tesseract 'tesseract-script-{(script or '*').lower()}'`."
    else:
        data = f"script-{SCRIPTS[script][0]}" if script else "all"
        remedy = f"Run `sudo apt install tesseract-ocr tesseract-ocr-{data}`."
    return NotInstalledError(f"{script or 'this'} script needs Tesseract's data. {remedy}")


def _run(arguments: Sequence[str], deadline: float, content: bytes = b"") -> str:
    """What it prints: nothing if it isn't installed, or fails."""
    # Its Windows installer leaves it off PATH.
    usual = Path(os.environ.get("PROGRAMFILES", "/"), "Tesseract-OCR")
    if not (program := shutil.which("tesseract") or shutil.which("tesseract", path=usual)):
        return ""
    try:
        return subprocess.run(
            [program, *arguments],
            input=content,
            capture_output=True,
            timeout=max(deadline - time.monotonic(), 0),
            env={**os.environ, "OMP_THREAD_LIMIT": "1"},  # Its threads only slow a short line.
        ).stdout.decode(errors="replace")
    except subprocess.TimeoutExpired as error:
        raise TimeoutError from error


def installed(deadline: float) -> dict[str, str]:
    """The name of the data for each script that has any."""
    names = {
        re.split(r"[/\\]", name)[-1]: name for name in _run(["--list-langs"], deadline).split()
    }
    found = {
        script: names.get(script) or "+".join(name for name in languages.split() if name in names)
        for script, (_, languages) in SCRIPTS.items()
    }
    return {script: data for script, data in found.items() if data}


def _tiff(pages: Sequence[Image.Image]) -> bytes:
    file = io.BytesIO()
    first, *rest = (ImageOps.expand(page, MARGIN_PIXELS, "white") for page in pages)
    first.save(file, "TIFF", save_all=True, append_images=rest, dpi=(300, 300))
    return file.getvalue()


def guess_script(strips: Sequence[Image.Image], deadline: float) -> str | None:
    """It needs no script's data, but knows only the commoner scripts, and errs on a few words."""
    page = Image.new("L", (max(strip.width for strip in strips), 64 * len(strips)), "white")
    for at, strip in enumerate(strips):
        page.paste(strip, (0, 64 * at))
    options = ["--psm", "0", "-l", "osd", "-c", "min_characters_to_try=10"]
    found = re.search(r"Script: (\w+)", _run(["-", "-", *options], deadline, _tiff([page])))
    script = found[1].replace("Korean", "Hangul") if found else None
    return script if script in SCRIPTS else None


def read_strips(strips: Sequence[Image.Image], data: str, deadline: float) -> list[list[Word]]:
    """Each strip's words, from left to right."""
    options = ["--psm", "7", "-l", data, "-c", "tessedit_create_tsv=1"]
    lines: list[list[Word]] = [[] for _ in strips]
    for row in _run(["-", "-", *options], deadline, _tiff(strips)).split("\n")[1:]:
        cells = row.split("\t")
        if len(cells) == 12 and (text := re.sub("[\u200e\u200f]", "", cells[11]).strip()):
            left = int(cells[6]) - MARGIN_PIXELS
            word = Word(text, left, left + int(cells[8]), float(cells[10]) / 100)
            lines[int(cells[1]) - 1].append(word)
    return [sorted(words, key=lambda word: word.left + word.right) for words in lines]
