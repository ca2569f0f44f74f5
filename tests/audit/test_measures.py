import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import jensenshannon

from fac_bert.audit.agreement import auprc
from fac_bert.audit.attention import kendall_tau
from fac_bert.audit.distances import jensen_shannon
from fac_bert.audit.erasure import share_muted_to_flip
from fac_bert.audit.summaries import summary


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ((0.4, 0.3, 0.2, 0.1), (0.4, 0.2, 0.3, 0.1), 2 / 3),
        ((0.5, 0.25, 0.25), (3, 2, 1), 0.81650),
        ((0.5, 0.5), (1, 2), np.nan),
        ((1,), (1,), np.nan),
    ],
)
def test_kendalls_tau(first, second, expected):
    tau, _ = kendall_tau(np.array(first), np.array(second))
    assert tau == pytest.approx(expected, abs=1e-5, nan_ok=True)


def test_jensen_shannon_on_the_worked_example():
    found = jensen_shannon(torch.tensor([1.0, 0.0]), torch.tensor([0.5, 0.5]))
    assert found.item() == pytest.approx(0.21576, abs=1e-5)


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), max_size=8))
def test_jensen_shannon_is_the_square_of_scipys(counts):
    first, second = np.array([(1, 2), (2, 0), *counts], dtype=float).T
    first, second = first / first.sum(), second / second.sum()
    found = jensen_shannon(torch.tensor(first), torch.tensor(second)).item()
    assert found == pytest.approx(jensenshannon(first, second) ** 2, abs=1e-9)


def test_auprc_uses_erasers_trapezoids():
    assert auprc([1, 0, 1, 0], [0.9, 0.8, 0.7, 0.1]) == pytest.approx(19 / 24)
    assert auprc([1, 0, 0, 0], [0.5] * 4) == pytest.approx(0.625)
    assert auprc([1, 1], [0.1, 0.9]) == 1


@pytest.mark.parametrize(
    ("states", "share"), [((3, 1, -4), 1 / 3), ((3, 2, -1), 2 / 3), ((1, 1, 1), 1)]
)
def test_serrano_and_smiths_flips(states, share):
    evidence = np.array([0.5, 0.3, 0.2]) * states
    assert share_muted_to_flip(np.stack([0 * evidence, evidence], 1)) == pytest.approx(share)


def test_undefined_values_are_counted_and_not_averaged():
    found = summary(np.array([1.0, np.nan, 0.0]))
    assert (found["mean"], found["deviation"], found["posts"], found["undefined"]) == (
        0.5,
        0.5,
        2,
        1,
    )
    assert summary(np.array([np.nan]))["median"] is None
