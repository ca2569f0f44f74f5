import json
import shutil
import subprocess
import sys

import onnx
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import MPNetConfig, MPNetModel

import fac_bert
from fac_bert import FacBertError, FacBertModel
from fac_bert.inference.export import graph, run
from fac_bert.inference.export.run import export
from fac_bert.inference.export.vocabulary import standalone_tokenizer
from fac_bert.inference.onnx_backend import ExportedTokenizer
from fac_bert.model.blocks import BlockEncoder
from tests import toy
from tests.fixtures.make import TEXTS

POSTS = [*TEXTS, *(row["text"] for row in toy.posts(150, seed=5))]


def answers(model):
    return [row | {"classified_by": None} for row in fac_bert.classify(POSTS, model=model)]


def approximately(rows):
    return [row | {"confidence": pytest.approx(row["confidence"], abs=1e-4)} for row in rows]


@pytest.mark.parametrize("name", ["format_2/default", "format_1/paper", "format_3/student"])
def test_an_export_gives_its_models_labels_and_spans(tmp_path, name):
    export(toy.FIXTURES / name, tmp_path)
    assert answers(tmp_path) == approximately(answers(toy.FIXTURES / name))
    assert sorted(p.name for p in tmp_path.iterdir()) == [
        "README.md",
        "config.json",
        "model.onnx",
        "tokenizer.json",
    ]


def test_int8_has_8_bit_weights_and_nearly_the_same_results(command, model_folder, tmp_path):
    assert command("export", "--model", model_folder, "--out", tmp_path, "--int8")[0] == 0
    saved = onnx.load(tmp_path / "model.onnx").graph
    assert {"MatMulIntegerToFloat", "Attention"} <= {node.op_type for node in saved.node}
    assert not [node for node in saved.node if "/attention/self/Softmax" in node.name]
    [embeddings] = (t for t in saved.initializer if t.name.endswith("word_embeddings.weight_int8"))
    assert embeddings.data_type == onnx.TensorProto.INT8
    expected, found = (fac_bert.classify(POSTS, model=each) for each in (model_folder, tmp_path))
    for column in ("predicted_label", "rationale_spans"):
        same = sum(a[column] == b[column] for a, b in zip(expected, found, strict=True))
        assert same >= 0.95 * len(POSTS)


@pytest.mark.parametrize("version", [2, 4])
@pytest.mark.parametrize("name", ["finders", "student"])
def test_a_stored_8_bit_export_has_nearly_its_models_results(version, name):
    expected, found = (
        answers(toy.FIXTURES / each / name) for each in ("format_4", f"int8_{version}")
    )
    for column in ("predicted_label", "rationale_spans"):
        same = sum(a[column] == b[column] for a, b in zip(expected, found, strict=True))
        assert same >= 0.95 * len(POSTS)


def test_an_encoder_that_attends_in_its_own_way_is_exported_unfused(tmp_path):
    tokenizer = toy.bert_tokenizer()
    sizes = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    config = MPNetConfig(vocab_size=len(tokenizer), num_hidden_layers=1, **sizes)
    for part in (MPNetModel(config), tokenizer):
        part.save_pretrained(tmp_path / "encoder")
    model = FacBertModel.from_encoder(tmp_path / "encoder", labels=["a", "b"], phase=2)
    model.save_pretrained(tmp_path / "model")
    export(tmp_path / "model", tmp_path / "export", int8=True)
    operators = {node.op_type for node in onnx.load(tmp_path / "export" / "model.onnx").graph.node}
    assert operators & {"MatMulIntegerToFloat", "Attention"} == {"MatMulIntegerToFloat"}


def test_classifying_with_an_export_imports_no_torch(exported_folder, posts_file, tmp_path):
    program = (
        "import sys; from fac_bert.cli.main import main;"
        "sys.exit(main(sys.argv[1:]) or sorted({'torch', 'transformers'} & {*sys.modules}) or 0)"
    )
    arguments = ["classify", posts_file, "--model", exported_folder, "--out", tmp_path / "o.csv"]
    subprocess.run([sys.executable, "-c", program, *arguments], check=True)


def test_an_export_is_evaluated_as_its_model_is(exported_folder, model_folder, posts_file):
    found, expected = (
        fac_bert.evaluate(posts_file, model=m) for m in (exported_folder, model_folder)
    )
    assert found.keys() == expected.keys()
    for name in ("macro_f1", "token_f1", "statuses", "per_class"):
        assert found[name] == expected[name]


@pytest.fixture(scope="module")
def encoders(either_folder):
    model = FacBertModel.from_pretrained(either_folder)
    exported = ExportedTokenizer(*standalone_tokenizer(model.tokenizer))
    return BlockEncoder(model.tokenizer, model.config), BlockEncoder(exported, model.config)


@given(st.text("roadclpse @#<>/w.", max_size=40) | st.text(max_size=20))
def test_the_exported_tokenizer_is_the_models(encoders, text):
    assert encoders[0]([text]).posts() == encoders[1]([text]).posts()


def test_a_graph_that_kept_its_traced_length_is_not_saved(monkeypatch, model_folder, tmp_path):
    forward = graph._Traced.forward

    def fixed_length(self, input_ids, attention_mask, word_ids):
        length = int(input_ids.shape[1])
        return forward(self, input_ids, attention_mask * torch.ones(length).long(), word_ids)

    monkeypatch.setattr(graph._Traced, "forward", fixed_length)
    with pytest.raises(FacBertError, match="fails on other lengths"):
        export(model_folder, tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_graph_with_other_numbers_is_not_saved(monkeypatch, model_folder, tmp_path):
    def write_altered(model, example, path, **options):
        model.tagger.output.bias.data += 0.1
        graph.write_graph(model, example, path, **options)

    monkeypatch.setattr(run, "write_graph", write_altered)
    with pytest.raises(FacBertError, match="doesn't match the model"):
        export(model_folder, tmp_path)


def test_neither_the_model_nor_an_earlier_export_is_replaced_unasked(model_folder, tmp_path):
    model = shutil.copytree(model_folder, tmp_path / "model")
    checkpoint = shutil.copytree(model_folder, model / "checkpoint-5")
    for source in (model, checkpoint):
        with pytest.raises(FacBertError, match="holds the model itself"):
            export(source, model, overwrite=True)
    export(model, tmp_path / "export")
    with pytest.raises(FacBertError, match="pass --overwrite"):
        export(model, tmp_path / "export")
    export(model, tmp_path / "export", int8=True, overwrite=True)
    assert json.loads((tmp_path / "export" / "config.json").read_text())["precision"] == "int8"


@pytest.mark.parametrize("name", ["export", "audit", "distill"])
def test_what_needs_the_model_refuses_an_export(
    command, exported_folder, posts_file, tmp_path, name
):
    data = [] if name == "export" else [posts_file]
    status, _, errors = command(name, *data, "--model", exported_folder, "--out", tmp_path / "out")
    assert status == 1
    assert "is an export" in errors


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("model.onnx", b"pytorch", b"PyTorch", "its model.onnx has changed"),
        ("tokenizer.json", b'"road"', b'"toad"', "its tokenizer.json has changed"),
        ("config.json", b'"rescue"', b'"fescue"', "its config.json has changed"),
        ("config.json", b'"export_version": ', b'"export_version": 9', "Upgrade fac-bert"),
    ],
)
def test_a_damaged_or_newer_export_is_named(exported_folder, tmp_path, name, old, new, message):
    folder = shutil.copytree(exported_folder, tmp_path / "copy")
    (folder / name).write_bytes((folder / name).read_bytes().replace(old, new))
    with pytest.raises(FacBertError, match=message):
        fac_bert.classify(["road collapsed"], model=folder)


def test_an_export_survives_windows_line_ends(exported_folder, tmp_path):
    folder = shutil.copytree(exported_folder, tmp_path / exported_folder.name)
    for path in folder.glob("*.json"):
        path.write_text(path.read_text("utf-8"), "utf-8", newline="\r\n")
    assert fac_bert.classify(TEXTS, model=folder) == fac_bert.classify(TEXTS, model=exported_folder)


def test_an_export_without_checksums_that_cannot_be_loaded_is_named(fast_model, tmp_path):
    folder = shutil.copytree(fast_model, tmp_path / "copy")
    (folder / "model.onnx").write_bytes(b"cut")
    with pytest.raises(FacBertError, match=r"can't be loaded.*Export the model again"):
        fac_bert.classify(["road collapsed"], model=folder)
