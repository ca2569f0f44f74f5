"""The FAC-BERT paper's experiments: which runs each needs."""

import logging
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from typing import NamedTuple

from fac_bert.errors import FacBertError, check_seed, listing
from fac_bert.experiments import actionable
from fac_bert.experiments.events import Event, other_events, read_events, read_mexico, tiny_events
from fac_bert.experiments.study import Study
from fac_bert.experiments.systems import SYSTEMS
from fac_bert.platforms.columns import ReadOptions
from fac_bert.store.locating import public_name
from fac_bert.training.recipes import RECIPES

logger = logging.getLogger(__name__)

SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
CORPORA = ("nequake", "thagupit")
SPLITS = 5
BUDGET_SLACK = 0.05  # In a whole annotated corpus, a few rationales still match no word.


class Experiment(NamedTuple):
    systems: Sequence[str]
    budgets: Sequence[float] = (0.5,)
    alignment_weights: Sequence[float] = (0.5,)


EXPERIMENTS = {
    "in-domain": Experiment(list(SYSTEMS)),
    "cross-event": Experiment(list(SYSTEMS)),
    "budget": Experiment(["paper", "default"], budgets=(0.05, 0.1, 0.2, 0.5, 1.0)),
    "alignment": Experiment(["paper", "default"], alignment_weights=(0.0, 0.5)),
    "faithfulness": Experiment(["raclc", "paper", "default"]),
    "actionable": Experiment(["paper", "default"]),
}


def reproduce(
    name: str,
    *,
    out: Path | None = None,
    data: Sequence[str] | None = None,
    encoder: str = SMALL_ENCODER,
    schedule: str | None = None,
    systems: Sequence[str] | None = None,
    budgets: Sequence[float] | None = None,
    splits: int | None = None,
    seed: int = 0,
    tiny: bool = False,
    **reading: str,
) -> Path:
    """Make the runs that `out` has no record of, a whole split at a time. Returns that folder."""
    experiment = _chosen(name, systems, budgets)
    splits = (1 if tiny else SPLITS) if splits is None else splits
    if splits < 1:
        raise FacBertError(f"--splits is {splits}. Give a number above 0.")
    check_seed(seed)
    check_seed(seed + splits - 1)
    if tiny and schedule:
        raise FacBertError("--tiny has a schedule of its own. Leave out --schedule.")
    encoder_name = Path(public_name(encoder)).name
    usual = "published" if encoder_name == Path(RECIPES["paper"].encoder).name else "short"
    options = ReadOptions(**reading)
    events = tiny_events() if tiny and not data else read_events(data or CORPORA, options)
    if any(event.name == "nequake" for event in events):
        events += read_mexico()
    _check_events(name, events, experiment.budgets)
    schedule = "tiny" if tiny else schedule or usual
    suffix = "" if schedule == usual else f"-{schedule}"
    out = out or Path("results", encoder_name + suffix)
    study = Study(out, encoder, schedule, events)
    logger.info("Using the %s schedule, and keeping the records in %s.", schedule, out)
    seeds = range(seed, seed + splits)

    if name == "actionable":
        task = actionable.stand_in(events[-1]) if tiny else actionable.read_actionable()
        for each, system in product(seeds, experiment.systems):
            actionable.run(study, system, task, each)
    else:
        for each, event, system, budget, weight in product(seeds, study.corpora, *experiment):
            setup = study.setup(system, each, budget=budget, alignment_weight=weight)
            study.run(system, event, setup)
    return out


def _check_events(name: str, events: Sequence[Event], budgets: Sequence[float]) -> None:
    corpora = [event for event in events if not event.is_test_only]
    if name == "cross-event" and not any(other_events(event, events) for event in corpora):
        raise FacBertError(
            "cross-event needs another event to test on. Give --data two that share classes."
        )
    for event in corpora:
        if round(min(budgets) * len(event.split(0)["train"])) < 1:
            raise FacBertError(
                f"a budget of {min(budgets):g} leaves {event.name} no rationale. Raise --budgets."
            )
        # The curve would go flat where the rationales run out, as if more didn't help.
        if name == "budget" and max(budgets) > event.annotated_share + BUDGET_SLACK:
            raise FacBertError(
                f"only {event.annotated_share:.0%} of {event.name}'s posts have a rationale. "
                "Give --budgets up to that share."
            )


def _chosen(
    name: str, systems: Sequence[str] | None, budgets: Sequence[float] | None
) -> Experiment:
    experiment = EXPERIMENTS[name]
    if unknown := [system for system in systems or () if system not in experiment.systems]:
        raise FacBertError(
            f"{name} has no system {listing(unknown)}. Use {listing(experiment.systems)}."
        )
    if budgets and name not in ("budget", "alignment"):
        raise FacBertError(f"--budgets is for budget and alignment. Leave it out of {name}.")
    if wrong := [f"{budget:g}" for budget in budgets or () if not 0 < budget <= 1]:
        raise FacBertError(f"--budgets has {listing(wrong)}. Give shares above 0, up to 1.")
    return experiment._replace(
        systems=systems or experiment.systems, budgets=budgets or experiment.budgets
    )
