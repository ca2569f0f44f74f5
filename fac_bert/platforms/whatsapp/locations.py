"""A location that was sent, which the export has as a word and a link to Google's map."""

import re
from typing import NamedTuple

from fac_bert.platforms.positions import Position, position_at
from fac_bert.platforms.whatsapp.stamps import NO_MARKS

# The app's word for it. Any other may be what a person typed, such as "Trapped".
LABELS = frozenset(
    """location,asukoht,atrašanās vieta,buvimo vieta,helyzet,joylashuv,konum,ligging,localisation
    ,localização,locatie,locație,lokacija,lokalizacja,lokasi,lokasyon,mahali,məkan,placering,plats
    ,poloha,posisjon,position,posizione,położenie,sijainti,standort,ubicació,ubicación,vendndodhja
    ,vị trí,τοποθεσία,геопозиция,локација,местоположение,місцезнаходження,орналасуы,מיקום,الموقع
    ,مقام,موقعیت,موقعیت مکانی,लोकेशन,स्थान,অবস্থান,ਟਿਕਾਣਾ,સ્થળ,இருப்பிடம்,స్థలం,ಸ್ಥಳ,സ്ഥലം
    ,ตำแหน่งที่ตั้ง,位置,位置情報,위치""".replace("\n    ", "").split(",")
)
LABEL_WORDS = 3  # At most, in a language that isn't listed.
_DEGREES = r"(-?\d{1,3}(?:\.\d+)?)"
_LINK = re.compile(rf"https?://maps\.google\.com/(?:maps)?\?q={_DEGREES}(?:,|%2C){_DEGREES}\Z")
_BEFORE_LINK = " \xa0\u202f:\uff1a"


class Location(NamedTuple):
    position: Position
    is_bare: bool  # False if it has a place's name, or words that may be a person's.


def read_location(text: str, *, is_marked: bool) -> Location | None:
    """None too for a link in a sentence, which is read with the rest of the text."""
    if "maps.google" not in text:
        return None
    text = text.translate(NO_MARKS).strip()
    link = _LINK.search(text)
    if not link or not (position := position_at(float(link[1]), float(link[2]))):
        return None
    above, _, label = text[: link.start()].rpartition("\n")
    words = label.strip(_BEFORE_LINK).lower()
    if words in LABELS or not (words or above):
        return Location(position, is_bare=not above)
    is_label = ":" in label and len(words.split()) <= LABEL_WORDS and not above
    return Location(position, is_bare=False) if is_label or is_marked else None
