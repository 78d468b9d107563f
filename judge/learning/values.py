"""Cases made from values that a learner typed, or that an earlier result stored."""

import math
from collections.abc import Sequence

import numpy as np

from judge.errors import JudgeError, UsageError
from judge.i18n import _
from judge.learning.value_parser import Typed, parse_values
from judge.problem.case import Case, draw_inputs, expand
from judge.problem.case_spec import EXAMPLE, CaseSpec, spec_of
from judge.problem.elements import cast, host_type
from judge.problem.model import Array, Problem
from judge.problem.reference import Reference
from judge.problem.shapes import fit
from judge.result import Counterexample

_LARGER_WORK = 20_000


def typed_case(problem: Problem, words: Sequence[str]) -> Case:
    """The worked example, changed by arguments such as `N=3` and `input=1,2,3`.

    Sizes are inferred from the values if possible. If the sizes change, the inputs that were not
    given are generated again.
    """
    typed = parse_values(problem, words)
    given = {name: [value for row in typed[name].rows for value in row] for name in typed}
    sizes = dict(problem.example.sizes)
    for array in problem.inputs:
        implied = _implied_sizes(array, typed[array.name]) if array.name in typed else {}
        sizes |= {name: size for name, size in implied.items() if name in sizes}
    sizes |= {name: int(_single(name, given[name], whole=True)) for name in sizes if name in given}
    if not problem.allows(sizes) or problem.work(sizes) > problem.simulated_work:
        described = CaseSpec.of(sizes, EXAMPLE, 0).describe()
        raise UsageError(
            _(
                "{described} is outside the problem's limits, or too large to show.",
                described=described,
            )
        )
    reference = Reference(problem)
    spec = CaseSpec.of(sizes, EXAMPLE if sizes == problem.example.sizes else problem.patterns[0], 0)
    scalars, inputs = draw_inputs(reference, spec)[:2]
    for scalar in problem.scalars:
        if scalar.name in given:
            kind = np.dtype(scalar.dtype)
            value = _single(scalar.name, given[scalar.name], whole=kind.kind != "f")
            ends = [end(sizes) for end in scalar.range] if scalar.range else scalar.choices
            if not min(ends) <= value <= max(ends):
                raise UsageError(
                    _(
                        "{name} must be between {low:g} and {high:g}.",
                        name=scalar.name,
                        low=min(ends),
                        high=max(ends),
                    )
                )
            scalars[scalar.name] = kind.type(value).item()
    for array in (array for array in problem.inputs if array.name in given):
        values, count = np.array(given[array.name]), array.count(sizes)
        if values.size != count:
            raise UsageError(
                _(
                    "{name} needs {count} values for {spec}, not {size}; change the values or the "
                    "sizes.",
                    name=array.name,
                    count=count,
                    spec=spec.describe(),
                    size=values.size,
                )
            )
        assert array.range is not None
        low, high = (end(sizes) for end in array.range)
        whole = host_type(array.dtype).kind != "f"
        if not ((low <= values) & (values <= high)).all() or (whole and (values % 1).any()):
            if whole:
                raise UsageError(
                    _(
                        "{name} must hold whole numbers from {low:g} to {high:g}.",
                        name=array.name,
                        low=low,
                        high=high,
                    )
                )
            raise UsageError(
                _(
                    "{name} must hold values from {low:g} to {high:g}.",
                    name=array.name,
                    low=low,
                    high=high,
                )
            )
        if array.ascending and (np.diff(values) < 0).any():
            raise UsageError(_("{name} must be in ascending order.", name=array.name))
        inputs[array.name] = cast(values, array.dtype).reshape(array.shape(sizes))
    try:
        expected = reference.expect(sizes, scalars, inputs)
    except JudgeError as error:
        if not (given and reference.prepares):
            raise
        raise UsageError(
            _("These values are not a valid input; see the statement ({error}).", error=error)
        ) from None
    return Case(problem, spec, scalars, inputs, expected, reference)


def example_text(problem: Problem) -> str:
    """The worked example as `typed_case` reads it, without the sizes that its values imply."""
    sizes, lines = dict(problem.example.sizes), []
    for array in () if problem.example.drawn else problem.inputs:
        shape = array.shape(problem.example.sizes)
        values = np.array(problem.example.inputs[array.name], float)
        rows = values.reshape(shape if len(shape) == 2 else (1, -1)).tolist()
        typed = ", ".join(f"[{', '.join(f'{value:.10g}' for value in row)}]" for row in rows)
        if values.size:
            lines.append(f"{array.name} = {f'[{typed}]' if len(shape) == 2 else typed}")
            implied = _implied_sizes(array, Typed(rows, by_row=len(shape) == 2))
            sizes = {n: size for n, size in sizes.items() if n not in implied}
    given = {**sizes, **problem.example.scalars}
    return "\n".join([*(f"{name} = {value:.10g}" for name, value in given.items()), *lines])


def larger_example_text(problem: Problem) -> str | None:
    """Sizes at which a plain solution has several warps and blocks, if the problem has any."""
    wish = 600 if len(problem.sizes) == 1 else 40
    sizes = fit(problem, [wish] * len(problem.sizes), min(problem.simulated_work, _LARGER_WORK))
    return "\n".join(f"{name} = {size}" for name, size in sizes.items()) if sizes else None


def _implied_sizes(array: Array, typed: Typed) -> dict[str, int]:
    """The sizes of a vector, a square matrix, or a matrix that was typed row by row."""
    rows = typed.rows
    names, count = [dimension.text for dimension in array.dimensions], sum(map(len, rows))
    if len(names) == 1:
        return {names[0]: count}
    if len(names) == 2 and typed.by_row:
        if len(set(map(len, rows))) > 1:
            raise UsageError(_("The rows of {name} differ in length.", name=array.name))
        if names[0] == names[1] and len(rows) != len(rows[0]):
            raise UsageError(_("{name} must be square.", name=array.name))
        return {names[0]: len(rows), names[1]: len(rows[0])}
    side = math.isqrt(count)
    return {names[0]: side} if names == names[:1] * 2 and side * side == count else {}


def stored_case(problem: Problem, example: Counterexample) -> Case:
    """Rebuild a case from its stored values, or generate it again if they were not stored."""
    names = [size.name for size in problem.sizes]
    if list(example.sizes) != names or list(example.inputs) != [a.name for a in problem.inputs]:
        raise UsageError(
            _("{slug} has changed since that attempt; judge your file again.", slug=problem.slug)
        )
    reference, spec = Reference(problem), spec_of(example)
    if None in example.inputs.values():
        return expand(reference, spec)
    inputs = {
        array.name: cast(example.inputs[array.name], array.dtype).reshape(
            example.shapes[array.name]
        )
        for array in problem.inputs
    }
    expected = reference.expect(example.sizes, example.scalars, inputs)
    return Case(problem, spec, example.scalars, inputs, expected, reference)


def _single(name: str, values: list[float], *, whole: bool) -> float:
    if len(values) != 1 or (whole and not values[0].is_integer()):
        raise UsageError(
            _("{name} must be one whole number.", name=name)
            if whole
            else _("{name} must be one number.", name=name)
        )
    return values[0]
