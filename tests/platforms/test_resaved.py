"""Exports that have been through a person's hands, or another program."""

import json
import re
from pathlib import Path

import pytest

from tests.platforms.exports import NINE, parsed

FOLDER = Path(__file__).parent
USHAHIDI = (FOLDER / "forms" / "ushahidi_second_location.csv").read_text()


def test_a_second_surveys_title_is_read_with_a_space_after_its_name(read):
    header, rest = USHAHIDI.split("\n", 1)
    _, second = read(f"{header.replace(',', ' ,')}\n{rest}", "a.csv").texts(None)
    assert second.startswith("Boat needed")


@pytest.mark.parametrize(
    ("written", "latitude"), [("\uff14\uff15\uff0e\uff15", 45.5), ("\u22124\u066b5", -4.5)]
)
def test_a_position_may_be_typed_on_another_keyboard(read, written, latitude):
    first, _ = parsed(read(USHAHIDI.replace("45.160071", written), "a.csv"))
    assert first.position.latitude == latitude


def test_kobos_columns_are_known_without_their_underscores(read):
    content = (FOLDER / "forms" / "kobo_question_called_message.csv").read_text()
    first, _ = parsed(read(content.replace('"_', '"'), "a.csv"))
    assert first.text.startswith("The roof fell in")
    assert first.written_time == NINE


@pytest.mark.parametrize("offset", [r"\2.0", r'"\2"', "null"])
def test_a_facets_link_counts_however_its_offsets_are_stored(read, offset):
    content = (FOLDER / "feeds" / "bluesky_map_link_in_facet.json").read_text()
    changed = json.loads(re.sub(r'("byte\w+": )(\d+)', rf"\1{offset}", content))
    assert parsed(read(changed))[0].position == (45.123412, 15.234523)
