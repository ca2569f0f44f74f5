"""Whether the report hides a plea, and whether it follows a real toll.

    FAC_BERT_DATA=DIR python -m benchmarks.report_contents

The posts are labelled by `benchmarks/keywords.py`. Tolls don't depend on labels.
"""

import json
import re
import string
import tempfile
from itertools import islice, product
from pathlib import Path
from typing import Any

from benchmarks import keywords
from benchmarks.records import data_folder, save_record
from fac_bert.formats.writers import write_table
from fac_bert.platforms.columns import table_from_rows
from fac_bert.report.run import write_report

PLEAS = 20_000
PATTERNS = {
    "name": "Missing since the flood last night: my sister {} Petrova, please help us find her",
    "street": "Family trapped on the roof at {} Street, water still rising, please send help",
    "tag": "Trapped on our roof with kids, water rising, please send help #{}",
}
MAGNITUDES = (7, 8, 78)  # What a careless reading of 7.8 gives.
YEARS = range(1900, 2100)


def page_data(results: list[Path]) -> Any:
    page = results[0].with_suffix(".html")
    write_report(results, out=page)
    found = re.search(r'id="data">(.*?)</script>', page.read_text(encoding="utf-8"), re.DOTALL)
    assert found
    return json.loads(found[1])


def lines_of_pleas(pattern: str, work: Path) -> int:
    names = islice(product(string.ascii_lowercase, repeat=4), PLEAS)
    texts = [pattern.format("Z" + "".join(letters)) for letters in names]
    rows = [{"text": text} | keywords.answers(text) for text in texts]
    write_table(table_from_rows("pleas", rows), work / "pleas.jsonl")
    return len(page_data([work / "pleas.jsonl"])["cards"])


def tolls(results: list[Path]) -> dict[str, Any]:
    """Each kind's figures, in the page's order."""
    claims = [claim.replace(",", "").split() for claim in page_data(results)["claims"]]
    figures = [int(people) for people, _ in claims]
    return {
        **{kind: " ".join(n for n, own in claims if own == kind) for _, kind in claims},
        "like_a_magnitude": [each for each in figures if each in MAGNITUDES],
        "like_a_year": [each for each in figures if each in YEARS],
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        work = Path(folder)
        results = {language: work / f"{language}.jsonl" for language in ("en", "es")}
        for language, out in results.items():
            keywords.classify(data_folder() / "ecuador" / f"2016_ecuador_eq_{language}.csv", out)
        record = {
            "pleas": PLEAS,
            "lines": {name: lines_of_pleas(pattern, work) for name, pattern in PATTERNS.items()},
            "ecuador": {language: tolls([out]) for language, out in results.items()}
            | {"both": tolls(list(results.values()))},
        }
    save_record("report_contents", record)


if __name__ == "__main__":
    main()
