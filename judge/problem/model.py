"""A problem, as loaded from its folder."""

import enum
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from judge.files.formula import Formula
from judge.problem.signature import Signature

Sizes = Mapping[str, int]
LIBRARIES = ("cub", "thrust", "cublas", "cudnn", "cufft", "curand", "cusparse", "cusolver", "nccl")
LIBRARY_NAMES = {name: f"cu{name[2:].upper()}" for name in LIBRARIES} | {
    "cub": "CUB",
    "thrust": "Thrust",
    "nccl": "NCCL",
}
MOST_GPUS = 16  # that the simulator can have
TECHNIQUES = (
    *("shared_memory", "constant_memory", "shuffles", "tensor_cores", "async_copy", "textures"),
    *("streams", "device_launches", "collectives"),
)


class Feature(enum.Enum):
    """Something that a problem can need and a back end can have."""

    CUBLAS = "cublas"  # these two are values of `links`
    NCCL = "nccl"
    DYNAMIC_PARALLELISM = "dynamic_parallelism"


class Quantity(enum.StrEnum):
    """Something that the simulator counts, and that a problem can limit."""

    DIVERGENT_BRANCHES = enum.auto()
    BANK_CONFLICTS = enum.auto()
    THREADS = enum.auto()
    BARRIERS = enum.auto()
    HOST_WAITS = enum.auto()
    BUSIEST_GPU_FLOPS = enum.auto()
    IDLE_GPUS = enum.auto()


@dataclass(frozen=True)
class Counts:
    """Limits on what one call may do."""

    sizes: Sizes  # of that call
    limits: Mapping[Quantity, int]


@dataclass(frozen=True)
class Architecture:
    """The only kind of GPU that can run a problem's solutions."""

    number: int  # 90 for sm_90a
    family: str


ARCHITECTURES = {"sm_90a": Architecture(90, "Hopper")}


@dataclass(frozen=True)
class Size:
    """An integer that shapes the arrays. Its bounds may depend on earlier sizes."""

    name: str
    low: Formula
    high: Formula
    step: Formula  # it takes the values low, low + step, ...

    def nearest(self, wish: int, earlier: Sizes) -> int:
        """The largest allowed value that is at most `wish`, or else the lowest."""
        low, step = int(self.low(earlier)), max(1, int(self.step(earlier)))
        return low + max(0, min(wish, int(self.high(earlier))) - low) // step * step


@dataclass(frozen=True)
class Scalar:
    """An argument passed by value that shapes nothing: drawn from `choices`, else its range."""

    name: str
    dtype: str
    range: tuple[Formula, Formula] | None
    choices: tuple[float, ...]


@dataclass(frozen=True)
class Array:
    name: str
    dtype: str
    role: str  # in, out or inout
    memory: str  # device, host or pinned
    dimensions: tuple[Formula, ...]
    zeroed: bool  # an output that starts at zero, not poisoned
    range: tuple[Formula, Formula] | None
    integers: int  # the largest magnitude in the `integers` pattern
    ascending: bool
    pattern: str | None  # used in place of the case's pattern
    gpu: int = 0  # that holds it

    @property
    def is_input(self) -> bool:
        return self.role != "out"

    @property
    def is_output(self) -> bool:
        return self.role != "in"

    @property
    def item_size(self) -> int:
        return int("".join(filter(str.isdigit, self.dtype))) // 8

    def shape(self, sizes: Sizes) -> tuple[int, ...]:
        shape = tuple(int(dimension(sizes)) for dimension in self.dimensions)
        if min(shape, default=0) < 0:
            self.dimensions[shape.index(min(shape))].refuse(sizes, "is negative")
        return shape

    def count(self, sizes: Sizes) -> int:
        return math.prod(self.shape(sizes))


@dataclass(frozen=True)
class Tier:
    name: str
    ratio: float  # reached at or below this ratio of the submission's time to the baseline's
    witness: str  # a file in the problem's accepted solutions
    techniques: tuple[str, ...] = ()  # that a solution must use to earn it
    hints: tuple[str, ...] = ()  # on reaching it from the tier before


def tier_reached(ratio: float, tiers: Sequence[Tier]) -> str | None:
    return next((tier.name for tier in reversed(tiers) if ratio <= tier.ratio), None)


@dataclass(frozen=True)
class Speed:
    timed: Sizes
    modelled: Sizes
    pattern: str
    tiers: tuple[Tier, ...]  # the pass mark, then ever faster ones


@dataclass(frozen=True)
class Example:
    sizes: Sizes
    scalars: Mapping[str, float]
    inputs: Mapping[str, tuple[float, ...]]
    outputs: Mapping[str, tuple[float, ...]]
    drawn: bool = False  # it is too large to write down, so it states only its sizes


@dataclass(frozen=True)
class Harness:
    path: Path
    text: str


@dataclass(frozen=True)
class Problem:
    slug: str
    title: str
    folder: Path
    signature: Signature
    sizes: tuple[Size, ...]
    scalars: tuple[Scalar, ...]
    arrays: tuple[Array, ...]
    constraints: tuple[Formula, ...]
    untimed_constraints: tuple[Formula, ...]  # which hold too, unless the speed is judged
    work_formula: Formula | None
    simulated_work: int  # the most work that one case may take on the simulator
    patterns: tuple[str, ...]
    long_pattern: str  # for the largest cases, where a float sum must stay exact
    extra_cases: tuple[tuple[Sizes, str], ...]  # (sizes, pattern)
    example: Example
    speed: Speed | None
    cap_formula: Formula | None
    device_output: bool  # whether the answer must be computed on the device
    libraries: tuple[str, ...]
    techniques: tuple[str, ...]  # that every accepted solution must use
    counts: Counts | None
    architecture: Architecture | None
    harness: Harness | None
    links: str | None  # a library that solve must call
    gpus: int
    dynamic_parallelism: bool
    flat_tensors: bool  # whether a Triton file may expect its tensors flat, in place of shaped
    advice: Mapping[str, str]  # by pattern, for a wrong answer that needs that pattern
    hints: tuple[str, ...]  # on getting it right
    slow_starter: bool  # the starter is right, so that only speed can earn points
    simulate_first: bool  # only a file that the simulator does not refuse reaches a GPU
    explain: bool  # whether learners may see the model answers
    digest: str  # of problem.yaml, reference.py and the harness

    @property
    def is_traced(self) -> bool:
        """Whether this is a lesson in host code, whose runtime calls the judge follows."""
        return self.harness is not None or any(array.memory != "device" for array in self.arrays)

    @property
    def inputs(self) -> tuple[Array, ...]:
        return tuple(array for array in self.arrays if array.is_input)

    @property
    def outputs(self) -> tuple[Array, ...]:
        return tuple(array for array in self.arrays if array.is_output)

    @property
    def given_names(self) -> list[str]:
        """The arguments, sizes aside, that a case gives values to."""
        return [scalar.name for scalar in self.scalars] + [array.name for array in self.inputs]

    def elements(self, sizes: Sizes) -> int:
        """The length of the longest array."""
        return max((array.count(sizes) for array in self.arrays), default=1)

    def bytes(self, sizes: Sizes) -> int:
        """The size of all the arrays together."""
        return sum(array.count(sizes) * array.item_size for array in self.arrays)

    def memory_cap(self, sizes: Sizes) -> int:
        """The device memory that a submission may hold at once during one call."""
        if self.cap_formula:
            return max(0, int(self.cap_formula(sizes)))
        return (512 << 20) + 8 * self.bytes(sizes)

    def work(self, sizes: Sizes) -> int:
        """Roughly, how many steps a plain solution takes."""
        formula = int(self.work_formula(sizes)) if self.work_formula else 1
        return max(formula, self.elements(sizes))

    def untimed(self) -> "Problem":
        """The problem as it is set when only the answers are judged."""
        if not self.untimed_constraints:
            return self
        narrow = replace(
            self,
            constraints=(*self.constraints, *self.untimed_constraints),
            untimed_constraints=(),
            speed=None,
            digest=f"{self.digest}-untimed",
        )
        return replace(
            narrow, extra_cases=tuple(c for c in self.extra_cases if narrow.allows(c[0]))
        )

    def allows(self, sizes: Sizes) -> bool:
        return all(
            size.nearest(sizes[size.name], sizes) == sizes[size.name] <= size.high(sizes)
            for size in self.sizes
        ) and all(constraint(sizes) for constraint in self.constraints)
