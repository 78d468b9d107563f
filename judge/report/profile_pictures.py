"""The geometry of a profile's two pictures: one warp's access, and the roofline."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from judge.i18n import _
from judge.profiling.profile import WorstAccess
from judge.profiling.throughput import Throughput

WORD_BYTES, ROW_WORDS, SECTOR_WORDS = 4, 32, 8
LEFT, RIGHT, TOP, BOTTOM = 76, 500, 16, 276  # the roofline's plot, within its 520 x 320 picture


@dataclass(frozen=True)
class Cell:
    state: Literal["used", "wasted", "untouched"]
    lanes: tuple[int, ...] = ()


def access_rows(access: WorstAccess) -> list[tuple[str, list[Cell]]]:
    """Labelled rows of 32 words: cache lines of global memory, or passes over shared memory."""
    lanes: dict[int, list[int]] = defaultdict(list)  # by word
    for lane, offset in enumerate(access.sample.offsets):
        if offset is not None:
            last = (offset + access.sample.size - 1) // WORD_BYTES
            for word in range(offset // WORD_BYTES, last + 1):
                lanes[word].append(lane)
    used = {word: Cell("used", tuple(lanes[word])) for word in sorted(lanes)}
    return _cache_lines(used) if access.operation.startswith("global") else _bank_passes(used)


def _cache_lines(used: dict[int, Cell]) -> list[tuple[str, list[Cell]]]:
    sectors = {word // SECTOR_WORDS for word in used}

    def cell(word: int) -> Cell:
        return used.get(word) or Cell("wasted" if word // SECTOR_WORDS in sectors else "untouched")

    starts = dict.fromkeys(word - word % ROW_WORDS for word in used)
    return [
        (f"+{start * WORD_BYTES:,} B", [cell(start + at) for at in range(ROW_WORDS)])
        for start in starts
    ]


def _bank_passes(used: dict[int, Cell]) -> list[tuple[str, list[Cell]]]:
    banks = [[used[word] for word in used if word % ROW_WORDS == bank] for bank in range(ROW_WORDS)]
    return [
        (
            _("pass {index}", index=index + 1),
            [bank[index] if index < len(bank) else Cell("untouched") for bank in banks],
        )
        for index in range(max(map(len, banks)))
    ]


Point = tuple[float, float]


@dataclass(frozen=True)
class Level:
    """One level of memory in the roofline."""

    name: str
    roof: list[Point]  # from the edge of the plot to where it meets the arithmetic's ceiling
    point: Point
    earlier: Point | None  # of the file that this one is compared with
    intensity: float  # operations per byte


@dataclass(frozen=True)
class Roofline:
    levels: list[Level]
    ceilings: list[tuple[str, Point]]  # of arithmetic, each with its left end
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]


def roofline(rates: Throughput, earlier: Throughput | None = None) -> Roofline | None:
    """None for a kernel that does no arithmetic or moves no data, because it cannot be plotted."""
    now, before = _points(rates), _points(earlier) if earlier else {}
    if not now:
        return None
    peaks = {"float32": rates.ceilings.gflops}
    if rates.uses_tensor_cores or (earlier and earlier.uses_tensor_cores):
        peaks["tensor cores"] = rates.ceilings.tensor_gflops
    peak, bandwidths = max(peaks.values()), {name: rates.levels[name][1] for name in now}
    xs, ys = zip(*now.values(), *before.values(), strict=True)
    ridges = [peak / bandwidth for bandwidth in bandwidths.values()]
    across = _Axis(min(*xs, *ridges) / 2, max(*xs, *ridges) * 2, LEFT, RIGHT)
    up = _Axis(min(*ys, rates.ceilings.gflops / 10) / 2, 1.3 * max(peak, *ys), BOTTOM, TOP)

    def at(x: float, y: float) -> Point:
        return across.at(x), up.at(y)

    def level(name: str, bandwidth: float) -> Level:
        start = max(10.0 ** across.powers[0], 10.0 ** up.powers[0] / bandwidth)
        roof = [at(start, start * bandwidth), at(peak / bandwidth, peak)]
        old = at(*before[name]) if name in before else None
        return Level(name, roof, at(*now[name]), old, now[name][0])

    def left_end(ceiling: float) -> Point:
        return at(max(ceiling / max(bandwidths.values()), 10.0 ** across.powers[0]), ceiling)

    return Roofline(
        [level(name, bandwidth) for name, bandwidth in bandwidths.items()],
        [(name, left_end(ceiling)) for name, ceiling in peaks.items()],
        across.ticks(),
        up.ticks(),
    )


def _points(rates: Throughput) -> dict[str, Point]:
    """Operations per byte at each level, and operations per second."""
    return {
        name: (rates.gflops / rate, rates.gflops)
        for name, (rate, _) in rates.levels.items()
        if rate > 0 and rates.gflops > 0
    }


class _Axis:
    """Logarithmic, over whole powers of ten."""

    def __init__(self, low: float, high: float, start: float, end: float) -> None:
        self.powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        self._start, self._step = start, (end - start) / (len(self.powers) - 1)

    def at(self, value: float) -> float:
        return round(self._start + (math.log10(value) - self.powers[0]) * self._step, 1)

    def ticks(self) -> list[tuple[float, str]]:
        return [(self.at(10.0**power), f"{10.0**power:,.9g}") for power in self.powers]
