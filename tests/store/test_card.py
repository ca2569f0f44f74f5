import re
from html import unescape

import pytest
import torch
from huggingface_hub import ModelCard
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

import fac_bert
from fac_bert.corpora.corpus import load_corpus
from fac_bert.store.card.markdown import literal
from fac_bert.store.card.terms import licence_of
from fac_bert.store.folders import read_record
from fac_bert.training.job import Job
from fac_bert.training.preparing import prepare
from tests import toy

QUICK = {"epochs": 1, "overwrite": True}
ODD_LABELS = {
    "rescue": "no",
    "roads": "a | b\n---\n# <img src=x> [c](d) {{ e }} `f` *g*",
    "irrelevant": "1.0",
}


def card_of(folder):
    return ModelCard.load(folder / "README.md")


def as_html(markdown):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown)


def run_snippet(folder):
    code = re.search(r"```python\n(.*?)```", card_of(folder).text, re.DOTALL)[1]
    exec(code.replace('"FOLDER_OR_REPO_ID"', repr(str(folder))), {})


def test_a_card_gives_the_runs_own_figures_and_outputs(trained_folder, posts_file, capsys):
    card, scores = card_of(trained_folder), read_record(trained_folder)["validation"]
    figures = {each.metric_name: each.metric_value for each in card.data.eval_results}
    expected = {"Macro-F1": scores["macro_f1"], "Token-F1": scores["token_f1"]}
    assert figures == pytest.approx(expected, abs=1e-4)
    assert (card.data.pipeline_tag, card.data.license) == ("text-classification", "unknown")
    assert "| Rationale budget | 50% of the posts |" in card.text

    classifier = fac_bert.FacBertPipeline(fac_bert.FacBertModel.from_pretrained(trained_folder))
    shown = unescape(card.text)
    for example in card.data.widget:
        (result,) = classifier(example["text"])
        assert example["output"][0]["label"] == result["label"]
        assert example["output"][0]["score"] == pytest.approx(result["score"], abs=1e-3)
        assert all(f"<b>{span['text']}</b>" in shown for span in result["rationale"])
    assert len(card.data.widget) > 3
    assert str(trained_folder.parent) not in card.content
    assert posts_file.name not in card.content
    run_snippet(trained_folder)
    assert capsys.readouterr().out.startswith(("rescue [", "roads ["))


def test_an_exports_card_has_its_own_usage_and_no_borrowed_scores(exported_folder, capsys):
    assert card_of(exported_folder).data.eval_results is None
    run_snippet(exported_folder)
    assert capsys.readouterr().out.startswith(("rescue ", "roads "))


def test_labels_stay_text(encoder, tmp_path):
    rows = [row | {"label": ODD_LABELS[row["label"]]} for row in toy.posts(30)]
    posts = toy.write_jsonl(tmp_path / "posts.jsonl", rows)
    fac_bert.train(posts, out=tmp_path / "model", encoder=encoder, **QUICK)
    card = card_of(tmp_path / "model")
    assert {each["label"] for each in card.data.widget[0]["output"]} == set(ODD_LABELS.values())
    cells = map(unescape, re.findall(r"<td>([^<]*)</td>", as_html(card.text)))
    assert set(cells) >= {" ".join(label.split()) for label in ODD_LABELS.values()}


@given(st.text("aw1 \n_*`~|\\<>[]()!#&;:/$@.-", min_size=1).map(lambda text: f"x{text}x"))
def test_any_text_shows_as_it_is(text):
    cells = re.findall(r"<td>([^<]*)</td>", as_html(f"| a |\n|---|\n| {literal(text)} |"))
    assert [unescape(cell) for cell in cells] == [re.sub(r"\s+", " ", text)]


def test_the_strictest_data_sets_the_licence(general_data, encoder):
    out, later = general_data / "general", general_data / "later"
    fac_bert.train("general", out=out, encoder=encoder, **QUICK)
    own = toy.write_jsonl(general_data / "own.jsonl", toy.posts(30))
    fac_bert.train(own, out=later, init_from=out, **QUICK)
    card = card_of(later)
    assert card.data.license == "other"
    assert all(name in card.text for name in ("CC BY-NC-SA", "CrisisNLP's terms", "Other data"))
    job = Job(data="sample", encoder=encoder)
    assert "nequake" in prepare(job, phase1=out / "phase1").model.config.corpora
    model = fac_bert.FacBertModel.from_pretrained(later)
    args = fac_bert.FacBertTrainingArguments(
        str(later), max_steps=1, use_cpu=True, save_strategy="no"
    )
    trainer = fac_bert.FacBertPhase2Trainer(model, args, train_dataset=load_corpus(own))
    trainer.train()
    trainer.save_model()
    assert (card_of(later).data.license, card_of(later).data.eval_results) == ("other", None)
    assert licence_of(["general", "other"])["license"] == "cc-by-nc-sa-4.0"
    assert licence_of(["sample"])["license"] == "apache-2.0"


def test_a_users_own_files_stay(encoder, posts_file, tmp_path):
    for name in ("README.md", "requirements.txt"):
        (tmp_path / name).write_text("mine")
    for _ in range(2):
        fac_bert.train(posts_file, out=tmp_path, encoder=encoder, **QUICK)
    assert {(tmp_path / name).read_text() for name in ("README.md", "requirements.txt")} == {"mine"}
    assert (tmp_path / "handler.py").is_file()


def test_a_card_travels_with_its_weights_only(trained_folder, tmp_path):
    model = fac_bert.FacBertModel.from_pretrained(trained_folder)
    model.save_pretrained(tmp_path / "same")
    assert card_of(tmp_path / "same").content == card_of(trained_folder).content
    with torch.no_grad():
        model.context_voter.bias += 1
    model.save_pretrained(tmp_path / "same")
    assert not {"README.md", "training.json"} & {path.name for path in tmp_path.glob("same/*")}


def test_one_changed_weight_anywhere_ends_the_card(trained_folder, tmp_path):
    model = fac_bert.FacBertModel.from_pretrained(trained_folder)
    model.get_input_embeddings().weight.data[7, 0] += 1e-3
    model.save_pretrained(tmp_path)
    assert not (tmp_path / "README.md").exists()


def test_a_file_of_posts_is_never_taken_for_a_record(trained_folder, tmp_path):
    (tmp_path / "training.json").write_text('[{"text": "mine"}]')
    fac_bert.FacBertModel.from_pretrained(trained_folder).save_pretrained(tmp_path)
    assert "mine" in (tmp_path / "training.json").read_text()
    fac_bert.FacBertModel.from_pretrained(tmp_path).save_pretrained(tmp_path / "again")
    assert not (tmp_path / "again" / "training.json").exists()


def test_an_audit_adds_its_verdicts_and_keeps_edits(
    command, trained_folder, posts_file, tmp_path, monkeypatch
):
    monkeypatch.setattr("fac_bert.audit.verdicts.MIN_POSTS", 2)
    folder = tmp_path / "model"
    fac_bert.FacBertModel.from_pretrained(trained_folder).save_pretrained(folder)
    with (folder / "README.md").open("a") as file:
        file.write("\nA note of the owner's.\n")
    flags = ["--model", folder, "--out", tmp_path / "audit", "--quick", "--max-posts", 8]
    assert command("audit", posts_file, *flags)[0] == 0
    text = card_of(folder).text
    assert re.search(r"It passed \d+ of the \d+ tests", text)
    assert "has not been audited" not in text
    assert text.endswith("A note of the owner's.\n")
