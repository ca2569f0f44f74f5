import pytest
import torch

from configuration_fac_bert import FORMAT_VERSION
from fac_bert import FacBertConfig, FacBertModel, FacBertPipeline
from fac_bert.model.highlighting import choose_highlight, mix_classes
from tests import toy

TEXTS = ["footbridge gone near the market ጎርፍ", "two people trapped"]


def run(model, texts=TEXTS, **extra):
    inputs = model.tokenizer(texts, padding=True, return_tensors="pt")
    return inputs, model(**inputs, **extra)


def test_logits_are_the_attention_weighted_votes(either_folder):
    model = FacBertModel.from_pretrained(either_folder)
    inputs, out = run(model)
    torch.testing.assert_close(out.logits, (out.attention[..., None] * out.votes).sum(1))
    torch.testing.assert_close(out.attention.sum(1), torch.ones(2))
    special = torch.isin(inputs.input_ids, torch.tensor(model.tokenizer.all_special_ids))
    assert model.tokenizer.unk_token_id in inputs.input_ids
    assert not out.attention[special].any()
    assert out.rationale_logits.shape == inputs.input_ids.shape


def test_words_outside_the_highlight_have_exactly_no_vote(model):
    _, out = run(model)
    assert out.attention_before_cut[~out.highlight].any()
    assert not out.attention[~out.highlight].any()


def test_a_tokens_vote_does_not_depend_on_its_neighbours(model):
    _, out = run(model, ["trapped today", "trapped pizza"])
    torch.testing.assert_close(out.votes[0, 1], out.votes[1, 1])


def test_labels_give_a_loss(model):
    _, out = run(model, labels=torch.tensor([2, 1]))
    assert out.loss.item() == pytest.approx(
        -out.logits.log_softmax(-1)[[0, 1], [2, 1]].mean().item()
    )


def test_padding_reaches_no_output(either_folder):
    model = FacBertModel.from_pretrained(either_folder)
    alone, padded = run(model, TEXTS[1:])[1], run(model)[1]
    length = alone.attention.shape[1]
    torch.testing.assert_close(padded.rationale_logits[1, :length], alone.rationale_logits[0])
    torch.testing.assert_close(padded.logits[1], alone.logits[0])


def test_a_post_with_no_words_has_finite_outputs(model):
    _, out = run(model, ["", "help"])
    assert out.logits[0].tolist() == [0, 0, 0]


def test_gradients_of_a_prediction_repeat_and_never_pass_through_the_gru(model):
    # cuDNN refuses a GRU's backward pass in eval mode, so no audit of the logits may need one.
    weights = [model.get_input_embeddings().weight, model.tagger.gru.weight_ih_l0]
    first, second = (
        torch.autograd.grad(
            run(model, ["clinic roof gone"])[1].logits.max(), weights, allow_unused=True
        )
        for _ in range(2)
    )
    assert first[0].any()
    assert torch.equal(first[0], second[0])
    assert first[1] is None


@pytest.mark.parametrize(
    ("rule", "probability", "expected"),
    [
        # Expected F1 of the top 1, 2 and 3 words: 1.8 / 2.5, 2.7 / 3.5 and 3 / 4.5.
        ("expected_f1", [0.9, 0.1, 0.15, 0.45], [1, 1, 0, 1]),
        ("threshold", [0.9, 0.1, 0.15, 0.45], [1, 1, 0, 0]),
        ("threshold", [0.1, 0.1, 0.3, 0.2], [0, 0, 1, 0]),
        ("top_attention", [0.9, 0.1, 0.15, 0.6], [0, 0, 1, 1]),
        ("above_mean_attention", [0.9, 0.9, 0.9, 0.9], [0, 0, 1, 0]),
    ],
)
def test_highlight_rules(rule, probability, expected):
    attention, word_ids = torch.tensor([[0.1, 0.1, 0.6, 0.2]]), torch.tensor([[0, 0, 1, 2]])
    found = choose_highlight(rule, torch.tensor([probability]), attention, word_ids, word_ids >= 0)
    assert found[0].int().tolist() == expected


@pytest.mark.parametrize(
    "kind",
    [
        "roberta",
        "xlm-roberta",
        "distilbert",
        "electra",
        "albert",
        "mpnet",
        "deberta-v2",
        "modernbert",
    ],
)
def test_any_bert_like_encoder_keeps_its_weights_and_predictions(kind, tmp_path):
    from transformers import AutoModel

    # ModernBERT's first two layers are of different kinds, and it needs both.
    encoder = toy.save_encoder(tmp_path / "encoder", kind, num_hidden_layers=2)
    model = FacBertModel.from_encoder(encoder, labels=["a", "b"], window_tokens=512)
    pretrained = AutoModel.from_pretrained(encoder).get_input_embeddings().weight
    assert torch.equal(model.get_input_embeddings().weight, pretrained)
    model.save_pretrained(tmp_path / "saved")
    reloaded = FacBertModel.from_pretrained(tmp_path / "saved")
    texts = [*TEXTS, "rain again " * 90]
    assert FacBertPipeline(reloaded)(texts) == FacBertPipeline(model)(texts)


def test_a_half_precision_encoder_is_trained_in_float32(tmp_path, encoder):
    from transformers import AutoModel

    AutoModel.from_pretrained(encoder).half().save_pretrained(tmp_path)
    toy.bert_tokenizer().save_pretrained(tmp_path)
    model = FacBertModel.from_encoder(tmp_path, labels=["a", "b"])
    assert {weight.dtype for weight in model.parameters()} == {torch.float32}


def test_mixed_precision_does_not_tie_the_most_attended_words(paper_folder):
    model, texts = FacBertModel.from_pretrained(paper_folder), ["12 people killed."]
    _, exact = run(model, texts)
    with torch.autocast("cpu", dtype=torch.bfloat16):
        _, mixed = run(model, texts)
    first, second, _ = mixed.attention[0].topk(3).values
    assert first > second
    assert mixed.attention.argmax() == exact.attention.argmax()


def test_a_model_loaded_in_half_precision_predicts(model_folder):
    model = FacBertModel.from_pretrained(model_folder, dtype=torch.bfloat16)
    assert FacBertPipeline(model)("two people trapped")[0]["label"] == "rescue"


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"format_version": FORMAT_VERSION + 1}, "Upgrade fac-bert"),
        ({"vote_source": "tokens"}, "vote_source"),
        ({"temperature": 0.0}, "temperature"),
    ],
)
def test_a_config_that_cannot_be_honoured_is_refused(settings, message):
    with pytest.raises(ValueError, match=message):
        FacBertConfig(**settings)


def test_the_classes_rationales_are_mixed_by_their_probabilities():
    by_class = torch.tensor([[[0.9, 0.1], [0.5, 0.3]]]).logit()
    mixed = mix_classes(by_class, torch.tensor([[0.75, 0.25]]).log())
    torch.testing.assert_close(mixed.sigmoid(), torch.tensor([[0.7, 0.45]]))
    assert mix_classes(torch.full((1, 1, 2), 200.0), torch.zeros(1, 2)).item() == pytest.approx(200)


def test_the_gate_multiplies_attention_by_the_taggers_probability(model):
    model.config.gate_attention = False
    _, plain = run(model)
    model.config.gate_attention = True
    _, gated = run(model)
    product = plain.attention_before_cut * plain.rationale_logits.sigmoid()
    torch.testing.assert_close(gated.attention_before_cut, product / product.sum(1, keepdim=True))
    torch.testing.assert_close(gated.context_attention, plain.attention_before_cut)


@pytest.mark.parametrize(("floor", "count"), [(1.0, 1), (0.5, 2), (0.1, 3)])
def test_a_lower_floor_widens_a_highlight_up_to_half_of_the_post(floor, count):
    attention, words = torch.tensor([[0.7, 0.1, 0.08, 0.05, 0.04, 0.03]]), torch.arange(6)[None]
    found = choose_highlight("above_mean_attention", attention, attention, words, words >= 0, floor)
    assert found[0].tolist() == [place < count for place in range(6)]
