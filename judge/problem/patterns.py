"""Value patterns: each fills an input in a way that exposes one family of bugs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Values = NDArray[Any]
EXACT_FLOAT32 = 1 << 24  # every integer up to this is a float32


@dataclass(frozen=True)
class Draw:
    """What a pattern is asked for. Its values are then clipped to [low, high] and cast."""

    rng: np.random.Generator
    count: int
    low: float
    high: float
    integers: int
    whole: bool  # the array holds an integer type

    def between(self, low: float, high: float) -> Values:
        """Uniform values in [low, high]."""
        if self.whole:
            return self.rng.integers(int(low), int(high), self.count, endpoint=True)
        values = self.rng.random(self.count, dtype=np.float32)
        values *= high - low
        values += low
        return values

    def ordinary(self) -> tuple[float, float]:
        """A stretch of the range around zero, or as near to zero as the range gets."""
        if self.whole:
            return self.low, self.high
        centre = min(max(0.0, self.low), self.high)
        return max(self.low, centre - 2), min(self.high, centre + 2)


Pattern = Callable[[Draw], Values]


def uniform(draw: Draw) -> Values:
    return draw.between(*draw.ordinary())


def wide(draw: Draw) -> Values:
    """The whole range, its ends included."""
    values = draw.between(draw.low, draw.high)
    if draw.count > 2:
        values[draw.rng.integers(draw.count, size=2)] = draw.low, draw.high
    return values


def integers(draw: Draw) -> Values:
    """Small integers, whose float32 sum is exact in any order, and none zero if that allows.

    They shrink, and then thin out, until their magnitudes add up to less than 2**24. A problem
    that raises `integers` sums only short runs of the array, and takes that care on itself.
    """
    room = (EXACT_FLOAT32 - 1024) / max(draw.count, 1)
    top = draw.integers if draw.integers > 4 else max(1, min(draw.integers, int(room)))
    choices = [v for v in range(-top, top + 1) if v and draw.low <= v <= draw.high]
    choices = choices or [int(np.ceil(draw.low))]
    solid = len(choices)
    if room < 1 and draw.integers <= 4:
        choices += [0] * int(solid * 1.1 / room + 1 - solid)
    table = np.array(choices, np.int64 if draw.whole else np.float32)
    kind = np.uint8 if len(table) <= 256 else np.uint32
    values: Values = table[draw.rng.integers(len(table), size=draw.count, dtype=kind)]
    if len(table) > solid:  # the ends are what gets dropped
        values[:64], values[-64:] = table[draw.rng.integers(solid, size=(2, 64))]
    return values


def negative(draw: Draw) -> Values:
    """The bottom of the range: a maximum that starts at zero never moves."""
    return draw.between(draw.low, draw.low + min(4, (draw.high - draw.low) / 4))


def offset(draw: Draw) -> Values:
    """The top of the range: exponentials overflow, and a variance cancels."""
    return draw.between(draw.high - min(4, (draw.high - draw.low) / 4), draw.high)


def constant(draw: Draw) -> Values:
    return np.full(draw.count, draw.rng.uniform(*draw.ordinary()))


def spike_first(draw: Draw) -> Values:
    values = uniform(draw)
    values[:1] = draw.high
    return values


def spike_last(draw: Draw) -> Values:
    return spike_first(draw)[::-1]


def ramp(draw: Draw) -> Values:
    """Rising values, so that an element in the wrong place is plain to see."""
    return np.linspace(*draw.ordinary(), draw.count + 2)[1:-1]


def tiny(draw: Draw) -> Values:
    """Values that an absolute tolerance would take for zero."""
    return draw.between(-2, 2) if draw.whole else uniform(draw) * np.float32(1e-6)


def constant_far(draw: Draw) -> Values:
    """One value that is large and not round, such as 99.9. A one-pass variance goes negative."""
    return np.full(draw.count, draw.high - (draw.high - draw.low) * draw.rng.uniform(2e-4, 2e-2))


def few_nonzero(draw: Draw) -> Values:
    """Zeros, and a few values that need all of float32's bits. Some are at both ends.

    A long sum of these rounds only a few times, so it can be held to a tight bound. Small integers
    would also sum exactly in half precision or TF32, and these do not.
    """
    if draw.whole or draw.count < 16:
        return integers(draw)
    values = np.zeros(draw.count, np.float32)
    places = [*range(-4, 4), *draw.rng.integers(draw.count, size=8)]
    values[places] = draw.rng.uniform(*draw.ordinary(), len(places))
    return values


PATTERNS: dict[str, Pattern] = {
    pattern.__name__: pattern
    for pattern in (
        *(uniform, integers, wide, negative, offset),
        *(constant, spike_first, spike_last, ramp, tiny),
        *(constant_far, few_nonzero),
    )
}
