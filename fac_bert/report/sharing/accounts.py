"""Handles that have no @, and are known by a service's name beside them: "insta: ana_lee"."""

import re
from collections.abc import Iterator
from functools import lru_cache

from fac_bert.model.processing import Span
from fac_bert.places.names import plain
from fac_bert.report.sharing.ordinary_words import NEVER_NAMES

_SERVICES = """insta instagram telegram twitter facebook messenger snapchat tiktok skype wechat
    weixin discord bluesky bsky mastodon reddit venmo cashapp paypal kakao kakaotalk zello zalo
    инста инстаграм телеграм телега انستا انستغرام انستقرام تلغرام تلگرام تيليجرام اینستا تويتر
    微信 微博 抖音 ライン インスタ 카톡"""
# These are ordinary words too, so what follows must be marked as a handle or look like one.
_DOUBTFUL_SERVICES = (
    "ig fb tg threads snap signal line kik vk face whatsapp viber user username handle"
)
_SERVICE = "|".join(sorted(f"{_SERVICES} {_DOUBTFUL_SERVICES}".split(), key=len, reverse=True))
_SURE = frozenset(_SERVICES.split())
_ENDING = r"(?:['\u2019]?(?:[dt][ae]n?|[iu]?m|s))?(?![a-z\d])"  # As in Turkish: "instadan".
_ANY_SERVICE = re.compile(rf"(?<![a-z\d])(?:{_SERVICE}){_ENDING}", re.IGNORECASE)
_LINKING = """id|name|handle|user|username|account|page|is|at|as|es|usuario|cuenta|conta|perfil
    |compte|hesab\\w{0,4}|adres\\w{0,4}|ad\\w{1,2}|akun|号"""
_HANDLE = r"[a-z\d_][a-z\d_]*+(?:[.-][a-z\d_]++)*+(?![^\W\u3000-\u9fff])"
_AFTER = re.compile(
    rf"""(?<![a-z\d\#@/.])(?P<service>{_SERVICE}){_ENDING}
    (?:\ ?(?:{_LINKING})(?![a-z\d_.])){{0,2}}
    (?P<sign>\ ?(?:[:=\uff1a(]|-+>?|[👉→➡]\ufe0f?))?\ {{0,2}}\$?(?=(?P<handle>{_HANDLE}))""",
    re.VERBOSE | re.IGNORECASE,
)
_BEFORE = re.compile(
    rf"(?<![\w.#@-])(?P<handle>{_HANDLE}) (?:(?:on|en|no|na|sur|auf|su|di|sa) |\()(?:{_SERVICE})\b",
    re.IGNORECASE,
)
_NEXT_WORD = re.compile(r" (\w+)")
MIN_HANDLE_CHARACTERS = 3


def accounts_in(text: str) -> Iterator[Span]:
    if not any(map(_has_service, text.split())):
        return
    yield from (m.span("handle") for m in _BEFORE.finditer(text) if _looks_made_up(m["handle"]))
    for match in _AFTER.finditer(text):
        start, end = match.span("handle")
        handle, following = match["handle"], _NEXT_WORD.match(text, end)
        if not _may_be_one(handle) or text.startswith((":/", "@"), end):
            continue
        ends_clause = not following or plain(following[1]) in NEVER_NAMES
        is_sure = plain(match["service"]) in _SURE
        if _looks_made_up(handle) or (is_sure and ends_clause):
            yield start, end
        elif match["sign"]:
            # On Facebook a person goes by their whole name.
            if following and not ends_clause and f"{handle} {following[1]}".istitle():
                yield start, following.end()
            elif is_sure or ends_clause:
                yield start, end


@lru_cache(maxsize=2**17)
def _has_service(piece: str) -> bool:
    return bool(_ANY_SERVICE.search(piece))


def _may_be_one(word: str) -> bool:
    is_ordinary = word.lower() in NEVER_NAMES or _ANY_SERVICE.fullmatch(word.lower())
    return len(word) >= MIN_HANDLE_CHARACTERS and any(map(str.isalpha, word)) and not is_ordinary


def _looks_made_up(word: str) -> bool:
    return _may_be_one(word) and not word.replace("-", "").isalpha() and not word[0].isdigit()
