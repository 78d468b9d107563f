"""`profile`: from a problem and a file to a Profile."""

import dataclasses
from collections.abc import Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import TypeVar

from judge.errors import JudgeError, UsageError
from judge.grading.compilation import check_build
from judge.grading.equipment import equip
from judge.grading.failure import Failure, placed
from judge.grading.modelling import Counted, count, count_once
from judge.grading.pipeline import PathLike
from judge.grading.plan import Plan
from judge.grading.speed import TimedSpeed
from judge.grading.timing import TimingFailedError
from judge.grading.workshop import Progress, Workshop
from judge.problem.catalogue import find_problem
from judge.problem.model import LIBRARIES, Problem, Sizes
from judge.problem.reference import Reference
from judge.problem.shapes import UNLIMITED, fit
from judge.problem.solution_files import default_file
from judge.profiling.ceilings import MODELLED_CEILINGS, Ceilings, measure_ceilings
from judge.profiling.profile import (
    LineProfile,
    Profile,
    Throughput,
    WorstAccess,
    kernel_profiles,
    line_profiles,
    worst_access,
)
from judge.result import Device, Finding
from judge.runner.targets import Program, Target, choose_target
from judge.sim.cost import Cause
from judge.sim.cost.causes import TRANSFER_KINDS
from judge.toolchain.source import Source

_Placed = TypeVar("_Placed", Cause, LineProfile, WorstAccess)
_CUT_SHORT = Finding(
    "cut_short",
    "warning",
    "This does too much work to simulate in full. The figures cover the part that ran.",
)
_UNTIMED = Finding(
    "untimed",
    "note",
    "This problem has no speed tiers. The times are for a small input, and are added up as if "
    "nothing overlapped.",
)
# Where speed is not judged, the statement lays down the copies and launches, and the input is too
# small to fill a GPU. Advice against either would contradict it.
_NOT_THE_LEARNERS_CHOICE = {*TRANSFER_KINDS, "launches", "small_grid"}


def profile(
    problem: Problem | PathLike,
    file: PathLike | None = None,
    *,
    device: str = "auto",
    include: Sequence[PathLike] = (),
    progress: Progress | None = None,
) -> Profile:
    """The simulator always does the counting. A GPU adds a real time, and real ceilings."""
    problem = problem if isinstance(problem, Problem) else find_problem(problem)
    path = default_file(problem) if file is None else Path(file)
    source = Source.load(path, [Path(folder) for folder in include])
    if source.language == "python":
        raise UsageError("Only .cu and .mu files can be profiled: the counts come from their PTX.")
    if problem.links:
        raise UsageError(
            f"{problem.slug} leaves its kernels to a library, which cannot be counted."
        )
    target, equipped = equip(problem, choose_target(device, 0, source), source)
    sizes = problem.speed.modelled if problem.speed else _moderate_sizes(problem)
    blank = Profile(problem.slug, str(path), Device(target.kind, target.name), dict(sizes))

    def failed(failure: Failure) -> Profile:
        findings = tuple(placed(finding, source) for finding in failure.findings)
        return dataclasses.replace(blank, verdict=failure.verdict, findings=findings)

    with Workshop(progress, watched=problem.is_watched) as workshop:
        workshop.progress(f"Compiling {path.name}")
        simulated = workshop.build(target.simulator(), source)
        native = workshop.build(target, equipped) if target.gpu else simulated
        opening = workshop.runner(target.simulator(), problem.bytes(sizes))
        for program in (native, simulated):
            if failure := check_build(program.result().build, problem, LIBRARIES):
                return failed(failure)
        stages = Reference(problem), opening.result(), simulated.result()
        workshop.progress("Counting")
        counted = (
            count(*stages) if problem.speed else count_once(*stages, sizes, problem.long_pattern)
        )
        if isinstance(counted, Failure):
            return failed(counted)
        try:
            throughput = (
                None
                if counted.cut_short
                else _throughput(workshop, problem, target, native, counted)
            )
        except TimingFailedError as error:
            return failed(error.failure)
    names = {staged: str(origin) for staged, origin in source.origins.items()}
    worst = worst_access(counted.cost)

    def renamed(part: _Placed) -> _Placed:
        return (
            dataclasses.replace(part, file=names.get(part.file, part.file)) if part.file else part
        )

    findings, causes = [_CUT_SHORT] if counted.cut_short else [], counted.cost.causes
    if problem.speed is None:
        findings.append(_UNTIMED)
        causes = tuple(cause for cause in causes if cause.kind not in _NOT_THE_LEARNERS_CHOICE)
    return dataclasses.replace(
        blank,
        findings=tuple(findings),
        throughput=throughput,
        causes=tuple(map(renamed, causes)),
        kernels=kernel_profiles(counted.cost, native.result().build),
        lines=tuple(map(renamed, line_profiles(counted.cost))),
        worst_access=worst and renamed(worst),
        texts={names.get(staged, staged): text for staged, text in source.texts.items()},
    )


def _moderate_sizes(problem: Problem) -> Sizes:
    sizes = fit(problem, [UNLIMITED] * len(problem.sizes), problem.simulated_work // 4)
    if sizes is None:
        raise JudgeError(f"{problem.slug} has no sizes that are small enough to profile.")
    return sizes


def _throughput(
    workshop: Workshop, problem: Problem, target: Target, program: Future[Program], counted: Counted
) -> Throughput | None:
    """Only for a problem with timed sizes: a smaller input would say nothing about a GPU."""
    if problem.speed is None:
        return None
    timed, cost = problem.speed.timed, counted.cost

    def over(sizes: Sizes, microseconds: float, ceilings: Ceilings) -> Throughput:
        moved = cost.dram_bytes * problem.bytes(sizes) / problem.bytes(timed)
        flops = cost.flops * problem.work(sizes) / problem.work(timed)
        rates = moved / microseconds / 1e3, flops / microseconds / 1e3
        return Throughput(target.gpu is None, dict(sizes), microseconds, *rates, ceilings)

    if target.gpu is None:
        return over(timed, cost.microseconds, MODELLED_CEILINGS)
    workshop.progress(f"Timing on the {target.name}")
    ceilings = measure_ceilings(target)
    plan = Plan(problem, 0, on_gpu=True)
    runner = workshop.runner(target, plan.largest)
    measured = TimedSpeed(workshop, plan, target).measure(runner.result(), program.result(), ())
    return over(measured.sizes, measured.microseconds, ceilings)
