"""Turns a file's bytes into an upright, opaque picture, or says why not."""

import io
import warnings
from typing import TYPE_CHECKING

from fac_bert.errors import cause
from fac_bert.formats.media.errors import UnreadableError

if TYPE_CHECKING:
    from PIL.Image import Image

FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF")
MAX_PIXELS = 64_000_000  # A phone's largest usual photo has 50 million.
MAX_SIDE_PIXELS = 30_000  # A scrolling screenshot of a dozen screens.


def opened(content: bytes) -> "Image":
    """In RGB. Of an animation, or a TIFF with several pages, only the first."""
    from PIL import Image, ImageOps, UnidentifiedImageError

    limits = f"{MAX_PIXELS // 10**6} million pixels, or {MAX_SIDE_PIXELS:,} on a side"
    too_large = UnreadableError(f"the picture has more than {limits}")
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            picture = Image.open(io.BytesIO(content), formats=FORMATS)  # Reads only the header.
        if picture.width * picture.height <= MAX_PIXELS and max(picture.size) <= MAX_SIDE_PIXELS:
            ImageOps.exif_transpose(picture, in_place=True)
            return _opaque(picture)
    except Image.DecompressionBombError as error:
        raise too_large from error
    except UnidentifiedImageError as error:
        raise UnreadableError("it isn't a JPEG, PNG, WebP, GIF, BMP or TIFF picture") from error
    except Exception as error:  # Pillow's decoders raise many kinds.
        raise UnreadableError(f"the picture is damaged ({cause(error)})") from error
    raise too_large


def _opaque(picture: "Image") -> "Image":
    from PIL import Image, ImageStat

    if picture.mode.startswith("I;16"):  # Converting would clip it to white.
        picture = picture.convert("I").point(lambda light: light / 256)
    if not picture.has_transparency_data:
        return picture.convert("RGB")
    picture = picture.convert("RGBA")
    alpha = picture.getchannel("A")
    # White letters on nothing would vanish on white.
    seen = ImageStat.Stat(picture.convert("L"), alpha)
    is_light = seen.count[0] and seen.mean[0] > 160
    page = Image.new("RGB", picture.size, "black" if is_light else "white")
    page.paste(picture, mask=alpha)
    return page
