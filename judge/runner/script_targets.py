"""Where a Python submission runs: PyCUDA or Triton on a GPU, or Triton's interpreter."""

import os
import sysconfig
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from judge.errors import JudgeError
from judge.runner.targets import Program, Target
from judge.runner.worker.executor import Message
from judge.sandbox.policy import Access
from judge.toolchain.compiler_sandbox import compiler_paths
from judge.toolchain.python import NAMES, build_script, extra_versions, package_folders
from judge.toolchain.source import Source

_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}


@dataclass(frozen=True, kw_only=True)
class ScriptTarget(Target):
    language: str
    native: Target  # the same device, as it runs the baseline

    @property
    def name(self) -> str:
        return self.gpu.name if self.gpu else "Triton's interpreter"

    def versions(self) -> dict[str, str]:
        return extra_versions(self.language) | (self.native.versions() if self.gpu else {})

    def simulator(self) -> "ScriptTarget":
        return Interpreter(
            "sim",
            environment={**_ONE_THREAD, "TRITON_INTERPRET": "1"},
            access=_packages(self.language),
            language=self.language,
            native=self.native.simulator(),
        )

    def build(self, source: Source, cancel: threading.Event) -> Program:
        return Program(build_script(source), None)

    def setup(
        self, cancel: threading.Event, progress: Callable[[int, int], None] | None = None
    ) -> Message:
        host = "pycuda_host" if self.language == "pycuda" else "triton_gpu"
        return {"host": host, "runtime": str(self.toolkit.runtime), **_imports(self.language)}


class Interpreter(ScriptTarget):
    def setup(
        self, cancel: threading.Event, progress: Callable[[int, int], None] | None = None
    ) -> Message:
        return {"host": "triton_interpreter", **_imports(self.language)}


@dataclass(frozen=True)
class PyCudaTarget(Target):
    """It runs what nvcc built, in a context and on memory that PyCUDA supplies."""

    def versions(self) -> dict[str, str]:
        return extra_versions("pycuda") | super().versions()

    def setup(
        self, cancel: threading.Event, progress: Callable[[int, int], None] | None = None
    ) -> Message:
        return {**super().setup(cancel, progress), **_imports("pycuda")}

    def worker_access(self, setup: Message) -> Access:
        return super().worker_access(setup) | _packages("pycuda")


def _imports(language: str) -> Message:
    return {"packages": [str(folder) for folder in package_folders(language)]}


def _packages(language: str) -> Access:
    return Access(tuple(package_folders(language)))


def script_target(language: str, native: Target) -> ScriptTarget:
    """Raises JudgeError, with what to install, if `native` cannot host this language."""
    if native.kind == "musa":
        raise JudgeError(
            f"{NAMES[language]} files cannot be judged on a MUSA GPU; use an NVIDIA GPU"
            f"{' or --device sim' if language == 'triton' else ''}."
        )
    if native.gpu is None and language == "pycuda":
        raise JudgeError(
            "PyCUDA files need an NVIDIA GPU, its driver and pip install '.[pycuda]' in the "
            "judge's checkout; "
            "the simulator cannot run them."
        )
    extra_versions(language)
    if native.gpu is None:
        return ScriptTarget("sim", language=language, native=native).simulator()
    search = f"{native.toolkit.nvcc.parent}:{os.environ.get('PATH', os.defpath)}"
    environment = {**native.environment, **_ONE_THREAD, "PATH": search}
    environment["NVCC_CCBIN"] = native.toolkit.host_compiler
    kind = "pycuda" if language == "pycuda" else "cuda"
    # Both languages start compilers. Triton also builds C modules, and asks ldconfig.
    building = map(Path, (sysconfig.get_path("include"), "/sbin", "/usr/sbin"))
    compilers = Access((*compiler_paths(native.toolkit), *building), children=True)
    return ScriptTarget(
        kind,
        native.gpu,
        native.needs,
        environment=environment,
        access=_packages(language) | compilers,
        language=language,
        native=native,
    )
