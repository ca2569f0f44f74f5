"""Which of the towns that a post names is where it is."""

from collections.abc import Callable, Collection, Sequence
from functools import lru_cache

from fac_bert.places import regions
from fac_bert.places.choosing import is_astray
from fac_bert.places.leaving import Cue
from fac_bert.places.reading import Mention, Named
from fac_bert.places.towns import Town, kilometres

SAME_PARTS_KM = 60  # Towns further apart can't both be where a post is.
SUBURB_KM, SUBURB_TIMES_SMALLER = 30, 5
QUARTER_TIMES_SMALLER = 20


def ranked(
    towns: Sequence[tuple[Named, Town]],
    post: Mention,
    provinces: Collection[str],
    is_outside: Callable[[Town], bool],
) -> list[int]:
    """Their indexes, where the post is first, and without those that are named only by chance."""
    distinct = {town for _, town in towns}
    if len(distinct) == 1:
        return list(range(len(towns)))
    stated = {town for named, town in towns if not named.tag}

    def doubts(at: int) -> tuple[bool, ...]:
        """The gravest first."""
        named, town = towns[at]
        return (
            bool(post.position and kilometres(post.position, town.position) > SAME_PARTS_KM),
            bool(named.tag),
            named.cue in (Cue.FROM, Cue.LEFT),
            is_outside(town) and not named.says_where(town),
            is_astray(town, provinces) or (post.is_call and _is_quarter(named, town, towns)),
            any(_holds(named.part.key, town, other) for other in (stated or distinct) - {town}),
            not named.is_in_address,
            named.cue is not Cue.NOW,
            named.part.is_loose,
        )

    def is_by_chance(named: Named, town: Town) -> bool:
        is_bare = post.is_call and named.cue is Cue.NONE and not named.says_where(town)
        is_doubtful = named.part.is_loose or (is_bare and is_outside(town))
        return is_doubtful and is_elsewhere(named, town)

    def is_elsewhere(named: Named, town: Town) -> bool:
        is_far = kilometres(town.position, first.position) > SAME_PARTS_KM
        return is_far and not _holds(named.part.key, town, first)

    order = sorted(range(len(towns)), key=doubts)
    _, first = towns[order[0]]
    if post.is_call and not stated and any(is_elsewhere(*each) for each in towns):
        return []  # Hashtags of towns far apart are there to be seen, and say nothing.
    return [at for at in order if not is_by_chance(*towns[at])]


def _is_quarter(named: Named, town: Town, towns: Sequence[tuple[Named, Town]]) -> bool:
    """In "Sarandi, Porto Alegre" it is a part of that city, and not the town far away."""
    return named.next_town is not None and any(
        other.part.key == named.next_town
        and city.population > QUARTER_TIMES_SMALLER * town.population
        and kilometres(city.position, town.position) > SAME_PARTS_KM
        for other, city in towns
    )


@lru_cache(maxsize=2**16)
def _holds(key: str, town: Town, other: Town) -> bool:
    """Whether the town, by that name, takes in the other: as its province, or as its city."""
    if (other.country, other.province) in regions.provinces().get(key, ()):
        return True
    is_larger = town.population > SUBURB_TIMES_SMALLER * other.population
    return is_larger and kilometres(town.position, other.position) < SUBURB_KM
