"""An NVIDIA GPU that runs what nvcc built."""

import functools
from dataclasses import dataclass
from pathlib import Path

from judge.problem.model import Feature
from judge.result import Device
from judge.runner.backend import GPU_CHECKS, Capabilities, Engine, Program, Timing, WorkerOptions
from judge.runner.backends.native import with_interposer
from judge.runner.connection import Connection
from judge.runner.gpus import Gpu, selecting
from judge.runner.process import gpu_access, start_worker
from judge.runner.protocol import Open
from judge.runner.shared_memory import SharedMemory
from judge.sandbox.policy import Access
from judge.toolchain.build import Build
from judge.toolchain.languages import Nvcc
from judge.toolchain.nvcc import GpuNeeds
from judge.toolchain.python import extra_versions, package_folders


@dataclass(frozen=True)
class NvidiaBackend:
    gpu: Gpu
    index: int  # among the visible GPUs
    through_pycuda: bool = False  # whether PyCUDA supplies the context and the memory
    peers: tuple[Gpu, ...] = ()  # the GPUs after it, for a problem that needs several

    @property
    def capabilities(self) -> Capabilities:
        # NCCL connects its ranks through sockets, which the sandbox refuses.
        features = frozenset(Feature) - {Feature.NCCL}
        return Capabilities(
            Engine.GPU,
            GPU_CHECKS,
            Timing.MEASURED,
            features,
            sanitizer=True,
            pins=True,
            peers=self.peers,
        )

    @property
    def device(self) -> Device:
        return Device("pycuda" if self.through_pycuda else "cuda", self.gpu.name)

    @functools.cached_property
    def compiler(self) -> Nvcc:
        return Nvcc(self.gpu.architecture, GpuNeeds(self.gpu.architecture, self.gpu.driver))

    @property
    def runtime(self) -> Path:
        library = self.compiler.toolkit.runtime
        assert library is not None  # a toolkit without one does not suit a GPU
        return library

    @property
    def environment(self) -> dict[str, str]:
        return selecting("CUDA_VISIBLE_DEVICES", self.index, 1 + len(self.peers))

    def versions(self) -> dict[str, str]:
        return (extra_versions("pycuda") if self.through_pycuda else {}) | self.compiler.versions()

    def program(self, build: Build) -> Program:
        return Program(build)

    def connect(self, options: WorkerOptions, memory: SharedMemory) -> Connection:
        packages = package_folders("pycuda") if self.through_pycuda else []
        opening = Open(
            "pycuda" if self.through_pycuda else "runtime",
            runtime=str(self.runtime),
            packages=[*map(str, packages)],
            gpus=1 + len(self.peers),
        )
        access = gpu_access(self.runtime) | Access(tuple(packages))
        opening = with_interposer(opening, options)
        return start_worker(self.gpu.name, opening, options, memory, self.environment, access)
