import json
import shutil

import pytest

from fac_bert import FacBertError
from fac_bert.report.urgency import priority_scores, urgent_weights


def test_urgent_classes_are_preset_unless_named():
    labels = ["Requests or urgent needs", "not_humanitarian", "roads"]
    assert urgent_weights(labels, None) == {"Requests or urgent needs": 1}
    assert urgent_weights(labels, ["ROADS", "roads"]) == {"roads": 1}
    with pytest.raises(FacBertError, match="--urgent is 'boats'"):
        urgent_weights(labels, ["boats"])


def test_a_model_of_priorities_ranks_by_its_highest_classes(model_folder, tmp_path):
    with pytest.raises(FacBertError, match="are not priorities"):
        priority_scores(model_folder, ["road collapsed"])
    folder = shutil.copytree(model_folder, tmp_path / "priority")
    config = json.loads((folder / "config.json").read_text())
    config["id2label"] = {"0": "Low", "1": "Critical", "2": "High"}
    (folder / "config.json").write_text(json.dumps(config))
    texts = ["lovely pizza", "road collapsed", "two people trapped", ""]
    low, high, critical, unread = priority_scores(folder, texts)
    assert 0 <= low < high < critical <= 1
    assert unread is None
