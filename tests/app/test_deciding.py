"""Decisions, as a program makes them."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from fac_bert import FacBertError
from fac_bert.event.file.event import Event
from fac_bert.report.run import write_report
from tests.app.desks import CHATTER, ELM, ELM_AGAIN, MILL, VILLAGE, eventually
from tests.report.invented import whole

JACMEL = pytest.approx((18.23, -72.53), abs=0.02)


def reported(desk, **options):
    out = desk.path.with_suffix(".jsonl")
    write_report(desk.path, out=desk.path.with_suffix(".html"), cases=out, **options)
    return {case["id"]: case for case in map(json.loads, out.read_bytes().splitlines())}


def spot(case):
    return case["latitude"], case["longitude"]


def test_of_two_who_take_a_case_at_once_one_gets_it_and_the_other_is_told_who(desks):
    desk = desks.start(ELM, MILL)
    tokens = {name: desk.invite(name)["token"] for name in ("Ana", "Bo", "Cy")}
    asked = {"status": "taken", "version": desk.cases()["C1"]["version"], "by": "Mallory"}

    def take(token):
        return desk.ask("POST", "/api/cases/C1/decisions", token, json=asked)

    with ThreadPoolExecutor() as pool:
        answers = dict(zip(tokens, pool.map(take, tokens.values()), strict=True))
    [winner] = [name for name, answer in answers.items() if answer.status_code == 200]
    assert desk.cases()["C1"]["taken_by"] == winner
    for name in answers.keys() - {winner}:
        assert answers[name].status_code == 409
        assert answers[name].json()["detail"] == f"{winner} has taken C1."
        desk.decide("C1", 409, tokens[name], status="taken")  # Also with no version.
    assert list(desk.cases()) == ["C2", "C1"]


def test_a_case_is_not_closed_on_a_version_that_lacks_its_last_post(desks):
    desk = desks.start(ELM)
    seen = desk.cases()["C1"]["version"]
    desk.add(ELM_AGAIN)
    now = desk.decide("C1", 409, status="done", version=seen)["case"]
    assert (now["status"], now["post_ids"]) == ("open", ["p1", "p2"])
    assert desk.decide("c1", status="done", version=now["version"])["status"] == "done"


@pytest.mark.parametrize(
    "decision",
    [
        {"status": "done", "note": "boat 2"},
        {"call": False},
        {"needs": [], "people": 0, "address": "7 Oak Lane", "label": "boats", "place": "Hinche"},
        {"position": [18.3, -72.6]},
        {"merge": "C3"},
        {"split": ["p2"]},
    ],
)
def test_every_decision_changes_the_cases_outlasts_a_restart_and_can_be_undone(desks, decision):
    def cases(found):
        changing = ("version", "history", "taken_by")
        return {
            n: {k: v for k, v in case.items() if k not in changing} for n, case in found.items()
        }

    desk = desks.start(ELM, ELM_AGAIN, MILL)
    before = cases(desk.cases())
    desk.decide("C1", by="Eve", **decision)
    assert cases(after := desk.cases()) != before
    assert cases(reported(desk)) == cases(after)
    desk.stop()
    assert desk.start().cases() == after
    history = desk.undo_last("C1")["history"]
    assert cases(desk.cases()) == before
    assert [(step["by"], step["is_undone"]) for step in history] == [
        *[("Eve", True)] * (len(history) - 1),
        ("Owner", False),
    ]


def test_after_a_merge_the_old_id_still_finds_the_case_and_later_posts_join_it(desks):
    desk = desks.start(MILL, ELM)
    assert desk.decide("C2", merge="C1")["id"] == "C1"
    desk.add(ELM_AGAIN)
    case = desk.decide("C2", status="taken")
    assert (case["id"], sorted(case["post_ids"])) == ("C1", ["p1", "p2", "p3"])


def test_a_household_that_is_split_off_a_finished_case_is_open_and_keeps_its_sender(desks):
    desk = desks.start(ELM, ELM_AGAIN)
    desk.decide("C1", status="done")
    desk.decide("C1", split=["p2"])
    desk.add(whole("Please [hurry], he is cold", by="dee", at=25))
    found = {name: (case["status"], case["post_ids"]) for name, case in desk.cases().items()}
    assert found == {"C1": ("done", ["p1"]), "C2": ("open", ["p2", "p3"])}


def test_a_correction_outranks_the_model_but_hides_nothing_that_comes_later(desks):
    desk = desks.start(ELM)
    case = desk.decide("C1", people=2, needs=["medical"], address="14 Elm St, Léogâne")
    assert (case["people"], case["needs"], case["town"]) == (2, ["medical"], "Léogâne")
    desk.add(whole("Now ~6~ [need {food|food}] at «4 Elm St, <Jacmel>»", people=6, at=30))
    [case] = desk.cases().values()
    assert (case["people"], case["needs"]) == (6, ["medical", "food"])
    assert case["address"] == "14 Elm St, Léogâne"  # To repeat the old one is nothing new.


@pytest.mark.parametrize("meant", [{"place": "Jacmel"}, {"position": [18.231, -72.531]}])
def test_a_corrected_name_holds_for_every_post_that_has_it(desks, meant):
    desk = desks.start(VILLAGE, whole("[Trapped] in <ti corven> by the well", at=1), MILL)
    assert desk.cases()["C2"]["precision"] == "none"
    desk.decide("C1", instead_of="Ti Corven", **meant)
    desk.add(whole("A boy is [hurt] in <Ti Corven>", at=50))
    for cases in (desk.cases(), reported(desk)):
        assert [spot(cases[name]) == JACMEL for name in sorted(cases)] == [True, True, False, True]
    desk.undo_last("C1")
    assert [desk.cases()[name]["precision"] for name in ("C1", "C2", "C4")] == ["none"] * 3


def test_a_shared_report_has_nothing_that_was_typed_or_pinned_at_the_desk(desks):
    desk = desks.start(ELM, VILLAGE)
    typed = {"note": "ask for Zelda", "address": "77 Secret Row", "people": 8, "label": "Zelda"}
    desk.decide("C1", by="Quentin", status="taken", position=[18.2468, -72.5791], **typed)
    desk.decide("C2", instead_of="Ti Corven", position=[18.3579, -72.6913])
    cases = reported(desk, redact=True)
    assert (cases["C1"]["status"], cases["C1"]["people"]) == ("taken", 8)
    shared = desk.path.with_suffix(".html").read_text("utf-8") + json.dumps(cases)
    private = ["Zelda", "Secret Row", "Quentin", "18.2468", "18.247", "18.357", "18.358"]
    assert [each for each in private if each in shared] == []


def test_any_post_can_be_made_a_call_and_no_call_drops_out_of_sight(desks):
    desk = desks.start(CHATTER, ELM)
    assert desk.decide("P1", call=True)["id"] == "C1"
    desk.decide("C2", call=False)
    desk.add(whole(f"RT @ana: {ELM['text']}", at=40))
    found = {name: (case["possible"], case["status"]) for name, case in desk.cases().items()}
    assert found == {"C1": (False, "open"), "C2": (True, "dismissed")}
    case = desk.decide("C2", call=True)
    assert (case["possible"], case["status"]) == (False, "open")


def test_only_not_a_call_teaches_that_it_is_none_and_learning_can_be_turned_off(desks):
    def word(number):
        return "".join("bcdfghklmn"[int(digit)] + "a" for digit in f"{number:02}")

    raffles = [whole(f"[Help win the raffle {word(n)}]", 0.55, at=n) for n in range(26)]
    pleas = [whole(f"[Trapped under rubble {word(n)}]", 0.8, at=n) for n in range(25)]
    desk = desks.start(*raffles, *pleas)
    for number in range(1, 26):
        desk.decide(f"C{number}", status="done" if number % 2 else "dismissed")
        desk.decide(f"C{26 + number}", status="taken")
    desk.settle()
    assert not desk.cases()["C26"]["possible"]
    for number in range(1, 26):
        desk.decide(f"C{number}", call=False)
    for learns in (True, False, True):
        desk.ask("POST", "/api/model", json={"learns": learns})
        desk.settle()
        for cases in (desk.cases(), reported(desk)):
            assert (cases["C26"]["possible"], cases["C26"]["status"]) == (learns, "open")


@pytest.mark.parametrize(
    ("case", "decision", "status", "words"),
    [
        ("C9", {"status": "done"}, 404, "no case C9"),
        ("C3", {"status": "done"}, 404, "no case C3"),
        ("C1", {}, 422, "nothing was decided"),
        ("C1", {"status": "finished"}, 422, "check status"),
        ("C1", {"stauts": "done"}, 422, "check stauts"),
        ("C1", {"position": [95, 0]}, 422, "check position"),
        ("C1", {"place": "Xqzzy", "status": "done"}, 422, "no town called Xqzzy"),
        ("C1", {"highlight": [[2, 900]]}, 422, "doesn't fit"),
        ("C1", {"merge": "C1"}, 422, "itself"),
        ("C1", {"split": ["p1"]}, 422, "no post would be left"),
        ("C1", {"split": ["p2"]}, 422, "has no post p2"),
        ("C1", {"undo": 1}, 422, "no decision 1"),
        ("P3", {"people": 2}, 422, "no case"),
    ],
)
def test_a_decision_that_makes_no_sense_is_refused_whole(desks, case, decision, status, words):
    desk = desks.start(ELM, MILL, CHATTER)
    before = desk.cases()
    assert words in desk.decide(case, status, **decision)["detail"]
    assert desk.cases() == before


@pytest.mark.parametrize("parting", ["split", "undo"])
def test_a_household_that_is_parted_from_another_keeps_none_of_its_answers(desks, parting):
    desk = desks.start(ELM, MILL)
    before = desk.cases()["C2"]
    [merge] = desk.decide("C1", merge="C2")["history"]
    desk.decide("C1", address="4 Elm St", position=[18.2468, -72.5791], people=3, needs=["food"])
    desk.decide("C1", status="done")
    desk.decide("C1", **{"split": ["p2"]} if parting == "split" else {"undo": merge["decision"]})
    cases, changing = desk.cases(), {"version": 0, "history": 0}
    assert cases["C2"] | changing == before | changing
    assert [cases["C1"][name] for name in ("status", "needs", "latitude")] == [
        "done",
        ["food"],
        18.2468,
    ]


def test_a_merge_keeps_both_sides_corrections_and_the_crew_that_has_either(desks):
    desk = desks.start(ELM, MILL)
    desk.decide("C1", people=12, needs=["medical"], address="the back house")
    desk.decide("C2", people=2, needs=["shelter"], address="by the mill")
    for case, status in (("C2", "taken"), ("C2", "open"), ("C1", "taken")):
        desk.decide(case, status=status, by="Ana")
    case = desk.decide("C2", merge="C1", by="Bo")
    assert (case["people"], case["needs"], case["taken_by"]) == (12, ["medical", "shelter"], "Ana")
    assert sorted(case["address"].split("; ")) == ["by the mill", "the back house"]


@pytest.mark.parametrize("then", ["open", "taken"])
def test_a_call_that_a_person_made_comes_back_after_a_mistaken_not_a_call(desks, then):
    desk = desks.start(CHATTER)
    for decision in ({"call": True}, {"call": False}, {"status": then}):
        desk.decide("P1", **decision)
    desk.settle()
    assert [(case["status"], case["possible"]) for case in desk.cases().values()] == [(then, False)]


@pytest.mark.parametrize("decision", [{"status": "taken"}, {"people": 4}])
def test_a_case_that_people_have_worked_on_outlasts_another_models_answer(desks, decision):
    desk = desks.start(VILLAGE)
    desk.decide("C1", **decision)
    answer = VILLAGE | {"urgency": 0.01, "classified_by": desk.office.desk.board.model.name}
    desk.office.desk.keeper.do(lambda event: event.keep([1], [answer]))
    desk.settle()
    assert not desk.cases()["C1"]["possible"]


def test_what_is_said_of_a_post_is_not_said_of_a_strangers_same_words(desks):
    desk = desks.start(*(whole("[help] us now", by=name, at=0) for name in ("ana", "bo")))
    desk.decide("C1", label="Boats", highlight=[[5, 7]])
    assert desk.decide("C2", call=False)["possible"]
    desk.stop()
    assert not desk.start().cases()["C1"]["possible"]
    posts = sorted(desk.office.desk.screen.posts(), key=lambda post: post.number)
    assert [post.label == "Boats" for post in posts] == [True, False]


def test_a_note_or_a_typed_call_that_is_sent_again_is_there_once(desks, monkeypatch):
    def fail(*_):
        raise FacBertError("the disk is full.")

    desk, call = desks.start(ELM), {"id": "typed-1", "text": "Mr Smith phoned"}
    with monkeypatch.context() as patch:
        patch.setattr(Event, "decide", fail)
        assert desk.ask("POST", "/api/calls", json=call).is_error
    for _ in range(2):
        assert desk.ask("POST", "/api/calls", json=call).json() == {"post": 2}
        assert len(desk.decide("C1", note="boat sent", key="k1")["history"]) == 1
    assert len(eventually(lambda: desk.cases().get("C2"))["history"]) == 1
