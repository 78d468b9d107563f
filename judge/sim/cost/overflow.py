"""What a kernel loses when the warps that are resident together do not fit in a cache."""

from judge.sim.cost import gpu
from judge.sim.cost.counters import Launches, Tally


def evicted_sectors(tally: Tally, kernel: Launches) -> float:
    """Those that a warp reads again, after the warps beside it have pushed them out of L1."""
    each, room = kernel.resident_warps * gpu.LINE_BYTES, kernel.l1_bytes
    return sum(n * _missed(2**power * each, room) for power, n in enumerate(tally.rereads))


def local_misses(kernel: Launches) -> tuple[float, float]:
    """The fractions of its accesses to local memory that go past L1, and past L2."""
    frames = kernel.resident_warps * gpu.WARP * kernel.stack_bytes
    return _missed(frames, kernel.l1_bytes), _missed(frames * gpu.MULTIPROCESSORS, gpu.L2_BYTES)


def _missed(needed: float, room: float) -> float:
    """Data that is used in a cycle soon stops hitting at all: here, at twice the room."""
    return min(max(needed / room - 1, 0), 1)
