"""A result, rendered for a terminal: what happened, where, and what to try."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TextIO

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from judge.i18n import _, sentences
from judge.report import wide_text, wording
from judge.report.wording import printable
from judge.result import Counterexample, Finding, Kind, Mismatch, Result, Verdict
from judge.translation.findings import translated

_STYLES = {"error": "red", "warning": "yellow", "note": "dim"}
_DRAWN_ROWS, _DRAWN_COLUMNS = 40, 70
_PRINTED_LINES = 12
_RACE_WARNINGS = (Kind.WARP_HAZARD, Kind.SAME_VALUE_WRITE)

Line = tuple[int, Text]  # how far it is indented, and what it says
BLANK: Line = (0, Text())


def is_styled(stream: TextIO) -> bool:
    dumb = os.environ.get("TERM") == "dumb"
    return stream.isatty() and not dumb and not os.environ.get("NO_COLOR")


def console_for(stream: TextIO) -> Console:
    """Colour on a terminal; plain text when piped or under NO_COLOR."""
    styled = is_styled(stream)
    return Console(
        file=stream,
        force_terminal=styled,
        color_system="standard" if styled else None,
        highlight=False,
        markup=False,
        emoji=False,
    )


def show_result(
    result: Result,
    stream: TextIO,
    again: str | None = None,
    *,
    with_seed: bool = True,
    folder: Path | None = None,
) -> None:
    """`again` is the command that repeats the run. `folder` is the problem's, if it is known."""
    print_lines([*_heading(result, stream, with_seed), *_body(result, again, folder)], stream)


def show_markdown(text: str, stream: TextIO) -> None:
    """Rendered on a terminal, which cannot show its pictures. Otherwise as it is."""
    if stream.isatty():
        from rich.markdown import Markdown

        text = re.sub(r"^!\[.*\]\(.*\)\n", "", text, flags=re.M)
        console = console_for(stream)
        with console.capture() as drawn:
            markdown = Markdown(wide_text.with_breaks(text), code_theme="ansi_dark")
            console.print(markdown, width=min(console.width, 100))
        stream.write(drawn.get().replace(wide_text.BREAK, ""))
    else:
        stream.write(text)


def print_lines(lines: Iterable[Line], stream: TextIO) -> None:
    console = console_for(stream)
    width = min(console.width, 100)
    for indent, text in lines:
        wrap = stream.isatty() and text.plain and not text.no_wrap
        for line in wide_text.wrapped(text, max(20, width - indent)) if wrap else [text]:
            line.rstrip()
            console.print(Text(" " * indent) + line, soft_wrap=True)


def table_lines(headings: Sequence[str], cells: Sequence[Sequence[str]]) -> Iterator[Line]:
    rows = [[printable(cell[:40]) for cell in row] for row in (headings, *cells)]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    yield BLANK
    for row in rows:
        text = "  ".join(map(wide_text.left, row, widths))
        yield 2, Text(text, "dim" if row is rows[0] else "", no_wrap=True)


def heading(title: str, verdict: Verdict | None, context: str, stream: TextIO) -> Iterator[Line]:
    """One line, or two if the terminal is too narrow."""
    colour = "green" if verdict is Verdict.ACCEPTED else "yellow"
    colour = "red" if verdict and verdict.exit_status == 1 else colour
    named, placed = (title, f"bold {colour}" if verdict else "bold"), (printable(context), "dim")
    gap = " " * max(3, 80 - cell_len(title) - cell_len(context))
    line = Text.assemble(named, gap, placed, no_wrap=True)
    if stream.isatty() and line.cell_len > console_for(stream).width:
        yield 0, Text(*named)
        yield 2, Text(*placed)
    else:
        yield 0, line


def _heading(result: Result, stream: TextIO, with_seed: bool) -> Iterator[Line]:
    where = (
        wording.file_on(result.file, result.device.name) if result.device.was_found else result.file
    )
    title = f"{result.problem}: {wording.verdict_words(result)}"
    if with_seed:
        where = _("{where}, seed {seed}", where=where, seed=result.seed)
    yield from heading(title, result.verdict, where, stream)


def plain_text(result: Result, again: str | None = None) -> str:
    """The report without its heading, which holds the seed."""
    return "\n".join(" " * indent + text.plain for indent, text in _body(result, again))


def _body(result: Result, again: str | None, folder: Path | None = None) -> Iterator[Line]:
    starter = [finding for finding in result.findings if finding.kind == Kind.UNTOUCHED_STARTER]
    if starter:
        yield from finding_lines(starter[0], bold=True)
        return
    if result.counterexample:
        yield BLANK
        yield from _counterexample(result.counterexample)
    if result.checks and not result.counterexample:
        yield BLANK
        yield 2, Text(wording.checks_line(result))
    if result.speed:
        yield 2, Text(sentences(wording.speed_line(result.speed), wording.tier_line(result.speed)))
    for finding in distinct(result.findings):
        yield from finding_lines(finding, folder or result.problem)
    if result.counterexample and result.counterexample.printed.strip():
        yield BLANK
        yield from _printed(result.counterexample.printed)
    if again and result.counterexample:
        yield BLANK
        yield 2, Text(printable(_("Run it again: {again}", again=again)), no_wrap=True)


def distinct(findings: Sequence[Finding]) -> list[Finding]:
    """Drop the warnings that repeat a race on the same lines. Their advice would not fix it."""

    def lines(finding: Finding) -> set[object]:
        return {(finding.file, finding.line), (finding.other_file, finding.other_line)}

    races = [lines(finding) for finding in findings if finding.kind == Kind.RACE]
    return [f for f in findings if f.kind not in _RACE_WARNINGS or lines(f) not in races]


def finding_lines(
    finding: Finding, problem: Path | str = "", *, bold: bool = False
) -> Iterator[Line]:
    finding = translated(finding, problem)
    yield BLANK
    label = _("warning: ") if finding.severity == "warning" else ""
    quiet = finding.severity == "note" and not (bold or finding.advice)
    message = wording.finding_line(finding), "dim" if quiet else ""
    yield 2, Text.assemble((label, _STYLES[finding.severity]), message)
    quoted = [(finding.file, finding.line, finding.code)]
    if (finding.other_file, finding.other_line) != (finding.file, finding.line):
        quoted.append((finding.other_file, finding.other_line, finding.other_code))
    for file, line, code in quoted:
        if code:
            margin = str(line) if file == finding.file else wording.place(file, line)
            shown = (printable(f"{margin:>4} | "), "dim"), (printable(code), "cyan")
            yield 2, Text.assemble(*shown, no_wrap=True)
    if finding.advice:
        yield 2, Text(printable(finding.advice), "bold")


def _counterexample(example: Counterexample) -> Iterator[Line]:
    yield 2, Text(_("Smallest failing input found: {example}", example=wording.arguments(example)))
    for name, values in example.inputs.items():
        shown = _("follows the pattern {pattern}", pattern=example.pattern)
        if values:
            shown = f"= {wording.nested_listing(values, example.shapes[name])}"
        yield 4, Text(f"{name} {shown}", "dim")
    if mismatch := example.mismatch:
        yield 4, Text(wording.mismatch_line(mismatch), "red")
        yield from _picture(mismatch)


def _picture(mismatch: Mismatch) -> Iterator[Line]:
    """A small matrix, with its wrong cells marked."""
    if len(mismatch.shape) != 2 or mismatch.all_got is None or len(mismatch.all_got) < 2:
        return
    rows, columns = mismatch.shape
    if rows > _DRAWN_ROWS or columns > _DRAWN_COLUMNS or (columns == 1 and rows > 4):
        return
    wrong = set(mismatch.wrong)
    yield BLANK
    yield (
        4,
        Text(
            _(
                "{output}, {rows} x {columns}, with x where it is wrong:",
                output=mismatch.output,
                rows=rows,
                columns=columns,
            ),
            "dim",
        ),
    )
    space = " " if 2 * columns <= _DRAWN_COLUMNS else ""
    for row in range(rows):
        marks = (row * columns + column in wrong for column in range(columns))
        cells = [(f"x{space}", "bold red") if bad else (f".{space}", "green") for bad in marks]
        yield 6, Text.assemble(*cells, no_wrap=True)


def _printed(printed: str) -> Iterator[Line]:
    lines = printed.splitlines()
    yield 2, Text(_("Your code printed:"))
    for line in lines[:_PRINTED_LINES]:
        yield 4, Text(f"| {printable(line[:200])}", "dim", no_wrap=True)
    if len(lines) > _PRINTED_LINES:
        yield 4, Text("| ...", "dim")
