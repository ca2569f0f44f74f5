import html
import json
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fac_bert.corpora.files import read_file
from fac_bert.formats.writers import write_table
from fac_bert.platforms.columns import ReadOptions
from fac_bert.platforms.mastodon import html_to_text
from fac_bert.platforms.reading import PLATFORMS, open_posts

ANN, BEN = {"id": "1", "username": "ann_demo"}, {"id": "2", "username": "ben_demo"}
ORIGINAL = {"id": "10", "author_id": "2", "text": "levee giving way at the mill"}
RETWEET = {
    "id": "1900000000000000001",
    "author_id": "1",
    "text": "RT @ben_demo: levee giv…",
    "referenced_tweets": [{"type": "retweeted", "id": "10"}],
}
LONG = {"id": "12", "author_id": "2", "text": "we need…", "note_tweet": {"text": "we need tarps"}}
QUOTE = {"id": "13", "text": "so sad", "referenced_tweets": [{"type": "quoted", "id": "10"}]}
INCLUDES = {"users": [ANN, BEN], "tweets": [ORIGINAL]}
STATUS = {"id": "7", "account": {"acct": "ann_demo"}, "spoiler_text": "", "reblog": None}


def lines(*values):
    return "".join(json.dumps(value) + "\n" for value in values)


@pytest.fixture
def read(tmp_path):
    def read(content, name="posts.json"):
        (tmp_path / name).write_text(content, encoding="utf-8")
        return read_file(tmp_path / name, ReadOptions())

    return read


@pytest.mark.parametrize("name", ["a.jsonl", "a.json"])
def test_twarcs_pages_give_a_row_for_each_tweet_with_its_whole_text(read, name):
    content = lines(
        {"meta": {"result_count": 0}, "__twarc": {}},
        {"data": [RETWEET, QUOTE], "includes": INCLUDES, "__twarc": {}},
        {"data": LONG, "includes": INCLUDES, "__twarc": {}},
    )
    assert [(r["id"], r.get("author"), r["text"]) for r in read(content, name).rows] == [
        ("1900000000000000001", ANN, "RT @ben_demo: levee giving way at the mill"),
        ("13", None, "so sad"),
        ("12", BEN, "we need tarps"),
    ]


def test_twarcs_flat_rows_change_only_in_their_cut_text(read):
    flat = RETWEET | {"author": ANN, "referenced_tweets": [{"type": "retweeted"} | ORIGINAL]}
    whole = flat | {"text": "RT @ben_demo: levee giving way at the mill"}
    assert read(lines(flat, RETWEET, whole), "a.jsonl").rows == [whole, RETWEET, whole]


def test_a_status_is_read_as_a_person_sees_it(read, tmp_path):
    content = (
        '<p>depth &lt;b&gt;2m &amp; rising<br />at <a href="#">#<span>Mill</span></a></p><p><a>'
        '<span class="invisible">https://</span><span>example.org/a</span></a></p>'
        "<ul><li>tarps</li><li>water</li></ul>"
    )
    warned = STATUS | {"content": "<p>two hurt</p>", "spoiler_text": "injury <3"}
    statuses = [STATUS | {"content": content}, STATUS | {"content": "", "reblog": warned}]
    table = read(json.dumps({"accounts": [], "statuses": statuses, "hashtags": [{"name": "a"}]}))
    assert table.texts(None) == [
        "depth <b>2m & rising\nat #Mill\n\nhttps://example.org/a\n\ntarps\nwater",
        "injury <3\n\ntwo hurt",
    ]
    write_table(table, tmp_path / "again.jsonl")
    assert read_file(tmp_path / "again.jsonl", ReadOptions()).rows == table.rows


@given(st.text("a <>&;#![-/\"'🌊"))
def test_escaped_text_comes_out_of_html_as_it_went_in(text):
    assert html_to_text(f"<p>{html.escape(text)}</p>") == text.strip()


def test_a_new_platform_needs_only_its_own_module(tmp_path):
    radio = SimpleNamespace(
        NAME="Radio",
        recognises=lambda example: "call_sign" in example,
        rows=lambda log: [call | {"text": call["heard"]} for call in log["calls"]],
    )
    path = tmp_path / "log.json"
    path.write_text(json.dumps({"call_sign": "A1", "calls": [{"heard": "roof gone"}]}))
    stream = open_posts(path, ReadOptions(), None, [*PLATFORMS, radio])
    assert stream.whole().rows == [{"heard": "roof gone", "text": "roof gone"}]
