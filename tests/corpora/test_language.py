import pytest

from fac_bert.corpora.language import foreign_languages, language_codes, main_languages
from fac_bert.errors import FacBertError

ENGLISH = "The footbridge by the market is gone and two people are trapped"
SPANISH = "El puente del mercado se cayó y hay dos personas atrapadas"
ITALIAN = "Il ponte vicino al mercato è crollato e due persone sono bloccate"


def test_only_posts_outside_the_known_languages_are_flagged():
    posts = [ENGLISH, SPANISH, ITALIAN]
    assert foreign_languages(posts, ["en"]) == [None, "es", "it"]
    assert foreign_languages(posts, ["es", "it"]) == ["en", None, None]


@pytest.mark.parametrize(
    "text", ["救命", "水", "النجدة", "मदद", "помогите", "ᓄᓇᕗᑦ", "#flood #help 助けてください"]
)
def test_another_script_is_flagged_however_short(text):
    assert foreign_languages([text], ["en", "es"]) != [None]


def test_a_known_language_in_another_script_is_not_flagged():
    assert foreign_languages(["عائلة محاصرة على السطح قرب السوق"], ["en", "ar"]) == [None]


@pytest.mark.parametrize(
    "text",
    [
        *("", "112", "🆘🆘", "Tacloban", "27.71, 85.32", "need water", "two people trapped"),
        "RT @ayuda_para_todos: road collapsed https://example.org/el-puente-se-cayo-en-la-noche",
        "𝐭𝐰𝐞𝐥𝐯𝐞 𝐩𝐞𝐨𝐩𝐥𝐞 𝐤𝐢𝐥𝐥𝐞𝐝 in the flood",  # noqa: RUF001
        r"no power again ¯\_(ツ)_/¯",
    ],
)
def test_names_links_numbers_and_decoration_are_no_language(text):
    assert foreign_languages([text], ["en"]) == [None]


def test_main_languages_are_those_with_a_real_share():
    assert main_languages([SPANISH] * 70 + [ENGLISH] * 28 + [ITALIAN] * 2) == ["es", "en"]
    assert main_languages(["112", ""]) == main_languages([]) == []


def test_codes_are_read_in_any_usual_spelling():
    assert language_codes("EN, pt-BR,en") == ["en", "pt"]
    with pytest.raises(FacBertError, match="--languages has 'english'"):
        language_codes("english,es")


def test_common_english_words_settle_it_only_where_english_is_known():
    english = "the water is at the door and we are on the roof"
    assert foreign_languages([english], ["en"]) == [None]
    assert foreign_languages([english], ["es"]) == ["en"]
    dutch = "het water is in ons huis en we zitten op het dak of op zolder"
    assert foreign_languages([dutch], ["en"]) == ["nl"]
