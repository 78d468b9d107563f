"""Copying a failing case, and the submission's output for it, into a result."""

import numpy as np

from judge.problem.case import Case
from judge.problem.model import Array
from judge.problem.patterns import Values
from judge.problem.tolerance import error_ratios
from judge.result import Counterexample, Mismatch, Number
from judge.runner.protocol import POISON

KEPT_ELEMENTS = 8192
KEPT_CHARACTERS = 4000


def counterexample(case: Case, printed: str, mismatch: Mismatch | None = None) -> Counterexample:
    return Counterexample(
        sizes=case.sizes,
        scalars=dict(case.scalars),
        inputs={name: _kept(values) for name, values in case.inputs.items()},
        shapes={name: values.shape for name, values in case.inputs.items()},
        pattern=case.spec.pattern,
        case_seed=case.spec.seed,
        plants=case.spec.plants,
        mismatch=mismatch,
        printed=printed[:KEPT_CHARACTERS],
    )


def first_mismatch(case: Case, array: Array, got: Values, wrong: Values) -> Mismatch:
    expected, first, shape = case.expected[array.name], wrong[:1], array.shape(case.sizes)
    return Mismatch(
        output=array.name,
        shape=shape,
        index=tuple(int(at) for at in np.unravel_index(first[0], shape)),
        expected=expected.value[first].item(),
        got=got[first].item(),
        written=not unwritten(array, got[first]).item(),
        error=float(error_ratios(expected, got[first], first).item()),
        wrong_count=len(wrong),
        wrong=tuple(wrong[:KEPT_ELEMENTS].tolist()),
        all_expected=_kept(expected.value),
        all_got=_kept(got),
    )


def unwritten(array: Array, got: Values) -> Values:
    """Which of these elements still hold the poison that the output started with."""
    if array.is_input or array.zeroed:
        return np.zeros(got.shape, bool)
    poison = int.from_bytes(bytes([POISON]) * got.itemsize)
    still: Values = bits(got) == poison
    return still


def bits(values: Values) -> Values:
    """The same bytes as unsigned integers, so that NaNs and signed zeros compare exactly."""
    return values.view(f"u{values.itemsize}")


def _kept(values: Values) -> tuple[Number, ...] | None:
    return tuple(values.reshape(-1).tolist()) if values.size <= KEPT_ELEMENTS else None
