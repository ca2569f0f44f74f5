import json
import re

import pytest

import fac_bert
from fac_bert.cli import scripts
from fac_bert.cli.display import show_posts
from fac_bert.corpora.examples import INVENTED_POSTS
from tests import toy

TWO_CLASSES = "text,label\nhelp,a\nroad,a\nroof,b\nsong,b\n"


def test_train_shows_progress_and_ends_with_its_scores(command, posts_file, encoder, tmp_path):
    status, out, err = command(
        "train", posts_file, "--out", tmp_path, "--encoder", encoder, "--epochs", 1
    )
    assert status == 0
    assert re.search(r"tagging_loss.*100%.*alignment_loss.*100%", err, re.DOTALL)
    assert re.fullmatch(
        r"Validation: 24 posts.*Macro-F1 +\d\.\d{3}.*phase 1.*every word.*", out, re.DOTALL
    )


def test_demo_trains_once_and_shows_highlights(command, encoder, tmp_path):
    status, out, _ = command("demo", "--out", tmp_path, "--encoder", encoder)
    shown = out.splitlines()[1::2]
    assert status == 0
    assert all("[[" in line for line in shown)
    assert [re.sub(r"\[\[|\]\]", "", line).strip() for line in shown] == INVENTED_POSTS
    status, again, err = command("demo", "--out", tmp_path)
    assert (status, again) == (0, out)
    assert "Using the model in" in err


def test_classify_shows_highlights_when_it_has_no_out(command, model_folder, tmp_path):
    (tmp_path / "posts.csv").write_text("words\ntoday road collapsed\n...\n")
    status, out, _ = command(
        "classify", tmp_path / "posts.csv", "--model", model_folder, "--text-column", "words"
    )
    assert status == 0
    assert re.fullmatch(
        r"roads \d\.\d\d\n  today \[\[road collapsed\]\]\n\(empty\)\n  \.\.\.\n", out
    )


def test_a_post_is_never_markup_or_a_terminal_command(capsys, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    row = {
        "status": "ok",
        "predicted_label": "[red]a",
        "confidence": 1,
        "rationale_spans": [[0, 5]],
    }
    show_posts(["depth <b>2m & rising <!-- [/bold] :fire: \x1b[2J"], [row])
    out = capsys.readouterr().out
    assert "[red]a" in out
    assert out.endswith("mdepth\x1b[0m <b>2m & rising <!-- [/bold] :fire:  [2J\n")


def test_evaluate_writes_what_the_function_returns(command, model_folder, posts_file, tmp_path):
    status, out, _ = command(
        "evaluate", posts_file, "--model", model_folder, "--json", tmp_path / "s.json"
    )
    expected = fac_bert.evaluate(posts_file, model=model_folder)
    assert (status, json.loads((tmp_path / "s.json").read_bytes())) == (0, expected)
    assert re.search(rf"this model +{expected['token_f1']:.3f}", out)


def test_evaluate_says_when_token_f1_is_unavailable(command, model_folder, tmp_path):
    data = toy.write_jsonl(tmp_path / "a.jsonl", [{"text": "road collapsed", "label": "roads"}])
    assert "Token-F1 is unavailable" in command("evaluate", data, "--model", model_folder)[1]


@pytest.mark.parametrize(
    ("content", "line", "message"),
    [
        ("body_en,label\nhelp,a\n", "train", "no text column .*--text-column"),
        ("text,kind\nhelp,a\n", "train", "no label column .*--label-column"),
        ("", "train", "is empty"),
        ("text,label\n", "train", "has no rows"),
        ("text,label\nhelp,\n", "train", "no row has a label"),
        ("text,label\nhelp,a\nroad,a\n", "train", "every post has the label 'a'"),
        (TWO_CLASSES + "rain,c\n", "train", "too few usable posts in the class 'c'"),
        ('text,label,rationale\nhelp,a,"[[2, 9]]"\n', "train", "row 1 .*outside"),
        ("text,label\n.,a\n.,a\n.,b\n.,b\n", "train", "every post is empty"),
        (TWO_CLASSES, "train --encoder someone/absent", "encoder someone/absent can't be loaded"),
        (TWO_CLASSES, "train --rationale-budget 50", "a share from 0 to 1"),
        (TWO_CLASSES, "train --epochs 0", "above 0"),
        (TWO_CLASSES, "train --irrelevant-label z", "one of a, b"),
        (TWO_CLASSES, "train --recipe best", "invalid choice"),
        (TWO_CLASSES, "train --out {model}", "already holds a model.*--overwrite"),
        (TWO_CLASSES, "train --out {encoder} --overwrite", "is not a fac-bert model"),
        (TWO_CLASSES, "train --out posts.csv", "is a file"),
        (TWO_CLASSES, "train --out posts.csv/model", "can't be written"),
        (TWO_CLASSES, "classify --model .", "not a fac-bert model"),
        (TWO_CLASSES, "classify --model {encoder}", "its type is 'bert'"),
        (TWO_CLASSES, "classify --model someone/absent", "can't be loaded"),
        (TWO_CLASSES, "classify --model {model}/phase1", "phase 2.* is missing"),
        (TWO_CLASSES, "classify --model {model} --out out.doc", r"End it in \.csv"),
        (TWO_CLASSES, "classify --model {model} --out ./posts.csv", "is also an input"),
        (TWO_CLASSES, "classify --model {model} --text help", "either a file"),
        (TWO_CLASSES, "evaluate --model {model}", "none of the data's labels"),
        (TWO_CLASSES, "evaluate --model {model} --json posts.csv", "is also an input"),
    ],
)
def test_a_mistake_is_one_line_and_changes_nothing(
    command, encoder, model_folder, tmp_path, monkeypatch, content, line, message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "posts.csv").write_text(content)
    name, *flags = [word.format(model=model_folder, encoder=encoder) for word in line.split()]
    usual = ["--out", "model", "--encoder", encoder] if name == "train" else []
    status, out, err = command(name, "posts.csv", *usual, *flags)
    assert status != 0
    assert out == ""
    assert re.fullmatch(f"error: .*{message}.*\n", err)
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [
        ("posts.csv", content)
    ]


@pytest.mark.parametrize(
    ("line", "typed"),
    [
        ("", {}),
        (
            "--max_steps 2 --bf16 --no_remove_unused_columns --rationale_budget 0.5",
            {"max_steps": 2, "bf16": True, "remove_unused_columns": False, "rationale_budget": 0.5},
        ),
    ],
)
def test_a_script_passes_on_only_the_flags_that_were_typed(monkeypatch, line, typed):
    launched = []
    monkeypatch.setattr("fac_bert.training.launch.launch", lambda _, flags: launched.append(flags))
    assert (scripts.main(1, line.split()), launched) == (0, [typed])


def test_every_public_name_resolves():
    assert [getattr(fac_bert, name).__name__ for name in fac_bert.__all__] == fac_bert.__all__
