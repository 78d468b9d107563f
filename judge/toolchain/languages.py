"""The languages that a submission can be in. Each builds a source for a back end's compiler."""

import functools
import threading
from dataclasses import dataclass
from typing import Protocol

from judge.toolchain.build import Build, compile_source
from judge.toolchain.linkage import Linkage, counting_host_work
from judge.toolchain.mcc import Sdk, compile_musa
from judge.toolchain.musa_names import musa_macros
from judge.toolchain.nvcc import GpuNeeds, Toolkit, find_toolkit
from judge.toolchain.python import build_python, extra_versions, python_language
from judge.toolchain.source import Source


@dataclass(frozen=True)
class Nvcc:
    architecture: int
    needs: GpuNeeds | None = None  # of the GPU that the toolkit must suit
    musa_architecture: int | None = None  # of the MUSA GPU that a .mu file is told it runs on
    simulated: bool = False  # whether the simulator's runtime will be the one that is loaded

    @functools.cached_property
    def toolkit(self) -> Toolkit:
        return find_toolkit(self.needs)

    def versions(self) -> dict[str, str]:
        return {"nvcc": self.toolkit.version}


@dataclass(frozen=True)
class Mcc:
    architecture: int
    sdk: Sdk

    def versions(self) -> dict[str, str]:
        return {"mcc": self.sdk.version}


DeviceCompiler = Nvcc | Mcc


class Language(Protocol):
    @property
    def name(self) -> str: ...

    def versions(self) -> dict[str, str]:
        """Of the packages that it needs. Raises JudgeError if one is missing."""

    def build(
        self, source: Source, compiler: DeviceCompiler, linkage: Linkage, cancel: threading.Event
    ) -> Build: ...


@dataclass(frozen=True)
class CppLanguage:
    """CUDA or MUSA. Each vendor's compiler takes the other's language with its names mapped."""

    name: str

    def versions(self) -> dict[str, str]:
        return {}

    def build(
        self, source: Source, compiler: DeviceCompiler, linkage: Linkage, cancel: threading.Event
    ) -> Build:
        if isinstance(compiler, Mcc):
            return compile_musa(source, compiler.sdk, compiler.architecture, cancel)
        defines = musa_macros(compiler.musa_architecture) if self.name == "musa" else ()
        linkage = counting_host_work(linkage) if compiler.simulated else linkage
        return compile_source(
            source, compiler.toolkit, compiler.architecture, cancel, defines, linkage=linkage
        )


@dataclass(frozen=True)
class PythonLanguage:
    """Triton or PyCUDA. Their kernels are compiled when they run, inside the worker."""

    name: str

    def versions(self) -> dict[str, str]:
        return extra_versions(self.name)

    def build(
        self, source: Source, compiler: DeviceCompiler, linkage: Linkage, cancel: threading.Event
    ) -> Build:
        return build_python(source)


CUDA = CppLanguage("cuda")
_LANGUAGES: dict[str, Language] = {
    "cuda": CUDA,
    "musa": CppLanguage("musa"),
    "triton": PythonLanguage("triton"),
    "pycuda": PythonLanguage("pycuda"),
    "python": PythonLanguage("python"),  # it imports neither, and so never builds
}


def language_of(source: Source) -> Language:
    return _LANGUAGES[python_language(source) if source.language == "python" else source.language]
