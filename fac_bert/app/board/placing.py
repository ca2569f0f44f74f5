"""Where the board's lines are, by the last survey of them all."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from fac_bert.cases.finding import country_of
from fac_bert.cases.messages import Said
from fac_bert.places.meanings import Meanings, spelling_key
from fac_bert.places.placer import Survey
from fac_bert.report.lines import Line
from fac_bert.report.settings import Settings


class Surveyed(NamedTuple):
    survey: Survey
    lines: Mapping[int, Line]  # As they were then.
    country: str | None

    def placed(self) -> Iterable[tuple[int, Line]]:
        """The lines whose places it changes, with the new ones."""
        found = zip(self.lines.items(), self.survey.places, self.survey.is_outside, strict=True)
        for (id_, line), places, is_outside in found:
            if (line.places, line.is_outside) != (places, is_outside):
                yield id_, replace(line, places=places, is_outside=is_outside)


def surveyed(
    lines: Mapping[int, Line],
    settings: Settings,
    meanings: Meanings,
    listed: Callable[[Iterable[Any]], list[Any]] = list,
) -> Surveyed:
    """It changes nothing, so it can be made beside the board's work, with `Paced` as `listed`."""
    lines = dict(sorted(lines.items()))
    mentions = listed(line.mention for line in listed(lines.values()))
    survey = Survey(mentions, settings.gazetteer, settings.countries, settings.area, meanings)
    said = (Said((), *own) for own in zip(survey.places, survey.is_outside, strict=True))
    return Surveyed(survey, lines, country_of(said))


def renamed(survey: Survey, meanings: Meanings, lines: Mapping[int, Line]) -> set[int]:
    """Gives the survey these meanings, and returns the lines that have a name that changed."""
    keys = {key for key, _ in survey.meanings.items() ^ meanings.items()}
    if not keys:
        return set()
    survey.mean(meanings)
    spelled = list(survey.spellings.items())
    places = {place for place, names in spelled if not keys.isdisjoint(map(spelling_key, names))}
    return {id_ for id_, line in lines.items() if not places.isdisjoint(line.places)}
