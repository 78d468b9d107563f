"""What a back end is: a device that says what it can do, and opens runners on itself."""

import enum
import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, TypeVar

from judge.errors import UsageError
from judge.files.cache import Lease
from judge.problem.model import Feature
from judge.result import Device
from judge.runner.gpus import Gpu
from judge.runner.musa_gpus import MusaProfile
from judge.toolchain.build import Build
from judge.toolchain.languages import DeviceCompiler

if TYPE_CHECKING:
    from judge.runner.connection import Connection
    from judge.runner.shared_memory import SharedMemory

_Facts = TypeVar("_Facts")


class Engine(enum.Enum):
    """What executes the kernels."""

    GPU = enum.auto()
    SIMULATOR = enum.auto()
    INTERPRETER = enum.auto()  # Triton's


class Check(enum.StrEnum):
    VALUES = enum.auto()
    GUARD_ZONES = enum.auto()
    BOUNDS = enum.auto()
    UNINITIALIZED = enum.auto()
    RACES = enum.auto()
    BARRIERS = enum.auto()
    MEMCHECK = enum.auto()
    RACECHECK = enum.auto()


class Timing(enum.Enum):
    MEASURED = enum.auto()
    MODELLED = enum.auto()
    NONE = enum.auto()


GPU_CHECKS = (Check.VALUES, Check.GUARD_ZONES)


@dataclass(frozen=True)
class Capabilities:
    engine: Engine
    checks: tuple[Check, ...]
    timing: Timing
    features: frozenset[Feature] = frozenset()
    musa: MusaProfile | None = None  # the MUSA GPU that it is, or that it imitates
    sanitizer: bool = False  # whether compute-sanitizer can run its workers
    pins: bool = False  # whether its copies are quicker from page-locked memory
    peers: tuple[Gpu, ...] = ()  # the other real GPUs that its workers use
    compiles_late: bool = False  # whether kernels are compiled into a folder when they first run


@dataclass(frozen=True)
class Program:
    build: Build
    image: Path | None = None  # its PTX, lowered for the simulator
    lease: Lease | None = field(default=None, repr=False, compare=False)  # keeps `image` cached
    flat: bool = False  # whether a Python solve gets its arrays without their shapes


@dataclass(frozen=True)
class WorkerOptions:
    shared_bytes: int
    cancel: threading.Event
    traced: bool = False  # whether a harness follows the submission's runtime calls
    launcher: Sequence[str] = ()  # a tool to run the worker in
    readable: tuple[Path, ...] = ()  # libraries that the program is linked with
    progress: Callable[[int, int], None] | None = None  # of the simulator's first build
    kernel_folder: Path | None = None  # that the workers of one submission compile into


class Backend(Protocol):
    @property
    def device(self) -> Device: ...

    @property
    def gpu(self) -> Gpu | None: ...

    @property
    def capabilities(self) -> Capabilities: ...

    @property
    def compiler(self) -> DeviceCompiler:
        """What builds for it, and for which architecture."""

    def versions(self) -> dict[str, str]:
        """Of the tools that it uses. Raises JudgeError if one is missing."""

    def program(self, build: Build) -> Program:
        """The build, in the form that its workers load."""

    def connect(self, options: WorkerOptions, memory: "SharedMemory") -> "Connection":
        """Start a worker that is ready to open the device. The first use builds the judge's C++."""


class NoSuchGpuError(UsageError, IndexError):
    pass


def pick(gpus: Sequence[_Facts], index: int) -> _Facts:
    if not 0 <= index < len(gpus):
        raise NoSuchGpuError(f"There is no GPU {index}; use a number from 0 to {len(gpus) - 1}.")
    return gpus[index]
