"""Reading a cause from the pattern of a wrong answer.

A message states only what was seen. A guess at the cause goes in the advice, as a question.
"""

import numpy as np

from judge.grading.counterexample import unwritten
from judge.problem.case import Case
from judge.problem.model import Array
from judge.problem.patterns import Values
from judge.problem.tolerance import Comparison, compare
from judge.result import Finding


def diagnose(case: Case, array: Array, got: Values, comparison: Comparison) -> Finding:
    wrong = comparison.wrong
    if untouched := _untouched(case, array, got, wrong):
        return Finding("wrong_value", "error", *untouched)
    message, advice = _misplaced(case, array, got, wrong) or _inexact(case, array, got, comparison)
    advice = case.problem.advice.get(case.spec.pattern, advice)
    return Finding("wrong_value", "error", message, advice)


def _count(array: Array, got: Values, wrong: Values) -> str:
    if got.size == 1:
        return f"{array.name}[0] is"
    if wrong.size == got.size:
        return f"{'Both' if got.size == 2 else f'All {got.size:,}'} elements of {array.name} are"
    return f"{wrong.size:,} of the {got.size:,} elements of {array.name} {_be(wrong.size)}"


def _be(count: int) -> str:
    return "is" if count == 1 else "are"


def _untouched(case: Case, array: Array, got: Values, wrong: Values) -> tuple[str, str] | None:
    if array.is_input:
        state, still = "unchanged", got[wrong] == case.inputs[array.name].reshape(-1)[wrong]
    elif array.zeroed:
        state, still = "still zero", got[wrong] == 0
    else:
        state, still = "left unwritten", unwritten(array, got[wrong])
    if not still.all():
        return None
    message, first = f"{_count(array, got, wrong)} {state}", int(wrong[0])
    if wrong.size == got.size:
        return (
            f"{message}.",
            f"Does solve launch a kernel, and does it store to {array.name} on every branch?",
        )
    shape = array.shape(case.sizes)
    zeros = np.flatnonzero(case.expected[array.name].value == 0)
    if not array.is_input and np.array_equal(zeros, wrong):
        advice = f"{array.name} does not start at zero. Are the zeros stored too?"
        return f"{message}: just those that should be 0.", advice
    cover = f"Does the grid cover all {' x '.join(f'{side:,}' for side in shape)} elements"
    if wrong.size != got.size - first:
        return f"{message}.", f"{cover}, and does every branch store a value?"
    message = f"{message}: everything from index {first:,} on."
    if len(shape) > 1:
        return message, f"{cover}, with each block count from its own size and rounded up?"
    if 32 <= first <= 1024 and first & (first - 1) == 0:
        return message, (
            f"Only the first {first} were reached. Is the block count rounded up, and does the "
            "index include blockIdx?"
        )
    return (
        message,
        "Is the block count rounded up, and is the tail after the last full group handled?",
    )


def _misplaced(case: Case, array: Array, got: Values, wrong: Values) -> tuple[str, str] | None:
    expected, shape = case.expected[array.name], array.shape(case.sizes)
    message = f"{_count(array, got, wrong)} wrong"
    if len(shape) == 2 and wrong.size > 1:
        flipped = np.ascontiguousarray(got.reshape(shape[::-1]).T).reshape(-1)
        if not compare(expected, flipped).wrong.size:
            advice = "Are row and column swapped in an index? Arrays are row-major."
            return f"{message}: it holds the transpose of the right answer.", advice
    first = int(wrong[0])
    if first >= 32 and first % 32 == 0 and wrong.size > 0.9 * (got.size - first):
        advice = "Only the first block may be right. Does every index include blockIdx?"
        return f"{message}, though the first {first:,} are right.", advice
    return None


def _inexact(
    case: Case, array: Array, got: Values, comparison: Comparison
) -> tuple[str, str | None]:
    wrong = comparison.wrong
    subject, found = _count(array, got, wrong), got[wrong].astype(np.float64)
    if not np.isfinite(found).all():
        return f"{subject} wrong, and NaN or infinity appears.", (
            "Could something overflow, divide zero by zero, or read memory that nothing wrote?"
        )
    if comparison.worst < 2000 and got.dtype.kind == "f":
        with np.errstate(all="ignore"):
            relative = np.abs(found / case.expected[array.name].value[wrong] - 1)
        if np.median(relative) < 5e-3:
            return f"{subject} close, but up to {comparison.worst:.3g} times the tolerance off.", (
                "Is a term left out, or is a step done in lower precision?"
            )
    with np.errstate(all="ignore"):
        factors = found / case.expected[array.name].value[wrong]
    if wrong.size > 2 and factors[0] and np.allclose(factors, factors[0], rtol=1e-4, atol=0):
        return f"{subject} {factors[0]:.6g} times the right value.", (
            "Is a shared factor, such as a sum or a count, wrong?"
        )
    return f"{subject} wrong.", None
