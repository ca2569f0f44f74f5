"""Choosing among a folder's records, and reading figures from them."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from fac_bert.experiments.events import ACTIONABLE
from fac_bert.experiments.interface import Setup
from fac_bert.experiments.records import Record, read_records

USUAL = {"budget": Setup.budget, "alignment_weight": Setup.alignment_weight}


@dataclass(frozen=True)
class Runs:
    records: list[Record]

    @classmethod
    def in_folder(cls, folder: Path) -> Self:
        return cls(list(read_records(folder).values()))

    def __len__(self) -> int:
        return len(self.records)

    def where(self, **settings: Any) -> "Runs":
        """A baseline has no budget or alignment, and counts as having the usual ones."""
        return Runs(
            [r for r in self.records if settings.items() <= (USUAL | r["settings"]).items()]
        )

    def settings(self, name: str) -> list[Any]:
        return sorted({record["settings"][name] for record in self.records})

    @property
    def corpora(self) -> list[str]:
        return [name for name in self.settings("corpus") if name != ACTIONABLE]

    @property
    def transfers(self) -> list[tuple[str, str]]:
        """Each corpus that was trained on, with each other event that was then tested on."""
        return sorted(
            {(r["settings"]["corpus"], e) for r in self.records for e in r.get("other_events", ())}
        )

    def paired(self, name: str) -> dict[Any, "Runs"]:
        """The runs at each value of a setting, on the splits that they all have, if any."""
        groups = {value: self.where(**{name: value}) for value in self.settings(name)}
        seeds = [set(group.settings("seed")) for group in groups.values()]
        if shared := set.intersection(*seeds) if seeds else set():
            kept = Runs([r for r in self.records if r["settings"]["seed"] in shared])
            return {value: kept.where(**{name: value}) for value in groups}
        return groups

    def scores(self, row: str, measure: str, event: str | None = None) -> list[float]:
        """One for each run that has it: on its own test posts, or on those of another event."""
        found = []
        for record in self.records:
            is_own = event in (None, record["settings"]["corpus"])
            rows = record["test"] if is_own else record["other_events"].get(event, {})
            if (value := rows.get(row, {}).get(measure)) is not None:
                found.append(value)
        return found

    def erased(self, name: str) -> list[float]:
        return [record["erased"][name] for record in self.records]

    def drops(self, name: str) -> list[float]:
        """The Macro-F1 that each run loses by an erasure."""
        whole = (r["test"][r["settings"]["system"]]["macro_f1"] for r in self.records)
        return [before - after for before, after in zip(whole, self.erased(name), strict=True)]
