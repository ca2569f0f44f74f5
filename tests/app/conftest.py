import pytest
from playwright.sync_api import expect

from tests.app.desks import Desks


@pytest.fixture
def desks(tmp_path, monkeypatch):
    for name in ("FAC_BERT_TOKEN", "FAC_BERT_HOOK_SECRET", "FAC_BERT_TWILIO_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("FAC_BERT_EVENTS", str(tmp_path / "events"))
    monkeypatch.chdir(tmp_path)
    expect.set_options(timeout=20_000)  # For a busy machine.
    made = Desks(tmp_path / "flood.sqlite")
    yield made
    made.stop()
    expect.set_options(timeout=None)
