import sys

import pytest
from datasets import Dataset
from huggingface_hub import ModelCard

import fac_bert
from fac_bert.hub.publish import publish
from fac_bert.training.launch import launch
from tests import toy
from tests.hub.stand_in import Repo

POSTS = Dataset.from_list(toy.posts(32))


def test_every_way_to_push_gives_what_publish_gives(hub, unchecked, encoder, posts_file, tmp_path):
    out = tmp_path / "run"
    flags = {"data": str(posts_file), "encoder": str(encoder), "num_train_epochs": 1}
    launch(2, flags | {"output_dir": str(out), "push_to_hub": True, "hub_model_id": "demo/script"})
    publish(model=out, repo="demo/publish")
    model = fac_bert.FacBertModel.from_pretrained(out)
    model.push_to_hub("demo/model")
    fac_bert.FacBertPipeline(model).push_to_hub("demo/pipeline")
    model.save_pretrained(tmp_path / "saved", push_to_hub=True, repo_id="demo/saved")

    expected = hub.repos["model", "demo/publish"].files
    assert ModelCard(expected["README.md"].decode()).data.eval_results
    for way in ("script", "model", "pipeline", "saved"):
        assert hub.repos["model", f"demo/{way}"].private
        files = hub.repos["model", f"demo/{way}"].files
        assert files.keys() == expected.keys()
        assert (
            files["README.md"].replace(f"demo/{way}".encode(), b"demo/publish")
            == expected["README.md"]
        )


@pytest.fixture(
    params=["model", "pipeline", "saved model", "saved pipeline", "trainer", "trainer's arguments"]
)
def push(request, model, tmp_path):
    """Each way of pushing to demo/own, as a function of `private`."""

    def by_trainer(settings, **options):
        args = fac_bert.FacBertTrainingArguments(
            str(tmp_path / "run"), use_cpu=True, hub_model_id="demo/own", **settings
        )
        fac_bert.FacBertPhase2Trainer(model, args, train_dataset=POSTS).push_to_hub(**options)

    def pushed(**options):
        pushing = fac_bert.FacBertPipeline(model) if "pipeline" in request.param else model
        if request.param == "trainer":
            by_trainer({}, **options)
        elif request.param == "trainer's arguments":
            by_trainer({"push_to_hub": True, "hub_private_repo": options.get("private")})
        elif request.param.startswith("saved"):
            folder = str(tmp_path / "saved")
            pushing.save_pretrained(folder, push_to_hub=True, repo_id="demo/own", **options)
        else:
            pushing.push_to_hub("demo/own", **options)

    return pushed


@pytest.mark.parametrize(("options", "is_private"), [({}, True), ({"private": False}, False)])
def test_a_new_repository_is_private_unless_asked_otherwise(hub, push, options, is_private):
    push(**options)
    repo = hub.repos["model", "demo/own"]
    assert (repo.private, "model.safetensors" in repo.files) == (is_private, True)


def test_a_public_repository_is_written_to_only_when_asked_and_loses_its_stale_code(hub, push):
    earlier = dict.fromkeys(["dropped_fac_bert.py", "notes.txt", "v1/words_fac_bert.py"], b"old")
    repo = hub.repos["model", "demo/own"] = Repo(private=False, commits=[earlier])
    with pytest.raises((ValueError, fac_bert.FacBertError), match="is public"):
        push()
    assert repo.commits == [earlier]
    push(private=False)
    assert repo.files.keys() & earlier.keys() == {"notes.txt", "v1/words_fac_bert.py"}


@pytest.mark.parametrize("strategy", ["end", "every_save"])
def test_a_trainer_pushes_a_card_and_never_a_pickle(hub, model, tmp_path, strategy):
    args = fac_bert.FacBertTrainingArguments(
        str(tmp_path / "run"),
        num_train_epochs=2,
        use_cpu=True,
        save_strategy="epoch",
        push_to_hub=True,
        hub_model_id="demo/own",
        hub_strategy=strategy,
    )
    trainer = fac_bert.FacBertPhase2Trainer(model, args, train_dataset=POSTS)
    trainer.train()
    trainer.push_to_hub()
    repo = hub.repos["model", "demo/own"]
    assert ModelCard(repo.files["README.md"].decode()).data.widget
    assert "handler.py" in repo.files
    for files in repo.commits[1:]:
        assert "modeling_fac_bert.py" in files
        assert not [name for name in files if name.endswith((".bin", ".pt", ".pth"))]


def test_a_model_with_no_card_gets_a_tagged_one_and_a_users_readme_stays(hub, model, tmp_path):
    model.companions = None
    model.push_to_hub("demo/bare", tags="floods", private=True)
    repo = hub.repos["model", "demo/bare"]
    assert repo.private
    assert ModelCard(repo.files["README.md"].decode()).data.tags == ["floods"]

    (notes := tmp_path / "mine" / "README.md").parent.mkdir()
    notes.write_text("My notes")
    options = {"push_to_hub": True, "repo_id": "demo/variant", "variant": "small"}
    model.save_pretrained(notes.parent, state_dict=model.state_dict(), **options)
    sent = hub.repos["model", "demo/variant"].files["model.small.safetensors"]
    assert sent == (notes.parent / "model.small.safetensors").read_bytes()
    assert notes.read_text() == "My notes"


def test_the_evaluator_of_evaluate_takes_the_pipeline(model):
    from evaluate import evaluator

    classifier = fac_bert.FacBertPipeline(model)
    assert isinstance(classifier("road collapsed"), list)
    assert not isinstance(classifier, str)
    assert not hasattr(sys.modules["transformers"], "TFPreTrainedModel")  # Not until it is used.
    data = Dataset.from_dict(
        {"text": ["road collapsed", "lovely pizza"], "label": ["roads", "rescue"]}
    )
    scores = evaluator("text-classification").compute(classifier, data, metric=fac_bert.MacroF1())
    assert scores["macro_f1"] == 0.5
