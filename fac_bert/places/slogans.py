"""What a file's posts keep saying, wherever they are: the storm's name, and the event's hashtag."""

import re
from collections import Counter
from collections.abc import Sequence

from fac_bert.places.names import plain

MAX_TEXTS = 3000  # Enough to tell a share.
MIN_STORM_SHARE = 0.1  # Of the times that a word is written.
MIN_RIDING_SHARE, MIN_RIDING_POSTS = 0.5, 5

_STORM = re.compile(
    r"""\b(?:hurricane|typhoon|cyclone|hurac[aá]n|tif[oó]n|cicl[oó]ne?|furac[aã]o|ouragan|sikl[oò]n
    |bagyong|(?:tropical\ ?|super|(?-i:(?=S)))storm|tormenta|temp[eê]te|sturm|orkan)
    [ ]?\#?((?-i:[A-Z][a-zà-ÿ]+|[A-Z]+\b))""",
    re.I | re.X,
)
_TAG = re.compile(r"#(\w+)")


def storm_names(texts: Sequence[str]) -> set[str]:
    """Their keys. "#HurricaneHouston" is written too, but far less often than "Houston"."""
    text = "\n".join(_sample(texts))
    named, lowered = Counter(map(str.lower, _STORM.findall(text))), text.lower()
    common = named.most_common(20)
    return {plain(name) for name, count in common if count >= MIN_STORM_SHARE * lowered.count(name)}


def riding_tags(texts: Sequence[str]) -> set[str]:
    """In plain letters."""
    sample = _sample(texts)
    counts = Counter(tag for text in sample for tag in set(map(plain, _TAG.findall(text))))
    least = max(MIN_RIDING_POSTS, MIN_RIDING_SHARE * len(sample))
    return {tag for tag, count in counts.items() if count >= least}


def _sample(texts: Sequence[str]) -> Sequence[str]:
    return texts[:: 1 + len(texts) // MAX_TEXTS]
