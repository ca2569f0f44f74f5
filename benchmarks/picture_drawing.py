"""Draws posts as phones show them, and photos with no writing, for `benchmarks.pictures`.

Chromium lays the posts out, so that wrapping, shaping and the order of mixed scripts are real.
"""

import io
import random
import shutil
from collections.abc import Iterator, Sequence
from html import escape
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFilter
from playwright.sync_api import sync_playwright

from benchmarks.report import QUIET_FLAGS

FONTS = (
    "Roboto, 'Noto Naskh Arabic'",
    "'Noto Sans', 'Noto Sans Arabic'",
    "'Liberation Sans', 'Noto Sans Arabic'",
    "'Open Sans', 'Noto Naskh Arabic'",
    "'DejaVu Sans'",
)
NAMES = ("Deniz Kaya", "Maria Lopez", "Neighbours", "Sam Carter", "Family group")
REPLIES = ("Where are you now?", "Any news?", "I will pass it on", "Forwarded to the team")
STORY_COLOURS = ("#c13584,#f56040", "#405de6,#833ab4", "#b71c1c,#d32f2f", "#00695c,#1565c0")
PALE_COLOURS = ("#fff,#fff", "#ffe082,#ffab91", "#e1f5fe,#f8bbd0")


class Screenshot(NamedTuple):
    content: bytes
    layout: str
    is_dark: bool
    shown: str  # Every word on the screen: the post, and names, times and buttons.


def _clock(draw: random.Random) -> str:
    return f"{draw.randint(10, 23)}:{draw.randint(0, 59):02}"


def _chat(post: str, is_dark: bool, draw: random.Random) -> tuple[str, str]:
    colours = ["#202c33", "#005c4b"] if is_dark else ["#fff", "#d9fdd3"]
    sides = list(zip(colours, ("right", "left"), strict=True))
    draw.shuffle(sides)
    bubbles = "".join(
        f"<div style='background:{colour};margin:8px;margin-{side}:auto;padding:6px 9px;"
        f"width:fit-content;max-width:76%;border-radius:9px;display:flow-root' dir=auto>{text}"
        "<span style='float:inline-end;font-size:11px;opacity:.6;margin:8px 0 0;"
        f"margin-inline-start:12px'> {_clock(draw)}</span></div>"
        for text, (colour, side) in zip((post, draw.choice(REPLIES)), sides, strict=True)
    )
    bar = f"background:{'#202c33' if is_dark else '#008069'};color:#fff;padding:14px 50px"
    page = "background:#0b141a;color:#e9edef" if is_dark else "background:#efeae2;color:#111b21"
    return page, f"<div style='{bar}'>{draw.choice(NAMES)}</div>{bubbles}"


def _tweet(post: str, is_dark: bool, draw: random.Random) -> tuple[str, str]:
    words = [f"<span style=color:#1d9bf0>{w}</span>" if w[0] in "#@" else w for w in post.split()]
    name = draw.choice(NAMES)
    return "background:#000;color:#e7e9ea" if is_dark else "background:#fff;color:#0f1419", (
        "<div style=padding:16px><div style='float:left;width:40px;height:40px;margin-right:10px;"
        f"border-radius:50%;background:#b58'></div><b>{name}</b><div style=color:#71767b>"
        f"@{name.split()[0].lower()}</div><p dir=auto>{' '.join(words)}</p>"
        f"<p style=color:#71767b;font-size:14px>{_clock(draw)} · {draw.randint(2, 900)} Views</div>"
    )


def _story(post: str, is_dark: bool, draw: random.Random) -> tuple[str, str]:
    colours = draw.choice(STORY_COLOURS if is_dark else PALE_COLOURS)
    return f"background:linear-gradient({colours});color:{'#fff' if is_dark else '#111'}", (
        f"<div style='padding:16px;font-size:13px'>{draw.choice(NAMES)}</div>"
        f"<p dir=auto style='margin:90px 24px;text-align:center;font-size:{draw.randint(19, 25)}px;"
        f"font-weight:{draw.choice((400, 700))}'>{post}</p>"
    )


def compressed(picture: Image.Image, draw: random.Random) -> bytes:
    """As a chat app sends it."""
    side, file = draw.choice((1280, 1600)), io.BytesIO()
    picture = picture.convert("RGB")
    picture.thumbnail((side, side), Image.Resampling.LANCZOS)
    picture.save(file, "JPEG", quality=draw.randint(70, 80))
    return file.getvalue()


def screenshots(posts: Sequence[str], draw: random.Random) -> Iterator[Screenshot]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"), args=QUIET_FLAGS
        )
        page = browser.new_page(viewport={"width": 390, "height": 844}, device_scale_factor=3)
        for at, post in enumerate(posts):
            layout, is_dark = draw.choice((_chat, _chat, _tweet, _story)), at % 2 == 1
            style, body = layout(escape(post), is_dark, draw)
            page.set_content(
                f'<body style="margin:0;min-height:100vh;overflow-wrap:anywhere;{style};'
                f'font:{draw.randint(14, 17)}px/1.35 {draw.choice(FONTS)},sans-serif">'
                "<div style='display:flex;justify-content:space-between;padding:8px 20px;"
                f"font-size:13px'><b>{_clock(draw)}</b><span>{draw.randint(5, 99)}%</span></div>"
                + body
            )
            picture = Image.open(io.BytesIO(page.screenshot(full_page=True)))
            shown = page.inner_text("body")
            yield Screenshot(compressed(picture, draw), layout.__name__[1:], is_dark, shown)


def _shapes(kind: str, draw: random.Random) -> Image.Image:
    picture = Image.new("RGB", (1280, 960), "#6b675f" if kind == "rubble" else "#fafafa")
    pen = ImageDraw.Draw(picture)
    if kind == "rubble":
        for _ in range(4000):
            x, y, grey = draw.randrange(1280), draw.randrange(960), draw.randint(30, 220)
            corners = [(x + draw.gauss(0, 18), y + draw.gauss(0, 12)) for _ in range(4)]
            pen.polygon(corners, fill=(grey + 12, grey + 5, grey))
        return picture.filter(ImageFilter.GaussianBlur(0.8))
    for x in range(100, 1200, draw.randint(70, 180)):
        for y in range(100, 900, 200):
            sides, turn = draw.choice((3, 4, 5, 30)), draw.randrange(90)
            pen.regular_polygon((x, y, 24), sides, turn, draw.choice((None, "#345")), "#345", 4)
    return picture


def wordless(count: int, draw: random.Random) -> Iterator[bytes]:
    """Drawn rubble, icons, grain, leaves and water, and parts of scikit-learn's two photos."""
    from sklearn.datasets import load_sample_images

    photos = load_sample_images().images
    noise = np.random.default_rng(draw.randrange(2**32))
    grains = {"grain": (960, 1280), "leaves": (90, 120), "water": (200, 30), "gradient": (2, 2)}
    kinds = ("rubble", "icons", "photo", "photo", *grains)
    for at in range(count):
        if (kind := kinds[at % len(kinds)]) in grains:
            light = noise.random((*grains[kind], 1)) * noise.integers(90, 255, 3)
            picture = Image.fromarray(light.astype(np.uint8)).resize((1280, 960))
        elif kind == "photo":
            x, y = draw.randrange(200), draw.randrange(100)
            picture = Image.fromarray(photos[at % 2][y : y + 320, x : x + 430]).resize((1280, 960))
        else:
            picture = _shapes(kind, draw)
        yield compressed(picture, draw)
