"""Where a Python submission runs: PyCUDA or Triton on an NVIDIA GPU, or Triton's interpreter."""

import os
import sysconfig
from dataclasses import dataclass
from pathlib import Path

from judge.result import Device
from judge.runner.backend import (
    GPU_CHECKS,
    Capabilities,
    Check,
    Engine,
    Program,
    Timing,
    WorkerOptions,
)
from judge.runner.backends.nvidia import NvidiaBackend
from judge.runner.connection import Connection
from judge.runner.gpus import Gpu
from judge.runner.process import gpu_access, start_worker
from judge.runner.protocol import Open
from judge.runner.shared_memory import SharedMemory
from judge.sandbox.policy import Access
from judge.toolchain.build import Build
from judge.toolchain.compiler_sandbox import compiler_paths
from judge.toolchain.languages import Nvcc
from judge.toolchain.nvcc import MIXED_VERSIONS, SIMULATED_ARCHITECTURE
from judge.toolchain.python import package_folders

_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}


@dataclass(frozen=True)
class PythonGpuBackend:
    language: str
    native: NvidiaBackend  # the same GPU, as it runs compiled code

    @property
    def capabilities(self) -> Capabilities:
        is_triton = self.language == "triton"
        return Capabilities(Engine.GPU, GPU_CHECKS, Timing.MEASURED, compiles_late=is_triton)

    @property
    def gpu(self) -> Gpu:
        return self.native.gpu

    @property
    def device(self) -> Device:
        return Device("pycuda" if self.language == "pycuda" else "cuda", self.gpu.name)

    @property
    def compiler(self) -> Nvcc:
        return self.native.compiler

    def versions(self) -> dict[str, str]:
        return self.native.versions()

    def program(self, build: Build) -> Program:
        return Program(build)

    def connect(self, options: WorkerOptions, memory: SharedMemory) -> Connection:
        toolkit, packages = self.compiler.toolkit, package_folders(self.language)
        environment = {
            **self.native.environment,
            **_ONE_THREAD,
            "PATH": f"{toolkit.nvcc.parent}:{os.environ.get('PATH', os.defpath)}",
            "NVCC_CCBIN": toolkit.host_compiler,
            "NVCC_APPEND_FLAGS": MIXED_VERSIONS,
        }
        # Both languages start compilers. Triton also builds C modules, and runs ldconfig.
        building = map(Path, (sysconfig.get_path("include"), "/sbin", "/usr/sbin"))
        readable = (*packages, *compiler_paths(toolkit), *building)
        writable = (options.kernel_folder,) if options.kernel_folder else ()
        access = Access(readable, children=True, writable=writable)
        opening = Open(
            runtime=str(self.native.runtime),
            python_host="pycuda_host" if self.language == "pycuda" else "triton_gpu",
            packages=[*map(str, packages)],
            kernel_folder=str(options.kernel_folder or ""),
        )
        access |= gpu_access(self.native.runtime)
        return start_worker(self.gpu.name, opening, options, memory, environment, access)


@dataclass(frozen=True)
class InterpreterBackend:
    language: str

    gpu = None
    device = Device("sim", "Triton's interpreter")
    capabilities = Capabilities(
        Engine.INTERPRETER, (Check.VALUES, Check.BOUNDS, Check.RACES), Timing.NONE
    )
    compiler = Nvcc(SIMULATED_ARCHITECTURE)  # it is never run

    def versions(self) -> dict[str, str]:
        return {}

    def program(self, build: Build) -> Program:
        return Program(build)

    def connect(self, options: WorkerOptions, memory: SharedMemory) -> Connection:
        packages = package_folders(self.language)
        opening = Open(python_host="triton_interpreter", packages=[*map(str, packages)])
        environment = {**_ONE_THREAD, "TRITON_INTERPRET": "1"}
        access = Access(tuple(packages))
        return start_worker(self.device.name, opening, options, memory, environment, access)
