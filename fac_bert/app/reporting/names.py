"""What downloads are called. Other files, or another kind of report, get another name."""

import hashlib
import re
from collections.abc import Sequence

from fac_bert.app.reporting.uploads import Upload
from fac_bert.formats.readers import extension_of

MAX_STEM_BYTES = 120  # File systems allow 255, and more is added to a stem.


def stem_of(upload: Upload, among: Sequence[Upload]) -> str:
    is_shared = sum(_plain_stem(each) == _plain_stem(upload) for each in among) > 1
    stem = upload.path.name if is_shared else _plain_stem(upload)
    if upload.choice.sheet:
        stem += "-" + re.sub(r"[^\w.-]+", "-", upload.choice.sheet)
    if len(stem.encode()) > MAX_STEM_BYTES:
        return f"{stem.encode()[:MAX_STEM_BYTES].decode(errors='ignore')}-{_digest(stem)}"
    return stem


def joint_stem(uploads: Sequence[Upload]) -> str:
    first, *others = [stem_of(upload, uploads) for upload in uploads]
    digest = _digest(repr([(upload.path.name, upload.choice.sheet) for upload in uploads]))
    return f"{first}-and-{len(others)}-more-{digest}" if others else first


def _plain_stem(upload: Upload) -> str:
    name = upload.path.name
    return name[: len(name) - len(extension_of(name) or "")] or "posts"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:6]
