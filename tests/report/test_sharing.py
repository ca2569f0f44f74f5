"""What --redact and --counts-only let out, anywhere in their files."""

import pytest

from tests.report.invented import answered, flood, result, unread
from tests.report.pages import cards, copies, queue, table, words


def test_a_house_number_goes_only_from_its_own_post(report):
    html, _ = report(
        [answered("we are at <12>, upstairs"), answered("12 dead here", 0.6)], "--redact"
    )
    assert queue(html, "calls") == ["we are at [address], upstairs", "12 dead here"]


PLEA = "Ana Lee is {rescue|[trapped]} at <417 Kowalska, Jacmel> with two children, please come soon"
DETAILS = {"author": "secret_author", "url": "https://social.example/secret"}
ROWS = [
    answered(f"{PLEA}, call 0917 555 0142", id="1900000000000000001", **DETAILS),
    answered("RT @secret_desk: " + PLEA + ", call 0917 5…"),
    answered("nobody has come to 417 kowalska yet, we need {water|water}"),
    answered("{food|food} for <9 Rue Zanmi> please", lat=18.43219, lon=-72.54321, **DETAILS),
    answered("3 dead, send {medical|a doctor} to <@secret_home>", **DETAILS),
    answered("a {shelter|tent} for <Villa Rosalba>, near 18.98765, -72.56789"),
    unread("@secret_friend", "empty"),
]
PRIVATE = ["secret", "0917", "0142", "19000000", "owalska", "Zanmi", "43219", "54321", "98765"]


@pytest.fixture
def shared(report, tmp_path):
    def run(*flags):
        flags = *flags, "--geojson", tmp_path / "map.geojson", "--title", "For the team"
        html, errors = report(ROWS, *flags, name="@secret.jsonl")
        return html, html + (tmp_path / "map.geojson").read_text(encoding="utf-8"), errors

    return run


def test_the_full_report_has_what_the_others_must_lack(shared):
    _, everything, _ = shared()
    assert [each for each in [*PRIVATE, "Rosalba"] if each not in everything] == []


def test_redaction_covers_every_file_keeps_the_town_and_says_what_may_remain(shared):
    html, everything, errors = shared("--redact")
    assert [each for each in [*PRIVATE, "Rosalba", "Ana Lee"] if each in everything] == []
    assert "[name] is trapped at [address], Jacmel with two" in queue(html, "calls")[0]
    assert '<span class="place">[address], Jacmel</span>' in html
    assert set(table(html)) == {
        "Jacmel",
        "Address removed",
        "No place named",
        "All cases",
    }
    assert "written in an unusual way may remain" in html
    assert "may miss some" in errors


def test_counts_only_has_the_table_and_map_of_towns_and_no_post(shared):
    html, everything, _ = shared("--counts-only")
    unwanted = [*PRIVATE, "Rosalba", "Ana Lee", "trapped", "<script", "data-show", "Original"]
    assert [each for each in unwanted if each in everything] == []
    assert {name: counts[-1] for name, counts in table(html).items()} == {
        "Other places": 3,
        "Jacmel": 1,
        "No place named": 1,
        "All cases": 5,
    }
    assert "Jacmel (town): 1 case" in words(html)


def test_counts_only_of_results_with_no_places_has_no_word_of_any_post(report):
    html, _ = report(flood(), "--counts-only", name="Corven.jsonl")
    assert not [found for found in ("Corven", "trapped", "river_desk", "<script") if found in html]
    assert 'id="all-posts">400<' in html
    assert "Posts per hour" in html


def keys(html):
    return [(copy.keys, copy.plain_key) for copy in copies(html)]


def test_a_redacted_pages_keys_say_nothing_of_what_was_removed(report):
    def page(number, *flags):
        return report([result(f"[trapped], call {number}", id=f"90000{number}")], *flags)[0]

    assert page(5550142, "--redact") == page(5550199, "--redact")
    assert keys(page(5550142)) != keys(page(5550199))


def test_a_full_pages_marks_never_show_on_a_redacted_one(report):
    rows = [result("[need tarps] at the school")]
    assert keys(report(rows)[0]) != keys(report(rows, "--redact")[0])


def test_pleas_that_differ_only_in_what_was_removed_keep_their_own_lines_and_marks(report):
    at = {"created_at": "2031-03-14 08:00"}
    rows = [answered(f"trapped at <{n} Mill Street>", confidence=n / 100, **at) for n in (71, 82)]

    def by_confidence(rows):
        html, _ = report(rows, "--redact")
        return {card.confidence: card.wordings[0].posts[0].keys for card in cards(html)}

    assert len(set(by_confidence(rows).values())) == 2
    assert by_confidence(rows) == by_confidence(rows[::-1])
