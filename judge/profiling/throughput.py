"""A solution's rates at each level of memory and in arithmetic, beside what the GPU allows."""

from collections.abc import Mapping
from dataclasses import dataclass

from judge.grading.speed.counting import Counted
from judge.problem.model import Problem, Sizes
from judge.profiling.ceilings import Ceilings
from judge.sim.cost.counters import Counters
from judge.sim.cost.gpu import SECTOR_BYTES


@dataclass(frozen=True)
class PhysicalLimit:
    """The least time in which the GPU could move the problem's arrays and do this arithmetic."""

    microseconds: float
    bound: str  # memory or arithmetic
    fraction: float  # of the solution's time, at most 1


@dataclass(frozen=True)
class Throughput:
    """Bytes and operations are always the simulator's counts, projected to `sizes`."""

    modelled: bool  # whether the time and the ceilings are
    sizes: Mapping[str, int]
    microseconds: float
    gb_per_second: float  # at DRAM
    gflops: float
    ceilings: Ceilings
    l2_gb_per_second: float
    l1_gb_per_second: float  # and shared memory; a turn counts as 128 bytes
    tensor_gflops: float  # of `gflops`
    limit: PhysicalLimit

    @property
    def levels(self) -> dict[str, tuple[float, float]]:
        """The rate and the ceiling at each level of memory."""
        return {
            "DRAM": (self.gb_per_second, self.ceilings.gb_per_second),
            "L2": (self.l2_gb_per_second, self.ceilings.l2_gb_per_second),
            "L1": (self.l1_gb_per_second, self.ceilings.l1_gb_per_second),
        }

    @property
    def uses_tensor_cores(self) -> bool:
        return 2 * self.tensor_gflops > self.gflops

    @property
    def peak_gflops(self) -> float:
        return self.ceilings.tensor_gflops if self.uses_tensor_cores else self.ceilings.gflops


def throughput(
    problem: Problem,
    counted: Counted,
    sizes: Sizes,
    microseconds: float,
    ceilings: Ceilings,
    *,
    modelled: bool,
) -> Throughput:
    """`microseconds` is the time at `sizes`. A GPU with little memory is timed at smaller ones."""
    assert problem.speed is not None
    traffic, timed = counted.cost.traffic, problem.speed.timed
    by_work = problem.work(sizes) / problem.work(timed)
    dram = _dram_bytes(problem, counted) * problem.bytes(sizes) / problem.bytes(timed)
    flops, tensor = traffic.flops * by_work, traffic.tensor_flops * by_work
    arrays = sum(
        array.count(sizes) * array.item_size * (array.is_input + array.is_output)
        for array in problem.arrays
    )
    floors = {
        "memory": min(arrays, dram) / ceilings.gb_per_second / 1e3,
        "arithmetic": max((flops - tensor) / ceilings.gflops, tensor / ceilings.tensor_gflops)
        / 1e3,
    }
    bound = max(floors, key=floors.__getitem__)
    nanoseconds = 1e3 * microseconds
    return Throughput(
        modelled=modelled,
        sizes=dict(sizes),
        microseconds=microseconds,
        gb_per_second=dram / nanoseconds,
        gflops=flops / nanoseconds,
        ceilings=ceilings,
        l2_gb_per_second=traffic.l2 * by_work / nanoseconds,
        l1_gb_per_second=traffic.l1 * by_work / nanoseconds,
        tensor_gflops=tensor / nanoseconds,
        limit=PhysicalLimit(floors[bound], bound, min(floors[bound] / microseconds, 1)),
    )


def _dram_bytes(problem: Problem, counted: Counted) -> float:
    """At the timed size. A product's work grows faster than the arrays that it goes through."""
    assert problem.speed is not None
    kernels, arrays = Counters.of(counted.report).kernels, problem.bytes(counted.sizes)
    moved = SECTOR_BYTES * sum(t.dram_sectors for kernel in kernels for t in kernel.tallies)
    if counted.cut_short or not arrays / 2 <= moved <= 2 * arrays:
        return counted.cost.traffic.dram
    return min(counted.cost.traffic.dram, moved * problem.bytes(problem.speed.timed) / arrays)
