"""A profile: what each kernel and each line of a submission costs."""

import dataclasses
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from judge.profiling.throughput import Throughput
from judge.result import Device, Finding, Verdict
from judge.sim.cost import Cause, Cost
from judge.sim.cost.counters import Counters, Sample, Tally
from judge.sim.cost.gpu import WARP
from judge.sim.cost.model import KernelCost, timeline_of
from judge.toolchain.build import Build
from judge.toolchain.symbols import short_names

SCHEMA = 1


@dataclass(frozen=True)
class KernelProfile:
    name: str
    grid: list[int]  # at the counted sizes
    block: list[int]
    launches: int
    registers: int
    spill_bytes: int
    shared_bytes: int
    occupancy: float  # the fraction of a modelled multiprocessor's warps that can be resident
    occupancy_limit: str
    share: float  # of the modelled time
    bound: str


@dataclass(frozen=True)
class LineProfile:
    file: str
    line: int
    share: float  # of the modelled time
    instructions: int  # issued by warps
    active_lanes: float  # the average fraction of a warp's lanes; divergence lowers it
    coalescing: float | None  # ideal sectors over those touched, in its worst kind of access
    bank_conflicts: float | None  # wavefronts over the ideal, likewise; 1 is none


@dataclass(frozen=True)
class WorstAccess:
    file: str | None
    line: int | None
    operation: str
    sample: Sample


@dataclass(frozen=True)
class Span:
    """One launch, copy or fill in the modelled timeline, at the counted sizes."""

    stream: int  # 0 is the default stream; the others are numbered in the order of their first use
    kind: str  # kernel, fill, on_device, to_device or to_host
    kernel: str | None  # its name
    bytes: int  # of a copy or a fill
    start: float  # in microseconds
    end: float


@dataclass(frozen=True)
class Profile:
    problem: str
    file: str
    device: Device
    sizes: Mapping[str, int]  # at which the simulator counted
    verdict: Verdict | None = None  # set if a failure left nothing to profile
    findings: tuple[Finding, ...] = ()
    throughput: Throughput | None = None
    causes: tuple[Cause, ...] = ()
    kernels: tuple[KernelProfile, ...] = ()
    lines: tuple[LineProfile, ...] = ()
    worst_access: WorstAccess | None = None
    texts: Mapping[str, str] = field(default_factory=dict)  # the source, by file
    timeline: tuple[Span, ...] = ()
    timeline_is_whole: bool = True  # it holds only the first few hundred spans
    against: "Profile | None" = None  # of the file that this one is compared with

    def to_json(self) -> str:
        fields = dataclasses.asdict(self)
        del fields["texts"]
        if self.against:
            del fields["against"]["texts"]
        return json.dumps({"schema": SCHEMA, **fields})


def kernel_profiles(cost: Cost, build: Build) -> tuple[KernelProfile, ...]:
    """`build` is the one for the device, whose registers may differ from the simulator's."""
    names = short_names([kernel.counted.name for kernel in cost.kernels])

    def profile(name: str, kernel: KernelCost) -> KernelProfile:
        used = build.kernels.get(kernel.counted.name)
        ran = (
            dataclasses.replace(kernel.counted, registers=used.registers)
            if used
            else kernel.counted
        )
        return KernelProfile(
            name=name,
            grid=ran.grid,
            block=ran.block,
            launches=ran.launches,
            registers=ran.registers,
            spill_bytes=used.spill_bytes if used else 0,
            shared_bytes=ran.shared_bytes,
            occupancy=ran.occupancy.fraction,
            occupancy_limit=ran.occupancy.limit,
            share=kernel.microseconds / cost.microseconds,
            bound=kernel.bound.value,
        )

    return tuple(map(profile, names, cost.kernels))


def timeline(report: Mapping[str, Any]) -> tuple[Span, ...]:
    counters = Counters.of(report)
    names = short_names([kernel.name for kernel in counters.kernels])
    streams = {0: 0}
    return tuple(
        Span(
            stream=streams.setdefault(each.command.stream, len(streams)),
            kind=each.command.kind,
            kernel=names[each.command.kernel] if each.command.kind == "kernel" else None,
            bytes=each.command.bytes,
            start=each.start / 1e3,
            end=each.end / 1e3,
        )
        for each in timeline_of(report)
    )


def line_profiles(cost: Cost) -> tuple[LineProfile, ...]:
    tallies: dict[tuple[str, int], list[Tally]] = defaultdict(list)
    for kernel in cost.kernels:
        for tally in kernel.counted.tallies:
            if tally.file and tally.line:
                tallies[tally.file, tally.line].append(tally)
        if kernel.counted.file and kernel.counted.line:  # it gets the costs of the whole launch
            tallies.setdefault((kernel.counted.file, kernel.counted.line), [])

    def profile(place: tuple[str, int]) -> LineProfile:
        issued = [tally for tally in tallies[place] if tally.operation == "issue"]
        count = sum(tally.count for tally in issued)
        conflicts = _inflation(tallies[place], "shared")
        scatter = _inflation(tallies[place], "global")
        return LineProfile(
            *place,
            share=sum(kernel.lines.get(place, 0) for kernel in cost.kernels) / cost.microseconds,
            instructions=count,
            active_lanes=sum(tally.lanes for tally in issued) / (WARP * count) if count else 1,
            coalescing=scatter and 1 / scatter,
            bank_conflicts=conflicts,
        )

    return tuple(map(profile, sorted(tallies)))


def worst_access(cost: Cost) -> WorstAccess | None:
    """From the line that wastes the most; if none wastes anything, from the busiest."""
    sampled = [tally for kernel in cost.kernels for tally in kernel.counted.tallies if tally.worst]

    def badness(tally: Tally) -> tuple[int, int]:
        needed, ideal = _needed_and_ideal(tally)
        return needed - ideal, needed

    worst = max(sampled, key=badness, default=None)
    if worst is None or worst.worst is None:
        return None
    return WorstAccess(worst.file, worst.line, worst.operation, worst.worst)


def _needed_and_ideal(tally: Tally) -> tuple[int, int]:
    if tally.operation.startswith("global"):
        return tally.sectors, tally.ideal_sectors
    return tally.wavefronts, tally.ideal_wavefronts


def _inflation(tallies: Sequence[Tally], space: str) -> float | None:
    """Needed over ideal, for whichever of a line's loads, stores and atomics fare worst."""
    kinds: dict[str, list[tuple[int, int]]] = defaultdict(list)
    for tally in tallies:
        if tally.operation.startswith(space):
            kinds[tally.operation].append(_needed_and_ideal(tally))
    return max(
        (
            sum(needed for needed, _ in kind) / sum(ideal for _, ideal in kind)
            for kind in kinds.values()
        ),
        default=None,
    )
