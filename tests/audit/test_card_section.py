import pytest

from fac_bert.model.folder import MARK
from fac_bert.store.card.audit_section import NOT_AUDITED, add_verdicts


def report(posts, verdicts, sentence, trust="yes"):
    checks = [
        {"question": f"Test {n}?", "verdict": verdict, "figure": 1, "needs": "at least", "bar": 1}
        for n, verdict in enumerate(verdicts)
    ]
    return {
        "posts": {"audited": posts},
        "settings": {"quick": False},
        "verdicts": checks,
        "conclusion": {"trust": trust, "sentence": sentence},
    }


@pytest.mark.parametrize(
    ("later", "kept"),
    [
        (report(199, ["pass", "pass"], "Later."), "Earlier."),
        (report(900, ["pass"], "Later."), "Earlier."),
        (report(900, ["pass", "undefined"], "Later."), "Earlier."),
        (report(900, ["pass", "pass"], "Later.", "undefined"), "Earlier."),
        (report(200, ["fail", "fail"], "Later.", "no"), "Later."),
    ],
)
def test_a_weaker_audit_never_replaces_a_stronger(tmp_path, later, kept):
    card = tmp_path / "README.md"
    card.write_text(f"{MARK}\n{NOT_AUDITED}")
    add_verdicts(tmp_path, report(200, ["pass", "pass"], "Earlier."))
    add_verdicts(tmp_path, later)
    assert [each for each in ("Earlier.", "Later.") if each in card.read_text()] == [kept]
