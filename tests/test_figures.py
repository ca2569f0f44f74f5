"""The figures in the manual's tables against the records in results/."""

import json
import re
from pathlib import Path
from statistics import mean

import pytest

from benchmarks import held_out_table
from benchmarks.speed import report as speed_report
from fac_bert.store.naming import model_name

ROOT = Path(__file__).parents[1]


def record(name):
    return json.loads((ROOT / "results" / f"{name}.json").read_bytes())


def held_out(name, seeds=range(5)):
    return [record(f"held_out/{name}-{seed}") for seed in seeds]


def assert_has_rows(page, *rows):
    """Each is some cells that stand side by side in one of the page's tables."""
    text = " ".join((ROOT / page).read_text(encoding="utf-8").split())
    missing = [cells for cells in rows if " ".join(cells.split()) not in text]
    assert not missing, f"{page} should have: {missing}"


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


def test_each_ranking_has_its_records_shares():
    found = record("triage/read_first")
    rankings = ("priority_model", "logistic_regression", "urgent_classes", "confidence")
    rows = [row(*(f"{share:.0%}" for share in found[name].values())) for name in rankings]
    assert_has_rows("docs/general-model.md", *rows)


def test_corrections_have_their_records_scores():
    seeds = list(record("triage/suggestions")["seeds"].values())
    means = [
        {name: mean(seed[way][name] for seed in seeds) for name in found}
        for way, found in seeds[0].items()
    ]
    assert_has_rows(
        "docs/correcting.md",
        *(row(*scores(each)) for each in means),
        *(
            row(*(f"{score:.3f}" for score in event.values()))
            for event in record("triage/suggestions_svm").values()
        ),
    )


def test_other_languages_have_their_records_figures():
    stages = ("english_only", "with_own_posts")
    encoders = [
        row(*(f"{event[stage]:.3f}" for event in events.values() for stage in stages))
        for events in record("triage/multilingual").values()
    ]
    flagged = record("triage/language")
    groups = ("held_apart", "thagupit")
    flags = [row(f"{flagged[g]['posts']:,}", f"{flagged[g]['share']:.1%}") for g in groups]
    assert_has_rows("docs/languages.md", *encoders, *flags)


@pytest.mark.parametrize(
    ("heading", "names", "seeds"),
    [
        ("| | NEQUAKE | THAGUPIT |", ("nequake", "thagupit"), range(5)),
        ("| | NEQUAKE, `default` | `paper` |", ("nequake-roberta", "nequake-paper-roberta"), [0]),
    ],
)
def test_the_held_out_tables_are_those_of_their_records(heading, names, seeds):
    runs = [held_out(name, seeds) for name in names]
    recorded = {row("Splits", *(str(len(records)) for records in runs))} | {
        row(title, *(held_out_table.cell(records, path) for records in runs))
        for path, title in held_out_table.ROWS.items()
    }
    page = (ROOT / "docs" / "results.md").read_text(encoding="utf-8")
    _, *shown = page.split(f"{heading}\n")[1].split("\n\n")[0].splitlines()
    assert shown
    assert set(shown) <= recorded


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
    assert_has_rows("docs/results.md", row(*cells, *(f"{share:.2f}" for share in shares)))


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
    pages = [
        row(
            *(f"{run['posts']:,}", f"{run['lines']:,}", f"{run['seconds']:.0f} s"),
            *(f"{run['peak_memory_mb']:,} MB", f"{run['megabytes']:.1f} MB"),
            f"{run['seconds_until_usable']:.1f} s",
        )
        for run in reports["runs"]
    ]
    assert_has_rows("docs/speed.md", speed_report.table(found), *trainings, *files, *pages)


def duration(run):
    if "processor_minutes" in run:
        return f"{run['processor_minutes']} minutes of processor time"
    return f"{run['minutes']} minutes" if "minutes" in run else f"{run['seconds']} seconds"


def test_the_times_of_training_are_their_records():
    commands = ("fac-bert demo", "fac-bert train", "fac-bert train general")
    for run in (run for run in record("times") if run["command"] in commands):
        memory = f"{run['peak_memory_gb']} GB" if "peak_memory_gb" in run else ""
        assert_has_rows("docs/training.md", row(run["processor"], duration(run), memory))


def test_the_larger_encoders_gains_and_costs_are_their_records():
    def gains(corpus, other):
        found, keys = [], ("macro_f1", "token_f1")
        for seed in range(5):
            small = record(f"held_out/{corpus}-{seed}")
            large = record(f"roberta-base-published/{corpus}-default-{seed}")
            within = [large["test"]["default"][k] - small["test"][k] for k in keys]
            across = large["other_events"][other]["default"]["macro_f1"]
            found.append([*within, across - small["other_event"]["macro_f1"]])
        return row(*(f"{mean(column):+.3f}" for column in zip(*found, strict=True)))

    costs = [
        row(
            f"`{run['encoder']}`",
            f"{run['seconds']:,} seconds",
            f"{run['peak_memory_gb']} GB",
            f"{run['classifying_seconds']} seconds",
        )
        for run in record("times")
        if "encoder" in run
    ]
    rows = gains("nequake", "thagupit"), gains("thagupit", "nequake")
    assert_has_rows("docs/training.md", *rows, *costs)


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
    assert_has_rows(
        "README.md",
        *(headline(held_out(name)) for name in ("nequake", "thagupit")),
        *(row(f"{speeds[key]['posts_per_second']:.0f}") for key in ("stock", "stock-tuned")),
        *(
            row(f"{speeds[key]['posts_per_second']:,.0f}", *scores(speeds[key]))
            for key in ("ours", "onnx-int8", "student-onnx")
        ),
    )


def test_the_figures_of_following_and_updating_are_their_records():
    both = [record(f"arriving/{name}") for name in ("transformer", "student")]
    waits, updates = ([each[part] for each in both] for part in ("latency", "update"))
    assert_has_rows(
        "docs/following.md",
        row(*(f"{each['full_posts_per_second']:,.0f}" for each in waits)),
        row(*(f"{each['answered_within_a_second']:.0%}" for each in waits)),
        row(*(f"{each['p99_seconds']:.2f} s" for each in waits)),
        row(*(f"{each['new']:,} on {each['posts']:,}" for each in updates)),
        row(*(f"{each['share_of_seconds']:.0%}" for each in updates)),
    )


def test_the_maps_figures_are_its_records():
    found = record("triage/placing")["held_out"]
    rows = [
        row(str(each["towns"]), f"{each['within_50_km']:.1%}", f"{each['right_of_placed']:.1%}")
        for each in (found["mentions"], found["distinct_names"])
    ]
    assert_has_rows("docs/results.md", *rows)


def test_the_figures_of_cases_and_redaction_are_of_the_weights_that_ship():
    cases, redaction = record("triage/cases"), record("triage/redaction")
    assert cases.pop("model") == redaction.pop("model") == model_name("builtin")
    shares = [share for part in cases.values() for share in part.values() if type(share) is float]
    shown = ("addresses_read_whole", "addresses_but_bare_towns_read_whole", "names_read_whole")
    shown += ("unshared_names_read_whole", "other_words_removed", "towns_removed")
    shares += [redaction[name]["share"] for name in shown]
    wrong = row("Placed at a wrong house", str(cases["helsinki"]["wrong_house"]))
    assert_has_rows("docs/results.md", wrong, *(row(f"{share:.1%}") for share in shares))


def test_a_busy_desks_figures_are_its_records():
    found, kills = record("triage/desk"), record("triage/desk_kills")
    opens = (found[f"seconds_to_open{load}"]["first_cases"] for load in ("", "_when_busy"))
    cells = [
        f"{found['decisions']['within_0.2_s']:.0%}",
        f"{found['calls_in_chromium']['within_2_s']:.0%}",
        "{:.1f} s and {:.1f} s".format(*opens),
        f"{found['peak_megabytes']:,.0f} MB",
        f"{found['seconds_to_start']:.0f} s",
        f"{kills['posts_lost']} and {kills['decisions_lost']}",
    ]
    assert_has_rows("docs/desk.md", *map(row, cells))


def test_what_the_desk_learns_is_its_records():
    found = record("triage/learning")
    assert found["model"] == model_name("builtin")
    runs = [
        found[n][o] for n in ("turkey", "turkey_odd") for o in ("list", "half_and_half", "check")
    ]
    runs += [found[name]["list"] for name in ("sms", "philippines")]
    measures = ("false_calls_at_nine_in_ten", "false_calls", "calls_found")
    rows = [row(*("{:.1%} → {:.1%}".format(*run[name]) for name in measures)) for run in runs]
    assert_has_rows("docs/results.md", *rows)


def test_the_built_in_models_figures_are_of_the_weights_that_ship():
    found = record("builtin/scores")
    assert found["model"] == model_name("builtin")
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
    assert_has_rows("docs/builtin.md", *(row(measure, f"{score:.2f}") for measure, score in cells))


def test_its_figures_for_whole_calls_are_of_those_weights_too():
    found = record("builtin/calls")
    assert found["model"] == record("builtin/neighbours")["model"] == model_name("builtin")
    turkey, details = found["turkey"], found["details"]

    def worst(test, name):
        return min(source[name] for source in found[test].values())

    cells = [
        ("Share found", turkey["addressed_found"]),
        ("Share taken for calls", turkey["false_calls"]),
        *(("Share found whole", found[n]["whole_addresses"]) for n in ("turkey", "harvey_places")),
        ("F1 of letters", turkey["names_f1"]),
        ("Share exactly right, null included", details["people_exact"]),
        *((f"`{name}` | F1", details[f"{name}_f1"]) for name in ("vulnerable", "resolved")),
        ("Erasing `urgency_spans` ends the call", worst("urgency_spans", "ended_by_erasing")),
        ("Those words alone are still a call", worst("urgency_spans", "kept_alone")),
        ("Still a call with a phone number", worst("still_calls", "phone")),
        ("Still a call with idle hashtags", worst("still_calls", "hashtags")),
        *((f"Still a call with {n}", worst("still_calls", n)) for n in ("emoji", "thanks")),
    ]
    assert_has_rows("docs/builtin.md", *(row(measure, f"{score:.2f}") for measure, score in cells))


def test_the_readme_has_the_built_in_models_speed():
    found = record("builtin/speed")
    assert found["model"] == model_name("builtin")
    rates = dict.fromkeys(("stock", "stock-tuned", "stock-with-names"), "posts_per_second")
    rates["builtin"] = "posts_per_second_once_loaded"
    rows = [
        row(f"{found[name][rate]:.0f}", f"{found[name]['peak_memory_mb']:,}")
        for name, rate in rates.items()
    ]
    rows.append(row(f"{found['bare-encoder']['posts_per_second']:.0f}", ""))
    assert_has_rows("README.md", *rows)


def test_the_events_figures_are_its_records():
    found = record("arriving/event")
    exports, kills, disk = found["exports"], found["kills"], found["disk"]
    small, large = found["adding"]["1000"], found["adding"]["100000"]
    differing = exports["lacking"] + exports["extra"]
    assert_has_rows(
        "docs/events.md",
        row(f"{exports['in_event']:,} posts, of which {differing} differ from the whole file's"),
        row(f"{kills['kills']} kills, {kills['lost']} posts lost and {kills['doubled']} doubled"),
        row(f"{disk['lost']} posts lost and {disk['doubled']} doubled"),
        row(f"{large['seconds_beside_the_model']:.1f} s"),
        row(f"{small['peak_memory_mb']} MB and {large['peak_memory_mb']} MB"),
        row(f"{large['file_mb']:.0f} MB"),
    )


def test_the_figures_of_calls_first_are_its_record():
    found = record("builtin/calls_first")
    assert (found["model"], found["unread"]) == (model_name("builtin"), 0)
    assert_has_rows(
        "docs/events.md",
        *(
            row(str(e["found"]), f"{e['in_first_fifth']:.0%}", f"{e['in_first_fifth_of_file']:.0%}")
            for e in (found["all"], *found["sources"].values(), found["the_streams_own"])
        ),
    )


def test_the_figures_of_pictures_and_speech_are_their_records():
    pictures, speech = record("triage/pictures"), record("triage/speech")
    shown, wordless, silent = pictures["all"], pictures["wordless"], speech["without_speech"]
    letters = {
        n: own["letters_wrong"] for n, own in (pictures["languages"] | {"all": shown}).items()
    }
    words = {name: own["word_error_rate"] for name, own in speech["languages"].items()}
    names = {"en": "English", "es": "Spanish", "fr": "French", "pt": "Portuguese", "all": "All"}
    names |= {"ht": "Haitian Kreyol", "tr": "Turkish", "ru": "Russian", "ar": "Arabic"}
    exact, numbers = (
        shown[f"phones{end}"] + shown[f"house_numbers{end}"] for end in ("_exact", "")
    )
    assert_has_rows(
        "docs/sources.md",
        *(
            row(
                names[code],
                *(f"{own[code]:.1%}" if code in own else "" for own in (letters, words)),
            )
            for code in letters | words
        ),
        row(f"{exact} of {numbers}"),
        row(f"{shown['still_calls']} of {shown['calls']}"),
        row(f"{wordless['gave_words']} of {wordless['photos']}"),
        row(f"{silent['with_words']} of {silent['recordings']}"),
        row(f"{shown['seconds_per_picture']:.1f} s"),
        row(f"{speech['time_over_length']:.2f}"),
    )


def test_the_first_runs_figures_are_its_record():
    ways = record("builtin/first_run")["ways"]
    assert_has_rows(
        "docs/installing.md",
        *(
            row(
                name,
                *(f"{own[f'{step}_seconds']:.0f} s" for step in ("install", "report")),
                *(f"{own[f'{size}_mb']:,} MB" for size in ("installed", "peak_memory")),
            )
            for name, own in (("uv", ways["readme"]), ("pip", ways["pip"]))
        ),
    )
