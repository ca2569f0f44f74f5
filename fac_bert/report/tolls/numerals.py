"""How each language of the tolls spells its numbers."""

from collections.abc import Mapping
from typing import NamedTuple

LAKH = 100_000


class Numerals(NamedTuple):
    """In a series, a slash parts spellings, an underscore is a space, and a dash is a gap."""

    ones: str
    tens: str
    multiples: Mapping[int, str]
    hundreds: str = ""  # Those that aren't a numeral and the word for hundred.
    joins: str = ""
    inner_joins: str = ""  # Never after a thousand: "2 mil y 300 heridos" are two amounts.


LANGUAGES = [
    Numerals(
        """one/a two three four five six seven eight nine ten eleven twelve thirteen fourteen
        fifteen sixteen seventeen eighteen nineteen""",
        "- twenty thirty forty fifty sixty seventy eighty ninety",
        {100: "hundred", 1000: "thousand", LAKH: "lakh lakhs lac lacs"},
        joins="and",
    ),
    Numerals(  # Spanish and Portuguese
        """un/uno/um/uma dos/dois/duas tres cuatro/quatro cinco seis siete/sete ocho/oito nueve/nove
        diez/dez once/onze doce/doze trece/treze catorce/catorze/quatorze quince/quinze
        dieciseis/dezesseis diecisiete/dezessete dieciocho/dezoito diecinueve/dezenove""",
        """- veinte/veinti/vinte treinta/trinta cuarenta/quarenta cincuenta/cinquenta
        sesenta/sessenta setenta ochenta/oitenta noventa""",
        {100: "cien ciento cientos cientas cem cento centos centas", 1000: "mil"},
        "- duzentos/duzentas trezentos/trezentas - quinientos/quinientas/quinhentos/quinhentas",
        joins="e",
        inner_joins="y",
    ),
    Numerals(  # French and Italian
        """un/uno deux/due trois/tre quatre/quattro cinq/cinque six/sei sept/sette huit/otto
        neuf/nove dix/dieci onze/undici douze/dodici treize/tredici quatorze/quattordici
        quinze/quindici seize/sedici diciassette diciotto diciannove""",
        """- vingt/venti trente/trenta quarante/quaranta cinquante/cinquanta soixante/sessanta
        settanta quatre-vingt/quatre-vingts/quatre_vingt/quatre_vingts/ottanta novanta""",
        {100: "cent cents cento", 1000: "mille mila"},
    ),
    Numerals(
        "ein zwei drei vier fünf sechs sieben acht neun zehn elf zwölf",
        "- zwanzig dreißig vierzig fünfzig sechzig siebzig achtzig neunzig",
        {100: "hundert", 1000: "tausend tsd"},
        inner_joins="und",
    ),
    Numerals(
        "se/satu dua tiga empat lima enam tujuh delapan sembilan belas",
        """sepuluh dua_puluh tiga_puluh empat_puluh lima_puluh enam_puluh tujuh_puluh delapan_puluh
        sembilan_puluh""",
        {100: "ratus", 1000: "ribu"},
    ),
    Numerals(
        "bir iki uc dort bes alti yedi sekiz dokuz",
        "on yirmi otuz kirk elli altmis yetmis seksen doksan",
        {100: "yuz", 1000: "bin bine bini binden"},
    ),
    Numerals(
        "isang/san dalawang tatlong apat_na limang anim_na pitong walong siyam_na",
        "sampung dalawampung tatlumpung apatnapung limampung",
        {100: "daan daang raan raang", 1000: "libo libong"},
    ),
    Numerals(
        """- - ثلاثة/ثلاث أربعة/أربع خمسة/خمس ستة/ست سبعة/سبع ثمانية/ثمان تسعة/تسع عشرة/عشر""",
        """- عشرين/عشرون ثلاثين/ثلاثون أربعين/أربعون خمسين/خمسون ستين/ستون سبعين/سبعون
        ثمانين/ثمانون تسعين/تسعون""",
        {100: "مئة مائة", 1000: "ألف ألفا آلاف", 2000: "ألفين ألفان ألفي"},
        joins="و",
    ),
    Numerals(
        "एक दो तीन चार पांच/पाँच छह सात आठ नौ दस ग्यारह बारह तेरह चौदह पंद्रह",
        "- बीस तीस चालीस पचास साठ सत्तर अस्सी नब्बे",
        {100: "सौ", 1000: "हजार हज़ार", LAKH: "लाख"},
    ),
]
