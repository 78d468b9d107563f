"""A test case: its inputs, drawn with NumPy from a CaseSpec, and the right outputs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from judge.errors import JudgeError
from judge.problem.case_spec import EXAMPLE, CaseSpec
from judge.problem.model import Array, Problem, Scalar, Sizes
from judge.problem.patterns import Draw, Values
from judge.problem.reference import Reference
from judge.problem.tolerance import Approx

PLANTED_VALUES = 5  # zero, one, minus one, and the two ends of the range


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
    return Case(reference.problem, spec, scalars, inputs, expected, reference)


def draw_inputs(
    reference: Reference, spec: CaseSpec, slack: float = 0
) -> tuple[dict[str, float], dict[str, Values], dict[str, Values]]:
    """Scalars, inputs, and for each input that `prepare` left alone the run that it starts.

    A run is longer than its input by the fraction `slack`. Any window of it is a valid input.
    """
    problem, sizes = reference.problem, spec.shape
    scalars: dict[str, Any]
    if spec.pattern == EXAMPLE:
        scalars = dict(problem.example.scalars)
        runs = {a.name: np.array(problem.example.inputs[a.name], a.dtype) for a in problem.inputs}
    else:
        rng = np.random.default_rng([spec.seed, len(problem.inputs)])
        scalars = {scalar.name: _scalar(scalar, sizes, rng) for scalar in problem.scalars}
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
    typed = {s.name: np.dtype(s.dtype).type(scalars[s.name]).item() for s in problem.scalars}
    return typed, inputs, runs


def _replacement(problem: Problem, array: Array, sizes: Sizes, values: Any) -> Values:
    if np.size(values) != array.count(sizes):
        raise JudgeError(
            f"{problem.folder / 'reference.py'}: prepare returned {np.size(values)} values for "
            f"{array.name}, which holds {array.count(sizes)}."
        )
    return np.ascontiguousarray(values, array.dtype).reshape(array.shape(sizes))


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
    whole = np.dtype(array.dtype).kind != "f"
    draw = Draw(np.random.default_rng([spec.seed, index]), length, low, high, array.integers, whole)
    drawn = reference.pattern(array.pattern or spec.pattern, draw)
    if drawn.size and (drawn.min() < low or drawn.max() > high):
        drawn = np.clip(drawn, low, high)
    values = np.ascontiguousarray(drawn, array.dtype)
    for which, position, choice in spec.plants:
        if count and not array.pattern and which % len(reference.problem.inputs) == index:
            planted = (0, 1, -1, low, high)[choice % PLANTED_VALUES]
            values[position % count] = min(max(planted, low), high)
    if array.ascending:
        values.sort()
    return values
