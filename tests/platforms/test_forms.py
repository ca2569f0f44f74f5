"""The points, repeat groups and further questions of KoboToolbox, Ushahidi and HXL."""

import io
import json
from pathlib import Path

import pytest
from openpyxl import Workbook

from fac_bert.corpora.files import read_file
from fac_bert.platforms.columns import ReadOptions
from tests.platforms.exports import BRIDGE, KILLED, TRAPPED, parsed

FORMS = Path(__file__).parent / "forms"
ROOF, MILL, FAR = (45.123412, 15.234523), (45.141907, 15.201188), (45.181266, 15.310745)
FOOTBRIDGE = "Bridge down\n\nThe footbridge at the mill has collapsed"
BAKERY = "Boat needed\n\nFour people are trapped on the bakery roof"
OXYGEN = "My father needs oxygen and the power is out"
SAMPLES = {
    "kobo_api_geolocation.json": [
        ("The house is flooded and we need a boat for four people", ROOF),
        ("An old man is trapped in the mill and needs a doctor", MILL),
        ("We have had no bread for two days", None),
    ],
    "kobo_api_same_words_two_points.json": [
        ("We are trapped on the roof, please send a boat", ROOF),
        ("We are trapped on the roof, please send a boat", FAR),
        ("We need drinking water for twelve people", (45.160071, 15.290082)),
    ],
    "kobo_api_repeat_group.json": [
        (
            "The ground floor is wet but we are staying\n\nShe is unconscious and needs an "
            "ambulance now\n\nHe has a deep cut on his leg",
            None,
        ),
        ("We moved to the neighbours across the road\n\nHe is still trapped in the cellar", None),
    ],
    "kobo_question_called_message.csv": [
        (
            "The roof fell in and two children are under it\n\nWe need a rescue team and an "
            "ambulance\n\nThank you",
            None,
        ),
        (
            "The river came into the house last night\n\nDrinking water and dry clothes for five",
            None,
        ),
    ],
    "ushahidi_second_location.csv": [(FOOTBRIDGE, (45.160071, 15.290082)), (BAKERY, ROOF)],
    "ushahidi_two_surveys.csv": [
        (FOOTBRIDGE, None),
        ("Four people are trapped on the bakery roof, send a boat", None),
        (OXYGEN, None),
    ],
    "ushahidi_v5_posts.json": [
        (BAKERY, ROOF),
        (f"Request\n\nFrom the east bank\n\n{OXYGEN}", MILL),
    ],
    "hxl_geo_tags.csv": [
        ("Six people are trapped in the school and need a boat", ROOF),
        ("We need drinking water for thirty people", FAR),
        ("A woman is hurt and needs an ambulance\n\nKarlovac", None),
    ],
}
SENT = {"_id": 1, "_submission_time": "2031-02-14T09:00:00"}


def said(table):
    return [(post.text, post.position) for post in parsed(table)]


def workbook(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("name", SAMPLES)
def test_a_form_gives_all_its_words_and_its_point(name):
    table = read_file(FORMS / name, ReadOptions())
    assert said(table) == SAMPLES[name]
    assert table.cells("post_latitude") == [point and point[0] for _, point in SAMPLES[name]]


@pytest.mark.parametrize("extension", ["csv", "xlsx", "parquet"])
def test_results_keep_the_points(extension, command, model_folder, tmp_path):
    name, out = "kobo_api_geolocation.json", tmp_path / f"results.{extension}"
    assert command("classify", FORMS / name, "--model", model_folder, "--out", out)[0] == 0
    assert said(read_file(out, ReadOptions())) == SAMPLES[name]


def test_a_note_counts_the_answers_that_are_no_part_of_the_text(read, caplog):
    read((FORMS / "kobo_api_repeat_group.json").read_bytes())
    assert "part of the text: 'people/name' (3)" in caplog.text


def test_a_repeat_inside_a_repeat_gives_its_words_and_its_point(read):
    people = [{"homes/people/what": TRAPPED, "homes/people/at": "45.123412 15.234523 0 5"}]
    homes = {"homes": [{"homes/people": people}], "_geolocation": [None, None]}
    assert said(read([SENT | homes])) == [(TRAPPED, ROOF)]


def test_a_flag_may_name_a_question_of_a_repeat(read):
    people = [{"people/what": TRAPPED}, {"people/what": KILLED}]
    table = read([SENT | {"what": BRIDGE, "people": people}], text_column="people/what")
    assert table.texts("people/what") == [f"{TRAPPED}\n\n{KILLED}"]


def test_a_question_called_text_hides_no_other(read):
    table = read([SENT | {"what": TRAPPED, "text": "Thanks"}])
    assert table.texts(None) == [f"{TRAPPED}\n\nThanks"]
    assert table.cells("original_text") == ["Thanks"]


def test_a_label_that_was_added_to_a_form_is_no_answer(read):
    table = read([SENT | {"message": TRAPPED, "label": "Requests or urgent needs"}])
    assert table.texts(None) == [TRAPPED]


@pytest.mark.parametrize("id_", ["_submission__id", "_unknown"])
@pytest.mark.parametrize("split", [None, "Form"])
def test_a_workbooks_repeats_go_back_to_their_submissions(read, caplog, id_, split):
    linked = ["_index", "_parent_table_name", "_parent_index", id_]
    content = workbook(
        Form=[
            ["What?", *SENT, "_index"],
            [BRIDGE, 71, "2031-02-14", 1],
            [None, 72, "2031-02-14", 2],
        ],
        homes=[["Message", *linked], [TRAPPED, 1, "Form", 2, 72]],
        people=[["Problem", "At", *linked], [KILLED, "45.123412 15.234523 0 5", 1, "homes", 1, 72]],
    )
    table = read(content, "a.xlsx", split=split)
    assert said(table) == [(BRIDGE, None), (f"{TRAPPED}\n\n{KILLED}", ROOF)]
    assert table.cells("post_id") == ["71", "72"]
    assert "WARNING" not in caplog.text


def test_a_repeat_whose_submission_was_deleted_is_kept(read, caplog):
    content = workbook(
        Form=[["What?", *SENT, "_index"], [BRIDGE, 71, "2031-02-14", 1]],
        people=[["Problem", "_parent_index", "_submission__id"], [TRAPPED, 1, 70]],
        Notes=[["Ask Ann"]],
    )
    table = read(content, "a.xlsx")
    assert (table.texts(None), table.cells("post_id")) == ([BRIDGE, TRAPPED], ["71", "70"])
    assert "1 row(s) of people have no submission" in caplog.text
    assert "and not Notes" in caplog.text
    assert read(content, "a.xlsx", split="people", text_column="Problem").texts("Problem") == [
        TRAPPED
    ]


def test_ushahidis_long_field_is_read_however_short_its_answer(read):
    page = json.loads((FORMS / "ushahidi_v5_posts.json").read_text(encoding="utf-8"))
    fields = page["results"][1]["post_content"][0]["fields"]
    fields[2]["value"]["value"] = "Oxygen"
    fields.append({"label": "Kind", "input": "select", "value": {"value": "One of the choices"}})
    fields.append({"label": "Categories", "input": "tags", "value": [{"id": 1, "tag": "Aid"}]})
    assert read(page).texts(None)[1] == "Request\n\nFrom the east bank\n\nOxygen"


def test_ushahidis_older_api_gives_its_values(read):
    report = {"id": 7, "form": {"id": 1}, "title": "Update", "content": BRIDGE, "post_date": None}
    values = {"a1": [{"lon": ROOF[1], "lat": ROOF[0]}], "b2": [TRAPPED], "c3": [4]}
    found = said(read([report | {"values": values}]))
    assert found == [(f"Update\n\n{BRIDGE}\n\n{TRAPPED}", ROOF)]


@pytest.mark.parametrize(
    ("tags", "cells", "more", "point"),
    [
        ("#geo +lon;#geo +lat", "15,234523;45,123412", "", ROOF),
        ("#geo+coord;#loc", "45.123412, 15.234523;Brodina", "", ROOF),
        ("#adm1+name;#loc", "Orvane;Brodina", "\n\nBrodina, Orvane", None),
        ("#adm2+code;#loc+type", "Karlovac;camp", "", None),
        ("#adm2;#loc", "HR0412;Depot", "", None),
    ],
)
def test_tags_give_a_point_or_else_a_place(read, tags, cells, more, point):
    table = read(f"Text;A;B\n#description;{tags}\n{TRAPPED};{cells}\n", "a.csv")
    assert said(table) == [(TRAPPED + more, point)]


def test_a_column_called_message_hides_no_description(read):
    table = read(f"Report,Message\n#description,#x_note\n{TRAPPED},Thanks\n", "a.csv")
    assert table.texts(None) == [f"Thanks\n\n{TRAPPED}"]
