"""`profile`: from a problem and a file to a Profile."""

import dataclasses
import threading
from typing import TypeVar

from judge.errors import JudgeError, UsageError
from judge.grading.caches import Caches
from judge.grading.compile.builds import Builds, start_builds
from judge.grading.compile.checks import check_build
from judge.grading.correctness.suite import TestSuite
from judge.grading.events import Event, OnEvent, Step
from judge.grading.fallback import check_gpu_is_new_enough, with_fallback
from judge.grading.scope import Scope
from judge.grading.speed.advice import causes_to_name
from judge.grading.speed.counting import Counted, count, count_once, counting_bytes
from judge.grading.speed.timed import TimedSpeed
from judge.grading.speed.timing import TimingFailedError
from judge.grading.stage import Failure, placed
from judge.i18n import _
from judge.problem.model import LIBRARIES, Problem, Sizes
from judge.problem.reference import Reference
from judge.problem.shapes import UNLIMITED, fit
from judge.profiling.ceilings import MODELLED_CEILINGS, measure_ceilings
from judge.profiling.profile import (
    LineProfile,
    Profile,
    WorstAccess,
    kernel_profiles,
    line_profiles,
    timeline,
    worst_access,
)
from judge.profiling.throughput import Throughput, throughput
from judge.result import Kind, note, warning
from judge.runner.targets import Targets, choose_targets
from judge.sim.cost import Cause
from judge.toolchain.languages import language_of
from judge.toolchain.source import Source

_Placed = TypeVar("_Placed", Cause, LineProfile, WorstAccess)


def profile(
    problem: Problem,
    source: Source,
    device: str = "auto",
    on_event: OnEvent | None = None,
    cancel: threading.Event | None = None,
) -> Profile:
    """The simulator always does the counting. A GPU adds a real time, and real ceilings."""
    if source.language == "python":
        raise UsageError(
            _("Only .cu and .mu files can be profiled: the counts come from their PTX.")
        )
    if problem.links:
        raise UsageError(
            _("{slug} leaves its kernels to a library, which cannot be counted.", slug=problem.slug)
        )
    if problem.architecture:
        raise UsageError(
            f"{problem.slug} needs a {problem.architecture.family} GPU, whose instructions the "
            "simulator cannot count. judge asm shows them."
        )

    def profile_on(targets: Targets) -> Profile:
        made = _profile(problem, source, targets, on_event, cancel)
        return dataclasses.replace(made, findings=(*made.findings, *targets.notes))

    return with_fallback(
        device, problem, lambda name: choose_targets(name, language_of(source)), profile_on
    )


def _profile(
    problem: Problem,
    source: Source,
    targets: Targets,
    on_event: OnEvent | None,
    cancel: threading.Event | None,
) -> Profile:
    sizes = problem.speed.modelled if problem.speed else _moderate_sizes(problem)
    blank = Profile(problem.slug, str(source.path), targets.main.backend.device, dict(sizes))

    def failed(failure: Failure) -> Profile:
        findings = tuple(placed(finding, source) for finding in failure.findings)
        return dataclasses.replace(blank, verdict=failure.verdict, findings=findings)

    with Scope(on_event, cancel) as scope:
        builds = start_builds(scope, problem, source, targets)
        native, simulated = builds.main, builds.checker or builds.main
        simulator = (targets.checker or targets.main).backend
        room = counting_bytes(problem) if problem.speed else problem.bytes(sizes)
        opening = scope.runner(simulator, problem, room)
        check_gpu_is_new_enough(targets, native.result().build)
        for program in (native, simulated):
            if failure := check_build(program.result().build, problem, LIBRARIES):
                return failed(failure)
        stages = Reference(problem), opening.result(), simulated.result()
        scope.emit(Event(Step.COUNTING))
        counted = (
            count(*stages) if problem.speed else count_once(*stages, sizes, problem.long_pattern)
        )
        if isinstance(counted, Failure):
            return failed(counted)
        try:
            rates = None if counted.cut_short else _throughput(scope, builds, counted)
        except TimingFailedError as error:
            return failed(error.failure)
    names = {staged: str(origin) for staged, origin in source.origins.items()}
    worst, spans = worst_access(counted.cost), timeline(counted.report)

    def renamed(part: _Placed) -> _Placed:
        return (
            dataclasses.replace(part, file=names.get(part.file, part.file)) if part.file else part
        )

    findings = [warning(Kind.CUT_SHORT, "profile")] if counted.cut_short else []
    if problem.speed is None:
        findings.append(note(Kind.UNTIMED, "profile"))
    return dataclasses.replace(
        blank,
        findings=tuple(findings),
        sizes=dict(counted.sizes),
        throughput=rates,
        causes=tuple(map(renamed, causes_to_name(problem, counted.cost))),
        kernels=kernel_profiles(counted.cost, native.result().build),
        lines=tuple(map(renamed, line_profiles(counted.cost))),
        worst_access=worst and renamed(worst),
        timeline=spans,
        timeline_is_whole=len(spans) == counted.report["counters"]["command_count"],
        texts={names.get(staged, staged): text for staged, text in source.texts.items()},
    )


def _moderate_sizes(problem: Problem) -> Sizes:
    sizes = fit(problem, [UNLIMITED] * len(problem.sizes), problem.simulated_work // 4)
    if sizes is None:
        raise JudgeError(f"{problem.slug} has no sizes that are small enough to profile.")
    return sizes


def _throughput(scope: Scope, builds: Builds, counted: Counted) -> Throughput | None:
    """Only for timed arrays on the device: a small input or the bus says nothing about kernels."""
    problem, backend = builds.problem, builds.targets.main.backend
    if problem.speed is None or any(array.memory != "device" for array in problem.arrays):
        return None
    if backend.gpu is None:
        timed, time = problem.speed.timed, counted.cost.microseconds
        return throughput(problem, counted, timed, time, MODELLED_CEILINGS, modelled=True)
    scope.emit(Event(Step.TIMING))
    ceilings = measure_ceilings(builds.targets.baseline)
    suite = TestSuite(problem, 0)
    runner = scope.runner(backend, problem, suite.largest, builds.linkage)
    meter = TimedSpeed(scope, builds, suite, Caches(0, keep_baselines=False))
    measured = meter.measure(runner.result(), ())
    sizes, time = measured.sizes, measured.microseconds
    return throughput(problem, counted, sizes, time, ceilings, modelled=False)
