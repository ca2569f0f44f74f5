"""`report --results`: what it writes reads back, and what it compares with only grows."""

import json
import shutil

import openpyxl
import pytest

import fac_bert
from fac_bert.corpora.files import read_file
from fac_bert.formats.writers import EXTENSIONS
from fac_bert.platforms.columns import ReadOptions
from fac_bert.report import run
from fac_bert.report.timeline import spelled
from tests import toy
from tests.report.pages import cards, copies, embedded

FINDERS = toy.FIXTURES / "format_4" / "finders"
A = [
    {"text": "two people trapped near the market", "date": "04/03/2031 08:00", "author": "ana"},
    {"text": "road collapsed at the school", "date": "13/03/2031 08:00", "author": "bo"},
]
B = [
    {"id": 41, "message": "family stranded under the roof", "date": "03/06/2031 09:00"},
    {"id": 42, "message": "...", "date": "03/15/2031 09:00"},
]


@pytest.fixture
def page(command, tmp_path):
    def page(*arguments):
        status, _, errors = command("report", *arguments, "--out", tmp_path / "r.html")
        assert status == 0, errors
        return (tmp_path / "r.html").read_text(encoding="utf-8")

    return page


def shown(html):
    """Without where each post's row is."""
    lines = cards(html)
    for wording in (wording for card in lines for wording in card.wordings):
        wording.posts[:] = [copy._replace(source=0, row=0) for copy in wording.posts]
    kinds = embedded(html)["kinds"]
    for card in lines:
        card.wordings[:] = [each._replace(kind=kinds[each.kind]) for each in card.wordings]
    return [card._replace(kind=kinds[card.kind]) for card in lines]


def rows_of(path):
    return read_file(path, ReadOptions()).rows


@pytest.mark.parametrize("extension", EXTENSIONS)
@pytest.mark.parametrize("how", ["report", "classify", "update", "since"])
def test_results_of_unlike_files_give_the_same_page(page, saved, tmp_path, extension, how):
    a, b, kept = saved(A, "a.csv"), saved(B, "b.csv"), tmp_path / f"kept{extension}"
    flags = ["--model", FINDERS, "--results", kept]
    expected = page(a, b, *flags[: 4 if how == "report" else 2])
    if how == "classify":
        fac_bert.classify([a, b], model=FINDERS, out=kept)
    elif how == "update":
        for file in (a, b):
            fac_bert.classify(file, model=FINDERS, out=kept, update=True)
    elif how == "since":
        page(a, *flags)
        page(b, *flags, "--since", kept)
    assert shown(page(kept)) == shown(expected)
    days = sorted(spelled(copy.minute).partition(",")[0] for copy in copies(expected))
    assert days == ["13 Mar", "15 Mar", "4 Mar", "6 Mar"]


def test_the_order_and_the_column_that_flags_gave_are_kept(page, saved, tmp_path):
    posts = saved([{"text": "road collapsed", "Fecha": "04/03/2031 08:00"}], "a.csv")
    flags = ["--time-column", "fecha", "--date-order", "month-first", "--model", FINDERS]
    page(posts, *flags, "--results", tmp_path / "kept.csv")
    assert [spelled(copy.minute) for copy in copies(page(tmp_path / "kept.csv"))] == [
        "3 Apr, 08:00"
    ]


def test_results_say_which_languages_their_model_knows(page, tmp_path):
    model = shutil.copytree(FINDERS, tmp_path / "mine")
    config = json.loads((model / "config.json").read_bytes()) | {"languages": ["es"]}
    (model / "config.json").write_text(json.dumps(config))
    spanish = "necesitamos agua y comida para las familias que siguen en la escuela del pueblo"
    fac_bert.classify([spanish], model=model, out=tmp_path / "kept.csv")
    assert [card.language for card in cards(page(tmp_path / "kept.csv"))] == [None]
    fac_bert.classify([spanish], model=FINDERS, out=tmp_path / "kept.csv")
    assert [card.language for card in cards(page(tmp_path / "kept.csv"))] == ["es"]


@pytest.mark.parametrize("as_since", [True, False])
def test_results_that_a_report_reads_only_grow(page, saved, tmp_path, as_since):
    flags = ["--model", FINDERS, "--results", kept := tmp_path / "kept.xlsx"]
    page(saved(A, "a.csv"), *flags)
    book = openpyxl.load_workbook(kept, rich_text=True)
    book.create_sheet("crews")["A1"] = "boat 2"
    book.save(kept)
    later = saved([A[1], A[1] | {"author": "cy"}], "b.csv")
    page(later, *["--since"] * as_since, kept, *flags)
    assert [row["author"] for row in rows_of(kept)] == ["ana", "bo", "cy"]
    assert openpyxl.load_workbook(kept)["crews"]["A1"].value == "boat 2"


def test_a_report_that_fails_leaves_its_posts_new(page, saved, tmp_path, monkeypatch):
    flags = ["--model", FINDERS, "--results", kept := tmp_path / "kept.csv"]
    page(saved(A[1:], "a.csv"), *flags)
    before, later = kept.read_bytes(), [saved(A, "b.csv"), *flags, "--since", kept]
    with monkeypatch.context() as patch:
        patch.setattr(run, "render_page", None)
        with pytest.raises(TypeError):
            page(*later)
    assert kept.read_bytes() == before
    assert sum(copy.is_new for copy in copies(page(*later))) == 1


def test_a_users_own_classified_by_stays_theirs(page, tmp_path):
    out, rows = tmp_path / "out.csv", [row | {"classified_by": "Ana"} for row in A]
    fac_bert.classify(rows[1:], model=FINDERS, out=out)
    fac_bert.classify(A, model=FINDERS, out=out, update=True)
    assert [row["classified_by"] for row in rows_of(out)] == ["Ana", ""]
    assert {row["model_classified_by"][:8] for row in rows_of(out)} == {"finders@"}
    assert len(copies(page(out))) == 2


def test_a_call_that_was_typed_below_the_results_is_kept_and_reported(page, tmp_path):
    fac_bert.classify(A[:1], model=FINDERS, out=(out := tmp_path / "out.csv"))
    out.write_bytes(out.read_bytes() + b"family stranded,,radio")
    fac_bert.classify(A, model=FINDERS, out=out, update=True)
    lines = cards(page(out, "--model", FINDERS))
    found = {card.wordings[0].text: bool(card.wordings[0].spans) for card in lines}
    assert found == dict.fromkeys([A[0]["text"], A[1]["text"], "family stranded"], True)


def test_results_that_a_report_has_added_to_can_still_be_updated(page, saved, tmp_path, fast_model):
    fac_bert.classify(A[:1], model=fast_model, out=(out := tmp_path / "out.csv"))
    page(saved(A, "a.csv"), "--model", fast_model, "--since", out, "--results", out)
    fac_bert.classify([*A, {"text": "road gone"}], model=fast_model, out=out, update=True)
    assert len(rows_of(out)) == 3
