"""A whole program's profile in words, for a terminal or a page."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace

from judge.i18n import N_, _
from judge.programs.clock import Activity
from judge.programs.execution import Execution
from judge.report import wording
from judge.sim.cost import Cause
from judge.toolchain.symbols import short_names
from judge.translation.findings import translated_cause

TITLE = N_("Modelled time on an H100")
NO_WORK = N_("The program gave the GPU no work, so there is no profile.")
HEADINGS = (N_("Share"), N_("Time"), N_("Calls"), N_("Each"), N_("Name"), N_("Details"))
_MOST_EXPLAINED = 3  # kernels
_FEW_BYTES = 100_000  # the rate of a smaller copy says nothing
_KINDS = {
    "to_device": N_("[copy to the device]"),
    "to_device_pageable": N_("[copy to the device, pageable]"),
    "to_host": N_("[copy to the host]"),
    "to_host_pageable": N_("[copy to the host, pageable]"),
    "on_device": N_("[copy on the device]"),
    "to_peer": N_("[copy between GPUs]"),
    "fill": "[memset]",
}


def activity_rows(activities: Sequence[Activity]) -> list[tuple[str, ...]]:
    total = sum(each.nanoseconds for each in activities)
    return [
        (
            f"{each.nanoseconds / total:.1%}",
            wording.duration(each.nanoseconds / 1e3),
            f"{each.calls:,}",
            wording.duration(each.nanoseconds / each.calls / 1e3),
            name,
            _details(each),
        )
        for each, name in zip(activities, _names(activities), strict=True)
    ]


def main_causes(execution: Execution) -> Iterator[tuple[str, Cause]]:
    """The longest kernels, each with its largest cause at the learner's own path."""
    kernels = [each for each in execution.activities or () if each.causes][:_MOST_EXPLAINED]
    for each, name in zip(kernels, _names(kernels), strict=True):
        cause = each.causes[0]
        origin = execution.source.origins.get(os.path.normpath(cause.file or ""))
        file, line = (str(origin), cause.line) if origin else (None, None)
        yield name, replace(translated_cause(cause), file=file, line=line)


def _names(activities: Sequence[Activity]) -> list[str]:
    kernels = iter(short_names([each.name for each in activities if each.kernel]))
    return [
        next(kernels)
        if each.kernel
        else each.name or _(_KINDS.get(each.kind, N_("[copy on the host]")))
        for each in activities
    ]


def _details(activity: Activity) -> str:
    if kernel := activity.kernel:
        grid, block = (_shape(sides) for sides in (kernel.grid, kernel.block))
        return _(
            "<<<{grid}, {block}>>>, {registers} registers",
            grid=grid,
            block=block,
            registers=kernel.registers,
        )
    if activity.kind == "library":
        return ""
    if activity.bytes < _FEW_BYTES:
        return _("{bytes:,} bytes", bytes=activity.bytes)
    return _(
        "{megabytes:,.1f} MB at {rate:,.1f} GB/s",
        megabytes=activity.bytes / 1e6,
        rate=activity.bytes / activity.nanoseconds,
    )


def _shape(sides: Sequence[int]) -> str:
    x, y, z = sides
    return f"({x}, {y}, {z})" if z > 1 else f"({x}, {y})" if y > 1 else str(x)
