"""When each of a program's operations would end on the modelled GPU, and where the time goes."""

import dataclasses
import json
import threading
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import msgspec

from judge.grading.speed.machine_code import add_machine_code
from judge.sim.cost import Cause, gpu, timeline
from judge.sim.cost.charges import IMBALANCE, Reason, Resource, charges_of
from judge.sim.cost.counters import Counters, Launches
from judge.sim.cost.growth import Projection
from judge.sim.cost.model import launch_cost
from judge.sim.cost.outside import byte_nanoseconds
from judge.toolchain.build import Build
from judge.toolchain.nvcc import Toolkit

RATES = gpu.Rates()
_REMEMBERED = 4096  # operations; the simulator's queue is shorter


class _Operation(msgspec.Struct, frozen=True):
    id: int
    after: list[int]
    gpu: int
    issued: float
    in_graph: bool
    kind: str  # marker, kernel, library, fill, or the direction of a copy
    bytes: int = 0
    pageable: bool = False
    preview: int = 0  # these two are a kernel's
    warp_instructions: int = 0
    name: str = ""  # and these three a library's
    unit: str = ""
    flops: int = 0


@dataclass(frozen=True)
class _Preview:
    """The counters of a launch's first blocks."""

    kernel: Launches
    warp_instructions: int
    allocated_bytes: int


@dataclass
class Activity:
    """All the launches of one kernel, the calls of one library function, or one kind of copy."""

    kind: str
    name: str  # of a kernel, mangled, or of a library's function
    calls: int = 0
    nanoseconds: float = 0
    bytes: int = 0
    longest: float = 0
    kernel: Launches | None = None  # these two are of the longest launch
    causes: tuple[Cause, ...] = ()


class ModelledClock:
    def __init__(self, build: Build, toolkit: Toolkit, cancel: threading.Event) -> None:
        self._build, self._toolkit, self._cancel = build, toolkit, cancel
        self._previews: list[_Preview] = []
        self._costs: dict[tuple[int, int], tuple[timeline.Demand, tuple[Cause, ...]]] = {}
        self._engines: dict[int, timeline.Engines] = defaultdict(timeline.Engines)
        self._ends: dict[int, float] = {}
        self._activities: dict[tuple[str, str], Activity] = {}

    @property
    def activities(self) -> list[Activity]:
        """The longest first."""
        return sorted(self._activities.values(), key=lambda each: -each.nanoseconds)

    def ends(self, message: str) -> list[float]:
        """The program could have written the message, so this may raise any exception."""
        ran = json.loads(message)
        self._previews += map(self._preview, ran["previews"])
        ends = [self._place(each) for each in msgspec.convert(ran["operations"], list[_Operation])]
        if len(self._ends) > 2 * _REMEMBERED:
            self._ends = dict(list(self._ends.items())[-_REMEMBERED:])
        return ends

    def _preview(self, report: dict[str, Any]) -> _Preview:
        add_machine_code(report, self._build, self._toolkit, self._cancel)
        (kernel,) = Counters.of(report).kernels
        return _Preview(kernel, report["warp_instructions"], report["allocated_bytes"])

    def _place(self, operation: _Operation) -> float:
        end = max([operation.issued, *(self._ends.get(earlier, 0) for earlier in operation.after)])
        if operation.kind != "marker":
            demand = self._record(operation)
            if operation.in_graph:
                demand = demand._replace(length=demand.length - RATES.launch + gpu.GRAPH_NODE_NS)
            _, end = self._engines[operation.gpu].place(operation.kind, demand, end)
        self._ends[operation.id] = end
        return end

    def _record(self, operation: _Operation) -> timeline.Demand:
        kernel, causes = None, tuple[Cause, ...]()
        if operation.kind == "kernel":
            key = operation.preview, operation.warp_instructions
            preview = self._previews[operation.preview]
            if key not in self._costs:
                self._costs[key] = launch_cost(_projected(preview, operation.warp_instructions))
            kernel, (demand, causes) = preview.kernel, self._costs[key]
        else:
            demand = _demand(operation)
        kind = f"{operation.kind}_pageable" if operation.pageable else operation.kind
        name = kernel.name if kernel else operation.name
        activity = self._activities.setdefault((kind, name), Activity(kind, name))
        activity.calls += 1
        activity.nanoseconds += demand.length
        activity.bytes += operation.bytes
        if demand.length > activity.longest:
            activity.longest, activity.kernel, activity.causes = demand.length, kernel, causes
        return demand


def _projected(preview: _Preview, warp_instructions: int) -> Projection:
    """The whole launch costs as much for each instruction as its first blocks did."""
    kernel = dataclasses.replace(preview.kernel, timed_blocks=preview.kernel.grid_blocks)
    more = warp_instructions / max(preview.warp_instructions, 1)
    charges = charges_of(kernel, RATES)
    for charge in charges.keys() - {IMBALANCE}:
        is_per_block = charge.reason is Reason.SMALL_BLOCKS
        charges[charge] *= kernel.grid_blocks / max(kernel.blocks, 1) if is_per_block else more
    # The first blocks are the first to touch what later ones find in L2.
    fresh = [c for c in charges if (c.resource, c.reason) == (Resource.DRAM, Reason.TRAFFIC)]
    most = preview.allocated_bytes * byte_nanoseconds("on_device", RATES)
    if (total := sum(charges[charge] for charge in fresh)) > most:
        charges |= {charge: charges[charge] * most / total for charge in fresh}
    return Projection(kernel, 1, kernel.grid_blocks, charges, (kernel.name, 1))


def _demand(operation: _Operation) -> timeline.Demand:
    if operation.pageable or operation.kind == "on_host":  # the processor does the copying
        copying = operation.bytes * gpu.PAGEABLE_BYTE_NS
        return timeline.Demand(RATES.launch + copying, {"host": copying})
    if operation.kind == "to_peer" or operation.unit == "link":
        return timeline.of_transfer("to_device", operation.bytes, RATES)
    if operation.kind != "library":
        return timeline.of_transfer(operation.kind, operation.bytes, RATES)
    arithmetic = operation.flops / gpu.BLAS_GFLOPS[operation.unit] if operation.flops else 0
    busy = max(arithmetic, operation.bytes * byte_nanoseconds("fill", RATES))
    return timeline.of_kernel(RATES.launch + busy, busy)
