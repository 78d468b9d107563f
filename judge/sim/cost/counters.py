"""The counters that core/cost/ gathers, read from a simulator's report."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from judge.sim.cost.gpu import L1_BYTES, MULTIPROCESSORS, WARP, Occupancy, occupancy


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
    lanes: int = 0
    divergent: int = 0
    barriers: int = 0
    slots: int = 0
    arithmetic_slots: int = 0
    division_slots: int = 0
    flops: int = 0
    tensor_flops: int = 0
    wavefronts: int = 0
    ideal_wavefronts: int = 0
    lines: int = 0
    sectors: int = 0
    ideal_sectors: int = 0
    partial_sectors: int = 0
    l2_lines: int = 0
    l2_sectors: int = 0
    dram_sectors: int = 0
    bus_sectors: int = 0
    queued: int = 0
    slow_queued: int = 0
    rereads: Sequence[int] = ()
    worst: Sample | None = None
    reuse_growth: float = 1  # how many times farther apart the rereads are at the timed size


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
    longest: Path  # of the slowest block of each launch
    tallies: tuple[Tally, ...]
    gpu: int = 0
    file: str | None = None  # where the kernel begins
    line: int | None = None
    stack_bytes: int = 0  # of local memory for each thread, from ptxas
    has_uniform_constants: bool = False  # whether ptxas indexes constant memory with ULDC
    timed_blocks: float = math.inf  # in the grid at the timed size, once that is known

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
    def resident_warps(self) -> float:
        """On one multiprocessor, at the timed size."""
        blocks = min(self.occupancy.blocks, max(1, self.timed_blocks / MULTIPROCESSORS))
        return blocks * math.ceil(self.threads / WARP)

    @property
    def l1_bytes(self) -> float:
        """What shared memory leaves of a multiprocessor's L1 cache."""
        return L1_BYTES - self.occupancy.blocks * self.shared_bytes

    @property
    def slots(self) -> int:
        return sum(tally.slots for tally in self.tallies)


@dataclass(frozen=True)
class Transfers:
    count: int
    bytes: int


@dataclass(frozen=True)
class Command:
    """One launch, copy or fill."""

    id: int  # grows in the order in which the host issued them
    stream: int  # 0 is the default stream
    beside: list[int]  # others that have no order with it; only one of a pair lists the other
    kind: str  # kernel, fill, on_device, to_device or to_host
    bytes: int
    kernel: int  # for a launch, its index in Counters.kernels
    host_thread: int = 0  # that issued it


@dataclass(frozen=True)
class HostWork:
    steps: int  # basic blocks
    bytes: int  # that memcpy, memmove and memset handled
    sleep_nanoseconds: int
    waits: bool  # whether it did more, which may have been waiting for the clock or for a flag


@dataclass(frozen=True)
class Counters:
    kernels: tuple[Launches, ...]
    transfers: Mapping[str, Transfers]  # by the names of Transfer in core/cost/tallies.h
    commands: tuple[Command, ...]  # the first few hundred
    command_count: int
    host: HostWork
    kept_allocations: int  # of pinned or managed memory, made and not freed

    @property
    def concurrent_streams(self) -> int:
        """The most streams whose kernels could run at once."""
        streams = {each.id: each.stream for each in self.commands if each.kind == "kernel"}
        groups = ([each.id, *each.beside] for each in self.commands if each.kind == "kernel")
        return max((len({streams[i] for i in ids if i in streams}) for ids in groups), default=1)

    @classmethod
    def of(cls, report: Mapping[str, Any]) -> "Counters":
        counters = report["counters"]
        return cls(
            tuple(map(_launches, counters["kernels"])),
            {kind: Transfers(**each) for kind, each in counters["transfers"].items()},
            tuple(Command(**each) for each in counters["commands"]),
            counters["command_count"],
            HostWork(**counters["host"]),
            counters["kept_allocations"],
        )


def _launches(fields: Mapping[str, Any]) -> Launches:
    tallies = tuple(
        Tally(**{**each, "worst": each.get("worst") and Sample(**each["worst"])})
        for each in fields["tallies"]
    )
    paths: dict[str, Any] = {name: Path(**fields[name]) for name in ("path", "longest")}
    return Launches(**{**fields, **paths, "tallies": tallies})
