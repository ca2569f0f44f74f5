"""A wheel of fac-bert, from its installed files, since no index has one to download."""

import hashlib
from base64 import urlsafe_b64encode
from importlib.metadata import distribution
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import fac_bert
from fac_bert.model.folder import CODE_FILES

WHEEL = "Wheel-Version: 1.0\nGenerator: fac-bert\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def write_wheel(folder: Path) -> Path:
    top, installed = Path(fac_bert.__file__).parents[1], distribution("fac-bert")
    name = f"fac_bert-{installed.version}"
    files = {
        path.relative_to(top).as_posix(): path.read_bytes()
        for path in sorted([*top.glob("fac_bert/**/*"), *top.glob(CODE_FILES)])
        if path.is_file() and "__pycache__" not in path.parts
    }
    about = {
        "METADATA": installed.read_text("METADATA") or installed.read_text("PKG-INFO"),
        "WHEEL": WHEEL,
        **{each: installed.read_text(each) for each in ("entry_points.txt", "licenses/LICENSE")},
    }
    files |= {f"{name}.dist-info/{each}": text.encode() for each, text in about.items() if text}
    record = f"{name}.dist-info/RECORD"
    lines = [f"{each},sha256={_digest(data)},{len(data)}\n" for each, data in files.items()]
    files[record] = "".join([*lines, f"{record},,\n"]).encode()
    with ZipFile(path := folder / f"{name}-py3-none-any.whl", "w", ZIP_DEFLATED) as wheel:
        for each, data in files.items():
            wheel.writestr(each, data)
    return path


def _digest(data: bytes) -> str:
    return urlsafe_b64encode(hashlib.sha256(data).digest()).rstrip(b"=").decode()
