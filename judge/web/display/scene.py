"""What the kernel viewer's script draws from: the trace, and what the problem adds to it."""

from typing import Any

import msgspec

from judge.learning.tracing import TracedRun
from judge.programs.execution import Execution
from judge.report.wording import number
from judge.result import Verdict


def scene(traced: TracedRun) -> dict[str, Any] | None:
    """None if no kernel ran."""
    run, case = traced.run, traced.run.case
    if run.trace is None or not run.trace.launches:
        return None
    declared: dict[str, dict[str, Any]] = {
        array.name: {"dtype": array.dtype, "role": array.role, "shape": array.shape(case.sizes)}
        for array in case.problem.arrays
    }
    # After any other failure, the output is unfinished and not wrong.
    for array in (
        case.problem.outputs if run.outputs and run.verdict is Verdict.WRONG_ANSWER else ()
    ):
        expected = case.expected[array.name].value
        wrong = run.wrong(array).nonzero()[0].tolist()
        declared[array.name]["expected"] = {at: number(expected[at].item(), 6) for at in wrong}
    return {**msgspec.to_builtins(run.trace), "declared": declared, "main": traced.source.main}


def program_scene(done: Execution) -> dict[str, Any] | None:
    if done.trace is None or not done.trace.launches:
        return None
    return {**msgspec.to_builtins(done.trace), "declared": {}, "main": done.source.main}
