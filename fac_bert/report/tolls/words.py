"""The words of a toll, in plain letters.

English and Spanish are the fullest. French, Portuguese, Italian, German, Indonesian, Turkish,
Tagalog, Arabic and Hindi have their commonest forms.
"""

import re
from collections.abc import Iterable

from fac_bert.vocabulary import listed


def any_of(entries: Iterable[str]) -> str:
    """A pattern that tries the longest first."""
    return "(?:{})".format("|".join(sorted(map(re.escape, entries), key=len, reverse=True)))


def _kinds(**entries: str) -> dict[str, str]:
    return {word: kind for kind, text in entries.items() for word in listed(text)}


STATES = _kinds(  # After the number.
    dead="""dead, killed, died, die, dies, death, deaths, fatality, fatalities, drowned, perished,
    lives lost, lost their lives, bodies, muerto, muertos, muertas, muertes, fallecido, fallecidos,
    fallecida, muerta, fallecidas, fallecieron, murieron, victimas mortales, victimas fatales,
    decesos, mort, morts, mortes, deces, tues, mortos, morti, tote, toten, todesopfer, tewas,
    meninggal, olu, oldu, hayatini kaybetti, yasamini yitirdi, vefat etti, can kaybi, patay,
    nasawi, قتيل, قتيلا, قتلى, की मौत""",
    injured="""injured, injuries, wounded, hurt, herido, heridos, heridas, lesionados, blesse,
    blesses, blessees, feridos, feridas, feriti, verletzte, luka, terluka, yarali, yaralandi,
    sugatan, جريح, جريحا, جرحى, مصاب, مصابا, घायल""",
    missing="""missing, unaccounted, desaparecido, desaparecidos, desaparecidas, disparu, disparus,
    disparues, dispersi, vermisste, hilang, kayip, nawawala, مفقود, مفقودا, लापता""",
)
VERBS = _kinds(  # Before it.
    dead="""kill, kills, killed, killing, drowns, mata, mata a, mato a, matou, mueren, murieron,
    fallecen, fallecieron, muerte de, fallecimiento de, deaths of, tue, menewaskan, tewaskan,
    مقتل""",
    injured="injures, injured, injuring, wounds, wounded, wounding, hiere a, اصابة",
)
TOLLS = _kinds(
    dead="""toll, death toll, deathtoll, death count, number of dead, number of deaths, body count,
    cifra de muertos, cifra de fallecidos, numero de muertos, numero de fallecidos,
    numero de mortos, nombre de morts, numero dei morti, zahl der toten, zahl der todesopfer,
    korban tewas, korban meninggal, can kaybi, can kaybi sayisi, olu sayisi, olenlerin sayisi,
    hayatini kaybedenlerin sayisi, yasamini yitirenlerin sayisi, vefat sayisi, عدد القتلى""",
    injured="""injury toll, number of injured, cifra de heridos, numero de heridos,
    numero de feridos, nombre de blesses, zahl der verletzten, yarali sayisi,
    yaralananlarin sayisi, عدد الجرحى, عدد المصابين""",
    missing="number of missing, cifra de desaparecidos, numero de desaparecidos",
)
RISING = frozenset(
    f"{verb} {to}"
    for verbs, to in [
        ("rise rises rose risen climb climbs climbed jumps soars increases increased up", "to"),
        ("falls fell drops dropped revised down", "to"),
        ("sube suben subio asciende ascienden ascendio eleva elevan aumenta aumentan llega", "a"),
        ("monte passe", "a"),
        ("sobe", "para"),
    ]
    for verb in verbs.split()
) | listed("ya son, son ya, suman")
STANDING = RISING | listed(
    """to, at, is, now, reaches, reached, hits, tops, passes, nears, crosses, exceeds, surpasses,
    rises, climbs, es de, supera los, steigt auf, sale a, jadi, menjadi, mencapai, ise, الى"""
)
QUALIFIERS = listed(
    """at least, at the least, atleast, least, over, above, past, more than, nearly, almost, about,
    around, some, up to, another, al menos, por lo menos, mas de, casi, unos, au moins, plus de,
    pelo menos, mais de, sedikitnya, almeno, oltre, mindestens, mehr als, en az, اكثر من"""
)
PEOPLE = listed(
    """people, person, persons, ppl, others, children, kids, child, women, men, residents,
    villagers, civilians, tourists, workers, students, firefighters, passengers, personas, persona,
    ninos, personnes, pessoas, persone, menschen, orang, warga, korban, jiwa, kisi, insan, vatandas,
    vatandasimiz, katao, شخص, شخصا, लोगों, लोग"""
)
FILLERS = PEOPLE | listed(
    """have, has, had, been, are, is, were, was, now, still, already, more, other, confirmed,
    reported, reportedly, feared, found, presumed, believed, known, to, remain, remains, seriously,
    badly, critically, so far, left, los, las, el, la, numero, cifra, de, han, resultaron,
    siguen, portes, sont, ont, ete, ang, na, fazla, से ज्यादा, से अधिक"""
)
NUMBERS = {
    word: number
    for numbers in (
        "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
        "sixteen seventeen eighteen nineteen twenty",
        "- dos tres cuatro cinco seis siete ocho nueve diez",
    )
    for number, word in enumerate(numbers.split(), 1)
    if word != "-"
}
# Before a thousand, these make it no figure, or the tail of one that is no toll.
VAGUE = listed(
    """several, few, many, some, varios, varias, unos cuantos, plusieurs, quelques, qualche,
    mehrere, einige, paar, beberapa, birkac, kac, ilang, عدة, عشرات, مئات, कई, million, millon,
    millones, milhao, milhoes, milyon, juta, مليون, crore, करोड़"""
)
# "Öldü" is died, and in plain letters it is "oldu", became. Only people die.
ONLY_AFTER_PEOPLE = frozenset({"oldu"})
NOT_PEOPLE = listed(
    """magnitude, mag, richter, grados, percent, per cent, km, miles, mph, kph, feet, ft, meters,
    am, pm, a.m, p.m, minutes, min, hours, hour, hrs, horas, days, day, dias, weeks, months, years,
    year, yr, yrs, yo, anos, million, millones, billion, dollars, homes, houses, casas, birds, fish,
    cattle, cows, sheep, pigs, horses, chickens, animals, dogs, dog, cats, cat, pets, trees, perros,
    animales, calls, jobs, milyon, juta, milhoes, saat, saatte, gun, gunde, bina, il, ilde"""
)
NOT_COUNTING = listed(
    """magnitude, magnitud, mag, category, cat, signal, day, age, aged, no, not, every, any,
    loved, which, this, hundred and, bin, mil, ribu, january, february, march, april, june,
    july, august, september, october, november, december, jan, feb, apr, aug, sept, oct, nov, dec"""
)
DATING = listed("in, since, of, en, de, del, desde, em, depuis")
