"""The real engines, on invented pleas drawn in a font that matplotlib brings."""

import io
import random
import shutil
import struct
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from fac_bert.formats.media import pictures
from fac_bert.formats.media.errors import NotInstalledError, UnreadableError

pytest.importorskip("rapidocr", reason="needs the pictures extra")

import matplotlib
from PIL import Image, ImageDraw, ImageFont, features

from fac_bert.formats.media import picture_lines
from fac_bert.formats.media.picture_opening import opened
from fac_bert.formats.media.picture_order import in_reading_order
from fac_bert.formats.media.picture_spelling import respelt
from fac_bert.formats.media.picture_strips import Word

FONT = ImageFont.truetype(Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf"), 24)
PLEA = "Trapped at 48 Mill Road"
RUSSIAN = "Помогите, мы живём в доме 17"


def drawn(*lines, ink="black", ground="white", mode="RGB"):
    picture = Image.new(mode, (500, 30 + 32 * len(lines)), ground)
    for at, line in enumerate(lines):
        ImageDraw.Draw(picture).text((20, 15 + 32 * at), line, ink, FONT)
    return picture


def saved(picture, kind="JPEG", **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def has_data(*names):
    if not shutil.which("tesseract"):
        return False
    listed = subprocess.check_output(["tesseract", "--list-langs"], text=True)
    return not set(names).isdisjoint(listed.replace("/", " ").split())


def needs(*names):
    return pytest.mark.skipif(not has_data(*names), reason=f"needs Tesseract's {names[0]} data")


def line_of(text, top=0, left=0, right=400):
    """`text` has the words as they stand on the screen, from left to right."""
    words = [Word(word, 0, 0, 1) for word in text.split()]
    return picture_lines.Line(left, top, right, top + 30, 30, None, words, 0)


def test_wrapped_lines_are_joined_and_bubbles_are_kept_apart():
    chat = drawn("Trapped at 48 Mill Road, call 202", "555 0166 now", "", "", ink="#eee", ground=0)
    ImageDraw.Draw(chat).rounded_rectangle((280, 105, 490, 150), 9, "#005c4b")
    ImageDraw.Draw(chat).text((295, 113), "We are coming", "#eee", FONT)
    assert pictures.read(saved(chat)) == f"{PLEA}, call 202 555 0166 now\nWe are coming"


def test_a_background_thread_reads_latin_script_without_tesseract(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with ThreadPoolExecutor(2) as pool:
        texts = [PLEA, "Göçükte 3 kişi var"]
        assert list(pool.map(pictures.read, [saved(drawn(text)) for text in texts])) == texts


@needs("Cyrillic", "rus")
def test_cyrillic_is_found_without_being_named():
    read = pictures.read(saved(drawn(RUSSIAN, "телефон 900 555 01 23 @nina_help")))
    assert read == f"{RUSSIAN} телефон 900 555 01 23 @nina_help"


@needs("Arabic", "ara")
@pytest.mark.skipif(not features.check("raqm"), reason="needs FriBiDi, to draw Arabic")
class TestArabic:
    def test_digit_groups_keep_their_order(self):
        plea = "نحن تحت الأنقاض اتصل 0791 234 567"
        assert pictures.read(saved(drawn(plea))) == plea

    def test_its_own_numerals_are_never_guessed(self):
        read = pictures.read(saved(drawn("نحن تحت الأنقاض في منزل ٢٣٨")))
        assert read.rstrip("?") == "نحن تحت الأنقاض في منزل "


@pytest.mark.parametrize(
    ("seen", "typed"),
    [
        ("567 234 0791", "0791 234 567"),
        ("0791 234 567", "0791 234 567"),
        ("172-555-0944", "0944-555-172"),
        ("0142 555 79 962+", "+962 79 555 0142"),
        ("+962 79 555 0142", "+962 79 555 0142"),
        ("Mill Road", "Mill Road"),
    ],
)
def test_a_number_in_a_right_to_left_line_is_given_as_it_is_dialled(seen, typed):
    assert in_reading_order([line_of(f"بسرعة {seen} هاتف")]) == f"هاتف {typed} بسرعة"


def test_a_number_wrapped_at_a_hyphen_is_whole_and_the_time_is_not_part_of_it():
    lines = [line_of("please call 202-555-"), line_of("0166 14:32", top=32)]
    assert in_reading_order(lines) == "please call 202-555-0166\n14:32"


def test_turkish_capitals_are_mended_only_in_turkish():
    assert respelt("ACiL DOğU kişi iletişim") == "ACİL DOĞU kişi iletişim"
    assert respelt("no WiFi, ACiL") == "no WiFi, ACiL"


def test_a_line_that_was_ended_early_keeps_its_break():
    lines = [line_of("Flat 5", right=80), line_of("202 555 0166 is my sister's phone", top=32)]
    assert in_reading_order(lines) == "Flat 5\n202 555 0166 is my sister's phone"


@pytest.mark.parametrize(
    ("platform", "command"),
    [("linux", "apt install tesseract-ocr"), ("darwin", "brew install"), ("win32", "winget")],
)
def test_another_script_without_tesseract_gives_the_command(monkeypatch, platform, command):
    from fac_bert.formats.media.picture_tesseract import not_installed

    monkeypatch.setenv("PATH", "")
    with pytest.raises(NotInstalledError, match="Tesseract"):
        pictures.read(saved(drawn(RUSSIAN)))
    monkeypatch.setattr(shutil, "which", lambda name: None)
    monkeypatch.setattr(sys, "platform", platform)
    assert command in str(not_installed("Cyrillic"))


@needs("osd")
@pytest.mark.skipif(has_data("Hebrew", "heb"), reason="needs Tesseract without its Hebrew data")
def test_a_script_without_its_data_is_named():
    with pytest.raises(NotInstalledError, match="Hebrew"):
        pictures.read(saved(drawn("אנחנו לכודים בבניין ברחוב הרצל", "בבקשה תבואו מהר יש ילדים")))


def test_a_missing_extra_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "rapidocr", None)
    with pytest.raises(NotInstalledError, match="`fac-bert install pictures`"):
        pictures.check()


def test_a_line_on_the_seam_of_a_long_screenshot_is_read_once(monkeypatch):
    monkeypatch.setattr(picture_lines, "TILE_PIXELS", 512)
    monkeypatch.setattr(picture_lines, "OVERLAP_PIXELS", 96)
    lines = [f"House {number}" for number in range(11, 21)]
    picture = drawn(*(text for line in lines for text in (line, "")))
    assert pictures.read(saved(picture)).splitlines() == lines


def test_a_sideways_picture_is_read():
    assert pictures.read(saved(drawn(PLEA).rotate(90, expand=True))) == PLEA


def test_the_tag_that_says_which_way_is_up_is_honoured():
    tags = Image.Exif()
    tags[0x0112] = 3  # Upside down.
    assert pictures.read(saved(drawn(PLEA).rotate(180), exif=tags)) == PLEA


@pytest.mark.parametrize("ink", ["black", "white"])
def test_letters_on_a_transparent_ground_are_seen(ink):
    picture = drawn(PLEA, ink=ink, ground=(0, 0, 0, 0), mode="RGBA")
    assert pictures.read(saved(picture, "PNG")) == PLEA


@pytest.mark.parametrize("kind", ["PNG", "WEBP", "GIF", "BMP", "TIFF"])
def test_each_kind_of_picture_opens(kind):
    assert opened(saved(drawn(PLEA), kind)).size == (500, 62)


def test_a_sixteen_bit_scan_keeps_its_greys():
    assert opened(saved(Image.new("I;16", (4, 4), 2**14), "PNG")).getpixel((0, 0)) == (64, 64, 64)


def test_pictures_without_writing_give_no_words():
    noise = Image.frombytes("RGB", (125, 60), random.Random(0).randbytes(22_500)).resize((500, 240))
    rings = drawn("")
    for x in range(20, 480, 40):
        ImageDraw.Draw(rings).ellipse((x, 15, x + 28, 43), outline="black", width=3)
    slivers = [Image.new("RGB", size) for size in ((1, 1), (9000, 1))]
    assert [pictures.read(saved(each)) for each in (noise, rings, *slivers)] == [""] * 4


@pytest.mark.parametrize("size", [(9000, 8000), (12_000, 12_000), (10**5, 10**5), (10, 40_000)])
def test_too_many_pixels_are_refused_from_the_header(size):
    content = bytearray(saved(Image.new("L", (1, 1)), "PNG"))
    content[16:24] = struct.pack(">II", *size)
    content[29:33] = struct.pack(">I", zlib.crc32(content[12:29]))
    with pytest.raises(UnreadableError, match="more than 64 million pixels"):
        pictures.read(bytes(content))


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "isn't a JPEG"),
        (b"<svg></svg>", "isn't a JPEG"),
        (saved(drawn(PLEA), "PPM"), "isn't a JPEG"),
        (saved(drawn(PLEA))[:1500], "damaged"),
        (saved(drawn(PLEA), "PNG")[:500], "damaged"),
    ],
    ids=["empty", "svg", "ppm", "cut jpeg", "cut png"],
)
def test_a_bad_file_is_refused_with_the_reason(content, reason):
    with pytest.raises(UnreadableError, match=reason):
        pictures.read(content)


def test_a_picture_that_takes_too_long_is_given_up(monkeypatch):
    monkeypatch.setattr(pictures, "MAX_SECONDS", -1)
    with pytest.raises(UnreadableError, match="seconds"):
        pictures.read(saved(drawn(PLEA)))
