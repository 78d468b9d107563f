"""From a program's files to what it did: `judge exec`, and the playground."""

import os
import re
import shutil
import signal
import tempfile
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from msgspec import structs

from judge.grading.compile.checks import compiler_warnings, failed_build, missing_symbol
from judge.grading.correctness import faults
from judge.grading.correctness.inspection import sim_finding
from judge.grading.events import Event, OnEvent, Step
from judge.grading.scope import Scope
from judge.grading.stage import placed
from judge.problem.model import LIBRARIES
from judge.programs import protocol
from judge.programs.clock import RATES, Activity, ModelledClock
from judge.programs.process import Ended, Listener, Streams, run_process
from judge.result import Finding, Kind, Place, Severity, error, note
from judge.runner.backend import Program, WorkerOptions
from judge.runner.backends.simulator import SimulatorBackend
from judge.runner.musa_gpus import PROFILES
from judge.runner.process import program_folder
from judge.runner.protocol import CallReport, Died
from judge.runner.targets import Target
from judge.sandbox.policy import holds_private_files
from judge.sim.build import LIBRARY_HEADERS
from judge.sim.protocol import SimOptions
from judge.sim.trace import Trace
from judge.toolchain.build import Build, Need
from judge.toolchain.languages import language_of
from judge.toolchain.linkage import link_device_runtime, link_openmp, link_simulated_libraries
from judge.toolchain.source import Source
from judge.toolchain.symbols import short_names

_THREADS = min(16, len(os.sched_getaffinity(0)))
_USUAL_OPTIONS = SimOptions("sampled")
_TIMES_ITSELF = re.compile(r"cudaEventElapsedTime|__wrap_")
_USES_FILES = re.compile(r"(fopen|freopen|open|creat|opendir)(64)?$|std::basic_[io]?fstream")
_USES_OPENMP = re.compile(r"^[ \t]*#[ \t]*(pragma[ \t]+omp\b|include[ \t]*.omp\.h)", re.M)
_READS_ARGUMENT = re.compile(r"\bargv\[[1-9]")
# A library's header is in a folder of its own, or is one of these.
_LIBRARY_HEADER = re.compile(r"([\w.+-]+/[\w./+-]+|(?:mpi|mudnn|mufft|murand)\w*\.h): No such file")


@dataclass(frozen=True)
class ProgramRequest:
    source: Source
    folder: Path  # its working folder
    arguments: Sequence[str] = ()
    gpus: int = 1
    profile: bool = False
    simulate: SimOptions = _USUAL_OPTIONS
    musa_card: str | None = None


@dataclass(frozen=True)
class Execution:
    source: Source
    findings: tuple[Finding, ...]
    own_status: int | None = None  # None unless the program itself exited
    interrupted: bool = False
    activities: Sequence[Activity] | None = None  # if a profile was asked for, and the program ran
    trace: Trace | None = field(default=None, repr=False)

    @property
    def has_error(self) -> bool:
        return any(finding.severity is Severity.ERROR for finding in self.findings)

    @property
    def status(self) -> int:
        """For `judge exec` to exit with."""
        if self.has_error:
            return 1
        return 128 + signal.SIGINT if self.own_status is None else self.own_status


def execute(
    request: ProgramRequest,
    streams: Streams,
    on_event: OnEvent | None = None,
    stop: threading.Event | None = None,
) -> Execution:
    """Setting `stop` interrupts the program. Before it has begun, that raises CancelledError."""
    source, stop = request.source, stop or threading.Event()
    imitated = PROFILES[request.musa_card] if request.musa_card else None
    backend = SimulatorBackend(imitates=imitated, gpu_count=request.gpus)
    with Scope(on_event, stop) as scope:

        def building(done: int, total: int) -> None:
            scope.emit(Event(Step.BUILDING_SIMULATOR, "", done, total))

        options = WorkerOptions(0, scope.cancel, progress=building)
        opening = scope.start(lambda: backend.prepare(options))
        program = _build(scope, source, backend)
        build = program.build
        if findings := _why_not_run(build):
            return Execution(source, tuple(placed(finding, source) for finding in findings))
        assert program.image is not None
        times_itself = any(map(_TIMES_ITSELF.match, build.symbols.needed))
        copies = Path(scope.enter_context(program_folder()))
        start = protocol.Start(
            opening.result(),
            str(shutil.copyfile(build.library, copies / "program.so")),
            str(shutil.copyfile(program.image, copies / "image")),
            [source.path.stem, *request.arguments],
            structs.replace(request.simulate, threads=_THREADS),
            RATES.launch if times_itself or request.profile else None,
        )
        scratch = Path(scope.enter_context(tempfile.TemporaryDirectory(prefix="judge-run-")))
        is_private = holds_private_files(request.folder)
        clock = ModelledClock(build, backend.compiler.toolkit, threading.Event())
        listener = Listener(_progress_shown(scope.emit, build), clock.ends)
        folder = scratch if is_private else request.folder
        ended = run_process(start, folder, scratch, streams, listener, stop)
        findings = [*_findings(ended, build), *compiler_warnings(build)]
    if is_private and any(map(_USES_FILES.match, build.symbols.needed)):
        findings.append(note(Kind.PROGRAM, "private_folder"))
    if ended.death and ended.death.how == "signal" and _lacks_arguments(request):
        findings.append(note(Kind.PROGRAM, "no_arguments"))
    if times_itself and not ended.missing:
        findings.append(note(Kind.PROGRAM, "modelled"))
    exited = ended.death is not None and ended.death.how == "exit"
    return Execution(
        source,
        tuple(placed(finding, source) for finding in findings),
        int(ended.death.number) % 256 if ended.death and exited else None,
        ended.interrupted and ended.death is None,
        clock.activities if request.profile and not ended.missing else None,
        ended.report.simulated.trace if ended.report and ended.report.simulated else None,
    )


def _lacks_arguments(request: ProgramRequest) -> bool:
    texts = request.source.texts.values()
    return not request.arguments and any(map(_READS_ARGUMENT.search, texts))


def _build(scope: Scope, source: Source, backend: SimulatorBackend) -> Program:
    scope.emit(Event(Step.COMPILING, source.path.name))
    target = Target(language_of(source), backend)
    linkage = replace(link_simulated_libraries(LIBRARY_HEADERS), is_program=True)
    if any(map(_USES_OPENMP.search, source.texts.values())):
        linkage = link_openmp(linkage)
    program = target.build(source, scope.cancel, linkage)
    if program.build.needs is Need.DYNAMIC_PARALLELISM:
        return target.build(source, scope.cancel, link_device_runtime(linkage))
    return program


def _why_not_run(build: Build) -> list[Finding]:
    if build.succeeded:
        return [] if "main" in build.symbols.defined else [error(Kind.PROGRAM, "no_main")]
    first = next(each for each in build.diagnostics if each.severity == "error")
    if missing := _LIBRARY_HEADER.search(first.message):
        at = Place(first.file, first.line)
        return [error(Kind.PROGRAM, "missing_library", at, header=missing[1])]
    return list(failed_build(build, None, LIBRARIES).findings)


def _progress_shown(emit: OnEvent, build: Build) -> Callable[[protocol.Progress], None]:
    names = dict(zip(build.kernels, short_names(list(build.kernels)), strict=True))

    def show(progress: protocol.Progress) -> None:
        if name := names.get(progress.kernel):
            subject = f"launch {progress.launches:,}, {name}"
            emit(Event(Step.RUNNING_KERNEL, subject, progress.block, progress.blocks))
        else:
            emit(Event(Step.RUNNING_HOST))

    return show


def _findings(ended: Ended, build: Build) -> Iterator[Finding]:
    """Causes come before their effects."""
    if ended.missing:
        yield from missing_symbol(ended.missing, build, "the simulator").findings
        return
    report = ended.report or CallReport()
    found = (
        [sim_finding(each, build) for each in report.simulated.findings] if report.simulated else []
    )
    yield from (
        replace(each, severity=Severity.NOTE) if _is_interruption(each) else each for each in found
    )
    # A program may provoke a failure, and handle it.
    places = {(finding.file, finding.line) for finding in found}
    for call in faults.failed_calls(report):
        uncapped = structs.replace(call, bytes=None)  # only solve has a cap on its memory
        failed = faults.describe_call(uncapped, build, Severity.WARNING)
        if (failed.file, failed.line) not in places:
            places.add((failed.file, failed.line))
            yield failed
    if ended.death:
        yield from _of_death(ended.death, build)


def _is_interruption(finding: Finding) -> bool:
    return finding.kind == Kind.BUDGET and (finding.variant or "").startswith("interrupted")


def _of_death(death: Died, build: Build) -> Sequence[Finding]:
    number = int(death.number)
    if death.how == "exit":
        return ()
    if death.how == "signal":
        return faults.describe_death(death, build, on_gpu=False).findings
    return [error(Kind.PROGRAM, death.how, count=number, gib=number >> 30, mib=number >> 20)]
