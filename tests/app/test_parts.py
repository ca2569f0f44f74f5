"""What needs no browser."""

import json
import shutil
from pathlib import Path

import pytest

from fac_bert.app.correcting.retraining import drop_new_model, keep_new_model, retrain
from fac_bert.app.correcting.sheet import Sheet, is_held_out
from fac_bert.app.correcting.workspace import Workspace
from fac_bert.app.models import ModelInUse
from fac_bert.app.reporting.desk import Desk, Labelled, Settings
from fac_bert.app.reporting.making import Making
from fac_bert.app.reporting.names import joint_stem, stem_of
from fac_bert.app.reporting.uploads import Upload
from fac_bert.app.wording import without_flags
from fac_bert.store.locating import read_labels
from tests import toy


@pytest.fixture
def workspace(model_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("FAC_BERT_CORRECTIONS", str(tmp_path))
    return Workspace(model_folder)


def test_corrections_and_a_kept_model_survive_a_restart(workspace, model_folder, paper_folder):
    texts = [' =1+1, "x"\r\nroad gone 😢 ', "'=quoted", "007", "N/A", "#tag #sos"]
    posts = [Labelled(text, "=new class", [(1, 3)]) for text in texts]
    for post in posts:
        Sheet(workspace).save(post._replace(label="roads"), "rescue")
        Sheet(workspace).save(post, "rescue")
    shutil.copytree(paper_folder, workspace.new_model)
    keep_new_model(ModelInUse(model_folder, workspace.kept_model), workspace)
    shutil.copytree(model_folder, workspace.new_model)
    drop_new_model(workspace)

    again = Workspace(model_folder)
    assert list(Sheet(again).corrections().values()) == posts
    assert not again.new_model.exists()
    config = Path(ModelInUse(model_folder, again.kept_model).source, "config.json")
    assert config.read_bytes() == (paper_folder / "config.json").read_bytes()
    assert Sheet(Workspace(paper_folder)).rows() == []


def test_a_post_stays_on_its_side_and_takes_its_copies_along(workspace):
    sheet, held = Sheet(workspace), "five of us are on the roof at the old mill"
    for text in ("one", "two", "three", held, f"RT {held}", "four"):
        sheet.save(Labelled(text, "rescue", []), "rescue")
    sheet.forget("one")
    assert [row["text"] for row in sheet.rows() if is_held_out(row)] == [held, f"RT {held}"]


def test_other_files_get_other_names():
    names = ["flood.14.03.csv", "flood.15.03.csv", "flood.15.03.xlsx"]
    a, b, c = uploads = [Upload(Path(name)) for name in names]
    assert len({stem_of(upload, uploads) for upload in uploads}) == 3
    assert len({joint_stem(each) for each in ([a], [b], [a, b], [a, c])}) == 4


@pytest.mark.parametrize(
    ("name", "content", "column"),
    [
        ("a.csv", "n,said\n1,road gone\n2,help\n", "said"),
        ("a.jsonl", json.dumps({"n": 1, "record": {"said": "road gone"}}), "record.said"),
        ("a.json", json.dumps({"items": [{"n": 1, "said": "road gone"}]}), "said"),
    ],
)
def test_a_text_that_is_not_found_can_be_chosen(tmp_path, model_folder, name, content, column):
    (tmp_path / name).write_text(content)
    desk = Desk()
    desk.add(tmp_path / name)
    (upload,) = desk.uploads
    assert "“Text column”" in without_flags(upload.problem)
    assert column in upload.columns
    upload.choose("text_column", column)
    making = Making(desk, ModelInUse(model_folder), tmp_path)
    list(making.progress())
    assert "road gone" in desk.report.page.read_text()
    assert "--" not in making.notes()


def test_one_files_time_column_is_not_taken_for_anothers(tmp_path, model_folder):
    desk = Desk()
    for column in ("sent", "heard"):
        path = tmp_path / f"{column}.csv"
        path.write_text(f"text,sent,heard\n{column},2031-03-04 09:00,2031-03-05 10:00\n")
        desk.add(path)
        desk.uploads[-1].choose("time_column", column)
    list(Making(desk, ModelInUse(model_folder), tmp_path).progress())
    assert "4 Mar 2031, 09:00 to 5 Mar, 10:00" in desk.report.page.read_text()


def test_work_that_a_change_overtakes_is_not_offered(tmp_path, model_folder):
    (tmp_path / "a.txt").write_text("road gone")
    desk = Desk()
    desk.add(tmp_path / "a.txt")
    for _ in Making(desk, ModelInUse(model_folder), tmp_path).progress():
        desk.changed()
    assert desk.report is None


def test_new_since_is_never_read_as_a_file(tmp_path, model_folder):
    (tmp_path / "a.txt").write_text("road gone")
    desk = Desk(settings=Settings(since_time=str(tmp_path / "a.txt")))
    desk.add(tmp_path / "a.txt")
    making = Making(desk, ModelInUse(model_folder), tmp_path)
    list(making.progress())
    assert "as in 2031-03-14 18:00" in making.notes()


def test_retraining_on_mostly_new_classes_keeps_the_models_own(workspace, model_folder):
    for label, words in {"boats": "boat ready", "needs": "need tarps"}.items():
        for filler in toy.FILLERS:
            Sheet(workspace).save(Labelled(f"{words} {filler}", label, []), "rescue")
    retrain(ModelInUse(model_folder), workspace, lambda *_: None)
    assert read_labels(workspace.new_model) == ["boats", "irrelevant", "needs", "rescue", "roads"]
