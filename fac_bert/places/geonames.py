"""A country's own file from GeoNames, which has its villages too."""

import io
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from fac_bert.errors import FacBertError, cause
from fac_bert.places.towns import Town, written_names
from fac_bert.platforms.positions import Position

GEONAMES_FIELDS = 19
GONE = ("PPLH", "PPLQ", "PPLW", "PPLCH")  # Historical, abandoned or destroyed.


def read_geonames(path: Path) -> Iterator[Town]:
    remedy = "Give a country's file from download.geonames.org/export/dump, such as HT.zip."
    count = 0
    try:
        with _opened(path) as lines:
            for number, line in enumerate(lines, 1):
                if not line.strip():
                    continue
                fields = line.rstrip("\r\n").split("\t")
                if len(fields) != GEONAMES_FIELDS:
                    raise ValueError(f"line {number} has {len(fields)} of {GEONAMES_FIELDS} fields")
                if fields[6] == "P" and fields[7] not in GONE:
                    count += 1
                    yield _town(fields)
    except (OSError, ValueError, zipfile.BadZipFile) as error:
        raise FacBertError(f"{path} is no GeoNames file ({cause(error)}). {remedy}") from error
    if not count:
        raise FacBertError(f"{path} has no towns. {remedy}")


def _town(fields: list[str]) -> Town:
    position = Position(float(fields[4]), float(fields[5]))
    if not (abs(position.latitude) <= 90 and abs(position.longitude) <= 180):
        raise ValueError(f"{fields[1]} is at {fields[4]}, {fields[5]}")
    names = written_names([fields[2], *fields[3].split(",")])
    population = int(fields[14] or 0)
    return Town(int(fields[0]), fields[1], position, fields[8], fields[10], population, names)


@contextmanager
def _opened(path: Path) -> Iterator[Iterable[str]]:
    if path.suffix.lower() != ".zip":
        with path.open(encoding="utf-8-sig") as file:
            yield file
        return
    with zipfile.ZipFile(path) as archive:
        names = [name for name in archive.namelist() if name.lower() != "readme.txt"]
        if len(names) != 1:
            raise ValueError(f"it holds {len(names)} files")
        with archive.open(names[0]) as member:
            yield io.TextIOWrapper(member, encoding="utf-8-sig")
