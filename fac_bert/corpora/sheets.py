"""The sheet that `suggest` writes and a person fills in.

The model's guess has columns of its own, so no reader can take it for a person's label.
"""

import json
import logging
from dataclasses import replace

from fac_bert.corpora.rationales import SNIPPET_JOINER
from fac_bert.errors import FacBertError
from fac_bert.formats.search import plain_name
from fac_bert.formats.table import Row, Table, is_missing
from fac_bert.platforms.columns import ReadOptions

logger = logging.getLogger(__name__)

GUESS_COLUMNS = ("suggested_label", "suggested_rationale")
SPANS_COLUMN = "suggested_spans"
ANSWER_COLUMNS = ("confirmed", "label", "rationale")
YES = ("yes", "y", "x", "ok", "true", "1", "1.0", "✓", "✔")
NO = ("", "no", "n", "false", "0", "0.0")


def with_confirmed(table: Table, options: ReadOptions) -> Table:
    """A sheet whose confirmed guesses are labels and rationales. Other tables stay as they are."""
    names = {plain_name(column): column for column in table.columns}
    if not {"suggested_label", "confirmed"} <= names.keys():
        return table
    label = table.find("label", options.label_column) or "label"
    rationale = table.find("rationale", options.rationale_column) or "rationale"
    names |= {"label": label, "rationale": rationale}

    def typed(row: Row, name: str) -> str:
        cell = row.get(names.get(name, name))
        return "" if is_missing(cell) else str(cell).strip()

    rows, texts = [], table.texts(options.text_column)
    for index, row in enumerate(table.rows):
        mark, guess = typed(row, "confirmed").replace("\ufe0f", ""), typed(row, "suggested_label")
        if mark.casefold() not in (*YES, *NO):
            raise FacBertError(
                f"{table.name}, {table.place(index)}: confirmed is {mark!r}. "
                "Write yes or leave it blank, and put a correction under label."
            )
        answer = typed(row, "label")
        # The highlight was guessed for the suggested class, so a corrected post doesn't keep it.
        if mark.casefold() in YES and plain_name(answer or guess) == plain_name(guess):
            row = row | {label: guess}
            if not typed(row, "rationale"):
                snippets, spans = typed(row, "suggested_rationale"), typed(row, SPANS_COLUMN)
                row[rationale] = _shown(texts[index], snippets, spans)
        rows.append(row)
    if not any(typed(row, "label") for row in rows):
        logger.warning(
            "%s holds only the model's guesses. Write yes under confirmed where a guess is right, "
            "and the right class under label where it isn't.",
            table.name,
        )
    columns = list(dict.fromkeys([*table.columns, label, rationale]))
    return replace(table, rows=rows, columns=columns)


def _shown(text: str, snippets: str, spans: str) -> str:
    """The spans, which tell two like words apart, unless someone has edited the words since."""
    try:
        marked = SNIPPET_JOINER.join(text[start:end] for start, end in json.loads(spans))
    except (TypeError, ValueError):
        return snippets
    return spans if marked == snippets else snippets
