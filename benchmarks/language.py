"""How many Italian and Spanish posts the report flags, and how many English ones.

    FAC_BERT_DATA=DIR python -m benchmarks.language

DIR holds CrisisLexT26's Costa Rica and Italy files in `crisislex/`. They mix languages and don't
say which, so the reference is made here, without the identifier: function words settle most posts,
and `language_labels.json` has the rest, model-labelled.
"""

import argparse
import csv
import json
import os
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from fac_bert.corpora.language import foreign_languages
from fac_bert.corpora.sources import read_tables
from fac_bert.model.processing import split_words
from fac_bert.platforms.columns import ReadOptions

EVENTS = ("2012_Costa_Rica_earthquake", "2012_Italy_earthquakes")
MIN_WORDS = 5
ENGLISH = (
    "the of and to is are for with from this that at was has have after by on you my it we be "
    "will earthquake quake off hits"
)
ITALIAN = (
    "il di che per è non gli della dei delle nel nella sono anche ma più questo alle ha ci da dal "
    "dopo ho tutti ancora scossa scosse dell alla ai sul nelle terremotati sisma morti ora cosa io"
)
SPANISH = (
    "el los las que por en y es para muy pero más tras fue hay está sismo temblor sismos qué ya"
)


def words_of(text: str) -> list[str]:
    return [word.reading for word in split_words(text) if word.reading[0].isalpha()]


def is_plainly_italian_or_spanish(text: str) -> bool:
    words = set(words_of(text))
    return words.isdisjoint(ENGLISH.split()) and len(words & {*f"{ITALIAN} {SPANISH}".split()}) > 1


def crisislex_posts(folder: Path) -> list[tuple[str, str]]:
    posts = []
    for event in EVENTS:
        with (folder / f"{event}-tweets_labeled.csv").open(encoding="utf-8", newline="") as file:
            posts += [(row[0], row[1]) for row in list(csv.reader(file))[1:]]
    return [(key, text) for key, text in posts if len(words_of(text)) >= MIN_WORDS]


def flagged(texts: Sequence[str]) -> dict[str, Any]:
    count = sum(language is not None for language in foreign_languages(texts, ["en"]))
    return {"posts": len(texts), "flagged": count, "share": round(count / len(texts), 4)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path("results/triage/language.json"))
    out = parser.parse_args().out
    labels = json.loads(Path(__file__).with_name("language_labels.json").read_text())
    posts = crisislex_posts(Path(os.environ["FAC_BERT_DATA"], "crisislex"))
    by_rule = [post for post in posts if is_plainly_italian_or_spanish(post[1])]
    by_model = [post for post in posts if post[0] in labels["italian_or_spanish"]]
    borderline = [post for post in posts if post[0] in labels["borderline"]]
    groups = {
        "italian_or_spanish": by_rule + by_model,
        # The threshold was chosen on the other ids, on NEQUAKE and on HumAID's Kerala posts.
        "held_apart": [post for post in by_rule + by_model if int(post[0]) % 7 >= 3],
        "by_function_words": by_rule,
        "model_labelled": by_model,
        "with_borderline": by_rule + by_model + borderline,
    }
    record: dict[str, Any] = {"py3langid": version("py3langid")}
    record |= {name: flagged([text for _, text in group]) for name, group in groups.items()}
    for corpus in ("thagupit", "nequake"):
        (table,) = read_tables(corpus, ReadOptions(), usual_split="train")
        record[corpus] = flagged(table.texts(None))
    out.parent.mkdir(parents=True, exist_ok=True)
    out.write_text(json.dumps(record, indent=2) + "\n")
    print(out.read_text())


if __name__ == "__main__":
    main()
