"""The C++ loops must give exactly what NumPy gives."""

import numpy as np
import pytest

from judge.problem.tolerance import Approx, compare, rounded
from judge.runner.large_arrays import LARGE_BYTES, compare_whole, copy, same_bytes

COUNT = LARGE_BYTES + 3  # of floats, so several threads get uneven parts
VALUES = np.random.default_rng(0).uniform(-2, 2, COUNT)
NEARBY = (VALUES * (1 + 1e-7)).astype(np.float32)
ANSWERS = {
    "relative": rounded(VALUES),
    "absolute": Approx(VALUES, absolute=1e-6),
    "each": Approx(VALUES, absolute=np.abs(VALUES) * 1e-7, relative=1e-8),
    "each relative": Approx(VALUES, relative=np.abs(VALUES) * 1e-7 + 1e-7),
    "in float": Approx(NEARBY, absolute=np.abs(NEARBY) * np.float32(1e-6), relative=1e-8),
    "exact": Approx(VALUES.astype(np.float32)),
    "exact in double": Approx(VALUES),
}


@pytest.mark.parametrize("expected", ANSWERS.values(), ids=ANSWERS)
@pytest.mark.parametrize(
    ("at", "value"), [(None, 0), (0, 3), (COUNT // 2, np.nan), (COUNT - 1, -np.inf)]
)
def test_a_comparison_is_the_same(expected, at, value):
    got = VALUES.astype(np.float32)
    if at is not None:
        got[at] = value
    quick, plain = compare_whole(expected, got), compare(expected, got)
    assert quick.wrong.tolist() == plain.wrong.tolist() == ([] if at is None else [at])
    assert quick.worst == plain.worst


def test_an_expected_nan_or_infinity_is_right():
    values = VALUES.copy()
    values[[5, -5]] = np.nan, np.inf
    assert compare_whole(rounded(values), values.astype(np.float32)).wrong.size == 0


@pytest.mark.parametrize("source", [VALUES, VALUES[::-1], VALUES[:7]])
def test_a_copy_is_the_same_until_one_bit_changes(source):
    copied = np.empty(source.size)
    copy(copied, source)
    assert np.array_equal(copied, source)
    assert same_bytes(copied, source)
    copied.view("u8")[-1] ^= 1
    assert not same_bytes(copied, source)
