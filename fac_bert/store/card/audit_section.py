"""The part of a card that an audit fills in. The rest, which a person may have edited, stays."""

import logging
import os
import re
from pathlib import Path
from typing import Any

from fac_bert.formats.disk.replacing import replacing
from fac_bert.model.folder import CARD_FILE, is_users_own
from fac_bert.store import locating
from fac_bert.store.locating import ModelSource

logger = logging.getLogger(__name__)

START, END = "<!-- audit -->\n", "<!-- end of audit -->"
NOT_AUDITED = f"{START}This model has not been audited. `fac-bert audit` tests that.\n{END}"
POSTS = re.compile(r"that gave a figure, on (\d+) posts")
QUESTION = re.compile(r"^\| (.+\?) \|", re.MULTILINE)
PACKED_VERDICTS = "audit.md"  # In the built-in model's pack: this part of its card.


def add_verdicts(model: ModelSource, report: dict[str, Any]) -> None:
    card = Path(model, CARD_FILE)
    if not (card.is_file() and os.access(card.parent, os.W_OK)) or is_users_own(card):
        return
    before, start, rest = card.read_bytes().replace(b"\r\n", b"\n").partition(START.encode())
    earlier, end, after = rest.partition(END.encode())
    if not end:
        return
    if weakness := _weakness(report, earlier.decode(errors="replace")):
        logger.info("%s is left as it was, since this audit %s.", card, weakness)
        return
    with replacing(card) as temporary:
        temporary.write_bytes(before + start + _section(report).encode() + end + after)
    logger.info("Added the verdicts to %s.", card)


def add_builtin_verdicts(folder: Path) -> None:
    """Those that were shipped with its weights, since the audited posts are not."""
    if (packed := locating.PACK / PACKED_VERDICTS).is_file():
        card, section = folder / CARD_FILE, START.encode() + packed.read_bytes() + END.encode()
        card.write_bytes(card.read_bytes().replace(NOT_AUDITED.encode(), section))


def _weakness(report: dict[str, Any], earlier: str) -> str | None:
    """Why it mustn't take the place of the earlier section, which is the only record of that."""
    if report["conclusion"]["trust"] == "undefined":
        return "has no conclusion"
    if (posts := POSTS.search(earlier)) and int(posts[1]) > report["posts"]["audited"]:
        return f"has fewer posts than the card's {posts[1]}"
    answered = {c["question"] for c in report["verdicts"] if c["verdict"] != "undefined"}
    if lacking := set(QUESTION.findall(earlier)) - answered:
        return f"has no verdict on {len(lacking)} of the card's tests"
    return None


def _section(report: dict[str, Any]) -> str:
    checks = [check for check in report["verdicts"] if check["verdict"] != "undefined"]
    passed = sum(check["verdict"] == "pass" for check in checks)
    quick = ", with `--quick`" * report["settings"]["quick"]
    rows = "".join(
        f"| {c['question']} | {c['figure']:.2f} | {c['needs']} {c['bar']:.2f} | {c['verdict']} |\n"
        for c in checks
    )
    return (
        f"**{report['conclusion']['sentence']}**\n\n"
        f"It passed {passed} of the {len(checks)} tests of `fac-bert audit` that gave a figure, on "
        f"{report['posts']['audited']} posts{quick}. The bars are fac-bert's own.\n\n"
        f"| Test | Figure | Bar | Verdict |\n|---|---|---|---|\n{rows}\n"
    )
