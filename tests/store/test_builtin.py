"""The built-in model's machinery, with a tiny encoder in place of the download."""

import hashlib
import json
import shutil
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import onnx
import pytest
import torch
from huggingface_hub import ModelCard, cached_assets_path
from safetensors.torch import load_file
from transformers import pipeline

import fac_bert
from fac_bert import FacBertError
from fac_bert.corpora.builtin.invented import invented_posts
from fac_bert.corpora.builtin.post import CLASSES, Post
from fac_bert.inference import backends
from fac_bert.inference.export.run import export
from fac_bert.inference.onnx_backend import OnnxBackend
from fac_bert.inference.torch_backend import TorchBackend
from fac_bert.store import locating
from fac_bert.store.builtin import cache
from fac_bert.store.builtin import encoder as download
from fac_bert.store.card.audit_section import END, START
from fac_bert.store.naming import MODEL_HASH, model_hash
from fac_bert.training.builtin import mixture, rounds, run
from tests import toy
from tests.hub.conftest import hub  # noqa: F401

TEXTS = ["two people trapped near the market", "lovely pizza today"]
SHIPPED = locating.PACK
REAL_DOWNLOAD = download._download


def use_cache(patch, folder):
    for module in (cache, download):
        patch.setattr(module, "cached_assets_path", partial(cached_assets_path, assets_dir=folder))


def stand_in_posts():
    for number, text in enumerate(toy.varied_texts(90)):
        if number % 3:
            event = ("kerala_floods_2018", mixture.VALIDATION_EVENTS[0])[number % 9 == 1]
            post = Post(f"Kerala {text}", "idrisi", event, str(number), CLASSES["damage"])
            yield post.with_answers({"places": [(0, 6)]})
        else:
            yield Post(text, "crisislex", "x", str(number), possible_labels=(*CLASSES.values(),))


@pytest.fixture(scope="module")
def built(tmp_path_factory, encoder):
    """`train builtin`, whose pack then stands in for the package's."""
    folder, downloads = tmp_path_factory.mktemp("builtin"), []
    hashes = {f.name: hashlib.sha256(f.read_bytes()).hexdigest() for f in encoder.iterdir()}
    english = [post for post in invented_posts() if post.group == "en"][::40]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            download,
            "_download",
            lambda _, name, part: downloads.append(name) or shutil.copyfile(encoder / name, part),
        )
        patch.setattr(run, "ENCODER", download.Encoder("demo/tiny", "main", hashes))
        patch.setattr(rounds, "ADAPTER_RANK", 4)  # All rounds' stay below the tiny encoder's width.
        patch.setattr(run, "COMPOSED_POSTS", 40)
        patch.setattr(mixture, "open_posts", stand_in_posts)
        patch.setattr(mixture, "invented_posts", lambda: english)
        use_cache(patch, folder / "cache")
        fac_bert.train("builtin", out=folder / "trained", epochs=1, learning_rate=3e-3)
        patch.setattr(locating, "PACK", folder / "trained" / "pack")
        yield SimpleNamespace(trained=folder / "trained", downloads=downloads)


@pytest.fixture
def empty_cache(built, monkeypatch, tmp_path):
    use_cache(monkeypatch, tmp_path / "cache")
    return tmp_path / "cache"


def test_the_shipped_weights_are_small_and_have_all_the_heads():
    config = json.loads((SHIPPED / "config.json").read_bytes())
    assert 0 < sum(path.stat().st_size for path in SHIPPED.iterdir()) <= 15_000_000
    assert sorted(config["id2label"].values()) == sorted(CLASSES.values())
    assert config["finders"] == ["call", "needs", "places", "addresses", "names", "details"]
    assert json.loads((SHIPPED / "encoder.json").read_bytes()) == download.ENCODER._asdict()


def test_the_shipped_graph_was_made_from_the_shipped_config():
    notes = onnx.load(SHIPPED / "empty_graph.onnx").metadata_props
    assert {note.key: note.value for note in notes}[MODEL_HASH] == model_hash(SHIPPED)


def test_without_torch_it_gives_the_answers_of_the_export_that_torch_makes(built, tmp_path):
    export("builtin", tmp_path, int8=True)
    texts = toy.varied_texts(60)
    ours, theirs = (fac_bert.classify(texts, model=each) for each in ("builtin", tmp_path))
    assert [row | {"classified_by": ""} for row in ours] == [
        row | {"classified_by": ""} for row in theirs
    ]


def test_with_a_gpu_it_runs_in_torch(built, monkeypatch):
    monkeypatch.setattr(backends.shutil, "which", lambda name: name)
    assert isinstance(backends.open_backend("builtin"), OnnxBackend)  # The driver is not enough.
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert isinstance(backends.open_backend("builtin"), TorchBackend)


def test_put_together_it_is_the_model_that_was_trained(built, encoder):
    trained, whole = map(
        fac_bert.FacBertModel.from_pretrained, (built.trained, fac_bert.builtin_folder())
    )
    for name, weights in whole.state_dict().items():
        assert weights.allclose(trained.state_dict()[name], atol=2e-3, rtol=2e-3), name
    fresh = fac_bert.FacBertModel.from_encoder(encoder, labels=["a", "b"]).encoder.state_dict()
    moved = {
        name for name, each in trained.encoder.state_dict().items() if not each.equal(fresh[name])
    }
    assert moved
    assert not [name for name in moved if "embeddings" in name or not name.endswith("weight")]


def test_a_stopped_run_goes_on_to_the_same_weights(built, monkeypatch, tmp_path):
    train_round, titles = rounds.train_round, []

    def stopping(*arguments):
        titles.append(arguments[-1])
        if len(titles) == 3:
            raise KeyboardInterrupt
        return train_round(*arguments)

    monkeypatch.setattr(rounds, "train_round", stopping)
    flags = {"out": tmp_path, "epochs": 1, "learning_rate": 3e-3}
    with pytest.raises(KeyboardInterrupt):
        fac_bert.train("builtin", **flags)
    with pytest.raises(FacBertError, match="a stopped run with other posts or flags"):
        fac_bert.train("builtin", **flags | {"epochs": 2})
    fac_bert.train("builtin", **flags)
    assert [title.split()[1] for title in titles] == ["1", "2", "3", "3"]
    for name in ("adapter_model.safetensors", "heads.safetensors"):
        resumed, whole = (load_file(each / "pack" / name) for each in (tmp_path, built.trained))
        torch.testing.assert_close(resumed, whole, atol=1e-3, rtol=0)
    assert not (tmp_path / "unfinished-model").exists()


def test_it_is_the_default_and_is_set_up_once(built, command):
    rows = fac_bert.classify(TEXTS)
    built.downloads.clear()
    status, output, errors = command("classify", "--text", TEXTS[0])
    assert (status, errors, built.downloads) == (0, "", [])
    assert rows[0]["predicted_label"] in output
    assert "urgency" in output


def test_the_stock_pipeline_takes_its_folder(built):
    classifier = pipeline(
        "text-classification", model=str(fac_bert.builtin_folder()), trust_remote_code=True
    )
    for result, row in zip(classifier(TEXTS), fac_bert.classify(TEXTS), strict=True):
        assert result["urgency"] == pytest.approx(row["urgency"], abs=0.05)


def test_its_card_gives_each_sources_terms(built):
    card = ModelCard.load(fac_bert.builtin_folder() / "README.md")
    assert (card.data.license, card.data.base_model) == ("cc-by-4.0", "demo/tiny")
    for words in ("its classes are HumAID's", "MIT", "Munro", "against model-labelled rationales"):
        assert words in card.text


def test_other_commands_take_it_by_name(built, command, posts_file, tmp_path):
    rows = [row | {"label": toy.HUMAID[row["label"]]} for row in toy.posts(30)]
    labelled = toy.write_jsonl(tmp_path / "labelled.jsonl", rows)
    for arguments in (
        ["evaluate", labelled, "--model", "builtin"],
        ["export", "--model", "builtin", "--out", tmp_path / "export"],
        ["suggest", posts_file, "--count", 5, "--out", tmp_path / "sheet.csv"],
        ["train", labelled, "--init-from", "builtin", "--epochs", 1, "--out", tmp_path / "mine"],
    ):
        status, _, errors = command(*arguments)
        assert status == 0, errors
    assert "urgency" in fac_bert.classify(TEXTS, model=tmp_path / "mine")[0]
    assert isinstance(backends.open_backend(tmp_path / "mine"), OnnxBackend)
    with (tmp_path / "mine" / "config.json").open("a") as config:
        config.write(" ")  # Its export is now of another model.
    assert isinstance(backends.open_backend(tmp_path / "mine"), TorchBackend)


def test_the_shipped_verdicts_are_those_of_its_card():
    card = (Path(__file__).parents[2] / "model_cards" / "builtin.md").read_text(encoding="utf-8")
    assert f"{START}{(SHIPPED / 'audit.md').read_text(encoding='utf-8')}{END}" in card


def test_it_is_published_with_todays_code_and_verdicts(empty_cache, hub, command):  # noqa: F811
    cached = fac_bert.builtin_folder()
    for name in ("README.md", "blocks_fac_bert.py"):
        (cached / name).write_text("# Written by fac-bert, in an earlier release.")
    (locating.PACK / "audit.md").write_text("It passed 1 of 2 tests.\n")
    flags = ["--repo", "demo/builtin", "--space", "demo/app"]
    status, _, errors = command("publish", "--model", "builtin", *flags)
    assert status == 0, errors
    files = hub.repos["model", "demo/builtin"].files
    assert b"class BlockEncoder" in files["blocks_fac_bert.py"]
    card = ModelCard(files["README.md"].decode())
    assert (card.data.license, card.data.base_model) == ("cc-by-4.0", "demo/tiny")
    for words in ('model="demo/builtin"', "It passed 1 of 2 tests.", "Munro", "validation posts"):
        assert words in card.text
    assert b'"demo/builtin"' in hub.repos["space", "demo/app"].files["app.py"]
    rows = fac_bert.classify(TEXTS, model="demo/builtin")
    for row, expected in zip(rows, fac_bert.classify(TEXTS, model=cached), strict=True):
        assert row | {"classified_by": None} == expected | {"classified_by": None}
    assert "urgency" in rows[0]


def test_a_folder_named_builtin_wins(built, model_folder, tmp_path, monkeypatch):
    shutil.copytree(model_folder, tmp_path / "builtin")
    monkeypatch.chdir(tmp_path)
    assert fac_bert.classify(TEXTS)[0]["predicted_label"] == "rescue"


def test_offline_it_says_how_to_bring_it(empty_cache, monkeypatch):
    monkeypatch.setattr(download, "_download", REAL_DOWNLOAD)
    with pytest.raises(FacBertError, match=r"`fac-bert pack --out FILE`.*`fac-bert unpack FILE`"):
        fac_bert.classify(TEXTS)


def test_an_encoder_that_fails_its_hash_is_not_used(empty_cache, monkeypatch):
    monkeypatch.setattr(download, "_download", lambda _, __, part: part.write_text("a login page"))
    with pytest.raises(FacBertError, match="fails its checksum"):
        fac_bert.builtin_folder()
    assert not list(empty_cache.rglob("*.safetensors"))


@pytest.mark.parametrize(
    "name",
    [
        *(
            f"{backends.BUILTIN_EXPORT}/{name}"
            for name in ("model.onnx", "config.json", "checksums.json")
        ),
        "model/model.safetensors",
    ],
)
def test_a_changed_byte_in_the_cache_is_noticed_and_mended(
    built, monkeypatch, tmp_path, caplog, name
):
    expected, ready = fac_bert.classify(TEXTS), fac_bert.builtin_folder().parent
    use_cache(monkeypatch, shutil.copytree(ready.parents[2], tmp_path / "cache"))
    path = fac_bert.builtin_folder().parent / name
    damaged = bytearray(whole := path.read_bytes())
    damaged[len(damaged) * 3 // 4] ^= 1
    path.write_bytes(damaged)
    fac_bert.builtin_folder()
    assert fac_bert.classify(TEXTS) == expected
    assert path.read_bytes() == whole
    assert caplog.text.count("is damaged, so it is made again") == 1


def test_commands_that_start_at_once_make_it_once(empty_cache):
    made = []

    def make(folder):
        made.append(folder)
        (folder / "weights").write_text("half")
        time.sleep(0.2)  # The others have found it missing by now.
        (folder / "weights").write_text("whole")

    def read(_):
        return (cache.cached("form", make) / "weights").read_text()

    for times in (1, 2):
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(read, range(4))) == ["whole"] * 4
        assert len(made) == times
        (cache.cached("form", make) / "weights").write_text("damaged")


def test_its_design_cannot_be_changed_by_flags(tmp_path):
    with pytest.raises(FacBertError, match="Leave out --encoder"):
        fac_bert.train("builtin", out=tmp_path, encoder="demo/other")
