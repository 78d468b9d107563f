"""Static checks where MUSA is involved: who compiled the file, and what a MUSA GPU would refuse."""

import dataclasses
import re
import threading
from collections.abc import Collection, Iterator

from judge.errors import JudgeError
from judge.grading.compile.builds import Builds
from judge.grading.compile.checks import compiler_warnings, failed_build
from judge.grading.stage import Failure, StageResult
from judge.result import Finding, Kind, Place, Severity, Verdict, error, note, warning
from judge.runner.backend import Backend
from judge.runner.musa_gpus import PROFILES, MusaProfile
from judge.toolchain.build import Build
from judge.toolchain.languages import Mcc
from judge.toolchain.mcc import compile_musa, find_sdk
from judge.toolchain.port import port_words
from judge.toolchain.portability import cuda_names, obstacles
from judge.toolchain.source import Source
from judge.toolchain.symbols import demangle

_USUAL_ARCHITECTURE = 22  # every SDK since 3.1 builds for it
_MOST_NAMES = 4
# In an error from nvcc, these show a part of MUSA that the judge's headers do not provide.
_ONLY_IN_MUSA = re.compile(
    r"\b(mu(blas|dnn|fft|rand|sparse|solver)\w*\.h|mccl\.h|musa_fp8\.h|musa/[\w/.]+): No such file"
    r"|\b(__musa_\w+|mtmusa|mu(Init|Ctx|Mem|Module|Launch|Device)\w*|MU(device|result|context))\b"
)
_TOO_MUCH_SHARED = re.compile(r"uses too much shared data \((0x[0-9a-f]+) bytes")
_ABOUT_CUDA_NAMES = (
    *(Kind.COMPILER, Kind.CUDA_NAME, Kind.WARP_SIZE),
    *(Kind.DRIVER_API, Kind.SDK_VERSION, Kind.LIBRARY),
)


def review_for_musa(
    builds: Builds, libraries: Collection[str], cancel: threading.Event
) -> StageResult:
    """It finds nothing unless the file is MUSA, or the back end is or imitates a MUSA GPU."""
    source, backend = builds.source, builds.targets.main.backend
    is_musa, imitated = source.language == "musa", backend.capabilities.musa
    if isinstance(backend.compiler, Mcc):
        ported = () if is_musa else (note(Kind.PORTED, "by_judge"),)
        return StageResult(findings=(*_obstacles(source), *ported))
    if not is_musa and imitated is None:
        return StageResult()
    by_mcc, who_compiled = _ask_mcc(source, backend, cancel) if is_musa else (None, None)
    findings = [*(compiler_warnings(by_mcc) if by_mcc else ())]
    if by_mcc and not by_mcc.succeeded:
        failure: Failure | None = failed_build(by_mcc, builds.problem, libraries)
    else:
        build = builds.main.result().build
        failure = _beyond_nvcc(build, by_mcc, imitated) if is_musa else None
        if imitated is None:
            least = min(PROFILES.values(), key=lambda profile: profile.shared_bytes)
            findings += _too_much_shared(build, least, Severity.WARNING)
        elif over := _too_much_shared(build, imitated, Severity.ERROR):
            failure = failure or Failure.of(Verdict.COMPILE_ERROR, *over)
    if who_compiled:
        findings += [*_cuda_names(source), *_obstacles(source), who_compiled]
    return StageResult(failure, tuple(findings))


def in_musa_names(finding: Finding) -> Finding:
    """Name the runtime's functions as a MUSA file does."""
    if finding.kind in _ABOUT_CUDA_NAMES:
        return finding
    advice = finding.advice and port_words(finding.advice, "musa")
    return dataclasses.replace(finding, message=port_words(finding.message, "musa"), advice=advice)


def _ask_mcc(
    source: Source, backend: Backend, cancel: threading.Event
) -> tuple[Build | None, Finding]:
    """mcc's build, which is made only for its diagnostics, and a note on who compiled the file."""
    device, imitated = backend.device.name, backend.capabilities.musa
    if (sdk := find_sdk()) is None:
        return None, note(Kind.MCC_NOT_RUN, "no_sdk", device=device)
    architecture = imitated.architecture if imitated else _USUAL_ARCHITECTURE
    try:
        build = compile_musa(source, sdk, architecture, cancel)
    except JudgeError as trouble:
        return None, note(Kind.MCC_NOT_RUN, "failed", reason=str(trouble), device=device)
    if not build.succeeded:
        return build, note(Kind.MUSA_NOT_RUN, "errors")
    return build, note(Kind.MUSA_NOT_RUN, "compiled", architecture=architecture, device=device)


def _beyond_nvcc(
    build: Build, by_mcc: Build | None, imitated: MusaProfile | None
) -> Failure | None:
    """If only a MUSA GPU can take this file, that is not the learner's fault."""
    first = next((found for found in build.diagnostics if found.severity == "error"), None)
    if first is None:
        return None
    limit = max(gpu.shared_bytes for gpu in ([imitated] if imitated else PROFILES.values()))
    shared = _TOO_MUCH_SHARED.search(first.message)
    fits = shared and int(shared[1], 16) <= limit
    if not (by_mcc or fits or _ONLY_IN_MUSA.search(first.message)):
        return None
    found = error(Kind.UNSUPPORTED, "needs_musa", Place(first.file, first.line), text=first.message)
    return Failure.of(Verdict.UNSUPPORTED, found)


def _too_much_shared(build: Build, gpu: MusaProfile, severity: Severity) -> list[Finding]:
    limit = gpu.shared_bytes
    sizes = {name: k.shared_bytes for name, k in build.kernels.items() if k.shared_bytes > limit}
    return [
        Finding.of(
            severity,
            Kind.SHARED_MEMORY,
            "declared",
            {"kernel": name.partition("(")[0], "size": size, "gpu": gpu.name, "limit": limit},
        )
        for name, size in zip(demangle(list(sizes)), sizes.values(), strict=True)
    ]


def _cuda_names(source: Source) -> Iterator[Finding]:
    whole = "\n".join(source.texts.values())
    for file, text in source.texts.items():
        if found := list(cuda_names(text, whole)):
            names = list(dict.fromkeys(name for _, name, _ in found))
            line, _, musa_name = found[0]
            variant = "many" if len(names) > _MOST_NAMES else "few"
            at = Place(file, line)
            yield warning(Kind.CUDA_NAME, variant, at, names=names[:_MOST_NAMES], musa=musa_name)


def _obstacles(source: Source) -> Iterator[Finding]:
    for file, text in source.texts.items():
        yield from (found.finding(file) for found in obstacles(text, "musa"))
