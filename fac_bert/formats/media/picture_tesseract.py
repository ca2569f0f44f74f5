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

import regex
from PIL import Image, ImageOps

from fac_bert.formats.media.errors import NotInstalledError
from fac_bert.formats.media.picture_strips import INK, LINE_PIXELS, Word, blots

# Each script's code in the names of packages, and languages whose data can stand in for its own.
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
    "Greek": ("grek", "ell"),
    "Vietnamese": ("viet", "vie"),
}
UNSPACED = regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]+")
SPACE_PIXELS = 8  # In a strip, a narrower gap is inside a word.
MIN_GUESS_CONFIDENCE = 1.5  # Below this it names a script that only looks alike.
MARGINS = (3, 6)  # In pixels, beside and above the ink. In a wider one, Tesseract sees full stops.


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
    except OSError:
        return ""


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
    first, *rest = (ImageOps.expand(page, MARGINS, "white") for page in pages)
    first.save(file, "TIFF", save_all=True, append_images=rest, dpi=(300, 300))
    return file.getvalue()


def guess_script(strips: Sequence[Image.Image], deadline: float) -> str | None:
    """It needs no script's data, but knows only the commoner scripts, and errs on a few words."""
    page = Image.new("L", (max(strip.width for strip in strips) + 32, 64 * len(strips)), "white")
    for at, strip in enumerate(strips):
        page.paste(strip, (16, 64 * at))
    options = ["--psm", "0", "-l", "osd", "-c", "min_characters_to_try=10"]
    report = _run(["-", "-", *options], deadline, _tiff([page]))
    found = re.search(r"Script: (\w+)\s+Script confidence: ([\d.]+)", report)
    if not found or float(found[2]) < MIN_GUESS_CONFIDENCE:
        return None
    script = found[1].replace("Korean", "Hangul")
    # RapidOCR sees Greek itself, so a guess of it means a script that Tesseract can't name.
    return script if script in SCRIPTS and script != "Greek" else None


def read_strips(strips: Sequence[Image.Image], data: str, deadline: float) -> list[list[Word]]:
    """Each strip's words, from left to right."""
    inks = [_ink(strip) for strip in strips]
    pages = _tiff([strip.crop(ink) for strip, ink in zip(strips, inks, strict=True)])
    # As raw lines: its own search for a line loses one Arabic line in ten.
    options = ["--psm", "13", "-l", data, "-c", "tessedit_create_tsv=1"]
    lines: list[list[Word]] = [[] for _ in strips]
    for row in _run(["-", "-", *options, "-c", "tessedit_do_invert=0"], deadline, pages).split(
        "\n"
    ):
        cells = row.split("\t")
        if cells[0] == "5" and (text := re.sub("[\u200e\u200f]", "", cells[11]).strip()):
            at = int(cells[1]) - 1
            left = max(inks[at][0] + int(cells[6]) - MARGINS[0], 0)
            lines[at].append(Word(text, left, left + int(cells[8]), float(cells[10]) / 100))
    return [_mended(words, strip) for words, strip in zip(lines, strips, strict=True)]


def _mended(words: list[Word], strip: Image.Image) -> list[Word]:
    """Its boxes cut letters, or run on to the line's end, and Thai comes a letter at a time."""
    stains = blots(strip, SPACE_PIXELS)
    lefts = [word.left for word in words]
    spelt: list[list[Word]] = []
    is_unspaced = any(UNSPACED.match(word.text) for word in words)
    for word in words if is_unspaced else sorted(words, key=lambda word: word.left):
        word = word._replace(right=min([word.right, *(x for x in lefts if x > word.left + 2)]))
        width = word.right - word.left
        if own := [b for b in stains if b.overlap(word) > min(b.right - b.left, width) / 2]:
            left, right = word.left - LINE_PIXELS, word.right + LINE_PIXELS
            word = word._replace(left=max(own[0].left, left), right=min(own[-1].right, right))
        if (
            spelt
            and UNSPACED.fullmatch(spelt[-1][-1].text + word.text)
            and (not own or any(word.overlap(each) for each in spelt[-1]))
        ):
            spelt[-1].append(word)
        else:
            spelt.append([word])
    # A lone letter is easily sure, so count it as in a word of three.
    joined = [
        word._replace(confidence=word.confidence**3) if UNSPACED.match(word.text) else word
        for word in map(Word.of, spelt)
    ]
    return sorted(joined, key=lambda word: word.left)


def _ink(strip: Image.Image) -> tuple[int, int, int, int]:
    return strip.point(lambda light: light < INK).getbbox() or (0, 0, *strip.size)
