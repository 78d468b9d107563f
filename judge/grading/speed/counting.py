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
from judge.grading.stage import Failure
from judge.problem.case import expand
from judge.problem.case_spec import CaseSpec
from judge.problem.model import Problem, Sizes
from judge.problem.reference import Reference
from judge.problem.shapes import fit
from judge.result import Kind, Verdict, note
from judge.runner.backend import Engine, Program
from judge.runner.runner import MissingSymbolError, Runner
from judge.sim.cost import Cost, Growth, estimate
from judge.sim.cost.gpu import MULTIPROCESSORS
from judge.sim.protocol import SimOptions, SimReport

_LIMITS = LIMITS[Engine.SIMULATOR]
# A grid that is sized from the GPU must fit the modelled one.
_COUNTING = SimOptions("bounds", _LIMITS.case, count=True, multiprocessors=MULTIPROCESSORS)
_REDUCTION = 64  # of the work, for a program that cannot be counted at the modelled sizes
_STEEP = 1.5  # a power of the work that is too high to come from a logarithm


@dataclass(frozen=True)
class Counted:
    report: dict[str, Any]  # in the form that the cost model reads
    growth: Growth
    cut_short: bool = False  # the budget ran out, so the cost is a lower bound

    @functools.cached_property
    def cost(self) -> Cost:
        return estimate(self.report, self.growth)


def count(reference: Reference, runner: Runner, program: Program) -> Counted | Failure:
    """The values never depend on the seed, so neither does the cost."""
    problem = reference.problem
    assert problem.speed is not None
    modelled, timed = problem.speed.modelled, problem.speed.timed
    work = problem.work(modelled)
    whole = count_once(reference, runner, program, modelled, problem.speed.pattern)
    if isinstance(whole, Failure):
        return whole
    growth = Growth(beside=problem.work(timed) / work)
    if not whole.cut_short and (halving := _halving(problem, modelled)):
        name, sizes = halving
        half = count_once(reference, runner, program, sizes, problem.speed.pattern)
        if isinstance(half, Failure):
            return half
        along = problem.work({**modelled, name: timed[name]}) / work
        growth = Growth(along, growth.beside / along, problem.work(sizes) / work, half.report)
    # A rehearsal computes nothing, so host code that reads results could take a wrong path.
    # Its arrays are also too small for host code that touches them.
    if not whole.report["host_read_bytes"] and not problem.is_traced:
        rehearsal = _rehearse(reference, runner, program)
        if isinstance(rehearsal, Failure):
            return rehearsal
        growth = dataclasses.replace(growth, rehearsal=to_builtins(rehearsal))
    return Counted(whole.report, growth, whole.cut_short)


def _rehearse(reference: Reference, runner: Runner, program: Program) -> SimReport | Failure | None:
    """Tell solve the timed sizes, and count its launches and copies without running any.

    None if the rehearsal itself may be why that fails, or if it takes too long.
    """
    problem = reference.problem
    assert problem.speed is not None
    case = expand(reference, CaseSpec.of(problem.speed.modelled, problem.speed.pattern, 0))
    options, timed = replace(_COUNTING, rehearse=True), problem.speed.timed
    outcome = runner.rehearse(program, case, timed, options, _most_calls(problem))
    calls = faults.failed_calls(outcome.report)
    # A launch's shape is refused whatever the arrays hold.
    if refused := [call for call in calls if call.grid and not faults.is_empty_launch(call)]:
        found = faults.describe_call(refused[0], program.build)
        return Failure.of(Verdict.RUNTIME_ERROR, found, note(Kind.CAUSE, "timed_size", sizes=timed))
    return None if outcome.death or outcome.report.failures else outcome.report.simulated


def count_once(
    reference: Reference, runner: Runner, program: Program, sizes: Sizes, pattern: str
) -> Counted | Failure:
    """One run, with no projection."""
    case = expand(reference, CaseSpec.of(sizes, pattern, 0))
    try:
        outcome = runner.run(program, case, _COUNTING, most_calls=_most_calls(reference.problem))
    except MissingSymbolError as missing:
        return missing_symbol(str(missing), program.build, runner.backend.device.name)
    inspection = inspect(case, outcome, program.build, on_gpu=False)
    if inspection.failure and not (inspection.is_out_of_budget and outcome.report.simulated):
        return inspection.failure
    return Counted(to_builtins(outcome.simulated), Growth(), inspection.is_out_of_budget)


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
        wishes = {**sizes, name: sizes[name] // 2}
        halved = fit(problem, [wishes[size.name] for size in problem.sizes])
        grows = problem.speed.timed[name] > sizes[name]
        if grows and halved and problem.work(halved) <= 0.75 * problem.work(sizes):
            return name, halved
    return None
