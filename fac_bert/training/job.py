"""What to train on, and how."""

import os
from dataclasses import dataclass, fields, replace
from typing import Any

from fac_bert.corpora.sources import Sources, each_source
from fac_bert.errors import FacBertError, check_seed
from fac_bert.platforms.columns import ReadOptions
from fac_bert.store.locating import BUILTIN, ModelSource
from fac_bert.training.plans import PLANS, Plan
from fac_bert.training.recipes import RECIPES


@dataclass(frozen=True, kw_only=True)
class Job(ReadOptions):
    data: Sources
    validation_data: Sources | None = None
    validation_share: float = 0.1
    rationale_budget: float | None = None
    rationales_from: ModelSource | None = None
    init_from: ModelSource | None = None
    replace_classes: bool = False
    group_copies: bool = True  # False only to repeat the split of a run that didn't.
    recipe: str = "default"
    encoder: ModelSource | None = None
    irrelevant_label: str | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.recipe not in RECIPES:
            raise FacBertError(f"there is no recipe {self.recipe!r}. Use {' or '.join(RECIPES)}.")
        if self.rationale_budget is not None and not 0 <= self.rationale_budget <= 1:
            raise FacBertError(
                f"--rationale-budget is {self.rationale_budget:g}. Give a share from 0 to 1."
            )
        if not 0 < self.validation_share < 1:
            raise FacBertError(
                f"--validation-share is {self.validation_share:g}. Give a share between 0 and 1."
            )
        if self.init_from is not None and self.encoder is not None:
            raise FacBertError("--init-from brings its own encoder. Leave out --encoder.")
        if self.replace_classes and self.init_from is None:
            raise FacBertError("--replace-classes needs a model to go on from. Add --init-from.")
        check_seed(self.seed)

    @property
    def is_builtin(self) -> bool:
        """Whether this is `train builtin`. A file of that name wins."""
        [name, *others] = self.sources or [None]
        if others or not (isinstance(name, str) and name == BUILTIN) or os.path.isfile(name):
            return False
        fixed = (f for f in fields(self) if f.name not in ("data", "seed"))
        if changed := [f.name for f in fixed if getattr(self, f.name) != f.default]:
            flag = changed[0].replace("_", "-")
            raise FacBertError(
                f"the built-in model has its own data and design. Leave out --{flag}."
            )
        return True

    @property
    def sources(self) -> list[Any]:
        return each_source(self.data)

    @property
    def plan(self) -> Plan | None:
        name, *others = self.sources
        has_plan = isinstance(name, str) and not others and self.recipe == "default"
        return PLANS.get(name.lower()) if has_plan else None

    @property
    def encoder_name(self) -> str:
        return os.fspath(self.init_from or self.encoder or RECIPES[self.recipe].encoder)


def repeating(job: Job, record: dict[str, Any]) -> Job:
    """`job` with the recipe, split and budget of an earlier run."""
    kept = {
        name: record[name] for name in ("recipe", "seed", "rationale_budget", "validation_share")
    }
    encoder = job.encoder or record["encoder"]
    return replace(job, **kept, encoder=encoder, group_copies=record.get("group_copies", False))
