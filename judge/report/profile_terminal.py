"""A profile, rendered for a terminal."""

import shlex
from collections.abc import Iterator
from typing import TextIO

from rich.cells import cell_len
from rich.text import Text

from judge.i18n import _
from judge.profiling.profile import Profile
from judge.report import profile_comparison, wide_text, wording
from judge.report import profile_wording as words
from judge.report.names import name_of
from judge.report.terminal import BLANK, Line, finding_lines, heading, print_lines, table_lines
from judge.report.wording import printable
from judge.sim.cost.causes import WASTE
from judge.translation.findings import translated_cause

MOST_KERNELS, MOST_CAUSES = 8, 3
_MOST_STREAMS, _TIMELINE_COLUMNS = 12, 64
_MARKS = {"kernel": "#", "to_device": ">", "to_host": "<", "on_device": "=", "fill": "0"}


def show_profile(profile: Profile, stream: TextIO) -> None:
    print_lines(_lines(profile, stream), stream)


def _lines(profile: Profile, stream: TextIO) -> Iterator[Line]:
    state = (
        _("not profiled, {verdict}", verdict=name_of(profile.verdict))
        if profile.verdict
        else _("profile")
    )
    context = wording.file_on(profile.file, profile.device.name)
    yield from heading(f"{profile.problem}: {state}", profile.verdict, context, stream)
    for finding in profile.findings:
        yield from finding_lines(finding, profile.problem)
    if profile.verdict:
        yield BLANK
        command = shlex.join(["judge", "test", profile.problem, profile.file])
        yield 2, Text(printable(_("For the full report: {command}", command=command)), no_wrap=True)
        return
    if profile.throughput:
        yield BLANK
        yield from ((2, Text(line)) for line in words.throughput_lines(profile.throughput))
        yield from table_lines([*map(_, words.RATE_HEADINGS)], words.rate_rows(profile.throughput))
        yield 2, Text(words.bottleneck_line(profile.throughput))
    if before := profile.against:
        yield BLANK
        yield 2, Text(printable(_("Compared with {file}:", file=before.file)))
        yield from table_lines(
            [*map(_, profile_comparison.HEADINGS)], profile_comparison.rows(before, profile)
        )
        for change in profile_comparison.cause_lines(before, profile):
            yield 2, Text(printable(change))
    waste = [cause for cause in profile.causes[MOST_CAUSES:] if cause.kind in WASTE]
    for cause in map(translated_cause, (*profile.causes[:MOST_CAUSES], *waste[:MOST_CAUSES])):
        where = wording.place(cause.file, cause.line)
        said = _("{text}.", text=f"{where}: {cause.message}" if where else cause.message)
        yield BLANK
        yield 2, Text.assemble((f"{cause.share:4.0%} ", "bold"), printable(said))
        yield 7, Text(cause.advice, "dim")
    yield BLANK
    if not profile.kernels:
        yield 2, Text(_("The solution launched no kernel."))
        return
    yield 2, Text(_("Counted on the simulator at {sizes}:", sizes=words.sizes_words(profile.sizes)))
    yield from _kernels(profile)
    if len({span.stream for span in profile.timeline}) > 1:
        yield from _timeline(profile)
    yield from _source(profile)
    yield BLANK
    yield 2, Text(_(words.LEGEND), "dim")


def _kernels(profile: Profile) -> Iterator[Line]:
    shown = sorted(profile.kernels, key=lambda kernel: -kernel.share)[:MOST_KERNELS]
    rows = [words.kernel_cells(kernel) for kernel in profile.kernels if kernel in shown]
    yield from table_lines([*map(_, words.KERNEL_HEADINGS)], rows)
    if hidden := len(profile.kernels) - len(shown):
        yield (
            2,
            Text(
                _(
                    "and {hidden} more that take less time; --json and --html list them",
                    hidden=hidden,
                ),
                "dim",
            ),
        )


def _timeline(profile: Profile) -> Iterator[Line]:
    scale = _TIMELINE_COLUMNS / max(span.end for span in profile.timeline)
    lanes = {span.stream: [" "] * _TIMELINE_COLUMNS for span in profile.timeline}
    for span in profile.timeline:
        first = min(round(span.start * scale), _TIMELINE_COLUMNS - 1)
        for column in range(first, max(round(span.end * scale), first + 1)):
            lanes[span.stream][column] = _MARKS[span.kind]
    yield BLANK
    yield 2, Text(words.timeline_line(profile))
    for stream in sorted(lanes)[:_MOST_STREAMS]:
        name = wide_text.right(words.stream_name(stream), 9)
        yield 2, Text(f"{name} |{''.join(lanes[stream])}|", no_wrap=True)
    if len(lanes) > _MOST_STREAMS:
        yield (
            2,
            Text(
                _("and {count} more streams; --html shows them", count=len(lanes) - _MOST_STREAMS),
                "dim",
            ),
        )
    kinds = dict.fromkeys(span.kind for span in profile.timeline)
    yield 13, Text("   ".join(f"{_MARKS[k]} {_(words.SPAN_KINDS[k])}" for k in kinds), "dim")


def _source(profile: Profile) -> Iterator[Line]:
    headings = [_(heading) for heading in words.LINE_HEADINGS]
    for file, text in profile.texts.items():
        code = text.split("\n")
        lines = [line for line in profile.lines if line.file == file and line.line <= len(code)]
        if lines:
            yield BLANK
            titles = printable("  ".join([*headings, file]))
            yield 2, Text(titles, "dim", no_wrap=True)
        for line in lines:
            row = Text(no_wrap=True)
            for title, (cell, poor) in zip(headings, words.line_cells(line), strict=True):
                row.append(f"{cell:>{cell_len(title)}}  ", "bold red" if poor else "")
            row.append(f"{line.line:>3} | ", "dim")
            yield 2, row.append(printable(code[line.line - 1].strip()[:100]), "cyan")
