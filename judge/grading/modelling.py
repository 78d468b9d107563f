"""A program's modelled cost: two small runs on the simulator, projected to the timed sizes."""

import dataclasses
import functools
import json
import math
from dataclasses import dataclass
from pathlib import Path

from judge.errors import JudgeError
from judge.files.cache import cached, content_key
from judge.grading.compilation import missing_symbol
from judge.grading.failure import Failure, out_of_budget
from judge.grading.inspection import inspect
from judge.grading.ration import CASE_BUDGET, most_calls
from judge.grading.revision import code_digest
from judge.grading.workshop import Workshop
from judge.problem.case import CaseSpec, expand
from judge.problem.catalogue import baseline
from judge.problem.model import Problem, Sizes, Tier, tier_reached
from judge.problem.reference import Reference
from judge.problem.shapes import fit
from judge.runner.runner import MissingSymbolError, Runner, Simulate, call_request
from judge.runner.targets import Program, Target
from judge.runner.worker.executor import Message
from judge.sim.cost import LENIENCY, Cost, Growth, estimate
from judge.sim.cost.gpu import MULTIPROCESSORS
from judge.toolchain.source import Source

# A grid that is sized from the GPU must fit the modelled one.
_COUNTING = Simulate("bounds", CASE_BUDGET, count=True, multiprocessors=MULTIPROCESSORS)
_REDUCTION = 64  # of the work, for a program that cannot be counted at the modelled sizes
_STEEP = 1.5  # a power of the work that no logarithm explains


@dataclass(frozen=True)
class Counted:
    report: Message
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
    # Host code that reads results back may steer by them, and a rehearsal has none to give it.
    # Nor could it keep host code within host arrays that are too small.
    unfit = whole.report["host_read_bytes"] or problem.is_watched
    rehearsal = None if unfit else _rehearse(reference, runner, program)
    return Counted(whole.report, dataclasses.replace(growth, rehearsal=rehearsal), whole.cut_short)


def _rehearse(reference: Reference, runner: Runner, program: Program) -> Message | None:
    """Tell solve the timed sizes, and note its launches and copies without running any.

    None if its host code cannot cope with that, which is no fault of the submission's.
    """
    problem = reference.problem
    assert problem.speed is not None
    case = expand(reference, CaseSpec.of(problem.speed.modelled, problem.speed.pattern, 0))
    buffers = runner.lay_out(problem, case.sizes, case.inputs)
    request = {
        "op": "call",
        **call_request(problem, problem.speed.timed, case.scalars, buffers),
        "guard": 0,
        "simulate": vars(dataclasses.replace(_counting(problem), rehearse=True)),
    }
    outcome = runner.attempt(program, request, runner.limits(problem, case.sizes))
    if outcome.death or outcome.report is None or outcome.report["failures"]:
        return None
    return outcome.simulated


def count_once(
    reference: Reference, runner: Runner, program: Program, sizes: Sizes, pattern: str
) -> Counted | Failure:
    """One run, with no projection."""
    case = expand(reference, CaseSpec.of(sizes, pattern, 0))
    try:
        outcome = runner.run(program, case, _counting(reference.problem))
    except MissingSymbolError as error:
        return missing_symbol(str(error), runner.target.name)
    failure = inspect(case, outcome, program.build, on_gpu=False).failure
    if failure and not (out_of_budget(failure) and outcome.simulated):
        return failure
    return Counted(outcome.simulated, Growth(), cut_short=failure is not None)


def _counting(problem: Problem) -> Simulate:
    return dataclasses.replace(_COUNTING, calls=most_calls(problem, CASE_BUDGET))


def reduced(problem: Problem) -> Problem:
    """The same problem, modelled at far smaller sizes."""
    assert problem.speed is not None
    sizes = problem.speed.modelled
    most = problem.work(sizes) // _REDUCTION
    while problem.work(sizes) > most and (halving := _halving(problem, sizes)):
        sizes = halving[1]
    return dataclasses.replace(problem, speed=dataclasses.replace(problem.speed, modelled=sizes))


def steepened(counted: Counted) -> Counted:
    """A projection is linear in the work. This keeps up a growth that was seen to be far faster."""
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


def modelled_tier(cost: Cost, ratio: float, tiers: tuple[Tier, ...]) -> str | None:
    """The model refuses only what misses the pass mark by more than its own error, and only
    if it has seen the kernels that a GPU would time.
    """
    least = ratio * cost.least_microseconds / cost.microseconds
    excused = least <= tiers[0].ratio * LENIENCY or not cost.representative
    return tier_reached(ratio, tiers) or (tiers[0].name if excused else None)


def count_source(
    workshop: Workshop, reference: Reference, target: Target, source: Source
) -> Counted:
    """For a file that is known to be right."""
    problem = reference.problem
    assert problem.speed is not None
    opening = workshop.runner(target, problem.bytes(problem.speed.modelled))
    program = workshop.build(target, source).result()
    if not program.build.succeeded:
        raise JudgeError(f"{source.main}, a solution of {problem.slug}, does not compile.")
    counted = count(reference, opening.result(), program)
    opening.result().close()
    if isinstance(counted, Failure):
        raise JudgeError(
            f"{source.main} fails at the modelled sizes of {problem.slug}: "
            f"{counted.findings[0].message}"
        )
    return counted


def baseline_microseconds(workshop: Workshop, reference: Reference, target: Target) -> float:
    """Worked out once for each problem, compiler and version of the simulator."""
    problem = reference.problem
    assert problem.speed is not None
    source = Source.load(baseline(problem))

    def fill(draft: Path) -> None:
        counted = count_source(workshop, reference, target, source)
        if counted.cut_short:
            raise JudgeError(f"The modelled sizes of {problem.slug} are too large to simulate.")
        (draft / "microseconds").write_text(repr(counted.cost.microseconds))

    gpu = json.dumps(dict(target.simulated_gpu), sort_keys=True)
    sizes = json.dumps(dict(problem.speed.modelled))
    key = content_key(
        [problem.digest, sizes, source.digest, target.toolkit.identity, gpu, code_digest()]
    )
    return float((cached("costs", key, fill) / "microseconds").read_text())
