"""Checking that the large cases refuse an answer that is right only up to a quarter of a limit.

Reaching a limit is not enough. The bound of a long float sum can be so wide that anything passes.
"""

from collections.abc import Iterator

import numpy as np

from judge.grading.correctness.suite import TestSuite
from judge.problem.case import Case
from judge.problem.elements import cast
from judge.problem.limits import limits
from judge.problem.patterns import Values
from judge.problem.tolerance import compare

Answer = dict[str, Values]


def weak_reach(suite: TestSuite) -> Iterator[str]:
    problem = suite.problem
    specs = [case.spec for case in (*suite.small_cases(), *suite.medium_cases())] + suite.full_size
    specs.sort(key=lambda spec: problem.work(spec.shape))
    for name, limit in limits(problem).items():
        beyond = [spec for spec in specs if spec.shape[name] > limit // 4]
        refused: dict[str, bool] = {}
        for spec in beyond:
            case = suite.case(spec)
            for fault, answer in _partial_answers(case, name, limit // 4):
                refused[fault] = refused.get(fault) or _is_refused(case, answer)
            if refused and all(refused.values()):
                break
            if not _depends_on(case, name):
                break
        for fault in (fault for fault, is_refused in refused.items() if not is_refused):
            yield (
                f"an answer that {fault} beyond {name} = {limit // 4:,} passes; "
                "give the long cases exact values with long_pattern"
            )


def _depends_on(case: Case, size: str) -> bool:
    return any(size in side.sizes for array in case.problem.arrays for side in array.dimensions)


def _partial_answers(case: Case, size: str, covered: int) -> Iterator[tuple[str, Answer]]:
    """What a solution gives if it handles only the first `covered` values of one size."""
    problem = case.problem
    allowed = next(s for s in problem.sizes if s.name == size).nearest(covered, case.sizes)
    smaller = {**case.sizes, size: allowed}

    def cut(name: str, values: Values) -> Values:
        array = next(array for array in problem.arrays if array.name == name)
        shape = array.shape(case.sizes)
        kept = tuple(slice(max(0, int(side(smaller)))) for side in array.dimensions)
        result = np.zeros(shape, values.dtype)
        result[kept] = values.reshape(shape)[kept]
        return result

    def rounded(name: str, values: Values) -> Values:
        return cast(values, next(a.dtype for a in problem.outputs if a.name == name))

    truth = {name: rounded(name, answer.value) for name, answer in case.expected.items()}
    answers = {"writes nothing": {name: cut(name, v).reshape(-1) for name, v in truth.items()}}
    if not case.reference.prepares:  # cutting would break the structure of such inputs
        inputs = {name: cut(name, values) for name, values in case.inputs.items()}
        partial = case.reference.expect(case.sizes, case.scalars, inputs)
        answers["reads nothing"] = {name: rounded(name, a.value) for name, a in partial.items()}
    for fault, answer in answers.items():
        if not all(np.array_equal(answer[name], truth[name], equal_nan=True) for name in truth):
            yield fault, answer


def _is_refused(case: Case, answer: Answer) -> bool:
    compared = (name for name in answer if name not in case.reference.checked)
    if any(compare(case.expected[name], answer[name]).wrong.size for name in compared):
        return True
    return case.objection(answer) is not None
