"""Choosing where a submission runs. This is the only place that picks a back end."""

import contextlib
import threading
from dataclasses import dataclass, replace

from judge.errors import GpuUnusableError, JudgeError, UsageError
from judge.i18n import recorded
from judge.problem.model import LIBRARY_NAMES, Feature, Problem
from judge.result import Finding, Kind, note
from judge.runner.backend import Backend, Program, pick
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
    flat: bool = False  # whether a Python solve gets its arrays without their shapes

    def versions(self) -> dict[str, str]:
        return self.language.versions() | self.backend.versions()

    def build(
        self, source: Source, cancel: threading.Event, linkage: Linkage = UNLINKED
    ) -> Program:
        build = self.language.build(source, self.backend.compiler, linkage, cancel)
        return replace(self.backend.program(build), flat=self.flat)


@dataclass(frozen=True)
class Targets:
    main: Target  # it gives the verdict
    baseline: Target  # CUDA on the same device
    checker: Target | None = None  # beside a GPU, it looks for the faults that hardware hides
    may_fall_back: bool = False  # whether the simulator takes over if the GPU proves unusable
    why_not_gpu: str | None = None  # if it has

    @property
    def notes(self) -> tuple[Finding, ...]:
        why = self.why_not_gpu
        return (note(Kind.GPU_NOT_USED, "reason", reason=why),) if why else ()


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
        Target(language, main),
        Target(CUDA, native),
        Target(language, checker) if checker else None,
        why_not_gpu=native.why_not_gpu if isinstance(native, SimulatorBackend) else None,
    )


def suited(targets: Targets, problem: Problem) -> Targets:
    """With as many GPUs as the problem needs. Raises GpuUnusableError if a GPU lacks something."""
    backend = targets.main.backend
    if problem.architecture:  # the simulator would run code that was compiled for another GPU
        targets = replace(targets, checker=None)
    if (
        backend.gpu
        and problem.links
        and Feature(problem.links) not in backend.capabilities.features
    ):
        name = LIBRARY_NAMES[problem.links]
        raise GpuUnusableError(f"{problem.slug} calls {name}, which cannot be judged on this GPU.")
    if problem.gpus == 1 or isinstance(targets.main.language, PythonLanguage):
        return targets

    def widened(target: Target) -> Target:
        return replace(target, backend=_with_gpus(target.backend, problem))

    checker = targets.checker and widened(targets.checker)
    return replace(targets, main=widened(targets.main), checker=checker)


def _with_gpus(backend: Backend, problem: Problem) -> Backend:
    if isinstance(backend, SimulatorBackend):
        return replace(backend, gpu_count=problem.gpus)
    found = find_gpus() if isinstance(backend, NvidiaBackend) else ()
    # One build must run on all of them.
    alike = [gpu for gpu in found[: problem.gpus] if gpu.architecture == found[0].architecture]
    if len(alike) < problem.gpus:
        raise GpuUnusableError(
            f"{problem.slug} needs {problem.gpus} NVIDIA GPUs of one kind, and this machine has "
            f"{len(alike)}."
        )
    return NvidiaBackend(alike[0], 0, peers=tuple(alike[1:]))


def choose_backend(
    device: str, gpu: int = 0, language: Language = CUDA, musa_card: str | None = None
) -> NativeBackend:
    """The back end for compiled code. `auto` is a GPU if one works, and else the simulator.

    `gpu` is an index among the visible GPUs. `musa_card` names a GPU for the simulator to imitate.
    """
    if device not in DEVICES:
        raise UsageError(f"There is no device {device}; use one of {', '.join(DEVICES)}.")
    if musa_card is not None:
        return _imitating(musa_card, device, language)
    if device == "sim":
        return SimulatorBackend()
    if device == "auto":
        return _best_backend(gpu, language)
    if device == "musa":
        return find_musa_backend(gpu)
    if not (gpus := find_gpus()):
        raise JudgeError(
            recorded("No NVIDIA GPU was found; install its driver, or use --device sim.")
        )
    return NvidiaBackend(pick(gpus, gpu), gpu, through_pycuda=device == "pycuda")


def _best_backend(index: int, language: Language) -> NativeBackend:
    """A GPU of the language's own maker comes first."""
    if language.name == "musa":
        with contextlib.suppress(NoMusaGpuError):
            return find_musa_backend(index)
    why_not_gpu = None
    try:
        if gpus := find_gpus():
            nvidia = NvidiaBackend(pick(gpus, index), index)
            nvidia.versions()  # this finds a toolkit that suits it
            return nvidia
    except GpuUnusableError as unusable:
        why_not_gpu = str(unusable)
    if language is CUDA:
        with contextlib.suppress(NoMusaGpuError):
            return find_musa_backend(index)
    return SimulatorBackend(why_not_gpu=why_not_gpu)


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
    if interpreter is None and native.why_not_gpu:
        raise JudgeError(f"{native.why_not_gpu} The simulator cannot run PyCUDA files.")
    if interpreter is None:
        raise JudgeError(
            recorded(
                "PyCUDA files need an NVIDIA GPU, its driver and pip install '.[pycuda]' in "
                "the judge's checkout; the simulator cannot run them."
            )
        )
    return interpreter, None
