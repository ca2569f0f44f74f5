import pytest
from scipy.stats import ttest_rel

from fac_bert.experiments.figures.differences import differences, interval
from fac_bert.experiments.figures.runs import Runs


def run(system, seed, macro_f1, corpus="nequake", erased=None, token_f1=None, **settings):
    return {
        "settings": {"system": system, "corpus": corpus, "seed": seed, **settings},
        "test": {system: {"macro_f1": macro_f1, "token_f1": token_f1}},
        "erased": erased,
    }


def rows(experiment, records):
    return differences(experiment, Runs(records)).rows


@pytest.mark.parametrize(
    ("found", "expected"),
    [([1, 3], (2 - 12.706, 2 + 12.706)), ([1, 2, 3, 4, 5], (1.037, 4.963)), ([2, 2, 2], (2, 2))],
)
def test_the_interval_is_that_of_a_table_of_t(found, expected):
    assert interval(found) == pytest.approx(expected, abs=1e-3)


def test_the_interval_is_that_of_a_paired_test():
    first, second = [0.84, 0.88, 0.81, 0.86], [0.83, 0.85, 0.82, 0.83]
    expected = ttest_rel(first, second).confidence_interval()
    assert interval([a - b for a, b in zip(first, second, strict=True)]) == pytest.approx(expected)


def test_splits_are_paired_by_seed_and_one_without_a_partner_is_left_out():
    svm = [run("svm", seed, 0.1 * seed) for seed in (5, 4, 3, 2, 1)]
    paper = [run("paper", seed, 0.11 * seed) for seed in range(1, 7)]
    other_budget = run("paper", 1, 0.9, budget=0.1)
    assert rows("in-domain", [*svm, *paper, other_budget]) == [
        ["paper minus SVM", "Macro-F1", "5", "**+0.030** (+0.010 to +0.050)"]
    ]


def test_each_corpus_has_its_own_splits_and_one_split_has_no_interval():
    records = [
        *(run("default", 0, 0.81), run("default", 1, 0.83)),
        *(run("paper", 0, 0.8), run("paper", 1, 0.8)),
        *(run("default", 0, 0.7, "thagupit"), run("paper", 0, 0.75, "thagupit")),
        run("paper", 0, 0.75, "cpam"),
    ]
    assert rows("in-domain", records) == [
        ["default minus paper", "Macro-F1", "0, 2, 1", "", "+0.020 (-0.107 to +0.147)", "-0.050"]
    ]


def test_a_budget_is_set_against_the_papers_claim():
    assert rows("budget", [run("paper", 0, 0.8, token_f1=0.73, budget=0.1)]) == [
        ["paper at 10% minus 0.75", "Token-F1", "1", "-0.020"]
    ]


def test_erasures_are_set_against_random_words():
    erased = {"without": 0.2, "without_random": 0.6, "alone": 0.75, "random_alone": 0.5}
    assert rows("faithfulness", [run("paper", 0, 0.8, erased=erased)]) == [
        ["paper minus random words", "Comprehensiveness", "1", "+0.400"],
        ["paper minus random words", "Sufficiency", "1", "-0.250"],
    ]
    assert rows("actionable", [run("paper", 0, 0.8, "actionable", erased, budget=1.0)]) == [
        ["paper on R minus on random words", "Macro-F1", "1", "+0.250"]
    ]
