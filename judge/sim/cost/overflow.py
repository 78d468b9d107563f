"""What a kernel loses when the warps that are resident together do not fit in a cache."""

import dataclasses

from judge.sim.cost import gpu
from judge.sim.cost.counters import Launches, Tally

_L2_COPIES = 2  # each half of L2 keeps a copy of what its multiprocessors read


def evicted_sectors(tally: Tally, kernel: Launches) -> tuple[float, float]:
    """Those that a warp uses again after they were pushed out of L1, and out of L2."""
    if not any(tally.rereads):
        return 0, 0
    each = kernel.resident_warps * gpu.LINE_BYTES * tally.reuse_growth
    in_use = min(kernel.timed_blocks, gpu.MULTIPROCESSORS)
    past_l1, past_l2 = (
        sum(n * _missed(2**power * each, room) for power, n in enumerate(tally.rereads) if n)
        for room in (kernel.l1_bytes, gpu.L2_BYTES / _L2_COPIES / in_use)
    )
    return past_l1, min(past_l1, past_l2)


def with_reuse_growth(now: Launches, half: Launches, along: float) -> tuple[Launches, Launches]:
    """Rereads that came twice as far apart when a size doubled go on growing with that size."""
    before = {_place(tally): _usual_distance(tally) for tally in half.tallies}
    growing = {
        _place(tally)
        for tally in now.tallies
        if (earlier := before.get(_place(tally))) and _usual_distance(tally) > earlier
    }

    def grown(kernel: Launches, factor: float) -> Launches:
        tallies = (
            dataclasses.replace(tally, reuse_growth=factor) if _place(tally) in growing else tally
            for tally in kernel.tallies
        )
        return dataclasses.replace(kernel, tallies=tuple(tallies))

    return (grown(now, along), grown(half, 2 * along)) if growing else (now, half)


def _place(tally: Tally) -> tuple[str | None, int | None, str]:
    return tally.file, tally.line, tally.operation


def _usual_distance(tally: Tally) -> int:
    """As a power of two."""
    return max(range(len(tally.rereads)), key=tally.rereads.__getitem__, default=0)


def local_misses(kernel: Launches) -> tuple[float, float]:
    """The fractions of its accesses to local memory that go past L1, and past L2."""
    frames = kernel.resident_warps * gpu.WARP * kernel.stack_bytes
    return _missed(frames, kernel.l1_bytes), _missed(frames * gpu.MULTIPROCESSORS, gpu.L2_BYTES)


def constant_misses(kernel: Launches) -> float:
    """The fraction of its loads from constant memory that the constant cache cannot serve.

    Only ULDC has been seen to suffer from that. A warp goes on while an LDC is in flight.
    """
    if not kernel.has_uniform_constants:
        return 0
    sectors = sum(tally.sectors for tally in kernel.tallies if tally.operation == "constant")
    return _missed(gpu.SECTOR_BYTES * sectors / kernel.launches, gpu.CONSTANT_CACHE_BYTES)


def _missed(needed: float, room: float) -> float:
    """Data that is used in a cycle soon stops hitting at all: here, at twice the room."""
    return min(max(needed / room - 1, 0), 1)
