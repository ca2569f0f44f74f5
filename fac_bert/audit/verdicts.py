"""A plain verdict on each test. The bars are this project's: the papers set none."""

import operator
from collections.abc import Iterator
from typing import Any

MARGIN = 0.1  # By which a figure must beat its random control to count as clearly better.
MIN_DENIALS = 60  # A model that highlights fewer of the claims has not shown how it treats them.
MIN_POSTS = 20  # With fewer, one post moves a share by more than the 0.05 that some bars allow.
URGENCY = "urgency_"  # Before the name of a test that is repeated for the urgency.
COMPARISONS = {"at least": operator.ge, "at most": operator.le}

# The test, its question, what the figure is, the figure, how it compares with the bar, the bar.
Check = tuple[str, str, str, float | None, str, float | None]


def verdicts(report: dict[str, Any]) -> list[dict[str, Any]]:
    found = []
    for checks in (_attention, _erasure, _shape, _highlights, _reading, _urgency, _controls):
        for test, question, measure, figure, needs, bar in checks(report):
            verdict, reason = "undefined", _too_few(report, test)
            if figure is None or bar is None:
                reason = reason or "it can't be computed on these posts"
            elif reason is None:
                verdict = "pass" if COMPARISONS[needs](figure, bar) else "fail"
            found.append(
                {"test": test, "question": question, "verdict": verdict, "measure": measure}
                | {"figure": figure, "needs": needs, "bar": bar, "reason": reason}
            )
    return found


def _too_few(report: dict[str, Any], test: str) -> str | None:
    """Why a figure is no ground for a verdict, if it isn't."""
    count, needed, kind = report["relevant"]["posts"], MIN_POSTS, "relevant posts"
    if test.startswith(URGENCY):
        count, kind = report["urgency"]["posts"], "calls for help"
    elif test in report["behaviour"]:
        count, kind = report["behaviour"][test]["trials"], "trials"
        needed = MIN_DENIALS if test == "denials" else needed
    elif test == "agreement":
        count, kind = report["agreement"]["posts"], "posts with a rationale"
    elif test in ("calibration", "uniform_attention"):
        count, kind = report["accuracy"]["posts"], "posts with a label"
    elif test.startswith("tau_") and count >= needed:
        count, kind = report["relevant"]["attention"][test]["posts"], "posts with words to rank"
    return f"it takes {needed} {kind}, and there were {count}" if count < needed else None


def _plus(figure: float | None, margin: float) -> float | None:
    return None if figure is None else figure + margin


def _attention(report: dict[str, Any]) -> Iterator[Check]:
    found = report["relevant"]["attention"]
    yield (
        "tau_gradient",
        "Does attention rank words as gradients do?",
        "mean Kendall's τ",
        *(found["tau_gradient"]["mean"], "at least", 0.5),
    )
    yield (
        "tau_leave_one_out",
        "Does attention rank words by the effect of deleting each?",
        "mean Kendall's τ",
        *(found["tau_leave_one_out"]["mean"], "at least", 0.5),
    )
    # With few classes, even a fall from certainty to chance is a small change.
    bar = min(0.5, 0.6 * (1 - 1 / len(report["model"]["labels"])))
    yield (
        "permutation",
        "Does shuffling the attention change the output?",
        "median change",
        *(found["permutation"]["median"], "at least", bar),
    )
    yield (
        "adversarial",
        "Is it hard to find other attention that gives the same output?",
        "median divergence of the furthest found, out of 0.69",
        *(found["adversarial_divergence"]["median"], "at most", 0.35),
    )


def _erasure(report: dict[str, Any]) -> Iterator[Check]:
    own, random = (report["relevant"]["erasure"][name] for name in ("highlight", "random"))
    yield (
        "erasing",
        "Does erasing the highlight change the label?",
        "share of posts",
        *(own["label_changed_by_erasing"], "at least", 0.9),
    )
    yield (
        "erasing_against_random",
        "Does it do so clearly more often than erasing random words?",
        "share of posts",
        own["label_changed_by_erasing"],
        *("at least", _plus(random["label_changed_by_erasing"], MARGIN)),
    )
    yield (
        "keeping",
        "Does the highlight alone keep the label?",
        "share of posts",
        *(own["label_kept_alone"], "at least", 0.95),
    )
    if "aopc_comprehensiveness" in own:
        yield (
            "aopc",
            "Do the most attended words matter clearly more than random ones?",
            "AOPC comprehensiveness",
            own["aopc_comprehensiveness"],
            *("at least", _plus(random["aopc_comprehensiveness"], MARGIN)),
        )
        yield (
            "decision_flips",
            "Does the label change clearly sooner when they are erased first?",
            "share of a post erased",
            *(
                own["share_erased_to_flip"],
                "at most",
                _plus(random["share_erased_to_flip"], -MARGIN),
            ),
        )


def _shape(report: dict[str, Any]) -> Iterator[Check]:
    shape = report["relevant"]["highlight"]
    yield (
        "no_vote_outside",
        "Do only highlighted words vote?",
        "the most attention outside any highlight",
        *(shape["attention_outside_highlight"]["max"], "at most", 0.0),
    )
    yield (
        "length",
        "Is a highlight clearly shorter than its post?",
        "mean share of the words",
        *(shape["highlight_share"]["mean"], "at most", 2 / 3),
    )


def _highlights(report: dict[str, Any]) -> Iterator[Check]:
    stop, probe = (report["relevant"][name] for name in ("stop_words", "mask_probe"))
    yield (
        "stop_words",
        "Do stop words and punctuation decide no more than their number warrants?",
        "their share of the winning logit",
        *(stop["share_of_logit"], "at most", stop["share_of_highlight"]),
    )
    yield (
        "mask_probe",
        "Is the label hard to read from the highlight's place and length alone?",
        "a probe's balanced accuracy",
        *(probe["accuracy"], "at most", probe["chance"] and (1 + probe["chance"]) / 2),
    )


def _reading(report: dict[str, Any]) -> Iterator[Check]:
    people = report["agreement"]
    yield (
        "agreement",
        "Do highlights match people's rationales clearly better than marking every word?",
        "Token-F1",
        *(people["token_f1"], "at least", _plus(people["all_words_floor"], MARGIN)),
    )
    yield (
        "calibration",
        "Is confidence as high as accuracy, and no higher?",
        "expected calibration error",
        *(report["accuracy"]["calibration_error"], "at most", 0.05),
    )
    for test, question, bar in (
        ("denials", "Does a highlighted claim come with the word that denies it?", 0.95),
        ("names", "Does the label survive other place and event names?", 0.9),
        ("typos", "Does the label survive a typo?", 0.9),
        ("capitals", "Does the label survive capitals?", 0.95),
    ):
        passed, trials = (report["behaviour"][test][key] for key in ("passed", "trials"))
        yield test, question, f"share of {trials} trials", passed, "at least", bar


def _urgency(report: dict[str, Any]) -> Iterator[Check]:
    """The same questions and bars, where the label is "call" or "no call"."""
    if figures := report.get("urgency"):
        own = {"relevant": figures, "model": {"labels": ("no call", "call")}}
        for test, question, *rest in (*_attention(own), *_erasure(own), *_shape(own)):
            question = question.replace("change the label", "end the call")
            question = question.replace("label change", "call end").replace("label", "call")
            yield URGENCY + test, f"Urgency: {question[0].lower()}{question[1:]}", *rest  # type: ignore[misc]


def _controls(report: dict[str, Any]) -> Iterator[Check]:
    if controls := report["controls"]:
        yield (
            "uniform_attention",
            "Does learned attention classify better than uniform attention?",
            "Macro-F1",
            report["accuracy"]["macro_f1"],
            *("at least", _plus(controls["uniform_attention"]["macro_f1"], 0.01)),
        )
        yield (
            "seeds",
            "Do other seeds attend to much the same words?",
            "median divergence of the furthest seed, out of 0.69",
            *(controls["seeds"]["divergence"]["median"], "at most", 0.35),
        )
