"""A whole program's profile in words, for a terminal or a page."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace

from judge.programs.clock import Activity
from judge.programs.execution import Execution
from judge.report import wording
from judge.sim.cost import Cause
from judge.toolchain.symbols import short_names

TITLE = "Modelled time on an H100"
NO_WORK = "The program gave the GPU no work, so there is no profile."
HEADINGS = ("Share", "Time", "Calls", "Each", "Name", "Details")
_MOST_EXPLAINED = 3  # kernels
_FEW_BYTES = 100_000  # the rate of a smaller copy says nothing
_KINDS = {
    "to_device": "[copy to the device]",
    "to_device_pageable": "[copy to the device, pageable]",
    "to_host": "[copy to the host]",
    "to_host_pageable": "[copy to the host, pageable]",
    "on_device": "[copy on the device]",
    "to_peer": "[copy between GPUs]",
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
        yield name, replace(cause, file=file, line=line)


def _names(activities: Sequence[Activity]) -> list[str]:
    kernels = iter(short_names([each.name for each in activities if each.kernel]))
    return [
        next(kernels) if each.kernel else each.name or _KINDS.get(each.kind, "[copy on the host]")
        for each in activities
    ]


def _details(activity: Activity) -> str:
    if kernel := activity.kernel:
        grid, block = (_shape(sides) for sides in (kernel.grid, kernel.block))
        return f"<<<{grid}, {block}>>>, {kernel.registers} registers"
    if activity.kind == "library":
        return ""
    if activity.bytes < _FEW_BYTES:
        return f"{activity.bytes:,} bytes"
    return f"{activity.bytes / 1e6:,.1f} MB at {activity.bytes / activity.nanoseconds:,.1f} GB/s"


def _shape(sides: Sequence[int]) -> str:
    x, y, z = sides
    return f"({x}, {y}, {z})" if z > 1 else f"({x}, {y})" if y > 1 else str(x)
