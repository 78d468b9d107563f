"""Choosing where a submission runs. This is the only place that picks a back end."""

import contextlib
import threading
from dataclasses import dataclass

from judge.errors import JudgeError, UsageError
from judge.runner.backend import Backend, Program
from judge.runner.backends.musa import MusaBackend, NoMusaGpuError, find_musa_backend
from judge.runner.backends.nvidia import NvidiaBackend
from judge.runner.backends.python import InterpreterBackend, PythonGpuBackend
from judge.runner.backends.simulator import SimulatorBackend
from judge.runner.gpus import find_gpus
from judge.runner.musa_gpus import PROFILES
from judge.toolchain.languages import CUDA, Language, PythonLanguage
from judge.toolchain.linkage import UNLINKED, Linkage
from judge.toolchain.python import NAMES
from judge.toolchain.source import Source

DEVICES = ("auto", "sim", "cuda", "pycuda", "musa")

NativeBackend = SimulatorBackend | NvidiaBackend | MusaBackend


@dataclass(frozen=True)
class Target:
    """One language on one back end."""

    language: Language
    backend: Backend

    def versions(self) -> dict[str, str]:
        return self.language.versions() | self.backend.versions()

    def build(
        self, source: Source, cancel: threading.Event, linkage: Linkage = UNLINKED
    ) -> Program:
        build = self.language.build(source, self.backend.compiler, linkage, cancel)
        return self.backend.program(build)


@dataclass(frozen=True)
class Targets:
    main: Target  # it gives the verdict
    baseline: Target  # CUDA on the same device
    checker: Target | None = None  # beside a GPU, it looks for the faults that hardware hides


def choose_targets(
    device: str, language: Language = CUDA, gpu: int = 0, musa_card: str | None = None
) -> Targets:
    """Raises JudgeError, with what to install, if the device cannot run this language."""
    native = choose_backend(device, gpu, language, musa_card)
    if isinstance(language, PythonLanguage):
        main, checker = _python_backends(language.name, native)
    else:
        main, checker = native, _simulator_beside(native)
    return Targets(
        Target(language, main), Target(CUDA, native), Target(language, checker) if checker else None
    )


def choose_backend(
    device: str, gpu: int = 0, language: Language = CUDA, musa_card: str | None = None
) -> NativeBackend:
    """The back end for compiled code. `auto` is a GPU if there is one, and else the simulator.

    `gpu` is an index among the visible GPUs. `musa_card` names a GPU for the simulator to imitate.
    """
    if device not in DEVICES:
        raise UsageError(f"There is no device {device}; use one of {', '.join(DEVICES)}.")
    if musa_card is not None:
        return _imitating(musa_card, device, language)
    if device == "musa":
        return find_musa_backend(gpu)
    gpus = () if device == "sim" else find_gpus()
    if device == "auto" and (language.name == "musa" or (language is CUDA and not gpus)):
        with contextlib.suppress(NoMusaGpuError):
            return find_musa_backend(gpu)
    if gpus:
        return NvidiaBackend(gpus[gpu], gpu, through_pycuda=device == "pycuda")
    if device in ("cuda", "pycuda"):
        raise JudgeError("No NVIDIA GPU was found; install its driver, or use --device sim.")
    return SimulatorBackend()


def _imitating(musa_card: str, device: str, language: Language) -> SimulatorBackend:
    if musa_card not in PROFILES:
        raise UsageError(f"There is no MUSA GPU {musa_card}; use one of {', '.join(PROFILES)}.")
    if device not in ("auto", "sim") or isinstance(language, PythonLanguage):
        raise UsageError("--musa-card is for .mu and .cu files on the simulator only.")
    return SimulatorBackend(imitates=PROFILES[musa_card])


def _simulator_beside(native: NativeBackend) -> Backend | None:
    match native:
        case NvidiaBackend():
            return SimulatorBackend(needs=native.compiler.needs)
        case MusaBackend():
            return SimulatorBackend(imitates=native.profile)
    return None


def _python_backends(language: str, native: NativeBackend) -> tuple[Backend, Backend | None]:
    interpreter = None if language == "pycuda" else InterpreterBackend(language)
    match native:
        case NvidiaBackend():
            return PythonGpuBackend(language, native), interpreter
        case MusaBackend():
            raise JudgeError(
                f"{NAMES[language]} files cannot be judged on a MUSA GPU; use an NVIDIA GPU"
                f"{' or --device sim' if interpreter else ''}."
            )
    if interpreter is None:
        raise JudgeError(
            "PyCUDA files need an NVIDIA GPU, its driver and pip install '.[pycuda]' in the "
            "judge's checkout; the simulator cannot run them."
        )
    return interpreter, None
