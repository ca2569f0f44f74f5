"""The words that show an address, by where its name or number stands."""

import regex

from fac_bert.places.names import DWELLINGS, PLAIN_STREET_ENDINGS, STREET_ENDINGS, STREET_OPENINGS
from fac_bert.report.sharing.words import vocabulary

# After a name. The grammar of the first kind says that a name came before: "Yonca Sitesi".
SURE_CLOSERS = vocabulary(
    """mahallesi mah mh caddesi cad cd sokagi sok sk bulvari blv bulv apartmani sitesi konutlari
    evleri rezidansi bloklari ishani koyu mezrasi kasabasi beldesi cikmazi"""
)
# These are also said of any street, so a name must be plain to see.
STREET_CLOSERS = (PLAIN_STREET_ENDINGS - {"st", "dr", "ct"}) | vocabulary(
    """crescent terrace parkway pkwy marg gali nagar colony apartments apts mahalle sokak cadde
    bulvar apartman strasse utca улица मार्ग रोड गली नगर कॉलोनी अपार्टमेंट टोल রোড লেন റോഡ്"""
)
BUILDING_CLOSERS = vocabulary(
    """apartment apt building bldg tower towers court mansion mansions residence residences
    residency condo condominium flats estate estates villa villas lodge cottage manor plaza complex
    subdivision compound society enclave bhavan niwas nivas hotel inn motel otel oteli site rezidans
    भवन निवास ভবন"""
)
NUMBERED_CLOSERS = STREET_ENDINGS | vocabulary("st dr ct loop cove row gardens grove")
# Before a name. Those of the second kind are too often something else, unless a number is near.
NUMBERED_OPENERS = vocabulary("via ri av avda r c ul gg plaza place piazza corso largo sector")
OPENERS = (STREET_OPENINGS - NUMBERED_OPENERS - {"route"}) | vocabulary(
    """edificio edif residencial residencia condominio conjunto urbanizacion fraccionamiento
    colonia barrio bairro predio beco estrada alameda vila villa torre residence immeuble batiment
    cite lotissement quartier palazzo vicolo gedung apartemen perumahan perum komplek kompleks
    kampung dusun purok sitio ulica mtaa ул улица улице вул вулиця вулиці проспект переулок провулок
    жк عمارة بناية مبنى برج حي زقاق حارة خیابان کوچه ساختمان مجتمع محلہ"""
)
LINKING = vocabulary("de du des del la las le los l d da do das dos di della san santa")
# Before a number. Those of the second kind tell a home only beside an address.
HOMES = vocabulary(
    """house flat apt apartment plot door bungalow casa apto apartamento depto manzana lote quadra
    maison appartement appt haus hausnummer wohnung appartamento civico daire blok blk bloco bloque
    rumah bahay nyumba дом кв квартира буд будинок منزل شقة بيت پلاک مکان मकान फ्लैट বাড়ি"""
)
NUMBER_SIGNS = vocabulary("no nr n num numero number numara nolu nomor رقم نمبر नंबर नं নং")
PARTS_OF_HOMES = (
    (DWELLINGS - {"apartments", "apts"})
    | HOMES
    | NUMBER_SIGNS
    | vocabulary(
        """room building fl andar etage stock piano interno lantai rt rw k d kapi ic katta
        д этаж подъезд поверх طابق طبقه واحد"""
    )
)
# Streets that are one word with their name: "Lindenstraße 5".
COMPOUND = regex.compile(
    r"\w{3,}?(?:(?P<sure>strasse|straat|gasse|gatan|vagen|veien|katu|mahallesi|apartmani|caddesi)"
    r"|str|weg|allee|platz|damm|ring|laan|gracht|plein|gade|vej|gata|tie|kuja)"
)
WITHOUT_SPACES = regex.compile(
    r"""(?:\p{Han}{1,4}(?:路|街|巷|弄|大道|胡同|町))?
        (?<![月\d])\d{1,5}(?:号楼|号室|[号號栋棟幢室]|单元|丁目|番地?|번지|[동호])(?:[\d-]{1,9}+)?
    | \p{Han}{2,4}(?:小区|公寓|大厦|花园|家园|団地|荘)
    | [\p{Han}\p{Katakana}\u30fc]{2,8}(?:マンション|アパート|ハイツ|コーポ)
    | \p{Hangul}{2,8}(?:아파트|빌라)""",
    regex.VERBOSE,
)
CLOSERS = SURE_CLOSERS | STREET_CLOSERS | BUILDING_CLOSERS | NUMBERED_CLOSERS
MARKERS = CLOSERS | OPENERS | NUMBERED_OPENERS | PARTS_OF_HOMES
