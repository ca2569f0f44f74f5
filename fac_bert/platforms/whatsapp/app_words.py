"""What the app wrote, told from what a person did. In doubt the words are a person's."""

import re

from fac_bert.platforms.whatsapp.stamps import NO_MARKS

APP_MARK = "\u200e"  # iOS puts it before its own words, but keyboards and pasting do too.

_MEDIA = r"\b(?:(?:multi)?m[eéí]d[iy](?:a|as|á|e|en|er|ji)|мед[иі]а\w*|الوسائط)\b"  # noqa: RUF001
_LEFT_OUT = (
    r"\b(?:om(?:is|es|it[a-z])|ocult|ausgeschlossen|weggela|dahil edilmedi|disertakan|ditinggalkan"
    r"|pomini[eę]t|vynech|udeladt|utel[aä]|uteslut|jätetty|puuttuu|hiányz|kihagy|izostavlj"
    r"|без\b|пропущ|отсутств|відсутн|استبعاد)"
)
_ATTACHED = (
    "file attached|archivo adjunto|arquivo anexado|ficheiro anexado|fichier joint|Datei angehängt"
    "|file allegato|bestand bijgevoegd|dosya ekli|file terlampir|файл добавлен|الملف مرفق"
)
_IN_BRACKETS = r"[^<>]{0,30}"
ATTACHMENT = re.compile(  # Android's words for one, in the phone's language.
    rf"[\u200e\u200f]*(?:<(?={_IN_BRACKETS}{_MEDIA})(?={_IN_BRACKETS}{_LEFT_OUT})[^<>]{{1,40}}>"
    r"|<(?:[^\s<>]+ ){1,4}omit(?:ted|id[oa]s?)>"
    rf"|[A-Z]{{3}}-\d{{8}}-WA\d+\.\w+\W{{1,2}}\([^()]+\)|.{{1,200}}\.\w+ \((?:{_ATTACHED})\)"
    r"|This message was deleted|You deleted this message|live location shared)(?:\n|\Z)",
    re.IGNORECASE,
)
IOS_ATTACHMENT = re.compile(
    r"<[^<>:]{1,30}[:\uff1a][^<>]+\.[a-z]\w{1,4}>|<[^<>:]{1,30}: \d{8}-[^<>]+>"
    r"|(?:image|video|audio|sticker|GIF|document|contact card|video note) omitted",
    re.IGNORECASE,
)
IOS_FILE = re.compile(r"[\u200e\u200f]*(<[^<>:]{1,30}[:\uff1a]\W{0,2}\d{8}-[^<>]+\.\w+>)")
NO_MEDIA = re.compile(  # Of those, what can't be a picture or a recording of someone's own.
    r"deleted|live location|sticker|\bSTK-|\bGIF\b|contact card|\.vcf\b", re.IGNORECASE
)
EDITED = re.compile(
    r" ?(?:\u200e<[^<>:]{1,60}>|<(?=[^<>]{0,30}(?i:me[sn]sa[gj]|nachricht))"
    r"[^<>]{0,40}\b(?:edit[eóa]|modifi|bearbeitet)[^<>]{0,6}>)\Z"
)
IOS_NOTICE = re.compile(  # With "@" for the name that the line has as its sender.
    r""".*(?:encrypted|cifrad[oa]s|chiffrés|verschlüsselt|cri[pt]togra|encriptad|versleuteld
        |terenkripsi|şifreli|шифрован|مشفرة|رمزگذاری).*
    | (?:@|You)\ (?:left|joined|(?:was|were)\ (?:added|removed)|is\ a\ contact)
    | (?:@|You)\ (?:added|removed)\ [^.!?]{1,200} | .{1,60}\ (?:added|removed)\ (?:@|you)
    | .{1,60}\ (?:joined\ (?:using|from)\ (?:this|a|the|your)\ (?:group|community|invite)
        | created\ (?:this\ |the\ )?(?:group|community)
        | (?:changed|deleted|reset)\ (?:the|this)\ (?:group|subject|settings)
        | changed\ (?:their\ phone\ number|to\ \+\d) | pinned\ a\ message
        | turned\ o(?:n|ff)\ (?:disappearing|admin) ).*
    | (?:Your\ security\ code\ with|Disappearing\ messages\ were|Waiting\ for\ this\ message).*
    | You(?:['\u2019]re\ (?:now|no\ longer)\ an\ admin|\ (?:un)?blocked\ this\ contact).*
    | This\ message\ was\ deleted | You\ deleted\ this\ message(?:\ as\ admin)?
    | (?:Missed\ |Silenced\ )?(?:group\ )?(?:voice|video)\ call(?:[.,]\ (?:Tap\ to|No\ ans|\d).*)?
    """,
    re.IGNORECASE | re.VERBOSE,
)
MAX_NOTICE_CHARACTERS = 400
FILE_NAME = re.compile(r"<[^<>:\uff1a]+[:\uff1a]\s*([^<>]+?)\s*>|(.+) \([^()]+\)")
STICKER = re.compile(r"STK-\d|\d+-STICKER-")

_QUOTE = re.compile('["“”«»„]')


def is_ios_notice(text: str, sender: str) -> bool:
    if not text.startswith(APP_MARK) or len(text) > MAX_NOTICE_CHARACTERS:
        return False
    words = " ".join(text.translate(NO_MARKS).split()).removesuffix(".")
    named = re.sub(rf"(?<!\S){re.escape(sender)}(?!\S)", "@", words) if sender else words
    return bool(IOS_NOTICE.fullmatch(named))


def file_in(attachment: str | None) -> str | None:
    """The name of the file in an export with media, unless it is a sticker."""
    found = FILE_NAME.fullmatch(attachment.translate(NO_MARKS).strip()) if attachment else None
    return None if not found or STICKER.match(name := found[1] or found[2]) else name


def is_in_quotes(before: str, after: str) -> bool:
    """Whether a colon is inside a quoted name, as a group's is in Android's notices.

    A sender's name may have a quote too, as the sign for inches or by a slip.
    """
    earlier, closing = list(_QUOTE.finditer(before)), _QUOTE.search(after)
    if not earlier or not closing:
        return False
    at = earlier[-1].start()
    left, right = before[:at][-1:], before[at + 1 :][:1]
    # Chinese and Japanese have no space before a quote.
    is_inside_word = left.isdigit() or left.lower() != left.upper()
    opens = (left == " " and right.strip()) or (len(earlier) % 2 and not is_inside_word)
    return bool(opens) and len(_QUOTE.findall(after)) % 2 == 1


def without_attachment(text: str, *, is_marked: bool) -> tuple[str, str | None]:
    """What the person wrote, and what the app wrote in place of a picture or a file."""
    if edited := EDITED.search(text, max(len(text) - 80, 1)):
        text = text[: edited.start()]
    if match := ATTACHMENT.match(text):
        return text[match.end() :], match[0].translate(NO_MARKS).strip()
    if match := IOS_FILE.search(text):
        caption = text[: match.start()] + text[match.end() :]
        return caption.strip(f" \n{APP_MARK}"), match[1]
    caption, mark, attachment = text.rpartition(APP_MARK)
    if mark and (is_marked or IOS_ATTACHMENT.fullmatch(attachment)):
        return caption.strip(f" \n{APP_MARK}"), attachment
    return text.removeprefix(APP_MARK), None
