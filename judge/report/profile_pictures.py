"""The geometry of a profile's two pictures: one warp's access, and the roofline."""

import math
from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

from judge.profiling.profile import Throughput, WorstAccess

WORD_BYTES, ROW_WORDS, SECTOR_WORDS = 4, 32, 8
LEFT, RIGHT, TOP, BOTTOM = 64, 500, 16, 276  # the roofline's plot, within its 520 x 320 picture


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
            f"pass {index + 1}",
            [bank[index] if index < len(bank) else Cell("untouched") for bank in banks],
        )
        for index in range(max(map(len, banks)))
    ]


@dataclass(frozen=True)
class Roofline:
    roof: list[tuple[float, float]]  # its left end, the ridge, its right end
    point: tuple[float, float]
    x_ticks: list[tuple[float, str]]
    y_ticks: list[tuple[float, str]]
    intensity: float  # operations per byte


def roofline(throughput: Throughput) -> Roofline | None:
    """None for a kernel that does no arithmetic or moves no data, because it cannot be plotted."""
    if not (throughput.gflops > 0 and throughput.gb_per_second > 0):
        return None
    bandwidth, peak = throughput.ceilings.gb_per_second, throughput.ceilings.gflops
    intensity, ridge = throughput.gflops / throughput.gb_per_second, peak / bandwidth
    across = _Axis(min(intensity, ridge) / 2, max(intensity, ridge) * 3, LEFT, RIGHT)
    least, most = 10.0 ** across.powers[0], 10.0 ** across.powers[-1]
    up = _Axis(
        min(throughput.gflops / 2, least * bandwidth),
        1.3 * max(peak, throughput.gflops),
        BOTTOM,
        TOP,
    )
    corners = [(least, least * bandwidth), (ridge, peak), (most, peak)]
    return Roofline(
        [(across.at(x), up.at(y)) for x, y in corners],
        (across.at(intensity), up.at(throughput.gflops)),
        across.ticks(),
        up.ticks(),
        intensity,
    )


class _Axis:
    """Logarithmic, over whole powers of ten."""

    def __init__(self, low: float, high: float, start: float, end: float) -> None:
        self.powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
        self._start, self._step = start, (end - start) / (len(self.powers) - 1)

    def at(self, value: float) -> float:
        return round(self._start + (math.log10(value) - self.powers[0]) * self._step, 1)

    def ticks(self) -> list[tuple[float, str]]:
        return [(self.at(10.0**power), f"{10.0**power:,.7g}") for power in self.powers]
