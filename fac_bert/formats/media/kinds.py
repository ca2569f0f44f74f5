"""Which files are pictures and which are recordings, by their names."""

import os

PICTURE, RECORDING = "picture", "recording"
MEDIA_TYPES = {  # As a browser is told them. None of these can hold a script.
    **dict.fromkeys((".jpg", ".jpeg", ".jfif"), "image/jpeg"),
    **dict.fromkeys((".tif", ".tiff"), "image/tiff"),
    **{f".{name}": f"image/{name}" for name in ("png", "webp", "gif", "bmp", "heic", "avif")},
    **dict.fromkeys((".opus", ".ogg", ".oga"), "audio/ogg"),
    **{f".{name}": f"audio/{name}" for name in ("wav", "flac", "aac", "amr", "webm")},
    ".m4a": "audio/mp4",
    ".mp3": "audio/mpeg",
    ".3gp": "audio/3gpp",
}


def media_type(name: str) -> str | None:
    return MEDIA_TYPES.get(os.path.splitext(name)[1].lower())


def kind_of(name: str) -> str | None:
    if (found := media_type(name)) is None:
        return None
    return PICTURE if found.startswith("image/") else RECORDING
