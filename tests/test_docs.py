"""The manual against the product that it describes."""

import re
import runpy
import shlex
from pathlib import Path

import pytest

from fac_bert.cli.flags import Parser
from fac_bert.cli.main import COMMANDS, build_parser
from fac_bert.experiments.figures.tables import TABLES

ROOT = Path(__file__).parents[1]
PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "model_cards" / "README.md"]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def read(page):
    return page.read_text(encoding="utf-8")


def flags(text):
    return set(re.findall(r"--[\w-]*\w", text))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", read(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@each_page
def test_every_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", read(page)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_readme_lists_every_page():
    listed = set(re.findall(r"\((docs/[\w-]+\.md)\)", read(ROOT / "README.md")))
    assert listed == {f"docs/{page.name}" for page in ROOT.glob("docs/*.md")}


def test_every_command_in_the_manual_is_one_that_the_program_takes():
    lines = [
        line for page in PAGES for line in re.findall(r"(?m)^fac-bert [a-z]+ -*\w.*", read(page))
    ]
    commands = [
        shlex.split(line, comments=True)[1:] for line in lines if line.split()[1] in COMMANDS
    ]
    assert {command[0] for command in commands} >= set(COMMANDS) - {"demo"}
    for command in commands:
        build_parser().parse_args(command)


@pytest.mark.parametrize("name", COMMANDS)
def test_the_reference_has_each_commands_flags(name):
    commands, shared = read(ROOT / "docs" / "reference.md").split("## Flags that")
    [row] = re.findall(rf"(?m)^\| \[?`{name}`.*", commands)
    parser = Parser()
    COMMANDS[name].add_flags(parser)

    in_common = flags("".join(re.findall(r"(?m)^\| `--[^|]*", shared)))
    assert flags(row) == flags(parser.format_usage()) - in_common


def test_the_reproductions_tables_are_those_of_its_records():
    script = runpy.run_path(str(ROOT / "docs" / "draw_reproduction.py"))
    page = read(script["PAGE"])
    names = [*TABLES, *(f"{name}-differences" for name in script["COMPARISONS"]), "rates"]
    names.insert(names.index("budget") + 1, "published-budget")
    large = [f"paper-size-{name}" for name in script["AT_PAPER_SIZE"]]
    large.insert(large.index("paper-size-budget") + 1, "paper-size-budget-differences")
    assert [found["name"] for found in script["DRAWN"].finditer(page)] == large + names
    assert page == script["redrawn"](page), "Run: python docs/draw_reproduction.py"
