import json
import pickle
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from playwright.sync_api import expect

import fac_bert
from fac_bert import FacBertError
from fac_bert.hub.publish import publish
from tests import toy
from tests.hub.stand_in import TOKEN, Repo

REPO, SPACE = "demo/floods", "demo/floods-app"
TEXTS = ["today two people trapped", "road collapsed near the market"]
WHOLE = {"README.md", "config.json", "model.safetensors", "handler.py", "requirements.txt"}


@pytest.fixture
def folder(model_folder, tmp_path):
    """A model as it is saved today."""
    fac_bert.train(
        toy.write_jsonl(tmp_path / "posts.jsonl", toy.posts(30)),
        out=tmp_path / "model",
        init_from=model_folder,
        epochs=0.5,
        learning_rate=1e-6,
    )
    return tmp_path / "model"


def rounded(value):
    """Another release of torch may differ in the last digits."""
    return json.loads(json.dumps(value), parse_float=lambda n: pytest.approx(float(n), abs=1e-4))


def answers(model, **options):
    """Without the model's name, which differs between a folder and the Hub."""
    rows = fac_bert.classify(TEXTS, model=model, **options)
    return [row | {"classified_by": None} for row in rows]


def test_a_published_model_works_without_this_project(hub, folder, other_python, command, tmp_path):
    (folder / "checkpoint-7").mkdir()
    for name in ("checkpoint-7/optimizer.pt", "training_args.bin", "posts.csv", ".env"):
        (folder / name).write_text("private")
    status, printed, _ = command("publish", "--model", folder, "--repo", REPO)
    repo = hub.repos["model", REPO]
    assert (status, printed, repo.private, len(repo.commits)) == (0, f"{hub.url}/{REPO}\n", True, 2)
    assert repo.files.keys() >= WHOLE
    assert not [
        name for name, content in repo.files.items() if content == b"private" or "/" in name
    ]
    assert f'model="{REPO}"'.encode() in repo.files["README.md"]
    assert not any(str(tmp_path).encode() in content for content in repo.files.values())

    first, published = repo.sha(), repo.files
    repo.commits.append({})  # So that only the revision works, and only with the token.
    script = Path(__file__).with_name("from_the_hub.py")
    process = subprocess.run(
        [other_python, script, REPO, first, TOKEN, json.dumps(TEXTS)],
        env={name: value for name, value in hub.environment.items() if name != "HF_TOKEN"},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert process.returncode == 0, process.stderr
    found, model = json.loads(process.stdout), fac_bert.FacBertModel.from_pretrained(folder)
    assert found["pipeline"] == rounded(fac_bert.FacBertPipeline(model)(TEXTS))
    logits = model(**model.tokenizer(TEXTS[0], return_tensors="pt")).logits.tolist()
    assert found["AutoModel"] == found["AutoModelForSequenceClassification"] == rounded(logits)
    labels = [[each["label"] for each in answer] for answer in found["handler"]]
    assert labels == [["rescue"], ["rescue", "roads"]]
    assert found["pipeline_tag"] == "text-classification"
    assert hub.repos["model", f"{REPO}-again"].files.keys() >= published.keys()

    rows = answers(REPO, revision=first, token=TOKEN)
    assert rows == answers(folder)
    loaded = fac_bert.FacBertModel.from_pretrained(REPO, revision=first, token=TOKEN)
    assert TOKEN.encode() not in pickle.dumps(loaded)
    with pytest.raises(FacBertError, match="can't be loaded"):
        answers(REPO, revision="elsewhere")


def test_the_space_runs_by_itself(hub, folder, unchecked, page, tmp_path):
    publish(model=folder, repo=REPO, space=SPACE, public=True)
    space, files = tmp_path / "space", hub.repos["space", SPACE].files
    for name, content in files.items():
        (space / name).parent.mkdir(parents=True, exist_ok=True)
        (space / name).write_bytes(content)
    assert b"fac" not in re.sub(rb"huggingface", b"", files["requirements.txt"])
    assert re.search(rb"(?ms)^torch>.*^transformers", files["requirements.txt"])
    assert not re.search(rb"fastapi|uvicorn|segno|cryptography|psutil", files["requirements.txt"])
    assert not any(name.startswith("fac_bert/app/") for name in files)
    top = Path(__file__).parents[2]
    for path in (*top.glob("fac_bert/places/**/*.*"), *top.glob("fac_bert/report/**/*.*")):
        assert path.suffix in (".md", ".pyc") or path.relative_to(top).as_posix() in files
    # Without this project's editable install, or the libraries that the Space doesn't ask for.
    start = """import runpy, sys
sys.meta_path[:] = [each for each in sys.meta_path if "editable" not in repr(each).lower()]
sys.modules.update(dict.fromkeys(["accelerate", "datasets", "evaluate"]))
runpy.run_path("app.py")"""
    environment = {k: v for k, v in hub.environment.items() if k not in ("HF_TOKEN", "PYTHONPATH")}
    with subprocess.Popen(
        [sys.executable, "-c", start], cwd=space, env=environment, stderr=subprocess.PIPE, text=True
    ) as process:
        try:
            log = []
            while not (url := re.search(r"Open (http\S+)", "".join(log[-1:]))):
                log.append(process.stderr.readline())
                assert log[-1], "".join(log)
            page.goto(url[1])
            page.get_by_placeholder("Type or paste a post").fill(TEXTS[0])
            page.get_by_role("button", name="Classify").click()
            expect(page.locator(".answer mark")).to_have_text("two people trapped", timeout=60_000)
            assert page.get_by_role("tab").all_inner_texts() == ["One post", "Report"]
            page.get_by_role("tab", name="Report").click()
            posts = {"name": "a.txt", "mimeType": "text/plain", "buffer": TEXTS[1].encode()}
            page.locator("input[type=file]").first.set_input_files(posts)
            expect(page.get_by_label("a.txt", exact=True)).to_be_visible(timeout=60_000)
            page.get_by_role("button", name="Make the report").click()
            expect(page.locator("a[download='a-report.html']")).to_be_visible(timeout=60_000)
        finally:
            process.terminate()


def test_a_dry_run_of_an_old_folder_needs_no_network(hub, model_folder, command, monkeypatch):
    monkeypatch.delenv("HF_TOKEN")
    flags = ["--repo", REPO, "--space", SPACE, "--dry-run"]
    status, printed, _ = command("publish", "--model", model_folder, *flags)
    assert (status, hub.requests) == (0, [])
    assert set(printed.split()) >= WHOLE | {"app.py", "private"}
    assert not (model_folder / "README.md").exists()


def test_an_earlier_releases_folder_gets_todays_code_and_keeps_its_card(hub, unchecked):
    old = Path(__file__).parents[1] / "fixtures" / "format_4" / "default"
    publish(model=old, repo=REPO)
    files = hub.repos["model", REPO].files
    assert files["requirements.txt"].splitlines()[1:] == [b"torch>=2.5", b"transformers>=4.51.3"]
    assert b"as a copy of fac_bert.model.blocks" in files["blocks_fac_bert.py"]
    card = (old / "README.md").read_text(encoding="utf-8")
    assert files["README.md"].decode() == card.replace("FOLDER_OR_REPO_ID", REPO)
    assert json.loads(files["training.json"]) == json.loads((old / "training.json").read_bytes())
    assert answers(REPO) == answers(old)


def test_code_that_is_not_this_releases_is_not_published(hub, unchecked, folder):
    (folder / "words_fac_bert.py").write_text("# An earlier release's.")
    publish(model=folder, repo=REPO)
    assert b"def split(" in hub.repos["model", REPO].files["words_fac_bert.py"]


def test_a_folder_that_needs_this_project_is_not_uploaded(hub, folder):
    (folder / "decoding_fac_bert.py").unlink()
    with pytest.raises(FacBertError, match="doesn't load without fac-bert"):
        publish(model=folder, repo=REPO)
    assert hub.requests == []


@pytest.mark.parametrize(
    ("pattern", "status", "said", "message"),
    [
        ("create", 401, "Invalid credentials", "doesn't accept the token"),
        ("commit", 403, "Forbidden", "refused to write to the model"),
        ("create.*space", 402, "Payment required", "plan doesn't allow the Space"),
        ("create.*space", 403, "This needs a PRO subscription.", "plan doesn't allow the Space"),
        ("^/lfs/", 0, "", "Check the connection. It is safe"),
        ("commit", 0, "", "Check the connection. It is safe"),
        ("commit", 500, "Oops", r"didn't take the model .*Oops"),
    ],
)
def test_a_failure_is_explained_and_a_second_run_finishes(
    hub, model_folder, unchecked, pattern, status, said, message
):
    hub.faults[pattern] = status, said
    with pytest.raises(FacBertError, match=message):
        publish(model=model_folder, repo=REPO, space=SPACE)
    assert all(not repo.files or repo.files.keys() >= WHOLE for repo in hub.repos.values())
    hub.faults.clear()
    publish(model=model_folder, repo=REPO, space=SPACE)
    assert hub.repos["model", REPO].files.keys() >= WHOLE
    assert "app.py" in hub.repos["space", SPACE].files


def test_mistakes_are_refused_before_any_request(hub, model_folder, monkeypatch):
    with pytest.raises(FacBertError, match="Give OWNER/NAME"):
        publish(model=model_folder, repo="floods")
    with pytest.raises(FacBertError, match="phase 1 only"):
        publish(model=model_folder / "phase1", repo=REPO)
    monkeypatch.delenv("HF_TOKEN")
    with pytest.raises(FacBertError, match="no Hugging Face token"):
        publish(model=model_folder, repo=REPO)
    assert hub.requests == []


def test_nothing_becomes_public_unasked(hub, model_folder, unchecked):
    repo = hub.repos["model", REPO] = Repo(private=False)
    with pytest.raises(FacBertError, match="is public"):
        publish(model=model_folder, repo=REPO)
    assert repo.files == {}
    repo.private = True
    publish(model=model_folder, repo=REPO, public=True)
    assert not repo.private


def test_an_earlier_models_files_go_and_others_stay(hub, exported_folder, tmp_path):
    repo = hub.repos["model", REPO] = Repo(
        True, [{"model.safetensors": b"old", "LICENSE": b"mine"}]
    )
    publish(model=shutil.copytree(exported_folder, tmp_path / "export"), repo=REPO)
    assert sorted(repo.files) == [
        "LICENSE",
        "README.md",
        "config.json",
        "model.onnx",
        "tokenizer.json",
    ]
    assert answers(REPO) == answers(exported_folder)
