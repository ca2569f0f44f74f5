import csv
import gc
import hashlib
import os
import shutil
import sys
from functools import cache
from pathlib import Path

# Before the libraries are imported, and inherited by every process that a test starts.
os.environ["HF_HUB_OFFLINE"] = "1"
os.environ["CUDA_VISIBLE_DEVICES"] = ""
os.environ["OMP_NUM_THREADS"] = "1"  # Tiny models are slower on several threads.
os.environ.pop("FAC_BERT_DATA", None)

import pytest
from hypothesis import settings

import fac_bert
from fac_bert.cli.main import main
from fac_bert.corpora import named
from fac_bert.inference.labelling import Labeller
from tests import toy

pytest_plugins = ["tests.browser"]
# `make test-gpu` and `make test-builtin` run those without this file, which hides what they need.
collect_ignore = ["gpu", "shipped"]

STORED = Path(__file__).parent / "fixtures" / "format_1"

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=150
)
settings.load_profile("seeded")

# Started first, so that no worker is left with one of them while the other has finished.
SLOW_FILES = (
    "test_paper.py",
    "test_ray.py",
    "test_scripts.py",
    "test_tutorial.py",
    "test_desk_page.py",
)


def pytest_collection_modifyitems(items):
    items.sort(key=lambda item: item.path.name not in SLOW_FILES)


@pytest.fixture(scope="module", autouse=True)
def _short_garbage_collections():
    """Each training collects garbage, which would walk every object of the imported libraries."""
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session")
def encoder(tmp_path_factory):
    return toy.save_encoder(tmp_path_factory.mktemp("encoder"))


@pytest.fixture(scope="session")
def posts_file(tmp_path_factory):
    return toy.write_jsonl(tmp_path_factory.mktemp("data") / "posts.jsonl", toy.posts(240))


@pytest.fixture(scope="session")
def trained_by(tmp_path_factory, posts_file):
    """The folder of a model trained now by a recipe. The paper's has BERTweet's tokenizer."""

    @cache  # pytest keeps one value of a fixture with parameters, and would train for each file.
    def train(recipe):
        folder, kind = tmp_path_factory.mktemp(recipe), "bertweet" if recipe == "paper" else "bert"
        encoder = toy.save_encoder(tmp_path_factory.mktemp(kind), kind)
        options = {"recipe": recipe, "rationale_budget": 0.5, "learning_rate": 3e-3, "epochs": 12}
        fac_bert.train(posts_file, out=folder, encoder=encoder, **options)
        return folder

    return train


@pytest.fixture(scope="session", params=["default", "paper"])
def trained_folder(request, trained_by):
    return trained_by(request.param)


# Tests of exact labels and spans use the stored models, whose weights don't vary with the CPU.
@pytest.fixture(scope="session")
def model_folder(tmp_path_factory):
    return shutil.copytree(STORED / "default", tmp_path_factory.mktemp("stored") / "default")


@pytest.fixture(scope="session")
def paper_folder(tmp_path_factory):
    return shutil.copytree(STORED / "paper", tmp_path_factory.mktemp("stored") / "paper")


@pytest.fixture(scope="session", params=["model_folder", "paper_folder"])
def either_folder(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def model(model_folder):
    return fac_bert.FacBertModel.from_pretrained(model_folder)


@pytest.fixture(scope="session")
def classifier(model_folder):
    return fac_bert.FacBertPipeline(fac_bert.FacBertModel.from_pretrained(model_folder))


@pytest.fixture(scope="session")
def other_python():
    """Runs a saved model's own code. `make test-lowest-model` names one with old libraries."""
    return os.environ.get("FAC_BERT_OTHER_PYTHON", sys.executable)


@pytest.fixture
def command(capsys):
    """Runs `fac-bert` in this process, and returns its exit status, output and errors."""

    def run(*arguments):
        capsys.readouterr()
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def exported_folder(tmp_path_factory, model_folder):
    folder = tmp_path_factory.mktemp("export")
    assert main(["export", "--model", str(model_folder), "--out", str(folder)]) == 0
    return folder


@pytest.fixture
def general_data(tmp_path, monkeypatch):
    """Invented posts under the names of the general model's five files."""
    monkeypatch.setenv("FAC_BERT_DATA", str(tmp_path))
    for seed, name in enumerate(["nequake", "thagupit", *named.GENERAL_EVENTS]):
        labels, download = (toy.CRISIS_NLP if seed < 2 else toy.HUMAID), named.DOWNLOADS[name]
        rows = [["tweet_text", "class_label", "rationale"]] + [
            [row["text"], labels[row["label"]], row["rationale"][0] * (seed < 2)]
            for row in toy.posts(60, seed)
            if row["label"] in labels
        ]
        path = tmp_path / download.file_name
        with path.open("w", newline="") as file:
            csv.writer(file, delimiter="," if seed < 2 else "\t").writerows(rows)
        sha256 = hashlib.sha256(path.read_bytes()).hexdigest()
        monkeypatch.setitem(named.DOWNLOADS, name, download._replace(sha256=sha256))
    return tmp_path


@pytest.fixture
def labelled_texts(monkeypatch):
    """Every text that reaches the model."""
    seen, start = [], Labeller._start
    monkeypatch.setattr(Labeller, "_start", lambda s, t, p: seen.extend(t) or start(s, t, p))
    return seen


@pytest.fixture(scope="session")
def fast_model():
    """A stored export, which a new process opens without torch."""
    return toy.FIXTURES / "format_3" / "export"


@pytest.fixture
def media_engine(monkeypatch):
    from tests.media import StandIn

    return StandIn(monkeypatch)
