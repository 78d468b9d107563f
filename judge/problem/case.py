"""A test case: its inputs, drawn with NumPy from a CaseSpec, and the right outputs."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from judge.errors import JudgeError
from judge.problem.case_spec import EXAMPLE, CaseSpec
from judge.problem.elements import cast, host_type
from judge.problem.model import Array, Problem, Scalar, Sizes
from judge.problem.patterns import Draw, Values
from judge.problem.reference import Reference
from judge.problem.tolerance import Approx, all_whole, for_fewer_terms

PLANTED_VALUES, MINUS_ZERO = 9, 5  # a count and an index; see _special_values


@dataclass(frozen=True)
class Case:
    problem: Problem
    spec: CaseSpec
    scalars: Mapping[str, float]
    inputs: Mapping[str, Values]  # shaped, in their own types
    expected: Mapping[str, Approx]  # flat
    reference: Reference

    def objection(self, outputs: Mapping[str, Values]) -> tuple[str, str | None] | None:
        """What the problem's own `check` has against these flat outputs."""
        arrays = (array for array in self.problem.outputs if array.name in self.reference.checked)
        shaped = {a.name: outputs[a.name].reshape(a.shape(self.sizes)).copy() for a in arrays}
        return self.reference.check({**self.sizes, **self.scalars, **self.inputs, **shaped})

    @property
    def sizes(self) -> dict[str, int]:
        return self.spec.shape


def expand(reference: Reference, spec: CaseSpec) -> Case:
    """The same spec always gives the same case."""
    scalars, inputs, _ = draw_inputs(reference, spec)
    expected = reference.expect(spec.shape, scalars, inputs)
    if spec.pattern == "few_nonzero" and _zeros_sum_to_nothing(reference):
        nonzero = sum(np.count_nonzero(a) for a in inputs.values() if a.dtype.kind == "f")
        expected = {
            name: for_fewer_terms(answer, int(nonzero)) for name, answer in expected.items()
        }
    return Case(reference.problem, spec, scalars, inputs, expected, reference)


def _zeros_sum_to_nothing(reference: Reference) -> bool:
    """Whether a term of the reference's sums is zero wherever the inputs are."""
    sizes = reference.problem.example.sizes
    scalars, inputs, _ = draw_inputs(reference, CaseSpec.of(sizes, EXAMPLE, 0))
    zeros = {n: np.zeros_like(a) if a.dtype.kind == "f" else a for n, a in inputs.items()}
    return not any(np.any(a.absolute) for a in reference.expect(sizes, scalars, zeros).values())


def draw_inputs(
    reference: Reference, spec: CaseSpec, slack: float = 0
) -> tuple[dict[str, float], dict[str, Values], dict[str, Values]]:
    """Scalars, inputs, and for each input that `prepare` left alone the run that it starts.

    A run is longer than its input by the fraction `slack`. Any window of it is a valid input.
    """
    problem, sizes = reference.problem, spec.shape
    scalars: dict[str, Any]
    if spec.pattern == EXAMPLE and problem.example.drawn:
        spec = replace(spec, pattern=problem.patterns[0])
    if spec.pattern == EXAMPLE:
        scalars = dict(problem.example.scalars)
        runs = {a.name: cast(problem.example.inputs[a.name], a.dtype) for a in problem.inputs}
    else:
        scalars, rng = draw_scalars(problem, spec)
        runs = {
            array.name: _run(reference, spec, index, array, slack)
            for index, array in enumerate(problem.inputs)
        }
    inputs = {
        a.name: runs[a.name][: a.count(sizes)].reshape(a.shape(sizes)) for a in problem.inputs
    }
    if spec.pattern != EXAMPLE:
        given = {**sizes, **scalars, **inputs, "rng": rng, "pattern": spec.pattern}
        replaced = reference.prepare(given)
        scalars |= {name: value for name, value in replaced.items() if name in scalars}
        for array in problem.inputs:
            if array.name in replaced:
                inputs[array.name] = _replacement(problem, array, sizes, replaced[array.name])
                del runs[array.name]
    return typed_scalars(problem, scalars), inputs, runs


def draw_scalars(problem: Problem, spec: CaseSpec) -> tuple[dict[str, Any], np.random.Generator]:
    """As they are before `prepare`, and the generator that it goes on with."""
    rng = np.random.default_rng([spec.seed, len(problem.inputs)])
    return {scalar.name: _scalar(scalar, spec.shape, rng) for scalar in problem.scalars}, rng


def typed_scalars(problem: Problem, scalars: Mapping[str, Any]) -> dict[str, float]:
    return {s.name: np.dtype(s.dtype).type(scalars[s.name]).item() for s in problem.scalars}


def _replacement(problem: Problem, array: Array, sizes: Sizes, values: Any) -> Values:
    if np.size(values) != array.count(sizes):
        raise JudgeError(
            f"{problem.folder / 'reference.py'}: prepare returned {np.size(values)} values for "
            f"{array.name}, which holds {array.count(sizes)}."
        )
    return cast(values, array.dtype).reshape(array.shape(sizes))


def _scalar(scalar: Scalar, sizes: Sizes, rng: np.random.Generator) -> float:
    if scalar.range is None:
        return scalar.choices[rng.integers(len(scalar.choices))]
    low, high = (end(sizes) for end in scalar.range)
    whole = np.dtype(scalar.dtype).kind != "f"
    inside = rng.integers(low, high, endpoint=True) if whole else rng.uniform(low, high)
    chosen: float = (low, high, inside)[min(2, int(rng.integers(8)))]
    return chosen


def _run(reference: Reference, spec: CaseSpec, index: int, array: Array, slack: float) -> Values:
    assert array.range is not None
    sizes = spec.shape
    low, high = (end(sizes) for end in array.range)
    count = array.count(sizes)
    length = count + (max(int(count * slack), 1 << 12) if slack else 0)
    whole = host_type(array.dtype).kind != "f"
    draw = Draw(np.random.default_rng([spec.seed, index]), length, low, high, array.integers, whole)
    drawn = reference.pattern(array.pattern or spec.pattern, draw)
    if drawn.size and (drawn.min() < low or drawn.max() > high):
        drawn = np.clip(drawn, low, high)
    values = cast(drawn, array.dtype)
    special = _special_values(values, low, high) if spec.plants else ()
    for which, position, choice in spec.plants:
        if count and not array.pattern and which % len(reference.problem.inputs) == index:
            values[position % count] = min(max(special[choice % PLANTED_VALUES], low), high)
    if spec.plants:
        values = cast(values, array.dtype)
    if array.ascending:
        values.sort(kind="stable" if spec.plants else None)  # so that 0 may come before -0
    return values


def _special_values(values: Values, low: float, high: float) -> tuple[float, ...]:
    """Whole numbers stay whole, because a problem may rely on that for an exact answer."""
    minus_zero = -0.0 if low < 0 else 0
    if values.dtype.kind != "f" or all_whole(values):
        return 0, 1, -1, low, high, minus_zero, 0, 0, 0
    subnormal = 3 * float(np.finfo(values.dtype).smallest_subnormal)
    return 0, 1, -1, low, high, minus_zero, 1e-20, -1e-20, subnormal
