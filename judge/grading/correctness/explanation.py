"""Testing guesses about a small failing case. Only a guess that holds is told to the learner."""

import dataclasses
import itertools

import numpy as np

from judge.grading.correctness.case_runner import CaseRunner
from judge.grading.correctness.inspection import inspect
from judge.grading.stage import Failure
from judge.problem.case import Case
from judge.problem.case_spec import CaseSpec
from judge.problem.model import Problem
from judge.problem.shapes import fit
from judge.result import Finding, Kind, Verdict, note
from judge.result.wording import Phrase, phrase
from judge.sim.protocol import SimOptions

_UNEQUAL_SIZES = (37, 70, 19, 11, 5, 3, 2)
_MOST_PAIRS = 6
_FAR_CLOSER = 100  # than to the right answer: how well an output must fit a known mistake


def explained(runner: CaseRunner, case: Case, failure: Failure) -> Failure:
    """A guess that holds takes the place of the general advice."""
    if failure.verdict not in (Verdict.WRONG_ANSWER, Verdict.MEMORY_ERROR):
        return failure
    cause = _known_mistake(case, failure) or _swapped_sizes(runner, case)
    if cause is None:
        return failure
    seen = (dataclasses.replace(finding, advice=None) for finding in failure.findings)
    return dataclasses.replace(failure, findings=(*seen, cause))


def _known_mistake(case: Case, failure: Failure) -> Finding | None:
    mismatch = failure.counterexample and failure.counterexample.mismatch
    if not mismatch or mismatch.all_got is None:
        return None
    got = np.array(mismatch.all_got, np.float64)
    if not np.isfinite(error := np.abs(got - case.expected[mismatch.output].value).max()):
        return None
    for message, advice, outputs in case.reference.mistakes(case.sizes, case.scalars, case.inputs):
        wrong = outputs.get(mismatch.output)
        if wrong is not None and _FAR_CLOSER * np.abs(got - wrong).max() < error:
            return note(Kind.CAUSE, "known_mistake", message=message, advice=advice)
    return None


def _swapped_sizes(runner: CaseRunner, case: Case) -> Finding | None:
    """Whether solve is right once two of its size arguments have changed places."""
    problem = case.problem
    names = [each.name for each in problem.signature.parameters if each.name in case.sizes]
    pairs = [(a, b) for a, b in itertools.combinations(names, 2) if case.sizes[a] != case.sizes[b]]
    if problem.is_traced or not pairs:
        return None
    wishes = [wish for wish, _ in zip(itertools.cycle(_UNEQUAL_SIZES), problem.sizes)]
    unequal = fit(problem, wishes, problem.simulated_work // 8)
    for one, other in pairs[:_MOST_PAIRS]:
        if not unequal or unequal[one] == unequal[other] or not _passes(runner, case, one, other):
            continue
        # The smallest failing case is so small that it could pass by chance.
        larger = runner.suite.case(CaseSpec.of(unequal, problem.patterns[0], case.spec.seed))
        if _passes(runner, larger, one, other):
            shapes, shared = _shapes(problem, {one, other}), _shared(problem, {one, other})
            return note(
                Kind.CAUSE, "swapped_sizes", names=[one, other], shapes=shapes, shared=shared
            )
    return None


def _passes(runner: CaseRunner, case: Case, one: str, other: str) -> bool:
    told = {**case.sizes, one: case.sizes[other], other: case.sizes[one]}
    options, device = SimOptions("bounds", runner.budget.limits.late), runner.runner
    outcome = device.run(runner.program, case, options, told=told)
    on_gpu = device.backend.gpu is not None
    return inspect(case, outcome, runner.program.build, on_gpu=on_gpu).failure is None


def _shapes(problem: Problem, names: set[str]) -> list[Phrase]:
    return [
        phrase(
            "swapped.shape", array=array.name, sides=" x ".join(d.text for d in array.dimensions)
        )
        for array in problem.arrays
        if any(names & set(dimension.sizes) for dimension in array.dimensions)
    ]


def _shared(problem: Problem, names: set[str]) -> Phrase | None:
    """The dimension that a product sums over: it is in two inputs, and in no output."""
    for name in sorted(names):
        users = [a for a in problem.arrays if any(name in side.sizes for side in a.dimensions)]
        if len(users) == 2 and not any(array.is_output for array in users):
            return phrase("swapped.shared", size=name, arrays=[array.name for array in users])
    return None
