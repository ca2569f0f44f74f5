"""Turn posts, or the results of classify, into one page to read, search and mail."""

import argparse
from pathlib import Path
from typing import Any

from fac_bert.cli import flags


def add_flags(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "results", nargs="+", metavar="POSTS", help="files of posts, or results that classify wrote"
    )
    add("--out", required=True, type=Path, metavar="FILE.html", help="the page to write")
    add(
        "--results",
        dest="keep",
        metavar="FILE",
        help="also keep the classified rows, as classify --out",
    )
    add(
        "--model",
        metavar="MODEL",
        help="that classifies raw posts (default: builtin), or that wrote the results",
    )
    add("--title", metavar="TEXT", help="the page's heading")
    add("--since", metavar="TIME|RESULTS", help="mark what is new since then, and read it first")
    add = parser.add_argument_group("the map").add_argument
    add("--country", metavar="ISO", help="look for towns only here, as in HT or MZ,ZW")
    add("--gazetteer", type=Path, metavar="FILE", help="GeoNames' file of a country, for villages")
    add("--geojson", type=Path, metavar="FILE", help="also write the map's dots, for QGIS or uMap")
    add = parser.add_argument_group("sharing").add_argument
    add(
        "--redact",
        action="store_true",
        help="remove contact details, authors, links, coordinates and house addresses; "
        "names and towns stay in",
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
    add("--time-column", action="append", metavar="NAME", help="if it has no usual name")
    add(
        "--date-order",
        action="append",
        choices=["day-first", "month-first"],
        help="of dates like 03/12/2014: once, or once for each file",
    )
    add("--prefix", metavar="TEXT", help="as given to classify, if the file has several runs")
    flags.add_file(reading)


def run(**options: Any) -> None:
    from fac_bert.report.run import write_report

    write_report(**options)
