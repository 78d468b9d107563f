"""Where a submission runs: the device, the toolkit that builds for it, and the built program."""

import contextlib
import functools
import os
import shutil
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar

from judge.errors import JudgeError, UsageError
from judge.files.cache import cached, content_key
from judge.runner.gpus import Gpu, find_gpus
from judge.runner.musa_gpus import PROFILES
from judge.runner.worker.executor import Message
from judge.sandbox.paths import device_nodes, driver_paths, python_paths
from judge.sandbox.policy import Access
from judge.sim.build import core_library
from judge.toolchain.build import Build, compile_source
from judge.toolchain.musa_names import musa_macros
from judge.toolchain.native import shared_library
from judge.toolchain.nvcc import SIMULATED_ARCHITECTURE, GpuNeeds, Toolkit, find_toolkit
from judge.toolchain.python import script_language
from judge.toolchain.source import Source

DEVICES = ("auto", "sim", "cuda", "pycuda", "musa")

_LAYER = Path(__file__).parent / "interposer"
_FRONT_END = Path(__file__).parent.parent / "sim" / "ptx"


@dataclass(frozen=True)
class Program:
    build: Build
    image: Path | None  # its PTX, lowered for the simulator


@dataclass(frozen=True)
class Target:
    kind: str
    gpu: Gpu | None = None  # None for the simulator
    needs: GpuNeeds | None = None  # of the NVIDIA GPU that the toolkit must suit
    simulated_gpu: Mapping[str, int | str] = field(default_factory=dict)
    environment: Mapping[str, str] = field(default_factory=dict)  # for the worker
    access: Access = field(default_factory=Access)  # what its worker needs beyond the usual

    # Whether a missed pass mark is forgiven until the problem is calibrated for the GPU.
    advisory_speed: ClassVar[bool] = False

    @functools.cached_property
    def toolkit(self) -> Toolkit:
        return find_toolkit(self.needs)

    def versions(self) -> dict[str, str]:
        """Of the tools that it uses. Raises JudgeError if one is missing."""
        return {"nvcc": self.toolkit.version}

    @property
    def name(self) -> str:
        if self.gpu:
            return self.gpu.name
        imitated = self.simulated_gpu.get("name")
        return f"the simulator as an {imitated}" if imitated else "the simulator"

    @property
    def musa_architecture(self) -> int | None:
        """Of the MUSA GPU that the simulator stands in for: 22 for mp_22."""
        gpu = self.simulated_gpu
        return int(gpu["major"]) * 10 + int(gpu["minor"]) if "major" in gpu else None

    def sanitizer(self) -> str | None:
        """compute-sanitizer, if it is installed."""
        folders = f"{self.toolkit.root / 'bin'}:{os.environ.get('PATH', '')}"
        return shutil.which("compute-sanitizer", path=folders)

    def simulator(self) -> "Target":
        """The simulator, which checks the small cases on a machine with a GPU too."""
        return Target("sim", needs=self.needs, simulated_gpu=self.simulated_gpu)

    def build(self, source: Source, cancel: threading.Event) -> Program:
        architecture = self.gpu.architecture if self.gpu else SIMULATED_ARCHITECTURE
        defines = musa_macros(self.musa_architecture) if source.language == "musa" else ()
        build = compile_source(source, self.toolkit, architecture, cancel, defines)
        return Program(build, _lowered(build) if build.succeeded and not self.gpu else None)

    def worker_access(self, setup: Message) -> Access:
        """Of the build cache, which holds other people's builds, only single files."""
        libraries = (Path(setup[name]) for name in ("layer", "watch", "runtime") if name in setup)
        access = self.access | Access((*python_paths(), *libraries))
        if self.gpu is None:
            return access
        beside_runtime = [Path(setup["runtime"]).parent] if "runtime" in setup else []
        return access | Access((*driver_paths(), *beside_runtime), device_nodes())

    def setup(
        self, cancel: threading.Event, progress: Callable[[int, int], None] | None = None
    ) -> Message:
        """What a worker needs to open this device. The first use builds the judge's C++."""
        interposer = interposer_library("cuda", cancel)
        runtime = self.toolkit.runtime
        if not self.gpu:
            runtime = core_library(self.toolkit.include, progress=progress, cancel=cancel)
        return {
            "kind": self.kind,
            "prefix": "cuda",
            "layer": str(interposer),
            "runtime": str(runtime),
            "card": dict(self.simulated_gpu),
        }


def interposer_library(prefix: str, cancel: threading.Event) -> Path:
    flags = ["-O2", "-fvisibility=hidden", f"-DJUDGE_PREFIX={prefix}"]
    return shared_library("interposer", _LAYER, flags, link_flags=["-ldl"], cancel=cancel)


def choose_target(
    device: str, gpu_index: int = 0, source: Source | None = None, musa_card: str | None = None
) -> Target:
    """`auto` is a GPU if there is one, and otherwise the simulator.

    Given a `source`, the target is the one that runs its language on that device. `musa_card`
    names a GPU for the simulator to stand in for.
    """
    if device not in DEVICES:
        raise UsageError(f"There is no device {device}; use one of {', '.join(DEVICES)}.")
    language = source.language if source else "cuda"
    if musa_card is not None:
        target = _standing_in_for(musa_card, device, language)
    else:
        target = _native_target(device, gpu_index, language)
    if source is None or language != "python":
        return target
    from judge.runner.script_targets import script_target

    return script_target(script_language(source), target)


def _native_target(device: str, gpu_index: int, language: str) -> Target:
    # These modules extend Target, and so cannot be imported before it exists.
    from judge.runner.musa_target import NoMusaGpuError, musa_target
    from judge.runner.script_targets import PyCudaTarget

    if device == "musa":
        return musa_target(gpu_index)
    gpus = () if device == "sim" else find_gpus()
    if device == "auto" and (language == "musa" or (language == "cuda" and not gpus)):
        with contextlib.suppress(NoMusaGpuError):
            return musa_target(gpu_index)
    if gpus:
        gpu = gpus[gpu_index]
        needs = GpuNeeds(gpu.architecture, gpu.driver)
        environment = selecting("CUDA_VISIBLE_DEVICES", gpu_index)
        if device == "pycuda":
            return PyCudaTarget("pycuda", gpu, needs, environment=environment)
        return Target("cuda", gpu, needs, environment=environment)
    if device in ("cuda", "pycuda"):
        raise JudgeError("No NVIDIA GPU was found; install its driver, or use --device sim.")
    return Target("sim")


def _standing_in_for(musa_card: str, device: str, language: str) -> Target:
    if musa_card not in PROFILES:
        raise UsageError(f"There is no MUSA GPU {musa_card}; use one of {', '.join(PROFILES)}.")
    if device not in ("auto", "sim") or language == "python":
        raise UsageError("--musa-card is for .mu and .cu files on the simulator only.")
    return Target("sim", simulated_gpu=PROFILES[musa_card].properties)


def selecting(variable: str, index: int) -> dict[str, str]:
    """The environment in which only the GPU at `index` among the visible ones is visible."""
    listed = os.environ.get(variable)
    return {variable: listed.split(",")[index] if listed else str(index)}


def _lowered(build: Build) -> Path:
    def fill(draft: Path) -> None:
        from judge.sim.ptx import PtxError, lower

        registers = {name: used.registers for name, used in build.kernels.items()}
        try:
            image = lower(build.ptx, source_root=build.source_root, resources=registers)
        except PtxError as error:
            raise JudgeError(f"The simulator cannot read this file's PTX: {error}") from error
        (draft / "program").write_bytes(image)

    key = content_key([build.folder.name, build.source_root, _front_end_digest()])
    return cached("programs", key, fill) / "program"


@functools.cache
def _front_end_digest() -> str:
    return content_key(path.read_bytes() for path in sorted(_FRONT_END.rglob("*.py")))
