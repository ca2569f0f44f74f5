"""One press of the button: the results and then the report, with what there is to say of them."""

from collections.abc import Iterator
from pathlib import Path

from fac_bert.app.models import ModelInUse
from fac_bert.app.reporting.desk import Desk, Report, classify_uploads, report_of, since_of
from fac_bert.app.watching import Tell, Watched
from fac_bert.app.wording import notes_html, without_flags


class Making:
    def __init__(
        self, desk: Desk, model: ModelInUse, served: Path, prefix: str | None = None
    ) -> None:
        desk.changed()
        self.desk, self.model, self.served, self.prefix = desk, model, served, prefix
        self.results: list[Path] = []  # Offered even if the report then fails.
        self._begun = desk.changes, model.changes
        self._uploads, self._settings = list(desk.uploads), desk.settings
        self._watched = Watched(self._work)

    def is_current(self) -> bool:
        return self._begun == (self.desk.changes, self.model.changes)

    def progress(self) -> Iterator[str]:
        yield from self._watched.progress(self.is_current)
        if self.is_current():
            self.desk.report = self._watched.made

    def notes(self) -> str:
        paths = [*(upload.path for upload in self._uploads), *self.results]
        if self._settings.since_results:
            paths.append(Path(self._settings.since_results))
        # The downloads show what was written.
        notes = [note for note in self._watched.notes if not note.startswith("Wrote ")]
        error = without_flags(self._watched.error, paths)
        return notes_html((without_flags(note, paths) for note in notes), error)

    def _work(self, tell: Tell) -> Report:
        since_of(self._settings)  # A slip is refused before the long wait.
        results, prefix = classify_uploads(self.desk, self.model, self.served, tell, self.prefix)
        tell("Making the report", None)
        self.desk.results = results
        self.results = [each.path for each in results.values()]
        return report_of(
            self._uploads, self.results, self._settings, self.model, self.served, prefix
        )
