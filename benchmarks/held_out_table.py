"""The records of `held_out.py` as a Markdown table: the mean and deviation over seeds.

python -m benchmarks.held_out_table nequake thagupit
"""

import argparse
import json
from functools import reduce
from pathlib import Path
from statistics import mean, stdev
from typing import Any

ROWS = {
    "test.macro_f1": "Macro-F1",
    "svm_macro_f1": "… of a TF-IDF SVM",
    "test.calibration_error": "Calibration error",
    "test.token_f1": "Token-F1",
    "test.token_f1_informative": "… without the irrelevant class",
    "test.phase1.token_f1": "… after phase 1",
    "test.phase2_at_phase1_length.token_f1": "… at phase 1's length",
    "test.all_words_floor": "… of marking every word",
    "audit.iou_f1": "IOU F1",
    "audit.auprc": "AUPRC",
    "other_event.macro_f1": "Macro-F1 on the other event",
    "other_event.context_macro_f1": "… of the contextual classifier",
    "audit.permutation": "Change under shuffled attention",
    "audit.permutation_within_highlight": "… within the highlight",
    "audit.permutation_before_cut": "… before the cut",
    "audit.tau_leave_one_out": "τ with leave-one-out",
    "audit.tau_leave_one_out_within_highlight": "… within the highlight",
    "audit.tau_leave_one_out_before_cut": "… before the cut",
    "audit.tau_gradient": "τ with gradients",
    "audit.tau_gradient_within_highlight": "… within the highlight",
    "audit.adversarial_divergence": "Adversarial divergence",
    "audit.erasure.highlight.label_changed_by_erasing": "Erasing the highlight changes the label",
    "audit.erasure.random.label_changed_by_erasing": "… erasing as many random words",
    "audit.erasure.highlight.label_kept_alone": "The highlight alone keeps the label",
    "audit.erasure.random.label_kept_alone": "… as many random words alone",
    "audit.attention_outside_highlight": "Most attention outside a highlight",
    "audit.highlight_share": "The highlight's share of a post",
    "audit.highlight_spans": "Spans in a highlight",
    "audit.stop_words.share_of_logit": "Stop words' share of the logit",
    "audit.stop_words.share_of_highlight": "… of the highlight",
    "audit.mask_probe.accuracy": "Label read from the mask alone",
    "audit.behaviour.denials.passed": "Denials kept with their claim",
    "audit.behaviour.names.passed": "Same label with other names",
    "audit.behaviour.typos.passed": "… with a typo",
    "audit.behaviour.capitals.passed": "… in capitals",
}


def cell(records: list[dict[str, Any]], path: str) -> str:
    found: list[Any] = [
        reduce(lambda part, key: part and part[key], path.split("."), each) for each in records
    ]
    if None in found:
        return ""
    return f"{mean(found):.3f}" + (f" ± {stdev(found):.3f}" if len(found) > 1 else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+")
    parser.add_argument("--seeds", nargs="+", help="only these splits (default: all recorded)")
    parser.add_argument("--results", type=Path, default=Path("results/held_out"))
    options = parser.parse_args()
    runs: dict[str, list[Any]] = {name: [] for name in options.names}
    for path in sorted(options.results.glob("*.json")):
        name, _, seed = path.stem.rpartition("-")
        if name in runs and (options.seeds is None or seed in options.seeds):
            runs[name].append(json.loads(path.read_bytes()))
    if missing := [name for name, records in runs.items() if not records]:
        parser.error(f"{options.results} has no record of {', '.join(missing)}")
    rows = [
        ["", *runs],
        ["---"] * (len(runs) + 1),
        ["Splits", *(str(len(r)) for r in runs.values())],
    ]
    for keys, title in ROWS.items():
        if any(cells := [cell(records, keys) for records in runs.values()]):
            rows.append([title, *cells])
    print("\n".join(f"| {' | '.join(row)} |" for row in rows))


if __name__ == "__main__":
    main()
