import json
import re
import shutil
from html.parser import HTMLParser

import pytest

import fac_bert
from fac_bert import errors
from fac_bert.audit import attention
from fac_bert.audit.controls import plan_retraining
from fac_bert.training.job import Job
from tests import toy

MARKUP = "depth <b>2m & rising <!-- <script>alert(1)</script> footbridge gone"


@pytest.fixture(autouse=True)
def brief_adversary(monkeypatch):
    monkeypatch.setattr(attention, "ADVERSARY_STEPS", 5)


@pytest.fixture
def audit(command, tmp_path):
    def run(rows, model, *flags):
        posts = toy.write_jsonl(tmp_path / "posts.jsonl", rows)
        status, output, log = command("audit", posts, "--model", model, "--out", tmp_path, *flags)
        assert status == 0, log
        return json.loads((tmp_path / "audit.json").read_bytes()), output + log

    return run


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)
        self.links += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


def test_it_audits_either_recipe_and_agrees_with_evaluate(
    audit, either_folder, tmp_path, monkeypatch
):
    monkeypatch.setattr("fac_bert.audit.verdicts.MIN_POSTS", 2)
    report, output = audit(toy.posts(30), either_folder, "--max-posts", 12)
    scores = fac_bert.evaluate(tmp_path / "posts.jsonl", model=either_folder)
    assert (report["posts"]["audited"], report["accuracy"]["posts"]) == (12, 30)
    assert report["accuracy"]["calibration_error"] == pytest.approx(scores["calibration_error"])
    assert report["agreement"]["token_f1"] == scores["token_f1"]
    assert set(report["relevant"]["erasure"]) == {"highlight", "random", "integrated_gradients"}
    found = {each["test"]: each["verdict"] for each in report["verdicts"]}
    assert found["no_vote_outside"] == {"default": "pass", "paper": "fail"}[either_folder.name]
    assert all(each["question"] in output for each in report["verdicts"])
    assert report["conclusion"]["sentence"] in output
    stored = (tmp_path / "audit.json").read_text()
    assert "footbridge" not in stored
    assert str(either_folder.parent) not in stored


def test_the_page_stands_alone_and_shows_posts_as_text(audit, model, tmp_path):
    model.config.id2label = {0: "irrelevant", 1: "<i>rescue", 2: "<i>roads"}
    model.save_pretrained(tmp_path / "model")
    audit([{"text": MARKUP}], tmp_path / "model", "--quick")
    page = Page(tmp_path / "audit.html")
    assert MARKUP in page.text
    assert "<i>roads" in page.text
    assert "undefined: it takes 20 relevant posts, and there were 1." in page.text
    assert "--quick" in page.text
    assert "mark" in page.tags
    assert page.tags.isdisjoint({"script", "i", "link"})
    assert len(page.links) == 5
    assert all(link.startswith("data:image/svg+xml") for link in page.links)


def test_unlabelled_long_and_unreadable_posts(audit, model_folder):
    texts = ["", "ጎርፍ", "Great match today. " * 40 + "Two people trapped under the roof.", "112"]
    report, _ = audit([{"text": text} for text in texts], model_folder)
    assert report["posts"] == {"given": 4, "audited": 2, "skipped_as_not_ok": 2}
    found = {each["test"]: each for each in report["verdicts"]}
    for test in ("calibration", "agreement", "mask_probe"):
        assert (found[test]["verdict"], found[test]["figure"]) == ("undefined", None)


def test_with_no_relevant_post_the_verdicts_are_undefined(audit, model_folder):
    rows = [{"text": "lovely pizza today", "label": "food"}]
    report, log = audit(rows, model_folder)
    assert "count as unlabelled" in log
    assert report["relevant"]["posts"] == 0
    assert {each["verdict"] for each in report["verdicts"][:13]} == {"undefined"}


def test_a_seed_gives_the_same_files_again(audit, model_folder, tmp_path):
    def files():
        audit(toy.posts(20), model_folder, "--quick", "--max-posts", 6)
        return [(tmp_path / name).read_bytes() for name in ("audit.json", "audit.html")]

    assert files() == files()


def test_the_controls_repeat_the_training(audit, encoder, tmp_path):
    data, folder = toy.write_jsonl(tmp_path / "train.jsonl", toy.posts(60)), tmp_path / "model"
    same = {"encoder": encoder, "validation_data": data}
    fac_bert.train(data, out=folder, epochs=2, seed=3, rationale_budget=0.5, **same)
    flags = ["--quick", "--controls", data, "--encoder", encoder, "--control-seeds", 1]
    report, log = audit(toy.posts(12, seed=1), folder, *flags, "--validation-data", data)
    assert "other posts" not in log
    assert [run["seed"] for run in report["controls"]["seeds"]["runs"]] == [4]
    assert report["controls"]["seeds"]["divergence"]["max"] > 0
    assert report["verdicts"][-2]["test"] == "uniform_attention"

    config = fac_bert.FacBertConfig.from_pretrained(folder)
    retraining = plan_retraining(folder, config, Job(data=data, **same))
    text = "we hear footbridge gone"
    again, uniform = (
        fac_bert.FacBertPipeline(retraining.train(3, uniform=flag))(text)[0]
        for flag in (False, True)
    )
    assert again["score"] == pytest.approx(fac_bert.classify([text], model=folder)[0]["confidence"])
    assert [word["attention"] for word in uniform["words"]] == pytest.approx([0.25] * 4)


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        ("...", [], "can read none of the posts"),
        ("help", ["--max-posts", 0], "--max-posts is 0"),
        ("help", ["--seed", -1], "--seed is -1"),
        ("help", ["--controls", "sample"], "has no training.json"),
    ],
)
def test_a_mistake_is_one_line(command, model_folder, tmp_path, text, flags, message):
    posts = toy.write_jsonl(tmp_path / "posts.jsonl", [{"text": text}])
    folder = shutil.copytree(model_folder, tmp_path / "model")
    (folder / "training.json").unlink()
    status, _, log = command("audit", posts, "--model", folder, "--out", tmp_path, *flags)
    assert status == 1
    assert re.fullmatch(f"error: .*{message}.*\n", log)
    assert not (tmp_path / "audit.json").exists()


def test_a_missing_extra_is_answered_with_its_install_command(command, monkeypatch):
    monkeypatch.setattr(errors, "find_spec", lambda module: module != "sklearn")
    status, _, log = command("audit", "sample", "--model", "none", "--out", "none")
    assert status == 1
    assert "`fac-bert install audit`" in log
