import random
from dataclasses import replace

import numpy as np
import pytest
from datasets import Dataset

from fac_bert.audit import erasure, importance
from fac_bert.audit.agreement import agreement
from fac_bert.audit.attention import adversarial_divergence, permutations
from fac_bert.audit.conclusion import conclusion
from fac_bert.audit.findings import against_people, examine
from fac_bert.audit.highlights import mask_probe, stop_word_shares
from fac_bert.audit.verdicts import verdicts
from fac_bert.corpora.corpus import load_corpus
from fac_bert.inference.predict import predict_texts
from tests.audit.built import (
    FAITHFUL,
    FILLERS,
    KEYWORDS,
    LABELS,
    PLAUSIBLE,
    UNFAITHFUL,
    Keywords,
    audited,
)


def posts(count=40, place=None):
    generator, rows = random.Random(0), []
    for index in range(count):
        keyword = list(KEYWORDS)[index % len(KEYWORDS)]
        words = generator.sample(FILLERS, len(FILLERS))
        words.insert(place(keyword) if place else generator.randrange(len(words)), keyword)
        rows.append(
            {"text": " ".join(words), "label": LABELS[KEYWORDS[keyword]], "rationale": keyword}
        )
    return load_corpus(Dataset.from_list(rows))


def report_on(design):
    corpus = posts()
    subject, cases = audited(design(), corpus["text"][:])
    report = examine(subject, cases, corpus["label"][:], quick=False, seed=0).figures
    report |= against_people(corpus, {case.row: case.prediction for case in cases}, "chat")
    report |= {"model": {"labels": LABELS}, "controls": None}
    return report, {each["test"]: each["verdict"] for each in verdicts(report)}


ATTENTION = ["tau_gradient", "tau_leave_one_out", "permutation", "adversarial"]
ERASURE = ["erasing", "erasing_against_random", "keeping", "aopc", "decision_flips"]


def test_a_faithful_model_passes():
    report, found = report_on(FAITHFUL)
    assert {test: found[test] for test in ATTENTION + ERASURE} == dict.fromkeys(
        ATTENTION + ERASURE, "pass"
    )
    assert found["no_vote_outside"] == "fail"
    assert conclusion({"verdicts": verdicts(report)})["trust"] == "yes"
    report["relevant"]["erasure"]["highlight"]["label_kept_alone"] = 0.9
    assert conclusion({"verdicts": verdicts(report)})["trust"] == "partly"
    report["relevant"]["posts"] = 19
    assert {each["verdict"] for each in verdicts(report)[:13]} == {"undefined"}
    assert "there were 19" in conclusion({"verdicts": verdicts(report)})["sentence"]
    own = report["all"]["erasure"]["highlight"]
    assert (own["paper_comprehensiveness"], own["paper_sufficiency"]) == (1, 0)
    assert own["share_erased_to_flip"] == pytest.approx(1 / 9)
    assert report["agreement"]["auprc"] == report["agreement"]["iou_f1"] == 1


def test_a_few_denials_are_no_ground_for_a_verdict():
    report, _ = report_on(FAITHFUL)
    for trials, expected in ((59, "undefined"), (60, "pass")):
        report["behaviour"]["denials"] = {"passed": 1.0, "trials": trials}
        assert {each["test"]: each["verdict"] for each in verdicts(report)}["denials"] == expected


def test_an_unfaithful_model_fails_though_it_is_as_accurate():
    report, found = report_on(UNFAITHFUL)
    assert conclusion({"verdicts": verdicts(report)})["trust"] == "no"
    assert report["accuracy"]["macro_f1"] == 1
    assert {test: found[test] for test in ATTENTION + ERASURE} == dict.fromkeys(
        ATTENTION + ERASURE, "fail"
    )
    assert found["agreement"] == "fail"
    # Integrated gradients don't rely on attention, and find the keyword.
    assert report["relevant"]["erasure"]["integrated_gradients"]["label_changed_by_erasing"] == 1


def test_right_highlights_do_not_hide_idle_attention():
    _, found = report_on(PLAUSIBLE)
    assert (found["erasing"], found["agreement"]) == ("pass", "pass")
    assert (found["permutation"], found["adversarial"]) == ("fail", "fail")


def test_the_cut_is_not_allowed_to_flatter_the_permutation():
    design = Keywords({"trapped": 0.1, "stranded": 0.2} | dict.fromkeys(FILLERS, 0.0), cut=True)
    _, cases = audited(design(), ["the market trapped near school stranded river today we hear"])
    found = permutations(cases, np.random.default_rng(0))
    assert found["permutation"][0] > 0.5
    assert found["permutation_within_highlight"][0] == pytest.approx(0, abs=1e-6)
    assert found["permutation_before_cut"][0] < 0.1


def test_one_word_has_undefined_scores_and_not_zeros():
    subject, cases = audited(FAITHFUL(), ["trapped"])
    figures = examine(subject, cases, [None], quick=False, seed=0).figures["all"]
    for name in ("tau_gradient", "tau_leave_one_out", "permutation", "adversarial_divergence"):
        assert (figures["attention"][name]["mean"], figures["attention"][name]["undefined"]) == (
            None,
            1,
        )
    own = figures["erasure"]["highlight"]
    assert own["paper_comprehensiveness"] is own["top_word_flips"] is None
    assert own["nothing_left_by_erasing"] == 1
    assert figures["mask_probe"]["accuracy"] is None


def test_the_adversary_finds_a_second_keyword():
    design = Keywords({"trapped": 9.0, "stranded": -9.0})
    _, cases = audited(design(), ["trapped the stranded", "trapped the market"])
    found = adversarial_divergence(cases, seed=0)
    assert found[0] > 0.6
    assert found[1] < 0.2


def test_gradients_and_deletions_equal_their_closed_forms():
    subject, cases = audited(Keywords({})(), ["trapped today"])
    p = np.exp([1, 3, 0]) / np.exp([1, 3, 0]).sum()  # Half of each word's vote.
    # A word that adds v to the logit c moves the probabilities by 2 p_c (1 - p_c) v in all.
    expected = [2 * p[1] * (1 - p[1]) * 3, 2 * p[0] * (1 - p[0]) * 1]
    assert importance.gradients(subject, cases)[0] == pytest.approx(expected, rel=1e-4)
    rests = [np.exp(logits) / np.exp(logits).sum() for logits in ([2, 0, 0], [0, 6, 0])]
    expected = [np.abs(rest - p).sum() / 2 for rest in rests]
    assert importance.leave_one_out(subject, cases)[0] == pytest.approx(expected, rel=1e-4)
    # They add up to the rise from a post of padding, which votes (2, 0, 0).
    total = importance.integrated_gradients(subject, cases)[0].sum()
    assert total == pytest.approx(p[1] - rests[0][1], abs=1e-3)


@pytest.mark.parametrize("method", [importance.gradients, importance.leave_one_out])
def test_importance_before_the_cut_is_that_of_a_model_with_no_cut(method):
    texts = ["we hear trapped today"]
    cut = audited(replace(FAITHFUL, cut=True)(), texts)
    [expected] = method(*audited(FAITHFUL(), texts))
    assert method(*cut, before_cut=True)[0] == pytest.approx(expected, rel=1e-3, abs=1e-8)
    assert (expected > 0).all()
    assert method(*cut)[0][[0, 1, 3]].tolist() == [0, 0, 0]


def test_the_gradient_does_not_pass_through_attention(model):
    subject, cases = audited(model, ["we hear footbridge gone near the market"])
    [found] = importance.gradients(subject, cases)
    assert ((found > 0) == cases[0].highlight).all()
    assert not cases[0].highlight.all()


class Scripted:
    """Gives the label "rescue" the probability that is listed for a passage's length."""

    def __init__(self, by_length):
        self.by_length = by_length

    def read(self, passages):
        rescue = np.array([self.by_length[len(passage.words)] for passage in passages])
        return (rescue > 0.5).astype(int), np.stack([1 - rescue, rescue, 0 * rescue], 1)


def test_erasers_scores_on_the_worked_example():
    _, cases = audited(FAITHFUL(window_tokens=200), ["trapped" + " today" * 99])
    cases[0].probabilities = np.array([0.1, 0.9, 0])
    ranking = erasure.own_ranking(cases)
    found = erasure.highlight_measures(Scripted({99: 0.3, 1: 0.8}), cases, ranking)
    assert found["eraser_comprehensiveness"] == pytest.approx([0.6])
    assert found["eraser_sufficiency"] == pytest.approx([0.1])
    script = {99: 0.9, 95: 0.8, 90: 0.7, 80: 0.5, 50: 0.1, 1: 0.2, 5: 0.4, 10: 0.6, 20: 0.8}
    found = erasure.aopc_measures(Scripted(script), cases, ranking)
    assert found["aopc_comprehensiveness"] == pytest.approx([0.3])
    assert found["aopc_sufficiency"] == pytest.approx([(0.7 + 0.5 + 0.3 + 0.1 + 0.8) / 5])


def test_a_star_stands_for_each_erased_word():
    _, [case] = audited(FAITHFUL(), ["we hear trapped today"])
    assert [word.reading for word in case.only([2], starred=True).words] == [
        "*",
        "*",
        "trapped",
        "*",
    ]
    assert [word.reading for word in case.without([0, 2]).words] == ["hear", "today"]


def test_the_probe_finds_a_class_that_is_written_in_the_mask():
    def probe(corpus):
        return mask_probe(audited(FAITHFUL(), corpus["text"][:])[1], seed=0)

    leaking = probe(posts(60, place=lambda keyword: 0 if KEYWORDS[keyword] == 1 else 8))
    assert (leaking["accuracy"], leaking["chance"]) == (1, 0.5)
    assert leaking["shuffled_masks"] < 0.75
    assert probe(posts(60))["accuracy"] < 0.75


def test_an_answer_that_travels_by_stop_words_is_seen():
    texts = ["the market trapped today"]
    smuggled = stop_word_shares(audited(replace(UNFAITHFUL, cut=True)(), texts)[1])
    assert smuggled["share_of_logit"] == 1
    assert stop_word_shares(audited(replace(FAITHFUL, cut=True)(), texts)[1])["share_of_logit"] == 0


def test_stop_words_are_counted_as_a_share_of_all_highlighted_words():
    texts = ["the market trapped today", "the trapped"]
    marks_every_word = Keywords(dict.fromkeys([*KEYWORDS, *FILLERS], 1.0))
    shares = stop_word_shares(audited(marks_every_word(), texts)[1])
    assert shares["share_of_highlight"] == pytest.approx(2 / 6)


def test_a_post_that_was_not_read_earns_no_area():
    [unread] = predict_texts(FAITHFUL(max_characters=5), ["we hear trapped"])
    found = agreement([unread], [[(8, 15)]])
    assert (found["token_f1"], found["auprc"], found["average_precision"]) == (0, None, None)
