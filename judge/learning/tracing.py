"""Running one case on the simulator with its trace on, for the kernel viewer."""

import threading
from dataclasses import dataclass

from judge.errors import UsageError
from judge.grading.events import OnEvent
from judge.grading.single import CaseRun, run_once
from judge.i18n import _
from judge.problem.case import Case
from judge.problem.model import Problem, Sizes
from judge.sim.trace import TraceBounds
from judge.toolchain.source import Source

BOUNDS = TraceBounds()
MOST_BYTES = 1 << 20  # of a case's arrays together


@dataclass(frozen=True)
class TracedRun:
    run: CaseRun
    source: Source


def can_trace(problem: Problem, sizes: Sizes) -> bool:
    """Sizes that an earlier version of the problem stored may no longer fit it."""
    known = list(sizes) == [size.name for size in problem.sizes]
    return known and problem.bytes(sizes) <= MOST_BYTES


def check_size(problem: Problem, sizes: Sizes) -> None:
    if not can_trace(problem, sizes):
        raise UsageError(
            _(
                "The viewer draws cases whose arrays take up to 1 MiB, in the present version "
                "of the problem. Try smaller values of your own."
            )
        )


def trace_case(
    case: Case,
    source: Source,
    on_event: OnEvent | None = None,
    cancel: threading.Event | None = None,
) -> TracedRun:
    if source.language == "python":
        raise UsageError(_("The viewer draws CUDA and MUSA files. Python kernels leave no trace."))
    check_size(case.problem, case.sizes)
    return TracedRun(run_once(case, source, "sim", on_event, cancel, trace=BOUNDS), source)
