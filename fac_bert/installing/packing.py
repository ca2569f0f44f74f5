"""One file with all that a computer needs which has Python and no network."""

import json
import logging
import os
from importlib.metadata import distributions
from pathlib import Path
from zipfile import ZipFile

from fac_bert.errors import has_extra
from fac_bert.formats.disk.replacing import replacing
from fac_bert.formats.disk.scratch import scratch_folder
from fac_bert.formats.media import speech
from fac_bert.formats.writers import check_destination
from fac_bert.inference.backends import builtin_export
from fac_bert.installing import starter
from fac_bert.installing.extras import pip
from fac_bert.installing.wheel import write_wheel

logger = logging.getLogger(__name__)

PACKED_EXTRAS = ("osm", "pictures", "voice")  # A responder's. Each goes along if it is installed.
# Python reads a zip that has lost its end as a script, and quotes the first line in its error.
FIRST_LINE = b"This pack was cut short, so copy it again\0\n"


def pack(out: Path) -> None:
    check_destination(out, [])
    extras = list(filter(has_extra, PACKED_EXTRAS))
    models = {"builtin": builtin_export()}
    if "voice" in extras:
        models["speech"] = speech.model_folder().resolve()
    contents = {
        "computer": starter.this_computer(),
        # A model's last two folders in the cache say which release of it that is.
        "models": {kind: folder.parts[-2:] for kind, folder in models.items()},
        "own_speech_model": "speech" in models and bool(os.environ.get(speech.MODEL_VARIABLE)),
    }
    with replacing(out) as new, scratch_folder() as scratch, new.open("wb") as file:
        folders = {starter.WHEELS: _wheels(scratch, extras), **models}
        file.write(FIRST_LINE)
        with ZipFile(file, "w", strict_timestamps=False) as packed:
            packed.write(starter.__file__, "__main__.py")
            packed.writestr(starter.CONTENTS_FILE, json.dumps(contents, indent=1))
            for name, folder in folders.items():
                for path in filter(Path.is_file, sorted(folder.rglob("*"))):
                    packed.write(path, name / path.relative_to(folder))
    logger.info(
        "Wrote %s (%d MB; extras: %s). On the other computer, which needs %s, run `python %s`.",
        *(out, out.stat().st_size // 10**6, ", ".join(extras) or "none"),
        *(contents["computer"], out.name),
    )


def _wheels(scratch: Path, extras: list[str]) -> Path:
    """Of the releases that are installed, since those are known to work together."""
    logger.info("Downloading the packages.")
    versions = {each.name: each.version for each in reversed(list(distributions()))}
    pins = [f"{name}=={version}\n" for name, version in versions.items() if name]
    (constraints := scratch / "installed.txt").write_text("".join(pins), encoding="utf-8")
    package = f"{write_wheel(scratch)}[{','.join(extras)}]".removesuffix("[]")
    folder = scratch / starter.WHEELS
    pip("wheel", "--quiet", "--wheel-dir", folder, "--constraint", constraints, package)
    return folder
