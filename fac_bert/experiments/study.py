"""Runs of the compared systems, with one encoder and schedule, kept in one folder.

A run is scored in every way at once, so the experiments share their trainings.
"""

import logging
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import mean
from typing import Any

from transformers import set_seed

from fac_bert.errors import FacBertError
from fac_bert.experiments.events import Event, checksums_of, other_events
from fac_bert.experiments.interface import SCHEDULES, Setup
from fac_bert.experiments.records import (
    Record,
    check_settings,
    read_record,
    read_records,
    recorded,
    write_record,
)
from fac_bert.experiments.scoring import erasure_scores, score, score_rows
from fac_bert.experiments.systems import SYSTEMS
from fac_bert.store.locating import public_name
from fac_bert.training.recipes import RECIPES

logger = logging.getLogger(__name__)

RATES_FOLDER = "rates"
TUNING_SEED = 0


@dataclass
class Study:
    folder: Path
    encoder: str
    schedule: str
    events: list[Event]  # The first one's validation posts choose the learning rates.
    _rates: dict[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        """A table must not mix encoders, schedules, versions of a corpus or searches for a rate."""
        checksums = {event.name: event.sha256 for event in self.events}
        trials = read_records(self.folder / RATES_FOLDER)
        for path, record in (read_records(self.folder) | trials).items():
            stored, expected = record["settings"], self._shared_settings
            if stored.get("corpus") in checksums:
                expected["data_sha256"] = checksums[stored["corpus"]]
            expected |= {k: v for k, v in checksums_of(self.events).items() if k in stored}
            check_settings(path, record, expected)
            if path in trials and stored.get("corpus") != self.events[0].name:
                raise FacBertError(
                    f"the learning rates in {self.folder} were chosen on {stored.get('corpus')}. "
                    "Give that corpus as the first --data, or choose another --out."
                )

    @property
    def _shared_settings(self) -> dict[str, Any]:
        schedule = asdict(SCHEDULES[self.schedule])
        del schedule["rates"]
        return {"encoder": public_name(self.encoder), "schedule": self.schedule, **schedule}

    @property
    def corpora(self) -> list[Event]:
        return [event for event in self.events if not event.is_test_only]

    def setup(self, system: str, seed: int, **changes: float) -> Setup:
        rate = changes.pop("rate", None) or self._best_rate(system)
        schedule = SCHEDULES[self.schedule]
        return Setup(encoder=self.encoder, schedule=schedule, rate=rate, seed=seed, **changes)

    def run(self, system: str, event: Event, setup: Setup) -> Record:
        name = _file_name(system, event, setup)
        path, trial = self.folder / name, self._trial_path(system, setup.rate)
        as_tried = self.setup(system, TUNING_SEED)
        is_tried = name == _file_name(system, self.events[0], as_tried) and trial.exists()
        if is_tried and not path.exists():
            logger.info("Copying %s, which is the same run as %s.", trial, path.name)
            write_record(path, read_record(trial))
        return self._run(system, event, setup, path)

    def keep(
        self,
        system: str,
        event: Event,
        setup: Setup,
        measure: Callable[[], Record],
        subfolder: Path = Path(),
    ) -> Record:
        """The record of a run that learns from all the corpora. No table reads a `subfolder`."""
        path = self.folder / subfolder / _file_name(system, event, setup)
        settings = self._settings(system, event, setup) | checksums_of(self.corpora)
        return recorded(path, settings, measure)

    def _settings(self, system: str, event: Event, setup: Setup) -> dict[str, Any]:
        settings = {"system": system, "corpus": event.name, "data_sha256": event.sha256}
        own = {"rate": setup.rate, "seed": setup.seed}
        if system in RECIPES:
            own |= {"budget": setup.budget, "alignment_weight": setup.alignment_weight}
        return settings | own | self._shared_settings

    def _run(self, system: str, event: Event, setup: Setup, path: Path) -> Record:
        others = other_events(event, self.events)
        settings = self._settings(system, event, setup)
        if not path.exists():  # A finished run stands, even if another event has come since.
            settings |= checksums_of(others)
        return recorded(path, settings, lambda: _measure(system, event, others, setup))

    def _trial_path(self, system: str, rate: float) -> Path:
        return self.folder / RATES_FOLDER / f"{self.events[0].name}-{system}-{rate:g}.json"

    def _best_rate(self, system: str) -> float:
        def merit(rate: float) -> float:
            setup, path = self.setup(system, TUNING_SEED, rate=rate), self._trial_path(system, rate)
            return validation_merit(self._run(system, self.events[0], setup, path))

        if system not in self._rates:
            # The paper's rate is for its ten epochs, and `default` always trains briefly.
            schedule = "short" if (system, self.schedule) == ("default", "published") else None
            rates = SYSTEMS[system].rates or SCHEDULES[schedule or self.schedule].rates
            self._rates[system] = climb(rates, merit)
        return self._rates[system]


def climb(rates: Sequence[float], merit: Callable[[float], float]) -> float:
    """Try the middle two rates, and go on to the better side for as long as that helps."""
    if len(rates) == 1:
        return rates[0]
    merits: dict[int, float] = {}
    waiting = sorted({(len(rates) - 1) // 2, len(rates) // 2})
    while waiting:
        merits |= {place: merit(rates[place]) for place in waiting}
        best = max(merits, key=merits.__getitem__)
        waiting = [at for at in (best - 1, best + 1) if 0 <= at < len(rates) and at not in merits]
    return rates[best]


def validation_merit(record: Record) -> float:
    """The paper's criterion: the mean of Macro-F1 and Token-F1 on the validation posts."""
    rows = record["validation"].values()
    return mean(row[name] for row in rows for name in ("macro_f1", "token_f1") if name in row)


def _file_name(system: str, event: Event, setup: Setup) -> str:
    parts = [event.name, system]
    if setup.budget != Setup.budget:
        parts.append(f"budget{setup.budget:g}")
    if setup.alignment_weight != Setup.alignment_weight:
        parts.append(f"lambda{setup.alignment_weight:g}")
    return "-".join([*parts, f"{setup.seed}.json"])


def _measure(system: str, event: Event, others: list[Event], setup: Setup) -> Record:
    parts, irrelevant = event.split(setup.seed), event.irrelevant
    test = parts["test"]
    set_seed(setup.seed)
    predict = SYSTEMS[system].fit(parts["train"], parts["validation"], setup)
    answers = predict(test["text"][:])
    record: Record = {
        "posts": {name: len(part) for name, part in parts.items()},
        "validation": score_rows(predict, parts["validation"], irrelevant),
        "test": {row: score(test, found, irrelevant) for row, found in answers.items()},
        "other_events": {},
    }
    for other in others:
        posts = other.test_posts_for(event, setup.seed)
        record["posts"][other.name] = len(posts)
        record["other_events"][other.name] = score_rows(predict, posts, irrelevant)
    if answers[system][0].spans is not None:
        highlights = [each.spans or [] for each in answers[system]]
        record["erased"] = erasure_scores(predict, test, highlights, irrelevant, setup.seed)
    return record
