"""What a post on Bluesky or Mastodon has beside its words."""

from pathlib import Path

import pytest

from fac_bert.corpora.files import read_file
from fac_bert.platforms.columns import ReadOptions
from tests.platforms.exports import BRIDGE, TRAPPED, parsed

FEEDS = Path(__file__).parent / "feeds"
ROOF, ROOF_LINK = (45.123412, 15.234523), "https://maps.google.com/?q=45.123412,15.234523"
SAMPLES = {
    "bluesky_map_link_in_facet.json": [
        (
            "🆘 Five of us are trapped on a roof, please send a boat "
            "maps.google.com/?q=45.123412...",
            ROOF,
        ),
        ("Shelter opening hours are here", None),
    ],
    "bluesky_alt_text_and_gallery.json": [
        ("Please share\n\nHandwritten sign: two people trapped at 12 Mill Road, need a boat", None),
        (
            "Water up to the windows of our house\n\n"
            "My mother on the roof, she needs rescue and her heart pills",
            None,
        ),
    ],
    "mastodon_alt_text.json": [
        (
            "Please boost\n\n"
            "Screenshot of a text: we are trapped in the depot with a baby, send help",
            None,
        ),
        ("A sheet on a roof with the words NEED WATER AND INSULIN", None),
    ],
}


def said(table):
    return [(post.text, post.position) for post in parsed(table)]


def record(text, *links, span=(0, 4), **fields):
    index = dict(zip(("byteStart", "byteEnd"), span, strict=True))
    facets = [{"index": index, "features": [{"uri": link}]} for link in links]
    return [{"$type": "app.bsky.feed.post", "text": text, "facets": facets, **fields}]


@pytest.mark.parametrize("name", SAMPLES)
def test_a_post_has_its_descriptions_and_its_links_position(name):
    assert said(read_file(FEEDS / name, ReadOptions())) == SAMPLES[name]


@pytest.mark.parametrize(
    "links",
    [
        ["https://maps.app.goo.gl/AbCdEfGhIjKlMnOp"],
        ["https://www.openstreetmap.org/#map=9/45.1234/15.2345"],
        [ROOF_LINK, "https://maps.apple.com/?ll=45.141907,15.201188"],
    ],
)
def test_a_map_link_that_is_not_one_exact_spot_is_added_to_the_text(read, links):
    assert said(read(record("here", *links))) == [("\n\n".join(["here", *links]), None)]


def test_numbers_in_another_kind_of_link_are_no_position(read):
    assert said(read(record("here", "https://example.org/?q=45.123412,15.234523"))) == [
        ("here", None)
    ]


def test_a_link_that_is_cut_inside_its_longitude_is_made_whole(read):
    link = "https://maps.google.com/?q=5.1234,7.123456"
    found = said(read(record("🆘 maps.google.com/?q=5.1234,7.1... now", link, span=(5, 37))))
    assert found == [(f"🆘 {link} now", (5.1234, 7.123456))]


def test_a_card_gives_its_position(read):
    card = {"external": {"uri": ROOF_LINK, "title": "Google Maps"}}
    assert said(read(record(TRAPPED, embed=card))) == [(TRAPPED, ROOF)]


def test_a_video_beside_a_quote_gives_its_description(read):
    embed = {"record": {"record": {"uri": "at://a"}}, "media": {"alt": BRIDGE}}
    assert read(record(TRAPPED, embed=embed)).texts(None) == [f"{TRAPPED}\n\n{BRIDGE}"]


def test_a_boost_has_the_descriptions_and_the_position_of_its_status(read):
    media = [{"description": None}, {"description": BRIDGE}]
    status = {
        "content": f'<p>We are <a href="{ROOF_LINK}">here</a></p>',
        "media_attachments": media,
    }
    boost = {"content": "", "reblog": status, "media_attachments": []}
    assert said(read([boost])) == [(f"We are here\n\n{BRIDGE}", ROOF)]
