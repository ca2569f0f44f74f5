import math
import random

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from fac_bert.corpora.corpus import load_corpus
from fac_bert.experiments.baselines import bert2bert, lcl, raclc
from fac_bert.experiments.baselines.fine_tuned import FineTuned
from fac_bert.experiments.baselines.network import Network, fit_network
from fac_bert.experiments.baselines.robust_cnn import RobustCnn
from fac_bert.experiments.interface import SCHEDULES, Answer, Schedule, Setup
from fac_bert.experiments.masking import erasures, only_spans
from fac_bert.experiments.scoring import score_rows
from fac_bert.experiments.systems import SYSTEMS
from fac_bert.model.processing import NO_TARGET, split_words
from tests import toy

TWO_POSTS = torch.tensor([[1.0, 0.0], [0.0, 1.0]])
LABELS = sorted(toy.PHRASES)
POSTS = [
    {"text": "road collapsed today", "label": "roads", "rationale": [[0, 14]]},
    {"text": "so family stranded here", "label": "rescue", "rationale": [[3, 9], [10, 18]]},
]


@pytest.fixture
def setup(encoder):
    return Setup(encoder=str(encoder), schedule=SCHEDULES["published"], rate=3e-3, seed=0)


def test_the_contrastive_loss_of_the_worked_example():
    loss = raclc.contrastive_loss(TWO_POSTS, 3 * TWO_POSTS, temperature=1)
    assert loss.item() == pytest.approx(0.55144, abs=1e-5)


def test_the_label_aware_loss_of_the_worked_example():
    weights = torch.tensor([[0.8, 0.2], [0.2, 0.8]]).repeat(2, 1)
    loss = lcl.label_aware_loss(TWO_POSTS.repeat(2, 1), torch.tensor([0, 1, 0, 1]), weights, 1)
    assert loss.item() == pytest.approx(-0.04344, abs=1e-5)


def test_a_row_with_no_other_of_its_class_is_left_out_of_the_label_aware_loss():
    features, labels = TWO_POSTS[[0, 0, 1]], torch.tensor([0, 0, 1])
    loss = lcl.label_aware_loss(features, labels, torch.full((3, 2), 0.5), 1)
    assert loss.item() == pytest.approx(-0.5 * (1 - math.log(0.5 * math.e + 0.5)))


def test_each_side_of_a_rationale_counts_once_however_long_it_is():
    logits = torch.tensor([[0.8, 0.5, 0.1, 0.9]] * 3).logit()
    targets = torch.tensor([[1, 0, 0, NO_TARGET], [1, 1, NO_TARGET, NO_TARGET], [NO_TARGET] * 4])
    expected = [-math.log(0.8) - math.log(0.5 * 0.9) / 2, -math.log(0.8 * 0.5) / 2, 0]
    assert bert2bert.balanced_tagging_loss(logits, targets).tolist() == pytest.approx(expected)


@pytest.mark.parametrize(
    ("kind", "expected"),
    [
        # Two posts, each with two sides. RACLC's four vectors can't be told apart.
        (bert2bert.MultiTask, math.log(3) + 0.07 * 4 * math.log(2)),
        (raclc.Raclc, math.log(3) + 0.17 * 4 * math.log(2) + 0.07 * math.log(3)),
        # Two cross-entropies, and three other rows at a weight of a third.
        (lcl.Lcl, 0.5 * 2 * math.log(3) + 0.5 * -math.log(1 / (3 * 1 / 3)) / 3),
    ],
)
def test_a_network_that_knows_nothing_has_the_published_sum_of_losses(kind, expected, setup):
    network = kind(LABELS, setup).eval()
    for weight in network.parameters():
        torch.nn.init.zeros_(weight)
    loss = network.loss([post | {"copy": post["text"]} for post in POSTS])
    assert loss.item() == pytest.approx(expected, abs=1e-5)


def test_lcl_teaches_its_weighting_network_through_the_weights(setup, monkeypatch):
    monkeypatch.setattr(lcl, "CLASS_SHARE", 0.0)
    network = lcl.Lcl(LABELS, setup)
    network.loss([post | {"copy": "so"} for post in POSTS]).backward()
    assert network.weighting.classifier.weight.grad.abs().sum() > 0


def test_lcl_copies_a_post_with_some_words_replaced(setup):
    texts = toy.varied_texts(60)
    pairs = [
        (word.reading, other)
        for text, copy in zip(texts, lcl.synonym_copies(texts, setup), strict=True)
        for word, other in zip(split_words(text), copy.split(), strict=True)
    ]
    changed = [a != b for a, b in pairs if a.isalpha() and len(a) > 3]
    assert 0.2 < sum(changed) / len(changed) < 0.4
    assert all(a == b for a, b in pairs if len(a) < 4)


def test_raclc_reads_the_rationale_as_sentences():
    assert raclc.rationale_view(POSTS[1]) == "family. stranded"


def test_the_cnn_flattens_as_many_features_as_the_published_one():
    network = RobustCnn(LABELS, ["road"], torch.randn(1, 8))
    [hidden, _] = [layer for layer in network.layers if isinstance(layer, torch.nn.Linear)]
    assert hidden.in_features == 4950
    assert network(["", "road " * 300]).shape == (2, 3)
    assert network([""]).shape == (1, 3)


def test_a_post_is_tagged_the_same_alone_and_in_a_batch(setup):
    network = bert2bert.MultiTask(LABELS, setup).eval()
    alone = network.tag(network.encoder(["road collapsed"]))[0]
    beside = network.tag(network.encoder(["rain again " * 200, "road collapsed"]))[1]
    assert beside[: len(alone)].tolist() == pytest.approx(alone.tolist(), abs=1e-5)


def test_the_second_stage_reads_only_predicted_rationales(setup, posts_file, monkeypatch):
    trained = []
    monkeypatch.setattr(bert2bert, "fit_network", lambda _, posts, *rest: trained.append(posts))
    monkeypatch.setattr(
        bert2bert.MultiTask, "answers", lambda _, texts: [Answer("roads", [(0, 1)])] * len(texts)
    )
    monkeypatch.setattr(FineTuned, "answers", lambda _, texts: list(map(Answer, texts)))
    corpus = load_corpus(posts_file).select(range(6))
    predict = bert2bert.fit(corpus, corpus, setup)
    assert all(set(post["text"].split()[1:]) == {"*"} for post in trained[1])
    assert predict(["Road collapsed, we hear"]) == {
        "bert2bert-stage1": [Answer("roads", [(0, 1)])],
        "bert2bert": [Answer("Road * * * *", [(0, 1)])],
    }


def test_training_stops_after_four_worse_epochs_and_keeps_the_best(setup):
    class Walker(Network):
        def __init__(self):
            super().__init__([])
            self.place, self.steps = torch.nn.Parameter(torch.zeros(())), 0

        def optimizer(self, setup, steps):
            optimizer = torch.optim.SGD(self.parameters(), 1.0)
            return optimizer, torch.optim.lr_scheduler.ConstantLR(optimizer, factor=1.0)

        def loss(self, posts):
            self.steps += 1
            return -self.place

        def validation_cost(self, posts):
            return (self.place - 2).abs()

    network = Walker()
    fit_network(network, POSTS, POSTS, setup)
    assert (network.place.item(), network.steps) == (pytest.approx(2, abs=1e-4), 6)


@pytest.mark.parametrize("name", ["svm", "robust-cnn", "fine-tuned", "lcl", "bert2bert", "raclc"])
def test_a_baseline_learns(name, encoder, posts_file):
    torch.manual_seed(0)
    corpus, system = load_corpus(posts_file), SYSTEMS[name]
    train, test = corpus.select(range(180)), corpus.select(range(180, 240))
    schedule = Schedule(rates=(), epochs=8)
    setup = Setup(encoder=str(encoder), schedule=schedule, rate=1 if system.rates else 3e-3, seed=0)
    scores = score_rows(system.fit(train, test, setup), test, toy.IRRELEVANT)
    assert list(scores) == list(system.rows)
    for row in scores.values():
        assert row["macro_f1"] > 0.8
        assert row.get("token_f1", 1) > max(0.85, row.get("all_words_floor", 0))


def test_each_hidden_word_becomes_one_mask():
    assert only_spans("RT @ana: Bridge gone, we hear", [(9, 20)]) == "Bridge gone * * *"


@given(st.lists(st.tuples(st.sampled_from(["road", "7.8", "#SOS", "can't"]), st.booleans())))
def test_random_words_are_as_many_as_the_highlight_and_each_pair_makes_the_post(marked):
    text = " ".join(word for word, _ in marked)
    spans = [(w.start, w.end) for w, (_, on) in zip(split_words(text), marked, strict=True) if on]
    found = {name: each.split() for name, each in erasures(text, spans, random.Random(0)).items()}
    assert found["alone"] == [word if on else "*" for word, on in marked]
    assert found["random_alone"].count("*") == found["alone"].count("*")
    for kept, rest in (("alone", "without"), ("random_alone", "without_random")):
        pairs = zip(found[kept], found[rest], strict=True)
        assert list(map(set, pairs)) == [{word, "*"} for word, _ in marked]
