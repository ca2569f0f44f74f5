"""bAbI and SNLI, whose examples pair a passage with a question or a hypothesis."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from fac_bert.corpora.named import Download, Origin
from fac_bert.errors import FacBertError, cause, listing
from fac_bert.formats.readers import open_file
from fac_bert.formats.search import Column, Search
from fac_bert.formats.table import is_missing

BABI = Origin(
    "https://raw.githubusercontent.com/booydar/recurrent-memory-transformer/"
    "03a4dbcf2ef296945fe557a03d6194b25993eff0/data/tasks_1-20_v1-2",
    "babi",
    "It is from the bAbI tasks (Weston et al. 2015), under CC BY 3.0.",
)
BABI_10K = BABI._replace(url=f"{BABI.url}/en-10k")
SNLI = Origin(
    "https://raw.githubusercontent.com/MJ-Jang/BECEL/f5bdd119/data/snli",
    "snli",
    "It is from SNLI (Bowman et al. 2015), under CC BY-SA 4.0.",
)
# Each task's file to train on, and then its file to test on.
FILES = {
    "babi1": (
        Download(
            BABI_10K,
            "qa1_single-supporting-fact_train.txt",
            "749ea9f7c99070feb2d88c975a254417a0dcc8274add4435ae5ae24c7afc7e9d",
        ),
        Download(
            BABI_10K,
            "qa1_single-supporting-fact_test.txt",
            "55acf66cef2f6d798e2aa1d056e1ec8f24e910ea9215b639450574321132959b",
        ),
    ),
    "babi2": (
        Download(
            BABI_10K,
            "qa2_two-supporting-facts_train.txt",
            "d4074c0c5d54f70ce2f538056ce2b6ef6a313da336da4245f1a24f1298e37ef3",
        ),
        Download(
            BABI_10K,
            "qa2_two-supporting-facts_test.txt",
            "eff93fb9cd81ba02eb765772cf7cc269769ed44ec71cbbbc19cfb16ee5eba0f6",
        ),
    ),
    "babi3": (
        Download(
            BABI,
            "qa3_three-supporting-facts_train_1k.txt",
            "a6e78019f36a02a7ed71fe6aaded0b563ff09c8deec392931801fcd9c6af4d60",
            path="en/qa3_three-supporting-facts_train.txt",
        ),
        Download(
            BABI_10K,
            "qa3_three-supporting-facts_test.txt",
            "17795c977100baf8188f386522ae301b62d6c1a13efc01b3aea781e588b4d57f",
        ),
    ),
    "snli": (
        Download(
            SNLI,
            "validation.tsv",
            "dc3cdacf1cef526dccd5ca58fb195b66f249c9b15dff0d46ff0d4d138e1e1e4d",
        ),
        Download(
            SNLI, "test.tsv", "c56822451475e7dccf12cd2e68676fa1ccb0ac8c8d9b751c01915003712bb202"
        ),
    ),
}
# As `datasets` names them, and as SNLI's own files do.
SNLI_COLUMNS = (("premise", "hypothesis", "label"), ("sentence1", "sentence2", "gold_label"))
SNLI_LABELS = ("entailment", "neutral", "contradiction")  # In the order of their numbers.
UNDECIDED = ("-", "-1")  # The label of a pair on which people didn't agree.


class Pair(NamedTuple):
    passage: str
    question: str
    label: str


class _Premises(Column):
    """No flag names SNLI's columns, so the usual advice would mislead."""

    def missing(self, source: str, found: Sequence[str]) -> FacBertError:
        return FacBertError(
            f"{source} lacks SNLI's columns (found: {listing(found)}). "
            f"Give it {', or '.join(map(listing, SNLI_COLUMNS))}."
        )


def read_babi(path: str | Path) -> list[Pair]:
    """A pair for each question. Its passage is the statements of its story so far."""
    try:
        lines = Path(path).read_text(encoding="utf-8-sig").splitlines()
    except (OSError, UnicodeError) as error:
        raise FacBertError(f"{path} can't be read ({cause(error)}). Give a bAbI file.") from error
    pairs, story = [], list[str]()
    for at, line in enumerate(lines, 1):
        if not line.strip():
            continue
        number, _, rest = line.partition(" ")
        sentence, *answer = map(str.strip, rest.split("\t"))
        story = [] if number == "1" else story
        if not (number.isdecimal() and sentence) or (answer and not (answer[0] and story)):
            raise FacBertError(
                f"{path}, line {at} is not bAbI's. Give numbered statements, and after some of "
                "them a numbered question, a tab and its answer."
            )
        if answer:
            pairs.append(Pair(" ".join(story), sentence, answer[0]))
        else:
            story.append(sentence)
    return pairs


def read_snli(path: str | Path) -> list[Pair]:
    """The pairs that have a label. A premise is the passage, and its hypothesis the question."""
    premises = _Premises("premise", None, [each[0] for each in SNLI_COLUMNS])
    table = open_file(Path(path), Search(premises)).whole()
    columns = next((each for each in SNLI_COLUMNS if set(each) <= set(table.columns)), None)
    if columns is None:
        raise premises.missing(table.name, table.columns)
    names = {str(key): name for at, name in enumerate(SNLI_LABELS) for key in (at, name)}
    pairs = []
    for index, cells in enumerate(zip(*map(table.cells, columns), strict=True)):
        premise, hypothesis, label = ("" if is_missing(c) else str(c).strip() for c in cells)
        if label in names:
            pairs.append(Pair(premise, hypothesis, names[label]))
        elif label not in UNDECIDED:
            raise FacBertError(
                f"{table.name}, {table.place(index)} has the label {label!r}. "
                f"Use {listing(SNLI_LABELS)}, or 0 to 2 for those."
            )
    return pairs
