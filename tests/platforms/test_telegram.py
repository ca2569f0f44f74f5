import json
from pathlib import Path

CHATS = Path(__file__).parent / "chats"


def test_a_checklist_is_its_title_and_items(read):
    chat = json.loads((CHATS / "telegram_checklist.json").read_bytes())
    text = (
        "Needed tonight at the school shelter\n\nInsulin for two people\n\n"
        "Drinking water for forty\n\nBaby formula"
    )
    assert read(chat).texts(None)[0] == text
    checklist = chat["messages"][0]["todo_list"]
    checklist["title"] = ["Needed ", {"type": "bold", "text": "tonight"}, " at the school shelter"]
    checklist["answers"][2]["text"] = [{"type": "italic", "text": "Baby"}, " formula"]
    assert read(chat).texts(None)[0] == text


def test_a_hidden_link_that_is_no_exact_spot_is_added_to_the_text(read):
    export = (CHATS / "telegram_hidden_map_link.json").read_text("utf-8")
    words = "Three children are stuck in the attic, we are here, please hurry"
    assert read(export).texts(None) == [words, "The bus times are on this page"]
    short = "https://maps.app.goo.gl/abc"
    table = read(export.replace("https://maps.google.com/?q=45.131502,15.244871", short))
    assert table.texts(None)[0] == f"{words}\n\n{short}"
    assert "post_latitude" not in table.columns
