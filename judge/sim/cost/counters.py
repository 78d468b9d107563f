"""The counters that core/cost/ gathers, read from a simulator's report."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from judge.sim.cost.gpu import SECTOR_BYTES, Occupancy, occupancy


@dataclass(frozen=True)
class Sample:
    """One warp's access."""

    needed: int  # sectors of global memory, or wavefronts of shared memory
    ideal: int
    size: int  # bytes for each lane
    offsets: list[int | None]  # by lane, from the start of the lowest cache line; None if idle


@dataclass(frozen=True)
class Tally:
    """One kind of operation on one line of source; see core/cost/tallies.h."""

    file: str | None
    line: int | None
    operation: str
    count: int
    lanes: int
    slots: int
    flops: int
    wavefronts: int
    ideal_wavefronts: int
    sectors: int
    ideal_sectors: int
    partial_sectors: int
    l2_lines: int
    l2_sectors: int
    dram_sectors: int
    queued: int
    worst: Sample | None


@dataclass(frozen=True)
class Path:
    """What the slowest warp of each block does one after another, summed over the blocks."""

    slots: int
    dependent: int
    barriers: int
    near_waits: int
    l2_waits: int
    dram_waits: int


@dataclass(frozen=True)
class Launches:
    """All the launches of one kernel with one shape."""

    name: str  # mangled
    grid: list[int]
    block: list[int]
    registers: int
    shared_bytes: int
    launches: int
    blocks: int  # that began to run, in all of them
    warp_cycles_held: int
    warp_cycles_alive: int
    path: Path
    tallies: tuple[Tally, ...]

    @property
    def grid_blocks(self) -> int:
        return math.prod(self.grid)

    @property
    def threads(self) -> int:
        return math.prod(self.block)

    @property
    def occupancy(self) -> Occupancy:
        return occupancy(self.threads, self.registers, self.shared_bytes)

    @property
    def resident_blocks(self) -> float:
        """Warps that exit early give their places to the next block."""
        alive = max(self.warp_cycles_alive, 1) / max(self.warp_cycles_held, 1)
        return min(self.occupancy.blocks / alive, occupancy(1, 0, self.shared_bytes).blocks)

    @property
    def slots(self) -> int:
        return sum(tally.slots for tally in self.tallies)


@dataclass(frozen=True)
class Transfers:
    count: int
    bytes: int


@dataclass(frozen=True)
class Counters:
    kernels: tuple[Launches, ...]
    transfers: Mapping[str, Transfers]  # fill, on_device, with_host

    @property
    def dram_bytes(self) -> int:
        return SECTOR_BYTES * sum(t.dram_sectors for kernel in self.kernels for t in kernel.tallies)

    @property
    def flops(self) -> int:
        return sum(tally.flops for kernel in self.kernels for tally in kernel.tallies)

    @classmethod
    def of(cls, report: Mapping[str, Any]) -> "Counters":
        counters = report["counters"]
        return cls(
            tuple(map(_launches, counters["kernels"])),
            {kind: Transfers(**each) for kind, each in counters["transfers"].items()},
        )


def _launches(fields: Mapping[str, Any]) -> Launches:
    tallies = tuple(
        Tally(**{**each, "worst": each["worst"] and Sample(**each["worst"])})
        for each in fields["tallies"]
    )
    return Launches(**{**fields, "path": Path(**fields["path"]), "tallies": tallies})
