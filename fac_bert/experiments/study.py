"""Runs of the compared systems, with one encoder and schedule, kept in one folder.

A run is scored in every way at once, so the experiments share their trainings.
"""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from statistics import mean
from typing import Any

from transformers import set_seed

from fac_bert.experiments.events import Event, other_events
from fac_bert.experiments.interface import SCHEDULES, Setup
from fac_bert.experiments.records import (
    Record,
    check_settings,
    read_records,
    recorded,
    write_record,
)
from fac_bert.experiments.scoring import erasure_scores, score, score_rows
from fac_bert.experiments.systems import SYSTEMS
from fac_bert.inference.locating import public_name
from fac_bert.training.recipes import RECIPES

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
        for path, record in read_records(self.folder).items():
            check_settings(path, record, self._shared_settings)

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
        return self._run(system, event, setup, self.folder / _file_name(system, event, setup))

    def keep(
        self, system: str, event: Event, setup: Setup, measure: Callable[[], Record], **more: Any
    ) -> Record:
        """The record of a run that is measured in its own way."""
        path = self.folder / _file_name(system, event, setup)
        return recorded(path, self._settings(system, event, setup) | more, measure)

    def _settings(self, system: str, event: Event, setup: Setup) -> dict[str, Any]:
        settings = {"system": system, "corpus": event.name, "data_sha256": event.sha256}
        own = {"rate": setup.rate, "seed": setup.seed}
        if system in RECIPES:
            own |= {"budget": setup.budget, "alignment_weight": setup.alignment_weight}
        return settings | own | self._shared_settings

    def _run(self, system: str, event: Event, setup: Setup, path: Path) -> Record:
        others = other_events(event, self.events)
        checksums = {f"{other.name}_sha256": other.sha256 for other in others}
        settings = self._settings(system, event, setup) | checksums
        return recorded(path, settings, lambda: _measure(system, event, others, setup))

    def _best_rate(self, system: str) -> float:
        if system not in self._rates:
            event, trials = self.events[0], {}

            def merit(rate: float) -> float:
                path = self.folder / RATES_FOLDER / f"{event.name}-{system}-{rate:g}.json"
                setup = self.setup(system, TUNING_SEED, rate=rate)
                trials[rate] = self._run(system, event, setup, path)
                return validation_merit(trials[rate])

            best = climb(SYSTEMS[system].rates or SCHEDULES[self.schedule].rates, merit)
            self._rates[system] = best
            # The winner is the first split's run too.
            path = self.folder / _file_name(system, event, self.setup(system, TUNING_SEED))
            if not path.exists():
                write_record(path, trials[best])
        return self._rates[system]


def climb(rates: Sequence[float], merit: Callable[[float], float]) -> float:
    """Try the middle two rates, and go on to the better side for as long as that helps."""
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
