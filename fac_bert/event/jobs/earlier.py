"""Results that a run compares with or adds to: which posts they have, and whether it fits them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from fac_bert.errors import FacBertError, listing
from fac_bert.event.answers import NAME_COLUMN, Layout, Model
from fac_bert.event.file.event import Event
from fac_bert.event.intake import Intake
from fac_bert.event.jobs.amending import Amendments, Late
from fac_bert.event.jobs.files import PostFile
from fac_bert.event.result_columns import LABEL_COLUMN, PROBABILITY, ResultColumns
from fac_bert.event.sameness import words_of
from fac_bert.formats.search import Column, Search, chosen_column, chosen_names
from fac_bert.formats.stream import BLOCK_ROWS, Record, Stream
from fac_bert.formats.table import Row
from fac_bert.platforms.columns import ReadOptions
from fac_bert.platforms.parsed import Post
from fac_bert.platforms.times.dating import IN_DOUBT, datings_of, need_spelling_out
from fac_bert.store.naming import is_model_name, same_model


class _LabelColumn(Column):
    def among(self, names: Sequence[str]) -> list[str]:
        with_any_prefix = [name for name in names if name.endswith(LABEL_COLUMN)]
        return super().among(names) if self.chosen else with_any_prefix

    def missing(self, source: str, found: Sequence[str]) -> FacBertError:
        return FacBertError(
            f"{source} has no column {self.name} (found: {listing(found)}), so it isn't a file of "
            "results. Give the --prefix that it was written with, or another file."
        )


def results_search(prefix: str | None) -> Search:
    """For results as they are stored, whatever the options with which their posts were read."""
    return Search(_LabelColumn(LABEL_COLUMN, None if prefix is None else prefix + LABEL_COLUMN, []))


class Comparison(NamedTuple):
    are_new: list[bool]  # For each post.
    amendments: Amendments  # What the others have, and their rows lack.


class EarlierResults:
    """Makes their posts known to an empty `event`.

    `options` are those of today's posts, and hold here as far as they fit.
    """

    def __init__(
        self,
        stream: Stream,
        event: Event,
        prefix: str | None,
        options: ReadOptions,
    ) -> None:
        likeliest = list(filter(None, [chosen_column(options.text_column)]))
        self.stream, columns = stream, ResultColumns(stream.head, prefix, likeliest)
        own = [name for name in chosen_names(options.time_column) if name in stream.head.columns]
        (self._dating,) = datings_of([stream], ReadOptions(time_column=own))
        self.event, self.prefix, self.text_columns = event, columns.prefix, dict[str, None]()
        self.taken: set[str] = set()  # The user's own columns that are called as ours would be.
        self.held, self._columns = columns.held, columns
        self._with_media: set[int] = set()  # Their whole texts, of which signs have only captions.
        self._models, self._labels = set[str | None](), set[str]()
        intake, label = Intake(event), columns.prefix + LABEL_COLUMN
        named = [column for column in stream.head.columns if column.endswith(NAME_COLUMN)]
        for posts in PostFile(stream, self._dating, None, columns).blocks():
            intake.remember([post for post in posts if columns.is_answered(post.fields)])
            self._with_media.update(words_of(post.text) for post in posts if post.media)
            rows = [post.fields for post in posts]
            self.text_columns |= dict.fromkeys(post.text_column for post in posts)
            self._models.update(map(columns.model, rows))
            self._labels.update(str(row[label]) for row in rows if row.get(label) not in (None, ""))
            self.taken.update(c for c in named if any(_is_users(row.get(c)) for row in rows))
        self.count = event.count

    def records(self) -> Iterator[Record]:
        """Of its posts, in the order of their numbers."""
        return (record for record in self.stream.records() if self._columns.is_answered(record[2]))

    def words(self) -> frozenset[int]:
        """Ask before any other posts are compared."""
        return self.event.all_words() | self._with_media

    def compare(self, posts: Sequence[Post]) -> Comparison:
        """With the posts of a later export. It knows them all afterwards."""
        blocks = (list(posts[at : at + BLOCK_ROWS]) for at in range(0, len(posts), BLOCK_ROWS))
        intake, late = Intake(self.event, words_suffice=True), Late()
        are_new = [entry is not None for block in intake.add_all(blocks) for entry in block]
        late.note(intake)
        return Comparison(are_new, late.amendments(self.records))

    def answer_anew(self, found: Amendments, answers: Iterable[Row], layout: Layout) -> None:
        """One for each row that is reworded. No cell of its old answer stays."""
        for line, answer in zip(found.reworded, answers, strict=True):
            found.cells[line] |= dict.fromkeys(self._columns.added) | layout.rows([{}], [answer])[0]

    def needs_spelling_out(self, habits: Iterable[str]) -> bool:
        """A later export that doesn't show its order of day and month has that of the earlier."""
        return need_spelling_out({self._dating.habit, *habits} - {IN_DOUBT})

    def check_run(self, model: Model, layout: Layout) -> None:
        """Refuse a run whose rows would mean something else than the earlier ones."""
        path, columns = self.stream.head.name, self.stream.head.columns
        names = sorted(filter(None, self._models))
        reason = None
        if names and not any(same_model(name, model.name) for name in names):
            reason = f"{listing(names)}, where this is {model.name}"
        elif not names and (unknown := sorted(self._labels - set(model.labels))):
            reason = f"it has the label {listing(unknown)}, which {model.name} lacks"
        if reason:
            raise FacBertError(
                f"{path} has the results of another model: {reason}. Give the --model that it was "
                "written with, or another --out."
            )
        added = [
            self.held.get(name, layout.names[name]) for name in layout.kinds if name != NAME_COLUMN
        ]
        start = layout.prefix + PROBABILITY
        had, has = (any(name.startswith(start) for name in names) for names in (columns, added))
        if had != has:
            raise FacBertError(
                f"{path} was written with{'' if had else 'out'} --probabilities. "
                f"{'Add' if had else 'Leave out'} that flag, or give another --out."
            )
        if missing := [name for name in added if name not in columns]:
            raise FacBertError(
                f"{path} lacks the column {listing(missing)}, which {model.name} writes. Give the "
                "--model that it was written with, or another --out."
            )


def _is_users(cell: object) -> bool:
    return cell not in (None, "") and not is_model_name(cell)
