"""Kinds of file that people have posts in and that aren't read, with what to do about each."""

from pathlib import PurePath

from fac_bert.errors import FacBertError
from fac_bert.formats.disk.pinned import PinnedFile

AS_SHEET = "Open it in Excel or LibreOffice, and save it as .xlsx or .csv."
AS_TEXT = "Save it as .txt with a post on each line, or copy its table to a sheet, saved as .xlsx."
AS_EXPORT = "Export the posts from their source as .csv or .xlsx, or copy them to a .txt file."
KINDS = {
    (".xls", ".xlsb", ".xlsm"): ("an Excel workbook of a kind that isn't read", AS_SHEET),
    (".ods", ".fods"): ("an OpenDocument sheet, which isn't read", AS_SHEET),
    (".numbers",): (
        "a Numbers sheet, which isn't read",
        "In Numbers, choose File > Export To > Excel or CSV.",
    ),
    (".doc", ".docx", ".odt", ".rtf", ".pages"): ("a document, which isn't read", AS_TEXT),
    (".pdf",): ("a PDF, which isn't read", AS_EXPORT),
    (".mp4", ".mov", ".mkv", ".avi"): ("a video, which isn't read", "Save its sound as .mp3."),
    (".7z", ".rar"): ("an archive that isn't read", "Unpack it, and give the file of posts."),
}
# For a file that was renamed or piped in.
STARTS = {
    b"%PDF-1.": KINDS[".pdf",],
    b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1": (
        "an old Office file or one with a password, which isn't read",
        "Open it, and save it without a password as .xlsx, .csv or .txt.",
    ),
}


def refuse_unread_kind(name: str) -> None:
    for extensions, (kind, remedy) in KINDS.items():
        if PurePath(name).suffix.lower() in extensions:
            raise FacBertError(f"{name} is {kind}. {remedy}")


def refuse_unread_start(name: str, source: PinnedFile) -> None:
    with source.open() as file:
        start = file.read(max(map(len, STARTS)))
    for signature, (kind, remedy) in STARTS.items():
        if start.startswith(signature):
            raise FacBertError(f"{name} is {kind}. {remedy}")
