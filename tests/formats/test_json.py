import gzip
import json

import pytest

from fac_bert import FacBertError
from fac_bert.corpora.files import read_file
from fac_bert.platforms.columns import ReadOptions

ROWS = [{"id": 1900000000000000001, "text": "roof gone"}, {"id": None, "text": "café shut"}]


def lines(*values):
    return "".join(json.dumps(value) + "\n" for value in values)


@pytest.fixture
def read(tmp_path):
    def read(content, name="posts.json", **options):
        pack = gzip.compress if name.endswith(".gz") else bytes
        (tmp_path / name).write_bytes(pack(content.encode()))
        return read_file(tmp_path / name, ReadOptions(**options))

    return read


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.json", "\ufeff" + json.dumps(ROWS, indent=2)),
        ("a.json.gz", json.dumps(ROWS)),
        ("a.json", json.dumps({"message": "ok", "tags": ["flood"], "result": {"posts": ROWS}})),
        ("a.json", json.dumps({"data": ROWS})),
        ("a.json", json.dumps({"id": 7, "content": "Flood export", "posts": ROWS})),
        ("a.json", lines(*ROWS)),
        ("a.json", lines({"posts": ROWS[:1]}, {"posts": ROWS[1:]})),
        ("a.json", json.dumps(ROWS[:1]) + json.dumps(ROWS[1:])),
        ("a.json", "\n".join(json.dumps(row, indent=2) for row in ROWS)),
        ("a.json", json.dumps([{"posts": []}, {"posts": ROWS[:1]}, {"posts": ROWS[1:]}])),
        ("a.json", lines(*ROWS).replace("\n", "\r")),
        ("a.ndjson", lines(*ROWS)),
        ("a.jsonl", lines(*ROWS).replace("\n", "\r")),
        ("a.jsonl", json.dumps(ROWS)),
        ("a.jsonl", json.dumps(ROWS, indent=2)),
        ("a.jsonl", lines(ROWS[:1], ROWS[1:])),
        ("a.jsonl", lines({"posts": []}, {"posts": ROWS[:1]}, {"posts": ROWS[1:]})),
        ("a.jsonl", "\n".join(json.dumps(row, indent=2) for row in ROWS)),
        ("a.js", f"var posts =\n{json.dumps(ROWS)};\n"),
        ("a.txt", lines(*ROWS)),
    ],
    ids=lambda value: value[:12],
)
def test_json_in_any_usual_shape_gives_the_same_rows(read, name, content):
    assert read(content, name).rows == ROWS


def test_several_arrays_of_posts_need_a_choice(read):
    content = json.dumps({"train": ROWS, "test": ROWS[1:]})
    with pytest.raises(FacBertError, match=r"several arrays.*train, test.*--split"):
        read(content)
    assert read(content, split="test").rows == ROWS[1:]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (" ", "is empty"),
        ('[{"text": "a"},\n{"text": ', "not JSON.*line 2"),
        ('[{"text": "a"}, 5]', "item 2: 5 is not a post"),
        ('"help"', "not an array of posts"),
        ('{"posts": [{"body_en": "a"}]}', r"found: body_en"),
        ('[{"data": {"text": "a"}, "annotations": [5]}]', "item 1: not as Label Studio"),
    ],
)
def test_doubtful_json_is_refused(read, content, message):
    with pytest.raises(FacBertError, match=message):
        read(content).texts(None)


@pytest.mark.parametrize("name", ["a.json", "a.jsonl"])
def test_depth_is_read_up_to_its_limit(read, name):
    def nested(levels):
        return '{"text": "a", "more": ' + "[" * (levels - 1) + "]" * (levels - 1) + "}"

    assert read(nested(100), name).texts(None) == ["a"]
    with pytest.raises(FacBertError, match="at most 100 levels"):
        read(nested(101), name)


@pytest.mark.parametrize("column", ["full_text", "Text", "content", "message"])
def test_a_posts_hashtags_and_replies_are_not_read_in_its_place(read, column):
    tags = {"entities": {"hashtags": [{"text": "flood"}]}}
    posts = [{"id": n, column: "roof gone #flood"} | tags for n in range(2)]
    assert read(lines(*posts)).rows == posts


@pytest.mark.parametrize(
    "content",
    [
        lines(*[{"remark": "roof gone", "tags": ["flood"]}] * 2),
        json.dumps({"columns": ["id", "text"], "data": [[1, "roof gone"]]}),
    ],
)
def test_tags_and_column_names_are_not_taken_for_posts(read, content):
    with pytest.raises(FacBertError, match="--text-column"):
        read(content).texts(None)


@pytest.mark.parametrize("wrapper", [{"flood": ["a"]}, {"tags": ["b"], "tweets": ["a"]}])
def test_a_wrapped_array_of_strings_is_posts(read, wrapper):
    assert read(json.dumps(wrapper)).texts(None) == ["a"]


def test_an_empty_last_page_is_no_post(read):
    assert read(lines({"posts": ROWS, "next": 2}, {"posts": [], "next": None})).rows == ROWS


def test_a_table_saved_as_text_may_have_a_title(read):
    table = read("Flood posts\t\n\t\nid\ttext\n1\troof gone\n", "a.txt")
    assert table.rows == [{"id": "1", "text": "roof gone"}]
