import hashlib
import json
import re
from pathlib import Path

import pytest

from fac_bert.cli.commands import reproduce
from fac_bert.corpora import named
from fac_bert.corpora.corpus import load_corpus
from fac_bert.experiments import events, paper
from fac_bert.experiments.figures.runs import Runs
from fac_bert.experiments.figures.tables import TABLES
from fac_bert.experiments.interface import Answer
from fac_bert.experiments.scoring import erasure_scores
from fac_bert.experiments.study import RATES_FOLDER, climb
from fac_bert.experiments.systems import SYSTEMS, System
from tests import toy


@pytest.fixture(scope="module")
def tiny_folder(tmp_path_factory):
    return tmp_path_factory.mktemp("tiny")


@pytest.fixture
def two_files(tmp_path):
    """Arguments for two corpora. The second spells its labels otherwise, and has one more."""
    rows = [
        row | {"text": text} for row, text in zip(toy.posts(90), toy.varied_texts(90), strict=True)
    ]
    other = [
        row | {"label": "weather" if row["label"] == toy.IRRELEVANT else row["label"].upper()}
        for row in rows
    ]
    first = toy.write_jsonl(tmp_path / "MexQuake.jsonl", rows)
    return "--data", first, "--data", toy.write_jsonl(tmp_path / "c pam.jsonl", other)


def test_the_command_offers_every_experiment():
    assert [*paper.EXPERIMENTS, "attention"] == [*TABLES, "attention"] == [*reproduce.EXPERIMENTS]


@pytest.mark.parametrize(
    ("experiment", "flags", "rows", "heading"),
    [
        ("in-domain", [], 12, "SAMPLE2, Macro-F1"),
        ("cross-event", [], 11, "SAMPLE1 → SAMPLE2"),
        ("faithfulness", [], 6, "Sufficiency"),
        ("alignment", ["--systems", "paper"], 4, "Spans a post"),
        ("budget", ["--systems", "paper", "--budgets", 0.1, 0.5], 4, "Token-F1 on SAMPLE1"),
        ("actionable", [], 3, "X\\R"),
    ],
)
def test_the_tiny_mode(command, encoder, tiny_folder, experiment, flags, rows, heading):
    arguments = "--tiny", "--encoder", encoder, "--out", tiny_folder, *flags
    status, shown, log = command("reproduce", experiment, *arguments)
    assert status == 0, log
    header, _, *lines = (tiny_folder / f"{experiment}.md").read_text().splitlines()
    assert heading in header
    assert heading in shown
    # A table also shows the other systems that earlier commands left in the folder.
    lines = [line for line in lines if not flags or line.startswith("| paper")]
    assert len(lines) == rows
    assert all(re.search(r"\d\.\d{3}", line) for line in lines)
    if experiment != "cross-event":
        assert re.search(
            r"\| 1 \| [+-]\d", (tiny_folder / f"{experiment}-differences.md").read_text()
        )
    assert (tiny_folder / f"{experiment}.svg").exists() == (experiment in ("budget", "alignment"))


def test_a_run_is_continued_and_its_records_hold_no_post(command, two_files, tmp_path):
    out = tmp_path / "out"
    arguments = "reproduce", "cross-event", *two_files, "--systems", "svm", "--out", out
    assert command(*arguments, "--splits", 1)[0] == 0
    status, shown, log = command(*arguments, "--splits", 2)
    assert status == 0
    assert re.findall(r"Training for .*/(.*)\.json", log) == ["mexquake-svm-1", "c_pam-svm-1"]
    assert re.search(r"SVM +2 +\d\.\d{3} ± ", shown)
    record = json.loads((out / "mexquake-svm-1.json").read_bytes())
    assert record["settings"]["seed"] == 1
    assert "scikit-learn" in record["versions"]
    assert record["other_events"]["c_pam"]["svm"]["macro_f1"] > 0.8
    assert record["posts"]["c_pam"] < record["posts"]["test"]  # Two classes of its three.
    written = "".join(path.read_text() for path in out.rglob("*.json"))
    assert not any(part in written for part in (*toy.PHRASES["rescue"], str(tmp_path)))

    assert "other settings (encoder)" in command(*arguments, "--encoder", "another/one")[2]
    with two_files[1].open("a") as file:
        print(json.dumps(toy.posts(1)[0]), file=file)
    for system in ("svm", "lcl"):  # The second has no record yet, and would share the tables.
        assert "_sha256). Choose another --out" in command(*arguments, "--systems", system)[2]


def test_runs_with_other_corpora_share_a_folder_and_are_counted_apart(command, two_files, tmp_path):
    flags = "--systems", "svm", "--out", tmp_path / "out"
    assert command("reproduce", "in-domain", *two_files[:2], *flags, "--splits", 2)[0] == 0
    status, shown, log = command("reproduce", "cross-event", *two_files, *flags, "--splits", 3)
    assert status == 0, log
    assert re.search(r"SVM +3, 1 ", shown)
    log = command("reproduce", "in-domain", *two_files[2:], *flags)[2]
    assert "were chosen on mexquake" in log


def test_only_the_splits_that_were_asked_for_are_kept(command, two_files, tmp_path):
    flags = "--systems", "svm", "--out", tmp_path / "out", "--seed", 7, "--splits", 1
    assert command("reproduce", "in-domain", *two_files[:2], *flags)[0] == 0
    assert [path.name for path in (tmp_path / "out").glob("*.json")] == ["mexquake-svm-7.json"]


@pytest.mark.parametrize(
    ("experiment", "change", "message"),
    [
        ("cross-event", lambda at, row: {"label": f"class {at % 2}"}, "that share classes"),
        ("in-domain", lambda at, row: {} if at else {"label": "rare"}, "class rare"),
        ("budget", lambda at, row: {"rationale": None} if at % 2 else {}, "% of other's posts"),
    ],
)
def test_an_unfit_second_corpus_is_refused_before_any_training(
    command, two_files, tmp_path, experiment, change, message
):
    rows = [row | change(at, row) for at, row in enumerate(toy.posts(90))]
    data = *two_files[:3], toy.write_jsonl(tmp_path / "other.jsonl", rows)
    status, _, log = command("reproduce", experiment, *data, "--out", tmp_path / "out")
    assert (status, message in log, (tmp_path / "out").exists()) == (1, True, False), log


def test_a_users_columns_can_be_named_beside_a_named_corpus(command, tmp_path):
    rows = [{"kind" if k == "label" else k: v for k, v in row.items()} for row in toy.posts(60)]
    data = "--data", toy.write_jsonl(tmp_path / "own.jsonl", rows), "--data", "sample"
    flags = "--systems", "svm", "--splits", 1, "--out", tmp_path / "out"
    status, shown, log = command("reproduce", "in-domain", *data, "--label-column", "kind", *flags)
    assert (status, "OWN" in shown) == (0, True), log


@pytest.mark.parametrize(("seeds", "expected"), [([0], [[0], [0]]), ([7], [[7], [0, 1]])])
def test_budgets_are_compared_on_their_shared_splits_if_they_have_any(seeds, expected):
    settings = [(0.1, seed) for seed in seeds] + [(0.5, 0), (0.5, 1)]
    runs = Runs([{"settings": {"budget": budget, "seed": seed}} for budget, seed in settings])
    assert [group.settings("seed") for group in runs.paired("budget").values()] == expected


def test_rates_are_chosen_on_validation_posts(command, two_files, tmp_path, monkeypatch):
    def fit(train, validation, setup):
        known = validation if setup.rate == 2 else load_corpus(two_files[1])
        labels = {row["text"]: row["label"] for row in known.to_list()}
        if setup.rate == 1:  # Right on every post but those.
            labels |= dict.fromkeys(validation["text"][:])
        return lambda texts: {"svm": [Answer(labels.get(text)) for text in texts]}

    monkeypatch.setitem(SYSTEMS, "svm", System(fit, {"svm": "SVM"}, (1, 2)))
    flags = "--systems", "svm", "--splits", 1, "--out", tmp_path / "out"
    assert command("reproduce", "in-domain", *two_files[:2], *flags)[0] == 0
    record = json.loads((tmp_path / "out" / "mexquake-svm-0.json").read_bytes())
    assert (record["settings"]["rate"], record["test"]["svm"]["macro_f1"]) == (2, 0)


@pytest.mark.parametrize(
    ("peak", "expected"), [(1, [2, 3, 1]), (2, [2, 3, 1]), (3, [2, 3, 4]), (4, [2, 3, 4])]
)
def test_the_search_stops_where_both_neighbouring_rates_are_worse(peak, expected):
    tried = []
    assert climb([1, 2, 3, 4], lambda rate: tried.append(rate) or -abs(rate - peak)) == peak
    assert tried == expected


def test_each_recorded_choice_of_a_rate_beat_a_lower_and_a_higher_one():
    folder = Path(__file__).parents[2] / "results" / Path(paper.SMALL_ENCODER).name
    tried, chosen = Runs.in_folder(folder / RATES_FOLDER), Runs.in_folder(folder)
    for system in SYSTEMS:
        [rate] = chosen.where(system=system).settings("rate")
        assert rate in tried.where(system=system).settings("rate")[1:-1], system


def test_a_single_rate_needs_no_trial():
    assert climb([2e-5], lambda rate: pytest.fail("it was tried")) == 2e-5


@pytest.mark.parametrize("name", ["vinai/bertweet-base", "./bertweet-base"])
def test_the_papers_encoder_gets_the_papers_schedule(two_files, tmp_path, monkeypatch, name):
    seen = []

    def fit(train, validation, setup):
        seen.append(setup)
        return lambda texts: {row: [Answer("roads")] * len(texts) for row in ("lcl", "default")}

    monkeypatch.setitem(SYSTEMS, "lcl", System(fit, {"lcl": "LCL"}))
    monkeypatch.chdir(tmp_path)
    options = {"data": [str(two_files[1])], "systems": ["lcl"], "splits": 1}
    folder = paper.reproduce("in-domain", encoder=name, **options)
    [setup] = seen
    assert (setup.rate, setup.schedule.epochs, setup.schedule.economical) == (2e-5, None, False)
    assert folder.parts == ("results", "bertweet-base")

    monkeypatch.setitem(SYSTEMS, "default", System(fit, {"default": "default"}))
    paper.reproduce("in-domain", encoder=name, **options | {"systems": ["default"]})
    assert [setup.rate for setup in seen[1:3]] == [1e-4, 2e-4]


def test_erasures_are_scored_by_macro_f1_and_an_erased_post_is_irrelevant(tmp_path):
    rows = [("bridge gone", "roads"), ("road gone", "roads"), *[("new song", "irrelevant")] * 2]
    path = toy.write_jsonl(tmp_path / "posts.jsonl", [{"text": a, "label": b} for a, b in rows])

    def predict(texts):
        labels = ["roads" if "gone" in t else None if t == "* *" else "irrelevant" for t in texts]
        return {"system": list(map(Answer, labels))}

    highlights = [[(0, 6)], [(5, 9)], [(0, 8)], [(0, 8)]]
    scores = erasure_scores(predict, load_corpus(path), highlights, "irrelevant", 0)
    assert 1 - scores["without"] == pytest.approx(4 / 15)


def test_the_mexico_posts_get_nequakes_classes(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("FAC_BERT_DATA", str(tmp_path))
    assert events.read_mexico() == []
    assert "without the Mexico posts" in caplog.text
    labels = ["missing_or_found_people", "caution_and_advice", "requests_or_urgent_needs"]
    for (name, download), label in zip(named.MEXICO_FILES.items(), labels, strict=True):
        path = toy.write_jsonl(
            tmp_path / download.file_name, [{"text": "a", "humAID_class": label}]
        )
        sha256 = hashlib.sha256(path.read_bytes()).hexdigest()
        monkeypatch.setitem(named.DOWNLOADS, name, download._replace(sha256=sha256))
    [mexico] = events.read_mexico()
    expected = ["affected_people_and_evacuations", "rescue_volunteering_and_donation_effort"]
    assert mexico.posts["label"][:] == expected


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["budget", "--systems", "svm"], "budget has no system svm. Use paper, default."),
        (["budget", "--budgets", 10], "--budgets has 10."),
        (["in-domain", "--budgets", 0.1], "--budgets is for budget and alignment."),
        (["budget", "--tiny", "--budgets", 0.001], "leaves sample1 no rationale."),
        (["attention", "--text-column", "a"], "attention has no use for --text-column."),
        (["in-domain", "--splits", 0], "--splits is 0."),
        (["in-domain", "--epochs", 2], "in-domain has no use for --epochs."),
        (["in-domain", "--tasks", "snli"], "in-domain has no use for --tasks."),
        (["attention", "--splits", 2], "attention has no use for --splits."),
        (["in-domain", "--tiny", "--schedule", "short"], "Leave out --schedule."),
        (["cross-event", "--data", "sample"], "cross-event needs another event"),
        (["in-domain", "--data", "sample", "--data", "sample"], "would be named sample."),
        (["actionable", "--data", "sample"], "event_type, text, categories"),
    ],
)
def test_a_mistake_is_refused_before_any_training(command, tmp_path, arguments, message):
    status, _, log = command("reproduce", *arguments, "--out", tmp_path)
    assert (status, message in log, list(tmp_path.iterdir())) == (1, True, []), log


def test_alignments_gain_is_taken_split_by_split():
    def run(weight, seed, token_f1):
        settings = {"system": "paper", "corpus": "nequake", "budget": 0.5, "seed": seed}
        return {
            "settings": settings | {"alignment_weight": weight},
            "test": {"paper": {"macro_f1": 0.9, "token_f1": token_f1}},
            "erased": {"without": 0.2},
        }

    records = [run(0, 0, 0.6), run(0, 1, 0.7), run(0.5, 0, 0.7), run(0.5, 1, 0.8), run(0.5, 2, 0)]
    header, rows = TABLES["alignment"](Runs(records))
    assert [row[header.index("gain")] for row in rows] == ["", "0.100 ± 0.000"]
    assert TABLES["alignment"](Runs([run(0, 0, 0.6), run(0.5, 1, 0.8)])).rows == []


def test_a_folder_with_other_json_is_refused(command, tmp_path):
    (tmp_path / "notes.json").write_text("[]")
    log = command("reproduce", "in-domain", "--tiny", "--out", tmp_path)[2]
    assert "notes.json is not a run's record" in log
