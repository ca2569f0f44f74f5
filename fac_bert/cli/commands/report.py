"""Turn posts, results or an event into one page to read, search and mail."""

import argparse
from pathlib import Path
from typing import Any

from fac_bert.cli import flags
from fac_bert.cli.interpreter import tuned_for_blocks


def add_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("results", nargs="+", metavar="POSTS", help="files of posts or of results, or an event")
    add("--out", required=True, type=Path, metavar="FILE.html", help="the page to write")
    add(
        "--results",
        dest="keep",
        metavar="FILE",
        help="also write the classified rows, as classify --out does",
    )
    add(
        "--model",
        metavar="MODEL",
        help="that classifies raw posts (default: builtin), or that wrote the results",
    )
    add("--title", metavar="TEXT", help="the page's heading")
    add(
        "--since",
        metavar="TIME|RESULTS|last",
        help="mark what is new since then, or since an event's last report",
    )
    add("--marks", action="append", metavar="FILE", help="add a page's saved marks to the event")
    add("--cases", type=Path, metavar="FILE", help="also write the cases, the most urgent first")
    flags.add_places(places := parser.add_argument_group("the map"))
    add = places.add_argument
    add(
        "--geojson",
        type=Path,
        metavar="FILE",
        help="also write the cases as points, for QGIS or uMap",
    )
    add = parser.add_argument_group("sharing").add_argument
    add(
        "--redact",
        action="store_true",
        help="remove names, addresses, contact details, authors, links and coordinates; towns stay",
    )
    add("--counts-only", action="store_true", help="a page with no post in it")
    add = parser.add_argument_group("what to read first").add_argument
    add(
        "--urgent",
        nargs="+",
        action="extend",
        metavar="LABEL",
        help="rank by these classes, about life and safety (the general model's are preset)",
    )
    add("--priority-model", metavar="DIR", help="rank with this model of priorities instead")
    add(
        "--languages",
        metavar="CODES",
        help="flag posts in any other, as in en,es (default: the model's, or en)",
    )
    reading = parser.add_argument_group("reading the files")
    flags.add_column(reading, "text")
    add = reading.add_argument
    flags.add_times(reading)
    add("--prefix", metavar="TEXT", help="as given to classify, if the file has several runs")
    flags.add_file(reading)


def run(**options: Any) -> None:
    from fac_bert.report.run import write_report

    with tuned_for_blocks():
        write_report(**options)
