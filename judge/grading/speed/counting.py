"""A program's modelled cost: two small runs on the simulator, projected to the timed sizes."""

import dataclasses
import functools
import math
from dataclasses import dataclass
from typing import Any

from msgspec import to_builtins
from msgspec.structs import replace

from judge.grading.compile.checks import missing_symbol
from judge.grading.correctness import faults
from judge.grading.correctness.budget import LIMITS
from judge.grading.correctness.inspection import inspect
from judge.grading.speed.machine_code import add_machine_code
from judge.grading.stage import Failure
from judge.problem.case import Case, expand
from judge.problem.case_spec import CaseSpec
from judge.problem.model import Problem, Sizes, Speed
from judge.problem.reference import Reference
from judge.problem.shapes import fit
from judge.result import Kind, Verdict, note
from judge.runner.backend import Engine, Program
from judge.runner.runner import MissingSymbolError, Runner
from judge.sim.cost import Cost, Growth, estimate
from judge.sim.cost.counters import Counters
from judge.sim.cost.gpu import MULTIPROCESSORS
from judge.sim.cost.growth import kernel_names, launches_alike, runs_new_loop
from judge.sim.protocol import SimOptions
from judge.toolchain.languages import Nvcc

_LIMITS = LIMITS[Engine.SIMULATOR]
# A grid that is sized from the GPU must fit the modelled one.
_COUNTING = SimOptions("bounds", _LIMITS.case, count=True, multiprocessors=MULTIPROCESSORS)
_REDUCTION = 64  # of the work, for a program that cannot be counted at the modelled sizes
_STEEP = 1.5  # a power of the work that is too high to come from a logarithm
_CHEAP = _LIMITS.case // 8  # instructions of a run that may be repeated at twice the size
_TELLING_BLOCKS = 8  # that must have run to stand for a whole grid


@dataclass(frozen=True)
class Counted:
    report: dict[str, Any]  # in the form that the cost model reads
    sizes: Sizes  # of that run
    growth: Growth
    cut_short: bool = False  # the budget ran out, so the cost is a lower bound
    # It ran out only at a larger size, which was needed to reach the kernels of the timed one.
    partly_counted: bool = False
    guess: float = 0  # then, the microseconds that a whole run of the same kernels projects to

    def with_rehearsal(self, rehearsal: dict[str, Any]) -> "Counted":
        growth = dataclasses.replace(self.growth, rehearsal=rehearsal)
        return dataclasses.replace(self, growth=growth)

    @functools.cached_property
    def cost(self) -> Cost:
        cost = estimate(self.report, self.growth)
        if not self.partly_counted:
            return cost
        # The kernels that ran are those of the timed size, so their cost can refuse the file.
        return dataclasses.replace(
            cost,
            microseconds=max(cost.microseconds, self.guess),
            representative=True,
            most_microseconds=math.inf,
            doubt="other_kernels",
        )


def counting_bytes(problem: Problem) -> int:
    """The room that a runner needs for `count`. Most of it is seldom touched."""
    assert problem.speed is not None
    return max(map(problem.bytes, (problem.speed.modelled, problem.speed.timed)))


def count(reference: Reference, runner: Runner, program: Program) -> Counted | Failure:
    """The values never depend on the seed, so neither does the cost."""
    problem = reference.problem
    assert problem.speed is not None
    counter = _Counter(reference, runner, program, problem.speed)
    modelled = problem.speed.modelled
    counted = counter.at(modelled, _halving(problem, modelled))
    if isinstance(counted, Failure) or problem.is_traced:
        return counted
    # A rehearsal computes nothing, so host code that reads results could take a wrong path. Then
    # it serves only to look for kernels that no smaller size launches.
    trusted, seen = not counted.report["host_read_bytes"], kernel_names(counted.report)
    if not trusted and seen >= program.build.kernels.keys():
        return counted
    timed = counter.rehearse(problem.speed.timed)
    if timed is None or isinstance(timed, Failure):
        return timed if timed and trusted else counted
    if trusted:
        counted = counted.with_rehearsal(timed)
    is_alike = launches_alike(counted.report, timed) if trusted else kernel_names(timed) <= seen
    new_loop = runs_new_loop(timed, counted.report)
    if counted.cut_short:
        runner.close()  # it may be used again, and a trial leaves a kernel's variables half done
    if counted.cut_short or (is_alike and not new_loop):
        return counted
    larger = counter.like(timed, new_loop)
    if isinstance(larger, Failure):
        return larger
    larger = dataclasses.replace(larger, guess=counted.cost.microseconds if is_alike else 0)
    return larger.with_rehearsal(timed) if trusted else larger


@dataclass(frozen=True)
class _Counter:
    reference: Reference
    runner: Runner
    program: Program
    speed: Speed

    def at(self, sizes: Sizes, halving: tuple[str, Sizes] | None) -> Counted | Failure:
        """A run at `sizes`, and a second one with one size halved."""
        problem, timed = self.reference.problem, self.speed.timed
        work = problem.work(sizes)
        whole = self._once(sizes)
        if isinstance(whole, Failure):
            return whole
        growth = Growth(beside=problem.work(timed) / work)
        if halving and not whole.cut_short:
            name, halved = halving
            half = self._once(halved)
            if isinstance(half, Failure):
                return half
            along = problem.work({**sizes, name: timed[name]}) / work
            growth = Growth(along, growth.beside / along, problem.work(halved) / work, half.report)
        return dataclasses.replace(whole, growth=growth)

    def like(self, timed: dict[str, Any], new_loop: bool) -> Counted | Failure:
        """A count at the smallest sizes that launch the same kernels as the rehearsal `timed`.

        With `new_loop`, the kernels must also run its long loops.
        """
        steps = [("", self.speed.timed)]  # each with the name of the size that was halved for it
        while step := _step_down(self.reference.problem, steps[-1][1]):
            tried = self.rehearse(step[1])
            if not isinstance(tried, dict) or not launches_alike(tried, timed):
                break
            if new_loop and runs_new_loop(timed, tried):
                break
            steps.append(step)
        self.runner.close()  # a trial leaves a kernel's variables half done
        counted = self.at(steps[-1][1], None)
        is_cheap = isinstance(counted, Counted) and counted.report["warp_instructions"] < _CHEAP
        if is_cheap and steps[1:]:
            counted = self.at(steps[-2][1], steps[-1])  # two sizes show which of its costs grow
        if isinstance(counted, Failure):
            return counted
        return _finished(counted, timed) if counted.cut_short else counted

    def rehearse(self, sizes: Sizes) -> dict[str, Any] | Failure | None:
        """Tell solve these sizes, and count its launches and copies. Each kernel gets only a trial.

        None if the rehearsal itself may be why that fails, or if it takes too long.
        """
        options, most = replace(_COUNTING, rehearse=True), _most_calls(self.reference.problem)
        outcome = self.runner.rehearse(self.program, self._case, sizes, options, most)
        calls = faults.failed_calls(outcome.report)
        # A launch's shape is refused whatever the arrays hold.
        if refused := [call for call in calls if call.grid and not faults.is_empty_launch(call)]:
            found = faults.describe_call(refused[0], self.program.build)
            cause = note(Kind.CAUSE, "timed_size", sizes=sizes)
            return Failure.of(Verdict.RUNTIME_ERROR, found, cause)
        if outcome.death or outcome.report.failures:
            return None
        report: dict[str, Any] = to_builtins(outcome.simulated)
        return report

    @functools.cached_property
    def _case(self) -> Case:
        return expand(self.reference, CaseSpec.of(self.speed.modelled, self.speed.pattern, 0))

    def _once(self, sizes: Sizes) -> Counted | Failure:
        if sizes == self.speed.modelled:
            return _count_case(self._case, self.runner, self.program)
        return count_once(self.reference, self.runner, self.program, sizes, self.speed.pattern)


def _finished(counted: Counted, timed: dict[str, Any]) -> Counted:
    """If the budget ran out in a call's only launch, its first blocks stand for all the others."""
    kernels, launched = Counters.of(counted.report).kernels, Counters.of(timed).kernels
    is_single = len(kernels) == sum(kernel.launches for kernel in launched) == 1
    if not is_single or kernels[0].blocks < _TELLING_BLOCKS:
        return dataclasses.replace(counted, partly_counted=True)
    rest = kernels[0].grid_blocks / (
        kernels[0].blocks - 0.5
    )  # the last one stopped part of the way
    return Counted(
        counted.report, counted.sizes, Growth(beside=counted.growth.beside * max(rest, 1))
    )


def count_once(
    reference: Reference, runner: Runner, program: Program, sizes: Sizes, pattern: str
) -> Counted | Failure:
    """One run, with no projection."""
    return _count_case(expand(reference, CaseSpec.of(sizes, pattern, 0)), runner, program)


def _count_case(case: Case, runner: Runner, program: Program) -> Counted | Failure:
    try:
        outcome = runner.run(program, case, _COUNTING, most_calls=_most_calls(case.problem))
    except MissingSymbolError as missing:
        return missing_symbol(str(missing), program.build, runner.backend.device.name)
    inspection = inspect(case, outcome, program.build, on_gpu=False)
    if inspection.failure and not (inspection.is_out_of_budget and outcome.report.simulated):
        return inspection.failure
    report, compiler = to_builtins(outcome.simulated), runner.backend.compiler
    assert isinstance(compiler, Nvcc)
    add_machine_code(report, program.build, compiler.toolkit, runner.cancel)
    return Counted(report, case.sizes, Growth(), inspection.is_out_of_budget)


def _most_calls(problem: Problem) -> int | None:
    return _LIMITS.most_calls(problem, _LIMITS.case)


def reduced(problem: Problem) -> Problem:
    """The same problem, modelled at far smaller sizes."""
    assert problem.speed is not None
    sizes = problem.speed.modelled
    most = problem.work(sizes) // _REDUCTION
    while problem.work(sizes) > most and (halving := _halving(problem, sizes)):
        sizes = halving[1]
    return dataclasses.replace(problem, speed=dataclasses.replace(problem.speed, modelled=sizes))


def steepened(counted: Counted) -> Counted:
    """A projection is linear in the work. If the count grew much faster, this extends that."""
    growth, instructions = counted.growth, counted.report["warp_instructions"]
    if not growth.smaller_report or not (before := growth.smaller_report["warp_instructions"]):
        return counted
    power = math.log(max(instructions, before) / before) / -math.log(growth.smaller)
    if power < _STEEP:
        return counted
    beside = growth.beside * growth.along ** (min(power, 2) - 1)
    return dataclasses.replace(counted, growth=dataclasses.replace(growth, beside=beside))


def _halving(problem: Problem, sizes: Sizes) -> tuple[str, Sizes] | None:
    """The first size that is larger when timed and can be halved, and the sizes once it is."""
    assert problem.speed is not None
    for name in sizes:
        if problem.speed.timed[name] > sizes[name] and (halved := _halved(problem, sizes, name)):
            return name, halved
    return None


def _step_down(problem: Problem, sizes: Sizes) -> tuple[str, Sizes] | None:
    """The same sizes, but for half of the one that is farthest above its modelled value."""
    assert problem.speed is not None
    modelled = problem.speed.modelled
    for name in sorted(sizes, key=lambda name: -sizes[name] / max(modelled[name], 1)):
        if sizes[name] >= 2 * modelled[name] and (halved := _halved(problem, sizes, name)):
            return name, halved
    return None


def _halved(problem: Problem, sizes: Sizes, name: str) -> Sizes | None:
    wishes = {**sizes, name: sizes[name] // 2}
    halved = fit(problem, [wishes[size.name] for size in problem.sizes])
    return halved if halved and problem.work(halved) <= 0.75 * problem.work(sizes) else None
