"""The manual's figures against the records in results/."""

import json
import re
from pathlib import Path
from statistics import mean

import pytest

from benchmarks import held_out_table
from benchmarks.speed import report as speed_report
from fac_bert.store.locating import fingerprint

ROOT = Path(__file__).parents[1]


def record(name):
    return json.loads((ROOT / "results" / f"{name}.json").read_bytes())


def held_out(name, seeds=range(5)):
    return [record(f"held_out/{name}-{seed}") for seed in seeds]


def assert_says(page, *passages):
    """Wherever the page breaks its lines."""
    text = " ".join((ROOT / page).read_text(encoding="utf-8").split())
    missing = [passage for passage in passages if " ".join(passage.split()) not in text]
    assert not missing, f"{page} should say: {missing}"


def row(*cells):
    return f"| {' | '.join(cells)} |"


def scores(found):
    return [f"{found[name]:.3f}" for name in ("macro_f1", "token_f1")]


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("The general model", "general"),
        ("GPT-4o-mini, zero-shot", "general_published"),
        ("TF-IDF and a linear SVM", "general_svm"),
    ],
)
def test_each_system_on_unseen_events_has_its_records_scores(title, name):
    *events, overall = record(f"triage/{name}")["unseen_events"].values()
    # The record has four decimals, so a last 5 may be shown rounded either way.
    page = (ROOT / "docs" / "general-model.md").read_text(encoding="utf-8")
    [cells] = re.findall(rf"(?m)^\| {title} \| (.*) \|$", page)
    expected = [*(event["macro_f1"] for event in events), overall]
    assert list(map(float, cells.split(" | "))) == pytest.approx(expected, abs=0.00051)


def test_the_general_models_other_figures_are_its_records():
    found = record("triage/general")
    rescue, critical, ranked = (
        found["search_and_rescue"],
        found["critical"],
        record("triage/read_first"),
    )
    assert_says(
        "docs/general-model.md",
        f"{rescue['irrelevant_or_other']:.1%} of its {rescue['posts']} search-and-rescue",
        f"{critical['irrelevant_or_other']:.0%} of its {critical['posts']} critical",
    )
    rankings = {
        "The priority model": ranked["priority_model"],
        "TF-IDF and logistic regression, trained on the same events": ranked["logistic_regression"],
        "The general model's urgent classes": ranked["urgent_classes"],
        "Its confidence": ranked["confidence"],
    }
    *events, overall = found["unseen_events"].values()
    votes, suggestions = record("triage/votes"), record("triage/suggestions_svm")
    contextual = mean(event["context_macro_f1"] for event in events)
    measures = [[e[name] for e in events] for name in events[0] if type(events[0][name]) is float]
    assert_says(
        "docs/triage-results.md",
        f"a mean of {contextual:.3f}",
        f"costs {contextual - overall:.3f}",
        *(row(*(f"{value:.3f}" for value in [*values, mean(values)])) for values in measures),
        *(
            row(*(f"{value:.3f}" for value in each.values()))
            for table in (votes["ways"], votes["retrainings"]["ways"], suggestions)
            for each in table.values()
        ),
        f"all {record('triage/general_svm')['training_posts']:,} posts",
        f"{ranked['posts']:,} posts, {ranked['critical']} of them critical",
        *(
            row(title, f"{r['by_event']:.0%}", f"{r['pooled']:.0%}")
            for title, r in rankings.items()
        ),
    )


def test_corrections_and_languages_have_their_records_figures():
    seeds = list(record("triage/suggestions")["seeds"].values())
    corrections = [
        row(*(f"{mean(seed[way][key] for seed in seeds):.3f}" for key in ("macro_f1", "token_f1")))
        for way in seeds[0]
    ]
    stages = ("english_only", "with_own_posts")
    encoders = [
        row(*(f"{event[stage]:.3f}" for event in events.values() for stage in stages))
        for events in record("triage/multilingual").values()
    ]
    flagged = record("triage/language")
    groups = ("italian_or_spanish", "held_apart", "with_borderline", "thagupit", "nequake")
    flags = [row(f"{flagged[g]['posts']:,}", f"{flagged[g]['share']:.1%}") for g in groups]
    assert_says("docs/triage-results.md", *corrections, *encoders, *flags)


@pytest.mark.parametrize(
    ("names", "seeds"), [(("nequake", "thagupit"), range(5)), (("nequake", "nequake-paper"), [0])]
)
def test_the_held_out_tables_are_those_of_their_records(names, seeds):
    runs = [held_out(name, seeds) for name in names]
    lines = [
        row(title, *cells)
        for path, title in held_out_table.ROWS.items()
        if any(cells := [held_out_table.cell(records, path) for records in runs])
    ]
    assert_says("docs/results.md", " ".join(lines))


@pytest.mark.parametrize(
    "name",
    [
        "nequake-10",
        "thagupit-10",
        "nequake-none",
        "kaikoura",
        "kaikoura-borrowed",
        "tweet-sentiment",
    ],
)
def test_other_data_has_its_records_figures(name):
    found = record(f"held_out/{name}-0")
    paths = ("test.macro_f1", "svm_macro_f1", "test.token_f1", "test.all_words_floor")
    erasure = found["audit"]["erasure"]
    shares = [
        found["audit"]["highlight_share"],
        erasure["highlight"]["label_changed_by_erasing"],
        erasure["random"]["label_changed_by_erasing"],
        erasure["highlight"]["label_kept_alone"],
    ]
    cells = [held_out_table.cell([found], path) for path in paths]
    assert_says("docs/results.md", row(*cells, *(f"{share:.2f}" for share in shares)))


@pytest.mark.parametrize("encoder", ["bilstm", "cnn", "average"])
@pytest.mark.parametrize("attention", ["additive", "dot"])
def test_jain_and_wallaces_models_have_their_records_figures(encoder, attention):
    found = record(f"attention/{encoder}-{attention}-0")
    gradient, leave_one_out = (
        ", ".join(f"{label[name]['mean']:.2f}" for label in found["by_predicted_label"].values())
        for name in ("tau_gradient", "tau_leave_one_out")
    )
    medians = (found["all"][name]["median"] for name in ("permutation", "adversarial_divergence"))
    page = (ROOT / "docs" / "results.md").read_text(encoding="utf-8").replace("\N{MINUS SIGN}", "-")
    [line] = re.findall(rf"(?mi)^\| {encoder}, {attention} .*", page)
    _, macro_f1, *cells = (cell.strip() for cell in line.strip("|").split("|"))
    assert macro_f1 == f"{found['macro_f1']:.3f}"
    assert [cells[0], cells[2]] == [gradient, leave_one_out]
    assert list(map(float, cells[4:])) == pytest.approx(list(medians), abs=0.00051)


@pytest.mark.parametrize("task", ["babi1", "babi2", "babi3", "snli"])
def test_jain_and_wallaces_other_tasks_have_their_records_figures(task):
    both = [record(f"attention/{task}-{encoder}-0") for encoder in ("bilstm", "average")]
    page = (ROOT / "docs" / "results.md").read_text(encoding="utf-8")
    title = "SNLI" if task == "snli" else f"bAbI {task[-1]}"
    first, second = (line.split(" | ") for line in re.findall(rf"(?m)^\| {title} \| (.*) \|", page))

    def figures(name, statistic):
        return [f"{each['all'][name][statistic]:.2f}" for each in both]

    sizes = f"{both[0]['examples']['train']:,}", f"{both[0]['settings']['audited']:,}"
    accuracies = [f"{each['accuracy']:.2f}" for each in both]
    assert first[::2] == [sizes[0], accuracies[0], *figures("tau_gradient", "mean")]
    pairs = (
        accuracies[1:],
        figures("tau_leave_one_out", "mean"),
        *(figures(name, "median") for name in ("permutation", "adversarial_divergence")),
    )
    assert second[:3] + second[4:] == [sizes[1], *map(", ".join, pairs)]


def test_the_speed_page_has_its_records_figures():
    found, reports = record("speed/cpu"), record("triage/report")
    trainings = [
        row(f"{run['seconds']:.0f}", f"{run['peak_memory_mb']:,}", *scores(run))
        for run in found["training"].values()
    ]
    files = [
        row(f"{int(posts):,}", f"{run['seconds']:.1f}", str(run["peak_memory_mb"]))
        for posts, run in found["scaling"].items()
    ]
    page, growth = reports["plain"], reports["growth"]
    sizes = f"{page['posts']:,}", f"{page['lines']:,}", f"{page['cpu_seconds']:.0f} s"
    pages = [
        row(*sizes, f"{page['megabytes']} MB", f"{page['page_cpu_seconds_until_usable']} s"),
        f"took {page['seconds']:.0f} s",
        f"usable after {page['seconds_until_usable']:.1f} s",
        f"take {growth['ratio']} times the processor time",
        f"first {growth['posts'][0]:,} posts",
    ]
    assert_says("docs/speed.md", speed_report.table(found), *trainings, *files, *pages)


def duration(run):
    if "processor_minutes" in run:
        return f"{run['processor_minutes']} minutes of processor time"
    return f"{run['minutes']} minutes" if "minutes" in run else f"{run['seconds']} seconds"


def test_every_time_stands_with_its_processor_and_has_a_source():
    for run in record("times"):
        command = f"`{run['command']}`" + (f", {run['detail']}" if "detail" in run else "")
        memory = f"{run['peak_memory_gb']} GB" if "peak_memory_gb" in run else ""
        assert_says("docs/times.md", row(command, run["processor"], duration(run), memory))
        assert run["source"]


def test_the_readmes_headlines_are_those_of_the_records():
    def headline(records):
        tests = [each["test"] for each in records]
        erased = [each["audit"]["erasure"]["highlight"] for each in records]
        return row(
            *(f"{mean(test[key] for test in tests):.3f}" for key in ("macro_f1", "token_f1")),
            f"{mean(each['label_changed_by_erasing'] for each in erased):.0%}",
            f"{mean(each['label_kept_alone'] for each in erased):.0%}",
        )

    speeds = record("speed/cpu")["classifying"]
    general, published = (
        record(f"triage/{name}")["unseen_events"]["mean_macro_f1"]
        for name in ("general", "general_published")
    )
    assert_says(
        "README.md",
        *(headline(held_out(name)) for name in ("nequake", "thagupit")),
        f"a Macro-F1 of {general:.3f}",
        f"the same posts score {published:.3f}",
        *(row(f"{speeds[key]['posts_per_second']:.0f}") for key in ("stock", "stock-tuned")),
        *(
            row(f"{speeds[key]['posts_per_second']:,.0f}", *scores(speeds[key]))
            for key in ("ours", "onnx-int8", "student-onnx")
        ),
        *(
            f"{duration(run)} on two cores"
            for run in record("times")
            if run["command"] in ("fac-bert demo", "fac-bert train general")
        ),
    )


def test_the_figures_of_following_and_updating_are_their_records():
    both = [record(f"arriving/{name}") for name in ("transformer", "student")]
    waits, updates = ([each[part] for each in both] for part in ("latency", "update"))
    memory, kills = both[1]["memory"]["mb_after_posts"].values(), both[1]["kills"]
    assert_says(
        "docs/following.md",
        row(*(f"{each['full_posts_per_second']:,.0f}" for each in waits)),
        row(*(f"{each['answered_within_a_second']:.0%}" for each in waits)),
        row(*(f"{each['p99_seconds']:.2f} s" for each in waits)),
        row(*(f"{each['new']:,} on {each['posts']:,}" for each in updates)),
        row(*(f"{each['share_of_seconds']:.0%}" for each in updates)),
        f"between {min(memory)} and {max(memory)} MB",
    )
    for each in (kills["update"], kills["follow"]):
        assert (each["kills"], each["lost"], each["repeated"]) == (10, 0, 0)


def placing_rows():
    choices = {
        "mentions": "The report's",
        "mentions_by_largest_namesake": "The largest",
        "mentions_by_nearest_namesake": "The nearest",
    }
    return [
        row(events, choice, str(found["towns"]), *(f"{found[n]:.1%}" for n in list(found)[1:]))
        for part, events in {"tuning": "Tuning", "held_out": "Held out"}.items()
        for name, choice in choices.items()
        for found in [record("triage/placing")[part][name]]
    ]


def test_the_reports_places_folding_and_tolls_are_those_of_their_records():
    names, contents = record("triage/placing")["held_out"], record("triage/report_contents")
    assert_says(
        "docs/triage-results.md",
        *placing_rows(),
        "places {within_50_km:.0%} of the held-out ones rightly, and {right_of_placed:.0%}".format(
            **names["distinct_names"]
        ),
        *(f"give {lines:,} lines" for lines in contents["lines"].values()),
    )
    official = ["28", "41", "77", "233"]
    for tolls in contents["ecuador"].values():
        assert [figure for figure in tolls["dead"].split() if figure in official] == official
        assert not tolls["like_a_magnitude"]
        assert tolls["like_a_year"] in ([], [2000])


def test_the_built_in_models_figures_are_of_the_weights_that_ship():
    found, speed = record("builtin/scores"), record("builtin/speed")
    assert found["sha256"] == fingerprint("builtin")
    messages, places = found["messages"], found["idrisi_places"]["exact_span_f1"]
    cells = [
        *(("Average precision", messages[name]) for name in ("request_ap", "originals_request_ap")),
        ("Average precision", found["philippine_floods"]["search_and_rescue_ap"]),
        ("Macro-F1", messages["needs_macro_f1"]),
        ("F1 of exact names", places),
        ("Share found", found["harvey_streets"]["found"]),
        ("Macro-F1", found["humaid"]["mean_macro_f1"]),
        ("Macro-F1", found["ecuador"]["macro_f1"]),
        ("Token-F1", found["nequake"]["token_f1_informative"]),
    ]
    assert_says(
        "docs/builtin.md",
        *(row(measure, f"{score:.2f}") for measure, score in cells),
        f"puts {messages['requests_buried']:.0%} of",
        f"after {speed['first_result_seconds']:.1f} seconds",
        f"at {speed['builtin']['posts_per_second']:.0f} posts a second",
    )
    headlines = (messages["request_ap"], messages["needs_macro_f1"], places)
    assert_says("README.md", *(f"of {score:.2f}" for score in headlines))
