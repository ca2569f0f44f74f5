"""A Chinese or Japanese address, which has no spaces and goes from the province to the door."""

import re

from fac_bert.places.addresses.parts import ESTATE, HOME, Address, Name, named
from fac_bert.places.addresses.tokens import normal

HAN = re.compile("[\u3040-\u30ff\u4e00-\u9fff]")
MAX_NAME_CHARACTERS = 8
MAX_CHOME = 9  # In "本町2-14" the 2 is a district. A higher first number is a plot's.

_LETTER = "[\u3005\u3040-\u30ff\u4e00-\u9fff]"
_SIMPLIFIED = str.maketrans("號縣區鄉鎮樓棟層單廈園東臺衖", "号县区乡镇楼栋层单厦园东台弄")
_DIGITS = {digit: value for value, digit in enumerate("〇一二三四五六七八九")}
_NUMERAL = re.compile(
    "[一二三四五六七八九十]{1,3}(?=丁目|番|号|栋|幢|单元|楼|层|階|组|队|社(?!区)|段|巷|弄|室)"
)
_DASH = re.compile(r"(?<=\d)[ーの之‐](?=\d)")  # noqa: RUF001
_SPACE = re.compile(r"(?<!\d)\s+|\s+(?!\d)")
_OPENING = re.compile(r"^.{0,8}?(?:地址|位于|住在|住所|我在|们在|困在)[是は:]?")
_DIVISION = re.compile(
    rf"({_LETTER}{{2,5}}?)(?:省|自治区|街道|県|府|郡|都(?![市区])|市(?![场場])|县|(?<![小社园校])区|镇|乡)"
    "(?![路街道巷村])"
)
_VILLAGE = re.compile(rf"({_LETTER}{{2,8}}?)(?:(?<!新)村|社区)(?![路街道巷])")
_STREET = re.compile(
    rf"({_LETTER}{{2,12}}?)(大道|大街|胡同|路|街|巷|弄)(?![路街])((?:\d+[段巷弄])*)"
)
_BUILDING = re.compile(
    rf"({_LETTER}{{2,12}}?)"
    "(?:小区|(花园|家园|新村|苑)(?:小区)?|(公寓|大厦|大楼|医院|学校|小学|中学))"
)
_NUMBER = re.compile(r"(\d+(?:-\d+)?)号(?![楼室])(-\d+)?")
_BLOCK = re.compile(r"(\d+|[a-z]\d*)(?:号楼|栋|幢|座|#)")
_STAIR = re.compile(r"(\d+)单元")
_FLOOR = re.compile(r"(\d+)(?:楼|层|階|f)")
_FLAT = re.compile(r"(\d+)(?:号室|室)|(?:单元|楼|层|栋|幢|座)(\d{3,4})(?![\d单楼层号])")
_TEAM = re.compile(r"(\d+)[组队社]")
_POSTCODE = re.compile(r"〒?(?<![\d-])(\d{3})-(\d{4})(?![\d-])")
_JAPANESE_LOT = re.compile(
    rf"(?:({_LETTER}{{1,6}}[町村])(?={_LETTER}{{2}}))?(?:大字|字)?({_LETTER}{{1,12}}?)"
    r"(\d+(?:(?:丁目-?|番地?-?|-)\d+){0,3})(丁目|番地?|号(?!室))?"
)
_IS_JAPANESE = re.compile(rf"[\u3040-\u30ff県町]|丁目|番|{_LETTER}\d+-\d+-\d")
_COUNTED = re.compile("[人名歳岁時时日月年個个件階]")
BINDING_CHARACTERS = "东西南北中新老上下前后"


def read_han(text: str) -> Address:
    text = _SPACE.sub("", normal(text).lower().translate(_SIMPLIFIED))
    text = _DASH.sub("-", _NUMERAL.sub(lambda found: str(_value(found[0])), text))
    is_japanese, postcode = bool(_IS_JAPANESE.search(text)), ""
    if is_japanese and (code := _POSTCODE.match(text)):
        postcode, text = code[1] + code[2], text[code.end() :]
    text, divisions = _OPENING.sub("", text).lstrip(",:"), []
    while division := _DIVISION.match(text):
        divisions.append(division[1])
        text = text[division.end() :].lstrip(",")
    flat = _FLAT.search(text)
    address = Address(
        block=_first(_BLOCK, text),
        flat=flat[1] or flat[2] if flat else "",
        floor=_first(_FLOOR, _BLOCK.sub(",", text)),
        postcode=postcode,
        rest=tuple(divisions),
        stair=_first(_STAIR, text),
    )
    return (_japanese if is_japanese else _chinese)(address, text)


def _chinese(address: Address, text: str) -> Address:
    streets, buildings, quarters = [], [], []
    is_whole = bool(address.rest)
    if village := _VILLAGE.match(text):
        quarters.append(_name("village", village[1], is_whole))
        text, is_whole = text[village.end() :], True
    if street := _STREET.search(text):
        own = _name(street[2], street[1], is_whole and street.start() == 0)
        streets.append(own._replace(readings=tuple(one + street[3] for one in own.readings)))
        text, is_whole = text[: street.start()] + "," + text[street.end() :], True
    if number := _NUMBER.search(text):
        text = text.replace(number[0], ",", 1)
    if building := _BUILDING.search(text):
        ending = building[2] or building[3] or ""  # Part of the name, as 小区 is not.
        kind = HOME if building[3] else ESTATE
        buildings.append(_name(kind, building[1] + ending, is_whole, 2 + len(ending)))
    team = _first(_TEAM, text)
    address = address._replace(
        number=number[1] + (number[2] or "") if number else "",
        zones=(("team", team),) if team else (),
        is_numbered_by_quarter=bool(number and quarters and not streets),
    )
    return named(address, streets, buildings, quarters)


def _japanese(address: Address, text: str) -> Address:
    """Houses are numbered by district and block, so the district stands for the street."""
    lot = _JAPANESE_LOT.search(text)
    if not lot or (not lot[4] and _COUNTED.match(text, lot.end())):
        return address
    numbers = re.findall(r"\d+", lot[3])
    is_district = "丁目" in lot[0] or (int(numbers[0]) <= MAX_CHOME and "番地" not in lot[0])
    is_house = len(numbers) >= 3 or (not is_district and (len(numbers) > 1 or bool(lot[4])))
    is_bare_district = is_district and len(numbers) == 1
    room = re.search(r"(?<![\d-])(\d{3,4})号?$", text[lot.end() :])
    address = address._replace(
        number="" if is_bare_district else "-".join(numbers[:3]),
        flat=address.flat or "".join(numbers[3:]) or (room[1] if room else ""),
        zones=(("chome", numbers[0]),) if is_bare_district else (),
        is_doubtful=not (is_house or is_bare_district),
    )
    street = _name("", lot[2], is_whole=bool(address.rest or lot[1]))
    return named(address, [street], [], [_name("town", lot[1], False)] if lot[1] else [])


def _name(kind: str, written: str, is_whole: bool, shortest: int = 2) -> Name:
    """Unless something marks its start, a town's name may run into it."""
    lengths = range(shortest, min(len(written), MAX_NAME_CHARACTERS + 1))
    ends = [
        written[-n:] for n in lengths if not is_whole and written[-n - 1] not in BINDING_CHARACTERS
    ]
    return Name(kind, (*ends, written))


def _first(pattern: re.Pattern[str], text: str) -> str:
    found = pattern.search(text)
    return found[1] if found else ""


def _value(numeral: str) -> int:
    tens, ten, units = numeral.rpartition("十")
    if not ten:
        return int("".join(str(_DIGITS[digit]) for digit in units))
    return _DIGITS.get(tens, 1) * 10 + _DIGITS.get(units, 0)
