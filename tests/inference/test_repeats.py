from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from fac_bert.inference import repeats
from fac_bert.inference.repeats import WithoutRepeats


def shouting(seen, read_ahead=True):
    def engine(blocks):
        for texts in list(blocks) if read_ahead else blocks:
            seen.extend(texts)
            yield [text.upper() for text in texts]

    return engine


@given(st.lists(st.lists(st.text("abc", max_size=2))), st.booleans(), st.integers(0, 8))
def test_every_text_gets_its_own_result_at_any_size_of_cache(blocks, read_ahead, entries):
    with patch.object(repeats, "CACHE_BYTES", entries * repeats.ENTRY_BYTES):
        engine = WithoutRepeats(shouting([], read_ahead))
        assert list(engine(blocks)) == [[text.upper() for text in texts] for texts in blocks]
        assert len(engine._cells) <= entries


def test_a_text_is_computed_once_within_and_across_blocks():
    seen = []
    list(WithoutRepeats(shouting(seen))([["a", "b", "a"], ["b", "c"], ["a"]]))
    assert seen == ["a", "b", "c"]


def test_a_text_that_keeps_coming_back_outlives_others(monkeypatch):
    monkeypatch.setattr(repeats, "CACHE_BYTES", 4 * repeats.ENTRY_BYTES)
    seen = []
    list(WithoutRepeats(shouting(seen))([["viral", str(n)] for n in range(20)] + [["0"]]))
    assert (seen.count("viral"), seen.count("0")) == (1, 2)
