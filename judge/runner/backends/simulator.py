"""The simulator, which runs nvcc's PTX on the processor."""

import functools
from dataclasses import dataclass
from pathlib import Path

from judge.errors import JudgeError
from judge.files.cache import Lease, content_key, leased
from judge.problem.model import Feature
from judge.result import Device
from judge.runner.backend import Capabilities, Check, Engine, Program, Timing, WorkerOptions
from judge.runner.backends.native import with_interposer
from judge.runner.connection import Connection
from judge.runner.musa_gpus import MusaProfile
from judge.runner.process import start_worker
from judge.runner.protocol import Open
from judge.runner.shared_memory import SharedMemory
from judge.sandbox.policy import Access
from judge.sim.build import CORE, core_library
from judge.toolchain.build import Build
from judge.toolchain.languages import Nvcc
from judge.toolchain.nvcc import SIMULATED_ARCHITECTURE, GpuNeeds

_CHECKS = (Check.VALUES, Check.BOUNDS, Check.UNINITIALIZED, Check.RACES, Check.BARRIERS)


@dataclass(frozen=True)
class SimulatorBackend:
    needs: GpuNeeds | None = None  # beside a GPU, so that both use the same toolkit
    imitates: MusaProfile | None = None
    why_not_gpu: str | None = None  # if it stands in for a GPU that cannot be used
    gpu_count: int = 1

    gpu = None

    @property
    def device(self) -> Device:
        imitated = f" as an {self.imitates.name}" if self.imitates else ""
        return Device("sim", f"the simulator{imitated}")

    @property
    def capabilities(self) -> Capabilities:
        return Capabilities(
            Engine.SIMULATOR, _CHECKS, Timing.MODELLED, frozenset(Feature), musa=self.imitates
        )

    @functools.cached_property
    def compiler(self) -> Nvcc:
        musa_architecture = self.imitates.architecture if self.imitates else None
        return Nvcc(SIMULATED_ARCHITECTURE, self.needs, musa_architecture, simulated=True)

    def versions(self) -> dict[str, str]:
        return self.compiler.versions()

    def program(self, build: Build) -> Program:
        if not build.succeeded:
            return Program(build)
        lease = _lowered(build)
        return Program(build, lease.folder / "program", lease)

    def connect(self, options: WorkerOptions, memory: SharedMemory) -> Connection:
        return start_worker(self.device.name, self.prepare(options), options, memory, {}, Access())

    def prepare(self, options: WorkerOptions) -> Open:
        """Build the libraries that a worker loads, unless they are cached."""
        include = self.compiler.toolkit.include
        core = core_library(include, progress=options.progress, cancel=options.cancel)
        properties = self.imitates.properties if self.imitates else {}
        opening = Open(
            "simulator", runtime=str(core), simulated_gpu=properties, gpus=self.gpu_count
        )
        return with_interposer(opening, options)


def _lowered(build: Build) -> Lease:
    def fill(draft: Path) -> None:
        from judge.sim.ptx import PtxError, lower

        registers = {name: used.registers for name, used in build.kernels.items()}
        try:
            image = lower(build.ptx, source_root=build.source_root, resources=registers)
        except PtxError as error:
            raise JudgeError(f"The simulator cannot read this file's PTX: {error}") from error
        (draft / "program").write_bytes(image)

    key = content_key([build.folder.name, build.source_root, _front_end_digest()])
    return leased("programs", key, fill)


@functools.cache
def _front_end_digest() -> str:
    return content_key(path.read_bytes() for path in sorted(CORE.with_name("ptx").rglob("*.py")))
