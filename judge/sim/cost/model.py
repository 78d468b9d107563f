"""The modelled time of one call of `solve`. docs/speed.md describes the method."""

import dataclasses
import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from judge.sim.cost import gpu
from judge.sim.cost.causes import Cause, explain, explain_transfers
from judge.sim.cost.charges import Charge, Charges, Reason, Resource
from judge.sim.cost.counters import Counters, Launches
from judge.sim.cost.growth import Growth, Projection, is_representative, project

# A modelled ratio may exceed the pass mark by this factor before it is refused.
LENIENCY = 1.25
# A GPU may wait for L2 this many times less often than the PTX suggests: ptxas unrolls some loops
# further, and blocks on one multiprocessor share an L1 cache.
L2_DOUBT = 4
LEAST_SHARE = 0.05  # of a cause that is worth naming

_FITTED = gpu.Rates()
_NO_GROWTH = Growth()
_PER_MULTIPROCESSOR = (Resource.ISSUE, Resource.L1, Resource.DISPATCH)


@dataclass(frozen=True)
class KernelCost:
    counted: Launches
    microseconds: float
    bound: Resource  # the busiest
    lines: Mapping[tuple[str | None, int | None], float]  # microseconds, by file and line


@dataclass(frozen=True)
class Cost:
    microseconds: float
    least_microseconds: float  # with the benefit of that doubt; what a refusal goes by
    causes: tuple[Cause, ...]  # largest first
    kernels: tuple[KernelCost, ...]
    dram_bytes: float  # moved by the kernels
    flops: float
    representative: bool  # false if the timed size runs other kernels than those counted


def estimate(
    report: Mapping[str, Any], growth: Growth = _NO_GROWTH, rates: gpu.Rates = _FITTED
) -> Cost:
    """`report` is of a call that was counted. If it was cut short, this is a lower bound."""
    counters = Counters.of(report)
    smaller = Counters.of(growth.smaller_report) if growth.smaller_report else counters
    total = rates.call
    kernels: list[KernelCost] = []
    timed_causes: list[tuple[float, Cause]] = []
    for one in project(counters.kernels, growth, rates):
        times, bound = _times(one, rates)
        total += sum(times.values())
        blamed = list(explain(one, times))
        lines: dict[tuple[str | None, int | None], float] = defaultdict(float)
        for time, cause in blamed:
            lines[cause.file, cause.line] += time / 1e3
        kernels.append(KernelCost(one.kernel, sum(times.values()) / 1e3, bound, dict(lines)))
        timed_causes += blamed
    for time, cause in _transfers(counters, smaller, growth, rates):
        total += time
        timed_causes.append((time, cause))
    hopeful = dataclasses.replace(rates, l2_wait=rates.l2_wait / L2_DOUBT)
    least = total - 1e3 * sum(kernel.microseconds for kernel in kernels)
    for one in project(counters.kernels, growth, hopeful):
        least += sum(_times(one, hopeful)[0].values())
    return Cost(
        total / 1e3,
        least / 1e3,
        _ranked(timed_causes, total),
        tuple(kernels),
        growth.linear(counters.dram_bytes, smaller.dram_bytes),
        growth.linear(counters.flops, smaller.flops),
        is_representative(report, growth),
    )


def _times(one: Projection, rates: gpu.Rates) -> tuple[Charges, Resource]:
    """The launches' nanoseconds, shared among the charges by how much each holds them back."""
    spread = _spread(one)
    busy: dict[Resource, float] = defaultdict(float)
    for charge, time in spread.items():
        busy[charge.resource] += time
    power = rates.sharpness
    whole = sum(time**power for time in busy.values()) ** (1 / power)
    times = {
        charge: one.launches * time * (busy[charge.resource] / whole) ** (power - 1)
        for charge, time in spread.items()
        if time > 0
    }
    times[Charge(Resource.DISPATCH, Reason.LAUNCHES)] = one.launches * rates.launch
    return times, max(busy, key=busy.__getitem__)


def _spread(one: Projection) -> Charges:
    """Each charge's time once the grid is spread over the GPU, and what a poor spread adds."""
    resident = one.kernel.occupancy
    slots = gpu.MULTIPROCESSORS * one.kernel.resident_blocks
    # The multiprocessor with the most blocks finishes last.
    in_use = one.blocks / math.ceil(one.blocks / gpu.MULTIPROCESSORS)
    spread: Charges = defaultdict(float)
    for charge, time in one.charges.items():
        resource = charge.resource
        if resource is Resource.LATENCY:
            full, actual = time / slots, time / min(one.blocks, slots)
            crowded = resident.limit in ("registers", "shared memory")
            idle = full * (1 - resident.fraction) if resident.limit != "threads" else 0
            reason = Reason.LOW_OCCUPANCY if crowded else Reason.SMALL_BLOCKS
            spread[Charge(resource, reason)] += idle
        elif resource in _PER_MULTIPROCESSOR:
            full, actual, idle = time / gpu.MULTIPROCESSORS, time / in_use, 0
        else:
            full, actual, idle = time, time, 0
        spread[charge] += full - idle
        spread[Charge(resource, Reason.SMALL_GRID)] += actual - full
    return spread


def _transfers(
    counters: Counters, smaller: Counters, growth: Growth, rates: gpu.Rates
) -> Iterator[tuple[float, Cause]]:
    dram_byte = rates.dram_sector / gpu.SECTOR_BYTES
    byte_times = {"fill": dram_byte, "on_device": 2 * dram_byte, "with_host": gpu.HOST_BYTE_NS}
    timed = Counters.of(growth.rehearsal).transfers if growth.rehearsal else None
    for kind, now in counters.transfers.items():
        count = (timed[kind] if timed else now).count
        size = (
            timed[kind].bytes if timed else growth.linear(now.bytes, smaller.transfers[kind].bytes)
        )
        if count:
            yield (
                count * rates.launch + size * byte_times[kind],
                explain_transfers(kind, count, size),
            )


def _ranked(timed_causes: list[tuple[float, Cause]], total: float) -> tuple[Cause, ...]:
    """A line that several launches run is one cause, worded as for the costliest of them."""
    merged: dict[tuple[object, ...], Cause] = {}
    for time, cause in sorted(timed_causes, key=lambda pair: -pair[0]):
        key = cause.kind, cause.file, cause.line
        merged[key] = merged.get(key, cause).plus(time / total)
    worthwhile = (cause for cause in merged.values() if cause.share >= LEAST_SHARE)
    return tuple(sorted(worthwhile, key=lambda cause: -cause.share))
