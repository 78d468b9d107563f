"""How far from the truth an element may be, and the comparison that applies it.

A reference returns a plain array where the answer is exact, and `Approx` where rounding
matters. The functions here derive a bound from what was computed, never from a constant.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from judge.problem.patterns import EXACT_FLOAT32, Values

FLOAT32 = 2.0**-24  # the relative error of one rounding
FLOAT16 = 2.0**-11
BFLOAT16 = 2.0**-8
_CHUNK = 1 << 16  # temporaries of this length stay in the cache


@dataclass(frozen=True)
class Approx:
    """An element passes if it is within `absolute + relative * |value|` of `value`."""

    value: Values
    absolute: Values | float = 0.0
    relative: Values | float = 0.0
    terms: int = 0  # if `absolute` is the bound of a plain sum, how many terms that sum has


def rounded(value: Values, roundings: float = 4, unit: float = FLOAT32) -> Approx:
    """The result of a few operations, none of which cancels."""
    return Approx(value, relative=roundings * unit)


def summed(value: Values, magnitude: Values | float, length: int, *, whole: bool) -> Approx:
    """A float32 sum of `length` terms or products, whose magnitudes add up to `magnitude`.

    The bound is the worst case over every order of addition. That is loose on a long sum, so if
    the terms are `whole` numbers and no partial sum can round, one lost unit is refused.
    """
    bound = (length + 4) * FLOAT32 * magnitude
    if whole and np.max(magnitude, initial=0) <= EXACT_FLOAT32:
        return Approx(value, absolute=np.minimum(bound, 0.25))
    return Approx(value, absolute=bound, terms=int(length) if np.ndim(length) == 0 else 0)


def for_fewer_terms(answer: Approx, nonzero: int) -> Approx:
    """The bound of a sum in which at most `nonzero` terms are not zero. Adding zero is exact."""
    if answer.terms <= nonzero:
        return answer
    return Approx(answer.value, answer.absolute * ((nonzero + 4) / (answer.terms + 4)))


def all_whole(*arrays: Values) -> bool:
    """Whether every element of every array is a whole number."""
    flats = (array.reshape(-1) for array in arrays)
    chunks = (flat[at : at + _CHUNK] for flat in flats for at in range(0, flat.size, _CHUNK))
    return all(np.array_equal(chunk, np.rint(chunk)) for chunk in chunks)


@dataclass(frozen=True)
class Comparison:
    wrong: Values  # flat indices of the elements that fail
    worst: float  # the largest error as a multiple of its bound; infinite for NaN or if exact


@np.errstate(all="ignore")
def error_ratios(expected: Approx, got: Values, where: slice | Values) -> Values:
    """Error over bound for the elements `where` of the flat `expected`, which `got` holds."""

    def part(values: Values | float) -> Values | float:
        return values[where] if isinstance(values, np.ndarray) else values

    value = expected.value[where]
    if got.dtype.kind != "f":
        error = np.maximum(np.abs(got.astype(np.float64) - value), 1)
        return np.where(got == value, 0.0, error / part(expected.absolute))
    bound = np.abs(value) * part(expected.relative) + part(expected.absolute)
    if is_inexact(expected):
        bound += least_bound(got.dtype)
    else:
        value = value.astype(got.dtype)
    ratios: Values = np.abs(got - value) / bound
    unclear = np.isnan(ratios)
    if unclear.any():
        same = (got == value) | (np.isnan(got) & np.isnan(value))
        ratios[unclear] = np.where(same[unclear], 0.0, np.inf)
    return ratios


def least_bound(dtype: np.dtype[np.floating]) -> float:
    """Flushing a float32 subnormal to zero is sound; half keeps its subnormals."""
    limits = np.finfo(dtype)
    return float(limits.smallest_subnormal) if dtype.itemsize == 2 else 4 * float(limits.tiny)


def is_inexact(expected: Approx) -> bool:
    return any(isinstance(b, np.ndarray) or b for b in (expected.absolute, expected.relative))


@np.errstate(invalid="ignore")
def compare(
    expected: Approx, got: Values, ranges: Iterable[tuple[int, int]] | None = None
) -> Comparison:
    """Check every element of a flat array, or only those in the `ranges` [start, end)."""
    ranges = [(0, got.size)] if ranges is None else ranges
    wrong, worst, exact = [np.empty(0, np.int64)], 0.0, not is_inexact(expected)
    for where in (
        slice(at, min(at + _CHUNK, end)) for low, end in ranges for at in range(low, end, _CHUNK)
    ):
        if exact and (got[where] == expected.value[where]).all():
            continue
        ratios = error_ratios(expected, got[where], where)
        largest = float(ratios.max())
        worst = max(worst, largest)
        if largest > 1:
            wrong.append(where.start + np.flatnonzero(ratios > 1))
    return Comparison(np.concatenate(wrong), worst)
