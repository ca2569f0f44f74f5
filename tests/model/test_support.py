import pytest
import torch

from fac_bert import FacBertConfig, FacBertModel
from fac_bert.model.highlighting import highlight_outputs
from tests import toy

# "storm batters coast please donate": the tagger marks the news, and the context hears the appeal.
TAGGED = [0.5, 0.5, 0.5, -3.5, -3.5]
VOTES = [[3.0, 0.0], [3.0, 0.0], [3.0, 0.0], [0.0, 2.0], [0.0, 5.0]]
SUPPORTED = {"support_weight": 8.0, "support_threshold": 0.15}


def read(votes=VOTES, *, training=False, **settings):
    votes, readable = torch.tensor([votes]), torch.ones(1, 5, dtype=torch.bool)
    found = highlight_outputs(
        FacBertConfig(gate_attention=True, **settings),
        training=training,
        scores=torch.zeros(1, 5),
        context_attention=torch.full((1, 5), 0.2),
        context_logits=torch.tensor([[0.0, 2.0]]),
        tagged=torch.tensor([TAGGED])[..., None],
        votes=votes,
        word_ids=torch.arange(5)[None],
        readable=readable,
    )
    return found["highlight"][0].tolist(), (found["attention"][0] @ votes[0]).argmax().item()


def test_words_that_vote_for_the_contexts_class_join_the_highlight():
    highlight, label = read(**SUPPORTED)
    assert highlight[3:] == [True, True]
    assert label == 1


@pytest.mark.parametrize("how", [{}, SUPPORTED | {"training": True}, SUPPORTED | {"phase": 1}])
def test_the_tagger_alone_chooses_by_default_and_while_the_votes_learn(how):
    assert read(**how) == ([True, True, True, False, False], 0)


def test_the_context_cannot_give_a_label_that_no_word_votes_for():
    assert read([[4.0, 0.0]] * 5, **SUPPORTED)[1] == 0


def test_support_is_the_same_alone_and_beside_a_longer_post():
    model = FacBertModel.from_pretrained(toy.FIXTURES / "format_4" / "default")
    texts = ["we hear road collapsed", toy.OTHER_WORDS]
    assert model.config.support_weight > 0
    alone = model(**model.tokenizer(texts[:1], return_tensors="pt"))
    batched = model(**model.tokenizer(texts, padding=True, return_tensors="pt"))
    words = slice(1, alone.rationale_logits.shape[1] - 1)
    torch.testing.assert_close(batched.rationale_logits[0, words], alone.rationale_logits[0, words])
    torch.testing.assert_close(batched.logits[0], alone.logits[0])
