"""The guess that ships, which sets the order of reading."""

from fac_bert.event.answers import Model
from fac_bert.event.jobs.answering import answering
from fac_bert.inference.engines import EngineChoice

CALLS = [
    "We are trapped on the roof at 4 Elm Street, please send a boat",
    "Enkaz altındayız, lütfen yardım edin",  # noqa: RUF001
    "Necesitamos agua y comida, somos seis",
]
OTHERS = [
    "Praying for everyone in the path of the typhoon",
    "Death toll rises to 40 as officials survey the damage",
    "Qué bonito atardecer",
]


def test_it_puts_calls_before_news_and_sympathy():
    with answering(EngineChoice("builtin"), Model.at("builtin")) as answerer:
        guess = answerer.new_guess()
    assert guess(guess.bags(CALLS)).min() > guess(guess.bags(OTHERS)).max()
