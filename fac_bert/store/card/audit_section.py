"""The part of a card that an audit fills in. The rest, which a person may have edited, stays."""

import logging
import os
from pathlib import Path
from typing import Any

from fac_bert.formats.writers import replacing
from fac_bert.store.locating import ModelSource
from folder_fac_bert import CARD_FILE, is_users_own

logger = logging.getLogger(__name__)

START, END = "<!-- audit -->\n", "<!-- end of audit -->"
NOT_AUDITED = f"{START}This model has not been audited. `fac-bert audit` tests that.\n{END}"


def add_verdicts(model: ModelSource, report: dict[str, Any]) -> None:
    card = Path(model, CARD_FILE)
    if not (card.is_file() and os.access(card.parent, os.W_OK)) or is_users_own(card):
        return
    before, start, rest = card.read_bytes().replace(b"\r\n", b"\n").partition(START.encode())
    _, end, after = rest.partition(END.encode())
    if end:
        with replacing(card) as temporary:
            temporary.write_bytes(before + start + _section(report).encode() + end + after)
        logger.info("Added the verdicts to %s.", card)


def _section(report: dict[str, Any]) -> str:
    checks = [check for check in report["verdicts"] if check["verdict"] != "undefined"]
    passed = sum(check["verdict"] == "pass" for check in checks)
    rows = "".join(
        f"| {c['question']} | {c['figure']:.2f} | {c['needs']} {c['bar']:.2f} | {c['verdict']} |\n"
        for c in checks
    )
    return (
        f"It passed {passed} of the {len(checks)} tests of `fac-bert audit` that gave a figure, on "
        f"{report['posts']['audited']} posts. The bars are fac-bert's own.\n\n"
        f"| Test | Figure | Bar | Verdict |\n|---|---|---|---|\n{rows}\n"
    )
