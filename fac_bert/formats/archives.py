"""The text files in a zip, which are read where they are and never unpacked to the disk."""

import logging
import re
import zipfile
from collections.abc import Sequence
from functools import partial

from fac_bert.errors import FacBertError, cause, listing, reading
from fac_bert.formats import limits
from fac_bert.formats.disk.pinned import PinnedFile
from fac_bert.formats.search import Search
from fac_bert.formats.text import TextFile

logger = logging.getLogger(__name__)

HIDDEN = re.compile(r"(?:^|/)(?:\.[^/.]|__MACOSX/)")
ZIP_DAMAGE = (zipfile.BadZipFile, NotImplementedError, ValueError)
ENCRYPTED = 0x1  # A bit of a member's flags.
# Python unpacks the other kinds without a limit, whatever size they declare.
USUAL_PACKINGS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)


def open_archive(name: str, source: PinnedFile) -> zipfile.ZipFile:
    with reading(name):
        try:
            return zipfile.ZipFile(source.open())  # It closes with the last of its files.
        except ZIP_DAMAGE as error:
            message = f"{name} is not a whole zip ({cause(error)}). Copy it again."
            raise FacBertError(message) from error


def zipped_files(
    name: str,
    archive: zipfile.ZipFile,
    source: PinnedFile,
    search: Search,
    extensions: tuple[str, ...],
) -> list[TextFile]:
    """Those that hold the posts, among the files that have one of the `extensions`."""
    members = {
        member.filename: member
        for member in archive.infolist()
        if member.filename.lower().endswith(extensions) and not HIDDEN.search(member.filename)
    }
    if not members:
        raise FacBertError(
            f"{name} has no {listing(extensions)} file (found: {listing(archive.namelist())}). "
            "Unzip it and give the file of posts, or export it again as JSON."
        )
    chosen = _choose(name, list(members), search)
    _check(name, [members[each] for each in chosen], source)
    if len(members) > 1:
        logger.info("%s: reading %s. --split chooses another file.", name, listing(chosen))
    return [
        TextFile(f"{name}/{each}", source, search.encoding, False, partial(archive.open, each))
        for each in chosen
    ]


def check_unpacked(name: str, unpacked: int, source: PinnedFile, kind: str, remedy: str) -> None:
    """The sizes that a zip declares are enough, since no part is read past its own."""
    in_proportion = max(limits.SMALL_WORKBOOK_BYTES, limits.WORKBOOK_PACKING * source.size)
    if unpacked > (limit := min(limits.WORKBOOK_BYTES, in_proportion)):
        raise FacBertError(
            f"{name} unpacks to {unpacked / 1e6:,.0f} MB, over the limit of {limit / 1e6:,.0f} MB "
            f"for a {kind} of its size. {remedy}"
        )


def _choose(name: str, names: list[str], search: Search) -> list[str]:
    if search.part is not None:  # A file or a folder, by its whole path or by its own name.
        if found := [each for each in names if f"/{search.part.strip('/')}/" in f"/{each}/"]:
            return found
        if len(names) == 1:  # Then the part is one of that file's.
            return names
    for pattern in search.usual_files if search.part is None else ():
        if found := [each for each in names if re.search(pattern, each, re.IGNORECASE)]:
            return sorted(found)
    return [search.choose_part(name, "file", names)]


def _check(name: str, members: Sequence[zipfile.ZipInfo], source: PinnedFile) -> None:
    remedy = "Unzip it, and give the file of posts."
    if any(member.flag_bits & ENCRYPTED for member in members):
        raise FacBertError(f"{name} has a password. {remedy}")
    if any(member.compress_type not in USUAL_PACKINGS for member in members):
        raise FacBertError(f"{name} is packed in a way that isn't read. {remedy}")
    if len(members) > limits.ZIPPED_FILES:
        raise FacBertError(
            f"{name} has {len(members):,} files of posts, over the limit of "
            f"{limits.ZIPPED_FILES:,}. Choose a folder of it with --split."
        )
    check_unpacked(name, sum(member.file_size for member in members), source, "zip", remedy)
