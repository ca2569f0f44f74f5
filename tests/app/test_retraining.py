"""Retraining shows its effect first, and can be undone."""

from playwright.sync_api import expect

import fac_bert
from fac_bert.cli.main import build_parser
from tests import toy
from tests.app.desks import eventually

FINDERS = toy.FIXTURES / "format_5" / "finders"


def test_a_new_model_is_used_only_when_asked_and_going_back_deletes_nothing(
    desks, page, monkeypatch
):
    fac_bert.classify(list(dict.fromkeys(toy.varied_texts(40))), model=FINDERS, out=desks.path)
    desk = desks.start()
    desk.settle()
    original = desk.ask("GET", "/api/model").json()["name"]

    def models():
        query = "SELECT DISTINCT classified_by FROM answers"
        return [n for (n,) in desk.office.desk.keeper.do(lambda e: [*e.database.execute(query)])]

    # In this process, which has imported the libraries already.
    monkeypatch.setattr(desk.office.commands, "run", run_here)
    page.goto(desk.link)
    page.get_by_role("button", name="Model").click()
    page.get_by_role("button", name="Retrain").click()
    expect(page.locator("#model .problem")).to_contain_text("12")
    for shown in desk.office.desk.screen.all()[:16]:
        desk.decide(f"P{shown.id}", label="boats" if "trapped" in shown.line.lead.text else "roads")
        desk.decide(f"P{shown.id}", call=shown.id % 2 == 0)
    page.get_by_role("button", name="Retrain").click()
    expect(page.locator("#model-changes")).to_contain_text(
        "would get another class", timeout=120_000
    )
    assert models() == [original]

    for _ in range(2):
        page.get_by_role("button", name="Use the new model").click()
        eventually(lambda: original not in models())
        page.get_by_role("button", name="Go back").click()
        eventually(lambda: models() == [original])
    assert page.errors == []


def run_here(name, *arguments):
    flags = vars(build_parser().parse_args([name, *map(str, arguments)]))
    flags.pop("run")(**flags)
