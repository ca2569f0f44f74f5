"""The one sentence on whether to trust the highlights."""

from typing import Any

# The tests of whether a label depends on its highlight, and what each one's failure means. The
# others are about style, agreement with people or robustness.
FAULTS = {
    "erasing_against_random": "erasing them matters little more than erasing random words",
    "erasing": "too many labels stay the same without them",
    "keeping": "too many labels change when only they are left",
    "permutation": "shuffling the attention changes the output too little",
}


def conclusion(report: dict[str, Any]) -> dict[str, str]:
    """`trust` is "yes", "partly", "no" or "undefined"."""
    checks = {check["test"]: check for check in report["verdicts"]}
    if reason := next((checks[test]["reason"] for test in FAULTS if checks[test]["reason"]), None):
        sentence = f"Whether to trust the highlights is undefined: {reason}."
        return {"trust": "undefined", "sentence": sentence}
    failed = [test for test in FAULTS if checks[test]["verdict"] == "fail"]
    faults = ", and ".join(FAULTS[test] for test in failed)
    if not failed:
        trust, sentence = "yes", "Trust the highlights on posts like these: labels depend on them."
    elif "erasing_against_random" in failed or 2 * len(failed) > len(FAULTS):
        trust, sentence = "no", f"Don't trust the highlights as the labels' reasons: {faults}."
    else:
        trust, sentence = "partly", f"Trust the highlights only in part: {faults}."
    return {"trust": trust, "sentence": sentence}
