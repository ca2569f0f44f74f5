"""A chat with media, through the real engines. The first run downloads the model for speech.

The screenshot and the voice note are of invented pleas. The voice is Piper's en_US-ljspeech, which
learned from recordings in the public domain.
"""

import subprocess
import sys
import zipfile
from pathlib import Path

from tests import toy

MEDIA = Path(__file__).with_name("media")
FILES = {"IMG-20310214-WA0001.jpg": "screenshot.jpg", "PTT-20310214-WA0002.opus": "voice.opus"}
CHAT = """\
14/02/2031, 09:00 - Ana: We are trapped upstairs with my mother, please send a boat
14/02/2031, 09:01 - Ana: location: https://maps.google.com/?q=45.123412,15.234523
14/02/2031, 09:05 - Bo: IMG-20310214-WA0001.jpg (file attached)
14/02/2031, 09:09 - Cy: PTT-20310214-WA0002.opus (file attached)
14/02/2031, 09:12 - Dee: Good morning everyone
"""


def test_one_command_gives_cases_from_a_pin_a_screenshot_and_a_voice_note(tmp_path):
    with zipfile.ZipFile(tmp_path / "chat.zip", "w") as archive:
        archive.writestr("WhatsApp Chat with Flood.txt", CHAT)
        for name, own in FILES.items():
            archive.write(MEDIA / own, name)
    command = ["report", "chat.zip", "--out", "report.html", "--cases", "cases.jsonl"]
    subprocess.run([sys.executable, "-m", "fac_bert", *command], cwd=tmp_path, check=True)

    cases = sorted(toy.read_jsonl(tmp_path / "cases.jsonl"), key=lambda case: case["first_at"])
    told = [(case["first_at"][11:16], case["possible"], case["machine_read"]) for case in cases]
    assert told == [("09:00", False, False), ("09:05", False, True), ("09:09", False, True)]
    typed, shown, spoken = cases
    assert (typed["latitude"], typed["longitude"]) == (45.123412, 15.234523)
    assert (shown["address"], shown["phones"]) == ("48 Willow Street", ["202-555-0147"])
    assert (spoken["address"], spoken["people"]) == ("42 Maple Street", 3)
