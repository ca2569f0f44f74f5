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
