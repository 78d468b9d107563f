"""Finding a likely cause in the pattern of a wrong answer.

A message states only what was seen. A guess at the cause goes in the advice, as a question.
"""

from typing import Any

import numpy as np

from judge.grading.correctness.counterexample import unwritten
from judge.problem.case import Case
from judge.problem.model import Array
from judge.problem.patterns import Values
from judge.problem.tolerance import Comparison, compare
from judge.result import Finding, Kind, error
from judge.result.wording import Phrase, phrase

_LARGEST_BLOCK = 4096  # elements: 1,024 threads with four each
_Diagnosis = tuple[str, dict[str, Any]]  # a variant of wrong_value, and its parameters


@np.errstate(all="ignore")  # a wrong answer may hold anything, such as signalling NaNs
def diagnose(case: Case, array: Array, got: Values, comparison: Comparison) -> Finding:
    wrong = comparison.wrong
    subject: dict[str, Any] = {"elements": _elements(array, got, wrong), "array": array.name}
    if untouched := _untouched(case, array, got, wrong):
        return error(Kind.WRONG_VALUE, untouched[0], **subject, **untouched[1])
    variant, parameters = _misplaced(case, array, got, wrong) or _inexact(
        case, array, got, comparison
    )
    found = error(Kind.WRONG_VALUE, variant, **subject, **parameters)
    if advice := case.problem.advice.get(case.spec.pattern):
        return error(Kind.WRONG_VALUE, "with_advice", seen=found.phrase, advice=advice)
    return found


def _elements(array: Array, got: Values, wrong: Values) -> Phrase:
    if got.size == 1:
        return phrase("elements.only", array=array.name)
    if wrong.size < got.size:
        return phrase("elements.some", array=array.name, count=wrong.size, total=got.size)
    return phrase(
        "elements.both" if got.size == 2 else "elements.all", array=array.name, total=got.size
    )


def _untouched(case: Case, array: Array, got: Values, wrong: Values) -> _Diagnosis | None:
    if array.is_input:
        state, still = "unchanged", got[wrong] == case.inputs[array.name].reshape(-1)[wrong]
    elif array.zeroed:
        state, still = "zero", got[wrong] == 0
    else:
        state, still = "unwritten", unwritten(array, got[wrong])
    if not still.all():
        return None
    shape, first = array.shape(case.sizes), int(wrong[0])
    if wrong.size == got.size:
        variant = "all_untouched"
    elif not array.is_input and np.array_equal(
        np.flatnonzero(case.expected[array.name].value == 0), wrong
    ):
        variant = "zeros_untouched"
    elif wrong.size != got.size - first:
        variant = "some_untouched"
    elif len(shape) > 1:
        variant = "rows_untouched"
    elif 32 <= first <= 1024 and first & (first - 1) == 0:
        variant = "first_block_only"
    else:
        variant = "tail_untouched"
    return variant, {"state": phrase(f"state.{state}"), "shape": list(shape), "first": first}


def _misplaced(case: Case, array: Array, got: Values, wrong: Values) -> _Diagnosis | None:
    expected, shape = case.expected[array.name], array.shape(case.sizes)
    if len(shape) == 2 and wrong.size > 1:
        flipped = np.ascontiguousarray(got.reshape(shape[::-1]).T).reshape(-1)
        if not compare(expected, flipped).wrong.size:
            return "transposed", {}
    first = int(wrong[0])
    if first >= 32 and first % 32 == 0 and wrong.size > 0.9 * (got.size - first):
        return _right_up_to(first)
    return None


def _right_up_to(first: int) -> _Diagnosis:
    """The index at which a run of right elements ends often shows what ran out."""
    block = first & -first
    blocks = first // block
    if blocks > 64 and (blocks - 1).bit_count() == 1:  # 33 would match a grid for 132 SMs
        # The first block needs no total, so the totals of n blocks serve n + 1.
        return "level_missing", {"first": first, "blocks": blocks, "block": block}
    if first <= _LARGEST_BLOCK:
        return "first_block_right", {"first": first}
    return "capacity_reached" if blocks == 1 else "first_part_right", {"first": first}


def _inexact(case: Case, array: Array, got: Values, comparison: Comparison) -> _Diagnosis:
    wrong = comparison.wrong
    found = got[wrong].astype(np.float64)
    if not np.isfinite(found).all():
        return "not_finite", {}
    factors = found / case.expected[array.name].value[wrong]
    if comparison.worst < 2000 and got.dtype.kind == "f" and np.median(np.abs(factors - 1)) < 5e-3:
        return "close", {"error": comparison.worst}
    if wrong.size > 2 and factors[0] and np.allclose(factors, factors[0], rtol=1e-4, atol=0):
        return "scaled", {"factor": float(factors[0])}
    return "other", {}
