"""Flags that several commands share."""

import argparse
from pathlib import Path
from typing import Any, NoReturn

DATA_HELP = (
    "a .xlsx, .csv, .tsv, .txt, .json, .jsonl or .parquet file, a platform's export, - for "
    "standard input, a datasets folder, a Hub id, or a corpus name: sample, nequake, thagupit, "
    "general, priority"
)
FORMAT_HELP = (
    "if it isn't recognised: csv, tsv, xlsx, json, jsonl, parquet, zip, lines (a post on each), "
    "x, mastodon, bluesky, telegram, whatsapp, reddit, meta, crowdtangle, content-library, "
    "ushahidi, kobo, hxl, or raw (of no platform)"
)


class Parser(argparse.ArgumentParser):
    """Leaves defaults to the library, and answers a mistake in one line."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**{"argument_default": argparse.SUPPRESS, "allow_abbrev": False, **kwargs})

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"error: {message}. See `{self.prog} --help`.\n")


def add_model(parser: argparse.ArgumentParser, *, optional: bool = False) -> None:
    usual: dict[str, Any] = {"default": "builtin"} if optional else {"required": True}
    kinds = f"a model's folder or Hub id, or builtin{' (the default)' * optional}"
    parser.add_argument("--model", metavar="MODEL", help=kinds, **usual)


def add_places(group: argparse._ActionsContainer) -> None:
    add = group.add_argument
    add(
        "--area",
        metavar="NAME|S,W,N,E|FILE.geojson",
        help="where the event is (default: worked out from the posts)",
    )
    add("--country", metavar="ISO", help="look for towns only here, as in HT or MZ,ZW")
    add(
        "--gazetteer",
        type=Path,
        metavar="FILE",
        help="an OpenStreetMap extract (.osm.pbf) for houses and streets, "
        "or GeoNames' file of a country for villages",
    )


def add_revision(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--revision", metavar="NAME", help="a Hub model's branch, tag or commit")


class _OneOrSeveral(argparse.Action):
    def __call__(self, _: Any, given: argparse.Namespace, name: Any, __: Any = None) -> None:
        earlier = getattr(given, self.dest, None)
        names = [earlier] if isinstance(earlier, str) else earlier
        setattr(given, self.dest, [*names, name] if names else name)


def add_column(group: Any, role: str) -> None:
    help_ = "if it has no usual name; a.b is the field b inside a"
    if role == "text":
        help_ += "; repeat it to join a title and a body"
    action = _OneOrSeveral if role == "text" else "store"
    group.add_argument(f"--{role}-column", action=action, metavar="NAME", help=help_)


def add_reading(parser: argparse.ArgumentParser, *roles: str) -> Any:
    group = parser.add_argument_group("reading the data")
    for role in roles:
        add_column(group, role)
    add_file(group)
    return group


def add_times(group: Any) -> None:
    add = group.add_argument
    add("--time-column", action="append", metavar="NAME", help="if it has no usual name")
    add(
        "--date-order",
        action="append",
        choices=["day-first", "month-first"],
        help="of dates like 03/12/2014: once, or once for each file",
    )


def add_file(group: Any) -> None:
    group.add_argument("--format", metavar="NAME", help=FORMAT_HELP)
    group.add_argument("--encoding", metavar="NAME", help="of a text file (default: utf-8)")
    group.add_argument("--split", metavar="NAME", help="of a dataset; or a sheet, or a zipped file")


def add_job(parser: argparse.ArgumentParser) -> None:
    """What `train` and the two scripts share."""
    add = parser.add_argument
    add("--recipe", choices=["default", "paper"], help="paper is FAC-BERT as published")
    add("--encoder", metavar="NAME", help="a BERT-like model's Hub id or folder")
    add(
        "--rationale-budget",
        type=float,
        metavar="SHARE",
        help="the share of posts whose rationales may be used, as in 0.5 (default: all there are)",
    )
    add("--rationales-from", metavar="MODEL", help="whose tagger marks the posts with no rationale")
    add("--validation-data", metavar="DATA", help="validate on this, and train on all of the data")
    add("--validation-share", type=float, metavar="SHARE", help="of the data (default: 0.1)")
    add("--irrelevant-label", metavar="LABEL", help="the class of posts that don't matter")
    add("--overwrite", action="store_true", help="replace a model that is already there")
    add_reading(parser, "text", "label", "rationale")
