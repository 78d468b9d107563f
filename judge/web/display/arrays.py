"""Arrays as small tables. A large one shows the part around its first wrong element."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from judge.grading.correctness.counterexample import unwritten
from judge.grading.single import CaseRun
from judge.i18n import _
from judge.report.wording import number
from judge.result import Counterexample, Mismatch

_ROWS, _COLUMNS = 10, 12


@dataclass(frozen=True)
class Cell:
    text: str
    wrong: bool


@dataclass(frozen=True)
class Table:
    name: str
    shape: tuple[int, ...]
    columns: range
    rows: list[tuple[int, list[Cell]]]  # with their numbers

    @property
    def is_whole(self) -> bool:
        return len(self.rows) * len(self.columns) == math.prod(self.shape)


def table(
    name: str,
    shape: Sequence[int],
    values: Any,
    around: int = 0,
    wrong: Collection[int] = (),
    blank: Collection[int] = (),
) -> Table:
    """`values` is flat. `wrong` and `blank` hold flat indices. Blank means never written."""
    width = max(1, shape[-1] if shape else 1)
    rows = _window(around // width, math.prod(shape) // width, _ROWS)
    columns = _window(around % width, width, _COLUMNS)

    def cell(at: int) -> Cell:
        value = values[at].item() if hasattr(values, "dtype") else values[at]
        return Cell(_("unwritten") if at in blank else number(value, 6), at in wrong)

    cells = [(row, [cell(row * width + column) for column in columns]) for row in rows]
    return Table(name, tuple(shape), columns, cells)


def run_inputs(run: CaseRun) -> list[Table]:
    return [table(name, v.shape, v.reshape(-1)) for name, v in run.case.inputs.items()]


def run_outputs(run: CaseRun) -> Iterator[tuple[Table, Table | None]]:
    """Each output, and what was expected if it is wrong."""
    for array in run.case.problem.outputs if run.outputs else ():
        got, shape = run.outputs[array.name], array.shape(run.case.sizes)
        marks = run.wrong(array)
        wrong, blank = (
            set(m.nonzero()[0].tolist()) for m in (marks, marks & unwritten(array, got))
        )
        first, expected = min(wrong, default=0), run.case.expected[array.name].value
        yield (
            table(array.name, shape, got, first, wrong, blank),
            table(_("expected"), shape, expected, first) if wrong else None,
        )


def failing_inputs(example: Counterexample) -> Iterator[Table]:
    """Those that were short enough to keep. One shaped like the output shows the same part."""
    mismatch = example.mismatch
    for name, values in example.inputs.items():
        if values is not None:
            shape = example.shapes[name]
            around = _first(mismatch) if mismatch and tuple(shape) == tuple(mismatch.shape) else 0
            yield table(name, shape, values, around)


def failing_output(mismatch: Mismatch) -> tuple[Table, Table] | None:
    if mismatch.all_got is None or mismatch.all_expected is None:
        return None
    first, got, wrong = _first(mismatch), mismatch.all_got, set(mismatch.wrong)
    # A result says only of the first wrong element whether it was written.
    blank = () if mismatch.written else {at for at in wrong if repr(got[at]) == repr(mismatch.got)}
    return (
        table(mismatch.output, mismatch.shape, got, first, wrong, blank),
        table(_("expected"), mismatch.shape, mismatch.all_expected, first),
    )


def _first(mismatch: Mismatch) -> int:
    return mismatch.wrong[0] if mismatch.wrong else 0


def _window(around: int, count: int, most: int) -> range:
    start = 0 if around < most else min(around - 2, count - most)
    return range(start, min(count, start + most))
