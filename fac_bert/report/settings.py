"""What the user has said of a report or a desk."""

import os
from collections.abc import Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fac_bert.inference.engines import check_runnable
from fac_bert.places.area import Area, read_area
from fac_bert.places.gazetteer import Gazetteer
from fac_bert.places.osm import StreetMap, open_extract
from fac_bert.places.regions import country_codes
from fac_bert.store.locating import ModelSource


@dataclass(frozen=True, kw_only=True)
class Settings:
    title: str
    is_event: bool
    countries: Sequence[str]
    area: Area | None
    gazetteer: Gazetteer
    streets: StreetMap | None
    languages: Sequence[str] = ("en",)
    urgent: Sequence[str] | None = None
    priority_model: ModelSource | None = None
    redacted: bool = False
    counts_only: bool = False

    def __post_init__(self) -> None:
        if self.priority_model is not None:
            check_runnable(self.priority_model)


def open_settings(
    stack: ExitStack,
    *,
    country: str | Sequence[str] | None = None,
    area: str | os.PathLike[str] | None = None,
    gazetteer: str | os.PathLike[str] | None = None,
    **others: Any,
) -> Settings:
    """A street map stays open with `stack`."""
    extract = gazetteer if os.fspath(gazetteer or "").lower().endswith(".pbf") else None
    towns = Gazetteer(None if extract else gazetteer)
    return Settings(
        countries=[] if country is None else country_codes(country),
        area=None if area is None else read_area(os.fspath(area), towns),
        gazetteer=towns,
        streets=stack.enter_context(closing(open_extract(Path(extract)))) if extract else None,
        **others,
    )
