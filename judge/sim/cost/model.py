"""The modelled time of one call of `solve`. docs/speed.md describes the method."""

import dataclasses
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from judge.sim.cost import gpu, timeline
from judge.sim.cost.causes import WASTE, Cause, explain
from judge.sim.cost.charges import Charge, Charges, Reason, Resource, charges_of, l2_bytes
from judge.sim.cost.counters import Command, Counters, Launches, Tally
from judge.sim.cost.growth import Growth, Projection, by_key, is_representative, project
from judge.sim.cost.outside import Outside, outside_costs

# A modelled ratio may exceed the pass mark by this factor before it is refused.
LENIENCY = 1.25
# A GPU may wait for L2 this many times less often than the PTX suggests: ptxas unrolls more loops
# than are foreseen, and blocks on one multiprocessor share an L1 cache.
L2_DOUBT = 6
# The rates of some costs rest on one measurement or none. They may be off by this factor.
ROUGH = 2
_ROUGH_KINDS = (
    "managed",
    "pinned_allocation",
    "managed_allocation",
    "kept_allocation",
    "host_work",
)
_ROUGH_REASONS = {Reason.SPILLS, Reason.PINNED, Reason.CONSTANT_MISSES}
LEAST_SHARE = 0.05  # of a cause that is worth naming

_MANY_STREAMS = 32  # about as many as a GPU runs at once
_COMMANDS = ("fill", "on_device", "with_host")
_FITTED = gpu.Rates()
_NO_GROWTH = Growth()
_PER_MULTIPROCESSOR = (Resource.ISSUE, Resource.L1, Resource.CONSTANTS, Resource.DISPATCH)
_CauseKey = tuple[str, str | None, int | None]


@dataclass(frozen=True)
class KernelCost:
    counted: Launches
    microseconds: float
    bound: Resource  # the busiest
    lines: Mapping[tuple[str | None, int | None], float]  # microseconds, by file and line


@dataclass(frozen=True)
class Traffic:
    """What the kernels move at each level of memory, in bytes, and the arithmetic that they do."""

    l1: float  # and shared memory. A turn counts as 128 bytes, however few of them are used
    l2: float
    dram: float
    flops: float
    tensor_flops: float  # of `flops`


@dataclass(frozen=True)
class Cost:
    microseconds: float
    least_microseconds: float  # with the benefit of every doubt; what a refusal goes by
    most_microseconds: float  # with every doubt against it; infinite if there is no telling
    doubt: str | None  # the kind of cause that adds the most to that
    causes: tuple[Cause, ...]  # largest first
    kernels: tuple[KernelCost, ...]
    traffic: Traffic
    chunking: tuple[Cause, ...]  # for a solve that must copy its arrays: how it could do better
    representative: bool  # false if the timed size runs other kernels than those counted


def estimate(
    report: Mapping[str, Any], growth: Growth = _NO_GROWTH, rates: gpu.Rates = _FITTED
) -> Cost:
    """`report` is of a call that was counted. If it was cut short, this is a lower bound."""
    counters = Counters.of(report)
    projections = list(project(counters.kernels, growth, rates))
    outside = list(outside_costs(counters, growth, rates))
    kernels: list[KernelCost] = []
    timed_causes = [(time, cause) for time, cause in outside]
    alone: dict[_CauseKey, float] = defaultdict(float)
    for one in projections:
        times, bound = _times(one, rates)
        blamed = list(explain(one, times))
        lines: dict[tuple[str | None, int | None], float] = defaultdict(float)
        for time, cause in blamed:
            lines[cause.file, cause.line] += time / 1e3
        kernels.append(KernelCost(one.kernel, sum(times.values()) / 1e3, bound, dict(lines)))
        timed_causes += blamed
        for charge, time in _spread(one).items():
            alone[charge.reason.name.lower(), charge.file, charge.line] += time * one.launches
    in_kernels = 1e3 * sum(kernel.microseconds for kernel in kernels)
    in_turn = rates.call + sum(time for time, _ in outside) + in_kernels
    timed = Counters.of(growth.rehearsal) if growth.rehearsal else counters
    overlaps = any(command.beside for command in timed.commands)
    placed = _schedule(timed, projections, outside, rates) if overlaps else []
    queued = in_kernels + sum(time for time, cause in outside if cause.kind in _COMMANDS)
    saved = queued * (1 - timeline.overlap(placed))
    total = in_turn - saved
    representative = is_representative(report, growth)
    doubts = _doubts(projections, outside, rates)
    if counters.host.waits or timed.host.waits:
        doubts["host_waits"] = math.inf
    if not representative:
        doubts = {"other_kernels": math.inf}
    elif sum(doubts.values()) <= (LENIENCY - 1) * total:  # no more than the model's usual error
        doubts = {}
    return Cost(
        total / 1e3,
        min(_least(counters, growth, outside, timed.concurrent_streams, rates), total) / 1e3,
        (total + sum(doubts.values())) / 1e3,
        max(doubts, key=doubts.__getitem__, default=None),
        _ranked(timed_causes, alone, in_turn),
        tuple(kernels),
        _traffic(counters, growth, projections, rates),
        tuple(_chunking(placed, timed.command_count, total, rates)),
        representative,
    )


def timeline_of(report: Mapping[str, Any]) -> list[timeline.Scheduled]:
    """At the size that was counted."""
    counters = Counters.of(report)
    outside = list(outside_costs(counters, _NO_GROWTH, _FITTED))
    return _schedule(
        counters, list(project(counters.kernels, _NO_GROWTH, _FITTED)), outside, _FITTED
    )


def _schedule(
    issued: Counters,
    projections: Sequence[Projection],
    outside: Sequence[Outside],
    rates: gpu.Rates,
) -> list[timeline.Scheduled]:
    """The commands of `issued`, each as long as it is at the timed size."""
    keys = {id(kernel): key for key, kernel in by_key(issued.kernels).items()}
    demands = {}
    for one in projections:
        demands[one.key] = _demand(one, rates)
    sizes = {
        cause.kind: 1e6 * cause.parameters["megabytes"] / max(issued.transfers[cause.kind].bytes, 1)
        for _, cause in outside
        if cause.kind in _COMMANDS
    }

    def demand_of(command: Command) -> timeline.Demand:
        if command.kind == "kernel":
            unknown = timeline.of_kernel(rates.launch, 0)
            return demands.get(keys[id(issued.kernels[command.kernel])], unknown)
        kind = "with_host" if command.kind in timeline.OVER_THE_BUS else command.kind
        return timeline.of_transfer(command.kind, command.bytes * sizes.get(kind, 1), rates)

    return timeline.schedule(issued.commands, demand_of, rates)


def _demand(one: Projection, rates: gpu.Rates) -> timeline.Demand:
    alone, shared = (sum(_times(one, rates, n)[0].values()) for n in (1, _MANY_STREAMS))
    return timeline.of_kernel(alone / one.launches, shared / one.launches - rates.launch)


def launch_cost(one: Projection) -> tuple[timeline.Demand, tuple[Cause, ...]]:
    """Of a launch by itself, with its causes, the largest first."""
    demand = _demand(one, _FITTED)
    return demand, _ranked(list(explain(one, _times(one, _FITTED)[0])), {}, demand.length)


def _chunking(
    placed: Sequence[timeline.Scheduled], commands: int, total: float, rates: gpu.Rates
) -> Iterator[Cause]:
    if (calls := commands * rates.launch / total) > 0.5:
        yield Cause.of("small_chunks", {"count": commands}).plus(min(calls, 1))
    elif (share := timeline.one_way(placed)) > 0.25:
        yield Cause.of("one_way", {}).plus(share)


def _least(
    counters: Counters, growth: Growth, outside: Sequence[Outside], streams: int, rates: gpu.Rates
) -> float:
    """Caches keep every line, streams share the GPU perfectly, and the host works meanwhile."""
    wait = rates.l2_wait / L2_DOUBT
    hopeful = dataclasses.replace(rates, l2_wait=wait, beyond_l2=rates.dram_wait - wait)
    times: dict[str, float] = defaultdict(float)
    for time, cause in outside:
        times[cause.kind] += time
    host = times.pop("host_work", 0) / ROUGH + times.pop("host_sleep", 0)
    if "managed_allocation" not in times:  # then it may stay on the GPU from call to call
        times.pop("managed", 0)
    device = sum(time / (ROUGH if kind in _ROUGH_KINDS else 1) for kind, time in times.items())
    for one in project(counters.kernels, growth, hopeful):
        kept = _with_rate(_with_rate(one, Reason.EVICTED, 0), Reason.CONSTANT_MISSES, 0)
        if one.kernel.threads < gpu.WARP:  # all but starting such blocks tends to be overestimated
            charges = {
                c: time / (1 if c.resource is Resource.DISPATCH else ROUGH)
                for c, time in kept.charges.items()
            }
            kept = dataclasses.replace(kept, charges=charges)
        device += sum(_times(kept, hopeful, streams)[0].values())
    return rates.call + max(host, device)


def _doubts(
    projections: Sequence[Projection], outside: Sequence[Outside], rates: gpu.Rates
) -> dict[str, float]:
    """How many nanoseconds each kind of cost would add, were its rates too low by `ROUGH`."""
    doubts: dict[str, float] = defaultdict(float)
    for time, cause in outside:
        if cause.kind.endswith("allocation"):
            doubts[cause.kind] = math.inf
        elif cause.kind in _ROUGH_KINDS:
            doubts[cause.kind] += time * (ROUGH - 1)
    for one in projections:
        for reason in {charge.reason for charge in one.charges} & _ROUGH_REASONS:
            worse = _times(_with_rate(one, reason, ROUGH), rates)[0]
            doubts[reason.name.lower()] += sum(worse.values()) - sum(_times(one, rates)[0].values())
    return doubts


def _with_rate(one: Projection, reason: Reason, factor: float) -> Projection:
    charges = {c: time * (factor if c.reason is reason else 1) for c, time in one.charges.items()}
    return dataclasses.replace(one, charges=charges)


def _traffic(
    counters: Counters, growth: Growth, projections: Sequence[Projection], rates: gpu.Rates
) -> Traffic:
    smaller = Counters.of(growth.smaller_report) if growth.smaller_report else counters

    def total(amount: Callable[[Tally], int]) -> float:
        now, before = (
            sum(amount(tally) for kernel in each.kernels for tally in kernel.tallies)
            for each in (counters, smaller)
        )
        return growth.linear(now, before)

    def grown(one: Projection, resource: Resource) -> float:
        """The factor by which the projection multiplied the kernel's use of a resource."""
        now, timed = (
            sum(time for charge, time in charges.items() if charge.resource is resource)
            for charges in (charges_of(one.kernel, rates), one.charges)
        )
        return now and timed * one.launches / (now * one.kernel.launches)

    l1 = l2 = 0.0
    for one in projections:
        turns = sum(tally.wavefronts for tally in one.kernel.tallies)
        l1 += gpu.LINE_BYTES * turns * grown(one, Resource.L1)
        l2 += l2_bytes(one.kernel) * grown(one, Resource.L2)
    dram = gpu.SECTOR_BYTES * total(lambda tally: tally.dram_sectors)
    return Traffic(l1, l2, dram, total(lambda t: t.flops), total(lambda t: t.tensor_flops))


def _times(one: Projection, rates: gpu.Rates, streams: int = 1) -> tuple[Charges, Resource]:
    """The launches' nanoseconds, shared among the charges by how much each holds them back."""
    spread = _spread(one, streams)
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


def _spread(one: Projection, streams: int = 1) -> Charges:
    """Each charge's time once the grid is spread over the GPU, and what a poor spread adds.

    With several `streams`, as many such grids fill the GPU together.
    """
    blocks = one.blocks * streams
    resident = one.kernel.occupancy
    slots = gpu.MULTIPROCESSORS * one.kernel.resident_blocks
    # The multiprocessor with the most blocks finishes last.
    in_use = blocks / math.ceil(blocks / gpu.MULTIPROCESSORS)
    spread: Charges = defaultdict(float)
    for charge, time in one.charges.items():
        resource = charge.resource
        if resource is Resource.LATENCY:
            full, actual = time / slots, time / min(blocks, slots)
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


def _ranked(
    timed_causes: list[tuple[float, Cause]], alone: Mapping[_CauseKey, float], total: float
) -> tuple[Cause, ...]:
    """A line that several launches run is one cause, worded as for the costliest of them.

    `alone` is the time that each would take with nothing beside it.
    """
    merged: dict[_CauseKey, Cause] = {}
    for time, cause in sorted(timed_causes, key=lambda pair: -pair[0]):
        key = cause.kind, cause.file, cause.line
        merged[key] = merged.get(key, cause).plus(time / total)
    worthwhile = (
        cause
        for key, cause in merged.items()
        if cause.share >= LEAST_SHARE
        or (cause.kind in WASTE and alone.get(key, 0) >= 2 * LEAST_SHARE * total)
    )
    return tuple(sorted(worthwhile, key=lambda cause: -cause.share))
