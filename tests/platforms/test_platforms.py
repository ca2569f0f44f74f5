import html
import json
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from fac_bert.corpora.files import read_file
from fac_bert.formats.writers import write_table
from fac_bert.platforms.columns import ReadOptions
from fac_bert.platforms.mastodon import html_to_text
from fac_bert.platforms.reading import open_posts

STATUS = {"id": "7", "account": {"acct": "ann_demo"}, "spoiler_text": "", "reblog": None}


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
    stream = open_posts(path, ReadOptions(), None, [radio])
    assert stream.whole().rows == [{"heard": "roof gone", "text": "roof gone"}]
