"""What can still be read after --redact, and how much else goes, on the Turkish earthquake's posts.

    FAC_BERT_DATA=DIR python -m benchmarks.redaction [RESULTS.jsonl] [--validation]

RESULTS.jsonl is what `classify` wrote for `turkey/posts.jsonl`. Without it, the built-in model
classifies the posts. All are redacted together, as one report, and those at odd positions are
scored. With --validation the even ones are, which are the only ones to choose settings on.
"""

import argparse
import json
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from random import Random
from string import ascii_lowercase
from typing import Any

import fac_bert
from benchmarks.records import data_folder, save_record
from fac_bert.cases.posts import ReportedPost
from fac_bert.formats.table import Row
from fac_bert.places import regions
from fac_bert.places.gazetteer import Gazetteer
from fac_bert.places.names import is_address, key_of, parts_of, placed_words, words_of
from fac_bert.report.sharing.redaction import Redaction
from fac_bert.report.sharing.redactor import Redactor
from fac_bert.report.sharing.words import stems_of, words_in

COUNTRIES = ("TR", "SY")  # Of the event. A namesake elsewhere is no town that may stay.
MARKS = ("addresses", "names", "towns", "phones")


def rows_in(path: Path) -> list[Row]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def post_of(text: str, result: Row) -> ReportedPost:
    spans: dict[str, Any] = {
        name: result.get(name) or () for name in ("address_spans", "name_spans", "place_spans")
    }
    origin: dict[str, Any] = {"fields": {}, "text_column": "text", "source": "", "row": 0}
    return ReportedPost(
        text=text, number=0, file=0, keys=(), status="ok", urgency=result["urgency"],
        **origin, **spans,
    )  # fmt: skip


def towns_among(names: Collection[str]) -> set[str]:
    """The towns, provinces and countries. "Hatay'da" is Hatay."""
    keys = {name: key_of([word.key for word in words_in(name)]) for name in names}
    gazetteer = Gazetteer()
    return {
        name
        for name, key in keys.items()
        if any(match.town.country in COUNTRIES for match in gazetteer.named(key))
        or any(province.country in COUNTRIES for province in regions.provinces().get(key, ()))
        or key in regions.countries()
    }


def forms_of(address: str) -> list[list[str]]:
    """Each word, as it is and without an ending."""
    return [[word.key, *stems_of(word.key)] for word in words_in(address)]


def is_bare_town(address: str, towns: Collection[str]) -> bool:
    """Whether people marked as an address what is only the names of towns, which may stay."""
    return all(any(form in towns for form in forms) for forms in forms_of(address))


def marked(row: Row, kind: str) -> list[str]:
    return [row["text"][start:end] for start, end in row.get(kind) or ()]


def words_left(row: Row, redaction: Redaction, span: Sequence[int]) -> list[bool]:
    words = placed_words(row["text"][span[0] : span[1]])
    return [
        not any(a < span[0] + end and span[0] + start < b for a, b, _ in redaction.found)
        for start, end, _ in words
    ]


def counts_of(row: Row, redaction: Redaction, towns: Collection[str]) -> Iterator[tuple[str, bool]]:
    """Each measure that a mark or a word counts towards, and whether it counts against it."""
    for kind in ("addresses", "names"):
        for span, written in zip(row.get(kind) or (), marked(row, kind), strict=True):
            if left := words_left(row, redaction, span):
                yield f"{kind}_read_whole", all(left)
                if kind == "names":
                    yield "names_read_in_part", any(left)
                elif not is_bare_town(written, towns):
                    yield "addresses_but_bare_towns_read_whole", all(left)
                    yield from (("words_of_those_addresses_read", each) for each in left)
    for span in row.get("towns") or ():
        yield "towns_removed", not all(words_left(row, redaction, span))
    aside = [span for kind in MARKS for span in row.get(kind) or ()]
    aside += [(a, b) for a, b, kind in redaction.found if kind not in ("address", "name")]
    for start, end, _ in placed_words(row["text"]):
        if not any(a < end and start < b for a, b in aside):
            is_removed = not all(words_left(row, redaction, (start, end)))
            yield "other_words_removed", is_removed
            yield f"other_words_removed_in_{'calls' if row['call'] else 'the_rest'}", is_removed


def with_names_of_its_own(row: Row) -> Row:
    """With random letters for each marked name, so that no other post has it.

    The file's names are stand-ins from a short list, so one post gives away those of the others far
    more often than in a real event. Here none does. The model's spans are those of the real text.
    """
    letters = list(row["text"])
    for first, last in row.get("names") or ():
        for start, end, word in placed_words(row["text"][first:last]):
            chance = Random(f"{row['id']} {word}")
            for at in range(first + start, first + end):
                letter = chance.choice(ascii_lowercase)
                letters[at] = letter.upper() if letters[at].isupper() else letter
    return row | {"text": "".join(letters)}


def shares(
    rows: Sequence[Row], results: Sequence[Row], scored: slice, towns: set[str]
) -> dict[str, Any]:
    posts = [post_of(row["text"], result) for row, result in zip(rows, results, strict=True)]
    # People's marks only score. The redactor gets what a report would give it.
    named = places_named(rows, results)
    redactor = Redactor(posts, [p for p in named if is_address(words_of(p))], named & towns)
    counts = Counter(
        count
        for row, post in zip(rows[scored], posts[scored], strict=True)
        for count in counts_of(row, redactor(post), towns)
    )
    totals = {name: counts[name, True] + counts[name, False] for name, _ in sorted(counts)}
    return {name: {"share": counts[name, True] / of, "of": of} for name, of in totals.items()}


def places_named(rows: Sequence[Row], results: Sequence[Row]) -> set[str]:
    pairs = zip(rows, results, strict=True)
    names = (row["text"][a:b] for row, result in pairs for a, b in result["place_spans"] or ())
    return {part for name in names for part in parts_of(name)}


def figures(rows: Sequence[Row], results: Sequence[Row], scored: slice) -> dict[str, Any]:
    written = [address for row in rows for address in marked(row, "addresses")]
    addressed = {form for address in written for forms in forms_of(address) for form in forms}
    towns = towns_among(places_named(rows, results) | addressed)
    unshared = shares(list(map(with_names_of_its_own, rows)), results, scored, towns)
    return shares(rows, results, scored, towns) | {
        f"unshared_{name}": unshared[name] for name in ("names_read_whole", "names_read_in_part")
    }


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.redaction", description=__doc__)
    parser.add_argument("results", nargs="?", type=Path)
    parser.add_argument("--validation", action="store_true", help="print, and write no record")
    flags = parser.parse_args()
    rows = rows_in(data_folder() / "turkey" / "posts.jsonl")
    if flags.results:
        results = rows_in(flags.results)
    else:
        results = fac_bert.classify([row["text"] for row in rows]) or []
    record = {"model": results[0].get("classified_by")}
    record |= figures(rows, results, slice(0 if flags.validation else 1, None, 2))
    if flags.validation:
        print(json.dumps(record, indent=1))
    else:
        save_record("redaction", record)


if __name__ == "__main__":
    main()
