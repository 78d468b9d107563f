"""Turning counters into time on each of the GPU's resources, with a reason for every part."""

import enum
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from judge.sim.cost.counters import Launches, Path, Tally
from judge.sim.cost.gpu import (
    DEPENDENT_NS,
    LINE_BYTES,
    LOCAL_LINE_NS,
    NEAR_WAIT_NS,
    SECTOR_BYTES,
    WARP,
    Rates,
)
from judge.sim.cost.overflow import constant_misses, evicted_sectors, local_misses

_LINE_SECTORS = LINE_BYTES // SECTOR_BYTES
_WAITED_FOR = ("global_load", "shared_load", "shuffle")
_UNEVEN = 8  # times the average block's time, up to which the other blocks hide a long one


class Resource(enum.Enum):
    ISSUE = "instruction issue"
    L1 = "L1 and shared memory"
    CONSTANTS = "the constant cache"
    DISPATCH = "starting blocks"
    L2 = "L2"
    DRAM = "DRAM"
    BUS = "the bus to the host"
    ATOMICS = "atomics"
    LATENCY = "latency"
    LONGEST_BLOCK = "its longest block"


class Reason(enum.Enum):
    UNCOALESCED = enum.auto()
    BANK_CONFLICTS = enum.auto()
    CONSTANT_DIVERGENCE = enum.auto()
    CONSTANT_MISSES = enum.auto()
    CONTENTION = enum.auto()
    DIVERGENCE = enum.auto()
    SPILLS = enum.auto()
    LOCAL_ARRAY = enum.auto()
    EVICTED = enum.auto()
    PINNED = enum.auto()
    ARITHMETIC = enum.auto()
    DIVISION = enum.auto()
    INSTRUCTIONS = enum.auto()
    ACCESSES = enum.auto()
    TRAFFIC = enum.auto()
    SMALL_BLOCKS = enum.auto()
    SMALL_GRID = enum.auto()
    LOW_OCCUPANCY = enum.auto()
    WAITING = enum.auto()
    BARRIERS = enum.auto()
    IMBALANCE = enum.auto()
    LAUNCHES = enum.auto()


class Charge(NamedTuple):
    resource: Resource
    reason: Reason
    file: str | None = None
    line: int | None = None
    operation: str | None = None

    @property
    def is_traffic(self) -> bool:
        far = (Resource.L2, Resource.DRAM, Resource.BUS)
        return self.resource in far or self.reason in (Reason.WAITING, Reason.EVICTED)


Charges = dict[Charge, float]  # nanoseconds, before any sharing out among multiprocessors
IMBALANCE = Charge(Resource.LONGEST_BLOCK, Reason.IMBALANCE)


def charges_of(kernel: Launches, rates: Rates) -> Charges:
    """For one of the launches, on average."""
    charges: Charges = defaultdict(float)
    for tally in kernel.tallies:
        for resource, reason, time in _line_charges(tally, kernel, rates):
            if time > 0:
                charges[Charge(resource, reason, tally.file, tally.line, tally.operation)] += time
    path = kernel.path
    charges[Charge(Resource.DISPATCH, Reason.SMALL_BLOCKS)] = kernel.blocks * rates.block_start
    # A block holds its place from its first warp's start to its last warp's end.
    turnover = rates.block_turnover + kernel.threads / WARP * rates.warp_turnover
    charges[Charge(Resource.LATENCY, Reason.SMALL_BLOCKS)] = kernel.blocks * turnover
    far, near = _delays(path, rates)
    charges[Charge(Resource.LATENCY, Reason.WAITING)] = far
    charges[Charge(Resource.LATENCY, Reason.BARRIERS if path.barriers else Reason.WAITING)] += near
    longest, others = sum(_delays(kernel.longest, rates)), kernel.blocks / kernel.launches - 1
    if others >= 1 and (excess := longest - _UNEVEN * (far + near - longest) / others) > 0:
        charges[IMBALANCE] = excess
    return {charge: time / kernel.launches for charge, time in charges.items()}


def _delays(path: Path, rates: Rates) -> tuple[float, float]:
    """The waits for L2 and DRAM, and the rest."""
    return path.l2_waits * rates.l2_wait + path.dram_waits * rates.dram_wait, (
        path.slots * rates.instruction
        + path.dependent * DEPENDENT_NS
        + path.barriers * rates.barrier
        + path.near_waits * NEAR_WAIT_NS
    )


def l2_bytes(kernel: Launches) -> float:
    """What all its launches move between L1 and L2."""
    local = sum(tally.wavefronts for tally in kernel.tallies if _is_local(tally))
    loads = (tally for tally in kernel.tallies if tally.operation == "global_load")
    again = sum(evicted_sectors(tally, kernel)[0] for tally in loads)
    sectors = again + sum(tally.l2_sectors for tally in kernel.tallies)
    return SECTOR_BYTES * sectors + LINE_BYTES * local * local_misses(kernel)[0]


_Parts = Iterator[tuple[Resource, Reason, float]]


def _is_local(tally: Tally) -> bool:
    return tally.operation.startswith(("local", "spill"))


def _line_charges(tally: Tally, kernel: Launches, rates: Rates) -> _Parts:
    if tally.operation == "issue":
        busy = tally.lanes / (WARP * tally.count)
        others = tally.slots - tally.arithmetic_slots - tally.division_slots
        yield Resource.ISSUE, Reason.ARITHMETIC, tally.arithmetic_slots * rates.issue_slot * busy
        yield Resource.ISSUE, Reason.DIVISION, tally.division_slots * rates.issue_slot * busy
        yield Resource.ISSUE, Reason.INSTRUCTIONS, others * rates.issue_slot * busy
        yield Resource.ISSUE, Reason.DIVERGENCE, tally.slots * rates.issue_slot * (1 - busy)
    elif tally.operation.startswith("global"):
        yield from _global_charges(tally, rates)
        yield from _eviction_charges(tally, kernel, rates)
    elif _is_local(tally):
        yield from _local_charges(tally, kernel, rates)
    elif tally.operation == "constant":
        yield Resource.L1, Reason.CONSTANT_DIVERGENCE, tally.wavefronts * rates.wavefront
        missed = tally.count * constant_misses(kernel)
        yield Resource.CONSTANTS, Reason.CONSTANT_MISSES, missed * rates.constant_miss
    else:
        yield Resource.L1, Reason.ACCESSES, tally.ideal_wavefronts * rates.wavefront
        conflicts = tally.wavefronts - tally.ideal_wavefronts
        yield Resource.L1, Reason.BANK_CONFLICTS, conflicts * rates.wavefront
        spread = (tally.queued - tally.slow_queued) * rates.shared_float_atomic
        yield (
            Resource.L1,
            Reason.CONTENTION,
            spread + tally.slow_queued * rates.shared_float_counter,
        )


def _eviction_charges(tally: Tally, kernel: Launches, rates: Rates) -> _Parts:
    past_l1, past_l2 = evicted_sectors(tally, kernel)
    if tally.operation != "global_load":  # a sector that leaves L2 half written is read back
        yield Resource.DRAM, Reason.UNCOALESCED, 2 * past_l2 * rates.dram_sector
    if tally.operation != "global_load" or not past_l1:
        return
    lines = past_l1 * tally.lines / tally.sectors
    yield Resource.L2, Reason.EVICTED, lines * rates.l2_read_line + past_l1 * rates.l2_read_sector
    yield Resource.DRAM, Reason.EVICTED, past_l2 * rates.dram_sector
    # These loads were counted among the near waits.
    near = sum(
        t.count * (1 - t.l2_sectors / max(t.sectors, 1))
        for t in kernel.tallies
        if t.operation in _WAITED_FOR
    )
    longer = (past_l1 - past_l2) * rates.l2_wait + past_l2 * rates.dram_wait
    yield (
        Resource.LATENCY,
        Reason.EVICTED,
        kernel.path.near_waits * longer * tally.count / tally.sectors / near,
    )


def _local_charges(tally: Tally, kernel: Launches, rates: Rates) -> _Parts:
    reason = Reason.SPILLS if tally.operation.startswith("spill") else Reason.LOCAL_ARRAY
    if reason is Reason.SPILLS:  # the PTX has no instruction for them
        yield Resource.ISSUE, reason, tally.count * rates.issue_slot
    yield Resource.L1, reason, tally.wavefronts * rates.wavefront
    past_l1, past_l2 = local_misses(kernel)
    yield Resource.L2, reason, tally.wavefronts * past_l1 * LOCAL_LINE_NS
    yield (
        Resource.DRAM,
        reason,
        tally.ideal_wavefronts * past_l2 * _LINE_SECTORS * rates.dram_sector,
    )


def _global_charges(tally: Tally, rates: Rates) -> _Parts:
    if tally.operation == "global_load":
        l2 = tally.l2_lines * rates.l2_read_line + tally.l2_sectors * rates.l2_read_sector
    else:
        l2 = max(tally.lines * rates.l2_write_line, tally.partial_sectors * rates.l2_partial_sector)
    useful = tally.ideal_sectors / tally.sectors
    l1 = max(tally.wavefronts * rates.wavefront, tally.lines * rates.tag)
    yield Resource.L1, Reason.ACCESSES, l1 * useful
    yield Resource.L1, Reason.UNCOALESCED, l1 * (1 - useful)
    yield Resource.L2, Reason.TRAFFIC if useful > 0.5 else Reason.UNCOALESCED, l2
    yield Resource.DRAM, Reason.TRAFFIC, tally.dram_sectors * rates.dram_sector
    yield Resource.BUS, Reason.PINNED, tally.bus_sectors * SECTOR_BYTES * rates.host_byte
    integers = (tally.queued - tally.slow_queued) * rates.integer_atomic
    yield Resource.ATOMICS, Reason.CONTENTION, integers + tally.slow_queued * rates.float_atomic
