"""Pictures and recordings whose bytes are their words, and an engine that reads those."""

import threading
import zipfile

from fac_bert.event.jobs import transcribing
from fac_bert.formats.media.errors import NotInstalledError, UnreadableError

SHOT, VOICE = "IMG-20310214-WA0001.jpg", "PTT-20310214-WA0002.opus"
TYPED = "two people trapped near the market"
FILES = {SHOT: "family stranded at 4 Elm St", VOICE: "road collapsed at the school"}
CHAT = f"""\
14/02/2031, 09:00 - Ana: {SHOT} (file attached)
please share
14/02/2031, 09:01 - Bo: {VOICE} (file attached)
14/02/2031, 09:02 - Cy: {TYPED}
"""
CHAT_WITHOUT_MEDIA = f"""\
14/02/2031, 09:00 - Ana: <Media omitted>
please share
14/02/2031, 09:01 - Bo: <Media omitted>
14/02/2031, 09:02 - Cy: {TYPED}
"""
TEXTS = [f"please share\n\n{FILES[SHOT]}", FILES[VOICE], TYPED]


class StandIn:
    def __init__(self, monkeypatch):
        self.is_installed, self.files, self.before_each = True, [], lambda: None
        self.may_go_on = threading.Event()
        self.may_go_on.set()
        for kind in transcribing.ENGINES:
            monkeypatch.setitem(transcribing.ENGINES, kind, self)

    def check(self):
        if not self.is_installed:
            raise NotInstalledError("run `pip install a-reader`.")

    def read(self, content):
        self.before_each()
        assert self.may_go_on.wait(60)
        self.files.append(content.decode())
        if content == b"damaged":
            raise UnreadableError("it is damaged.")
        return content.decode()


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def chat_zip(folder):
    return zipped(folder / "chat.zip", {"WhatsApp Chat with Flood.txt": CHAT} | FILES)
