"""A profile, rendered for a terminal."""

import shlex
from collections.abc import Iterator
from typing import TextIO

from rich.text import Text

from judge.profiling.profile import Profile
from judge.report import profile_wording as words
from judge.report import wording
from judge.report.terminal import BLANK, Line, finding_lines, heading, print_lines
from judge.report.wording import printable

MOST_KERNELS, MOST_CAUSES = 8, 3


def show_profile(profile: Profile, stream: TextIO) -> None:
    print_lines(_lines(profile, stream), stream)


def _lines(profile: Profile, stream: TextIO) -> Iterator[Line]:
    state = f"not profiled, {profile.verdict.replace('_', ' ')}" if profile.verdict else "profile"
    context = f"{profile.file} on {profile.device.name}"
    yield from heading(f"{profile.problem}: {state}", profile.verdict, context, stream)
    for finding in profile.findings:
        yield from finding_lines(finding)
    if profile.verdict:
        yield BLANK
        command = shlex.join(["judge", "test", profile.problem, profile.file])
        yield 2, Text(printable(f"For the full report: {command}"), no_wrap=True)
        return
    if profile.throughput:
        yield BLANK
        yield from ((2, Text(line)) for line in words.throughput_lines(profile.throughput))
    for cause in profile.causes[:MOST_CAUSES]:
        where = wording.place(cause.file, cause.line)
        said = f"{where}: {cause.message}." if where else f"{cause.message}."
        yield BLANK
        yield 2, Text.assemble((f"{cause.share:4.0%} ", "bold"), printable(said))
        yield 7, Text(cause.advice, "dim")
    yield BLANK
    if not profile.kernels:
        yield 2, Text("The solution launched no kernel.")
        return
    yield 2, Text(f"Counted on the simulator at {words.sizes_words(profile.sizes)}:")
    yield from _kernels(profile)
    yield from _source(profile)
    yield BLANK
    yield 2, Text(words.LEGEND, "dim")


def _kernels(profile: Profile) -> Iterator[Line]:
    shown = sorted(profile.kernels, key=lambda kernel: -kernel.share)[:MOST_KERNELS]
    rows = [list(words.KERNEL_HEADINGS)]
    for kernel in (kernel for kernel in profile.kernels if kernel in shown):
        rows.append([printable(cell[:40]) for cell in words.kernel_cells(kernel)])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    yield BLANK
    for row in rows:
        text = "  ".join(map(str.ljust, row, widths))
        yield 2, Text(text, "dim" if row is rows[0] else "", no_wrap=True)
    if hidden := len(profile.kernels) - len(shown):
        yield 2, Text(f"and {hidden} more that take less time; --json and --html list them", "dim")


def _source(profile: Profile) -> Iterator[Line]:
    for file, text in profile.texts.items():
        code = text.split("\n")
        lines = [line for line in profile.lines if line.file == file and line.line <= len(code)]
        if lines:
            yield BLANK
            titles = printable("  ".join([*words.LINE_HEADINGS, file]))
            yield 2, Text(titles, "dim", no_wrap=True)
        for line in lines:
            row = Text(no_wrap=True)
            for title, (cell, poor) in zip(
                words.LINE_HEADINGS, words.line_cells(line), strict=True
            ):
                row.append(f"{cell:>{len(title)}}  ", "bold red" if poor else "")
            row.append(f"{line.line:>3} | ", "dim")
            yield 2, row.append(printable(code[line.line - 1].strip()[:100]), "cyan")
