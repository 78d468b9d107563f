"""One case, rendered for a terminal: inputs, outputs, expected values and printed text."""

from collections.abc import Iterator, Mapping
from typing import TextIO

import numpy as np
from rich.cells import cell_len
from rich.text import Text

from judge.grading.correctness.counterexample import unwritten
from judge.grading.single import CaseRun
from judge.i18n import _
from judge.problem.model import Array
from judge.problem.patterns import Values
from judge.report import wide_text, wording
from judge.report.names import name_of
from judge.report.terminal import (
    BLANK,
    Line,
    console_for,
    distinct,
    finding_lines,
    heading,
    print_lines,
)
from judge.result import Verdict

_ROWS, _COLUMNS = 12, 16
_MARGIN = 18  # the indent, the name and the dots after a row


def show_case(run: CaseRun, stream: TextIO) -> None:
    print_lines(_lines(run, stream), stream)


def _lines(run: CaseRun, stream: TextIO) -> Iterator[Line]:
    case, verdict = run.case, run.verdict
    words = _("right on this case") if verdict is Verdict.ACCEPTED else name_of(verdict)
    context = wording.file_on(run.file, run.device)
    yield from heading(f"{case.problem.slug}: {words}", verdict, context, stream)
    max_width = (console_for(stream).width if stream.isatty() else 200) - _MARGIN
    if verdict is not Verdict.COMPILE_ERROR:
        yield BLANK
        given = {**case.sizes, **case.scalars}
        yield 2, Text(", ".join(f"{name} = {wording.number(v)}" for name, v in given.items()))
        for name, values in case.inputs.items():
            yield from _arrays({name: values}, max_width)
    for array in case.problem.outputs if run.outputs else ():
        yield BLANK
        yield from _output(run, array, max_width)
    if run.printed.strip():
        yield BLANK
        yield 2, Text(_("Your code printed:"))
        for line in run.printed.splitlines():
            yield 4, Text(wording.printable(line), no_wrap=True)
    for finding in distinct(run.findings):
        yield from finding_lines(finding, case.problem.folder)


def _output(run: CaseRun, array: Array, max_width: int) -> Iterator[Line]:
    case = run.case
    got, expected = run.outputs[array.name], case.expected[array.name]
    shape, wrong = array.shape(case.sizes), run.wrong(array)
    blank = unwritten(array, got) & wrong  # an unwritten integer is -1, which may also be right
    shown: dict[str, Values] = {array.name: np.ma.array(got, mask=blank).reshape(shape)}
    if wrong.any():
        shown[_("expected")] = expected.value.reshape(shape)
    if array.is_input:
        yield 2, Text(_("Afterwards:"))
    yield from _arrays(shown, max_width, wrong.reshape(shape))
    if wrong.any() and run.verdict is not Verdict.WRONG_ANSWER:
        yield 2, Text(_("The error below may have stopped your code before it finished."), "dim")


def _arrays(
    arrays: Mapping[str, Values], max_width: int, wrong: Values | None = None
) -> Iterator[Line]:
    """Arrays of the same shape, in aligned columns, showing the first wrong element if any.

    The first array's wrong elements get a *, so that they are visible without colour too.
    """
    first = next(iter(arrays.values()))
    marks = _as_rows(np.zeros(first.shape, bool) if wrong is None else wrong)
    row, column = divmod(int(marks.argmax()), marks.shape[1]) if marks.any() else (0, 0)
    top = 0 if row < _ROWS else row - 2
    for columns in range(_COLUMNS, 0, -1):
        left = 0 if column < columns else column - min(2, columns - 1)
        window = np.s_[top : top + _ROWS, left : left + columns]
        words = {name: _words(_as_rows(values)[window]) for name, values in arrays.items()}
        width = max(
            (cell_len(w) for rows in words.values() for row in rows for w in row), default=0
        )
        if min(columns, marks.shape[1]) * (width + 2) <= max_width:
            break
    if top or left:
        start = (
            _("From row {top:,}, column {left:,}:", top=top, left=left)
            if first.ndim > 1
            else _("From index {left:,}:", left=left)
        )
        yield 2, Text(start, "dim")
    for index, (name, rows) in enumerate(words.items()):
        for at, (cells, bad_cells) in enumerate(zip(rows, marks[window], strict=True)):
            line = Text(wide_text.left(name if at == 0 else "", 11) + " ", no_wrap=True)
            for word, bad in zip(cells, bad_cells & (index == 0), strict=True):
                line.append(
                    f"{wide_text.right(word, width)}{'*' if bad else ' '} ",
                    "bold red" if bad else "",
                )
            yield 2, line + ("..." if marks.shape[1] > left + columns else "")
        if len(marks) > top + _ROWS:
            yield 14, Text("...")


def _as_rows(values: Values) -> Values:
    return values.reshape((-1, values.shape[-1]) if values.ndim and values.size else (1, -1))


def _words(rows: Values) -> list[list[str]]:
    """A masked element is one that nothing wrote."""
    return [
        [_("unwritten") if value is None else wording.number(value, 6) for value in row]
        for row in rows.tolist()
    ]
