"""Deciding one case from what its worker sent back."""

import dataclasses
from dataclasses import dataclass

import msgspec
import numpy as np

from judge.errors import JudgeError
from judge.grading import faults
from judge.grading.conduct import with_objection
from judge.grading.counterexample import bits, counterexample, first_mismatch
from judge.grading.diagnosis import diagnose
from judge.grading.failure import Failure, sentence
from judge.problem.case import Case
from judge.problem.tolerance import compare
from judge.result import Finding, Place, Verdict
from judge.runner.runner import Outcome
from judge.runner.worker.executor import GUARD_BYTES, Message
from judge.sim.findings import to_finding
from judge.sim.protocol import SimFinding
from judge.toolchain.build import Build

# The simulator's findings, causes before their likely effects.
VERDICTS = {
    "unsupported": Verdict.UNSUPPORTED,
    **dict.fromkeys(
        ("out_of_bounds", "misaligned", "use_after_free", "host_pointer", "bad_free"),
        Verdict.MEMORY_ERROR,
    ),
    **dict.fromkeys(
        ("barrier_divergence", "bad_mask", "assertion", "trap", "stack_overflow"),
        Verdict.RUNTIME_ERROR,
    ),
    "race": Verdict.RACE,
    "uninitialized": Verdict.MEMORY_ERROR,
    "deadlock": Verdict.TIME_LIMIT,
    "budget": Verdict.TIME_LIMIT,
}
_RAISED = {
    "compiler": Verdict.COMPILE_ERROR,
    "signature": Verdict.COMPILE_ERROR,
    "unsupported": Verdict.UNSUPPORTED,
}


@dataclass(frozen=True)
class Inspection:
    failure: Failure | None
    warnings: tuple[Finding, ...] = ()
    worst_error: float = 0.0


def inspect(case: Case, outcome: Outcome, build: Build, *, on_gpu: bool) -> Inspection:
    report = outcome.report or {}
    found = [_simulated(finding, build) for finding in outcome.simulated.get("findings", ())]
    calls = [call for call in report.get("failures", ()) if call["code"] not in faults.FAULT_CODES]
    failure = with_objection(check_run(outcome, build, found, on_gpu=on_gpu), outcome, build)
    failure = failure or _check_buffers(case, outcome)
    worst = 0.0
    if failure is None:
        failure, worst = _check_values(case, outcome)
        if failure and "unawaited" in outcome.simulated:
            failure = failure.adding(_unawaited(outcome.simulated["unawaited"], build))
    failure = _blame_calls(failure, calls, build)
    warnings = tuple(finding for finding in found if finding.severity != "error")
    if failure is None:
        return Inspection(None, (*warnings, *_ignored(calls, build)), worst)
    if failure.counterexample is None:
        failure = dataclasses.replace(failure, counterexample=counterexample(case, outcome.printed))
    return Inspection(failure, warnings)


def check_run(
    outcome: Outcome, build: Build, found: list[Finding], *, on_gpu: bool
) -> Failure | None:
    """Everything that is a failure whatever the outputs hold."""
    report = outcome.report or {}
    if errors := [finding for finding in found if finding.severity == "error"]:
        order = list(VERDICTS)
        errors.sort(key=lambda finding: order.index(finding.kind))
        verdict = VERDICTS[errors[0].kind]
        return Failure(verdict, tuple(e for e in errors if VERDICTS[e.kind] is verdict)[:3])
    if report.get("late_calls"):
        message = "A host thread was still issuing GPU work after solve had returned."
        return Failure.of(Verdict.RULE_VIOLATION, "late_work", message, "Join it before returning.")
    if report.get("fault"):
        return faults.describe_fault(report["fault"])
    if outcome.death:
        return faults.describe_death(outcome.death, build, on_gpu=on_gpu)
    return check_raised(outcome, build)


def check_raised(outcome: Outcome, build: Build) -> Failure | None:
    """The exception that a Python submission let out, unless a kernel's fault was its cause."""
    report = outcome.report or {}
    if not (raised := report.get("raised")) or report["fault"]:
        return None
    kind, message = str(raised["kind"]), sentence(raised["message"])
    if kind == "judge_error":
        raise JudgeError(message)
    finding = Finding(kind, "error", message, raised["advice"], build.source.main, raised["line"])
    return Failure(_RAISED.get(kind, Verdict.RUNTIME_ERROR), (finding,))


def _simulated(finding: Message, build: Build) -> Finding:
    place = Place(finding.get("file"), finding.get("line"))
    if not place.line:  # a runtime call made it, not a kernel
        place = Place(*faults.host_place(build, finding.get("host_calls", []), innermost=True))
    if "variant" in finding:
        return to_finding(msgspec.convert(finding, SimFinding), place)
    # Triton's interpreter gives the words itself.
    advice = finding.get("advice")
    return Finding(
        finding["kind"],
        finding["severity"],
        sentence(finding["message"]),
        sentence(advice) if advice else None,
        *place,
        other_file=finding.get("other_file"),
        other_line=finding.get("other_line"),
    )


def _unawaited(frames: list[int], build: Build) -> Finding:
    message = "Nothing waited for this work, and until it ends the host sees the old values."
    advice = "If the host reads its result, synchronise with the stream or the device first."
    place = faults.host_place(build, frames, innermost=False)
    return Finding("unawaited", "warning", message, advice, *place)


def _ignored(calls: list[Message], build: Build) -> list[Finding]:
    return [faults.describe_call(call, build, "warning") for call in calls[:1]]


def _blame_calls(failure: Failure | None, calls: list[Message], build: Build) -> Failure | None:
    """A call that failed, and was ignored, is the cause of what goes wrong after it."""
    if freed := [call for call in calls if "buffer" in call]:
        return Failure(Verdict.MEMORY_ERROR, (faults.describe_call(freed[0], build, "error"),))
    if failure is None or not calls:
        return failure
    causes = [call for call in calls if not faults.is_empty_launch(call)]
    independent = failure.verdict in (Verdict.UNSUPPORTED, Verdict.RACE, Verdict.RULE_VIOLATION)
    explained = failure.verdict is Verdict.MEMORY_ERROR and not any(
        "bytes" in call or "grid" in call for call in causes
    )
    if independent or explained or not causes:
        return failure.adding(*_ignored(calls, build))
    return Failure(Verdict.RUNTIME_ERROR, (faults.describe_call(causes[0], build, "error"),))


def _check_buffers(case: Case, outcome: Outcome) -> Failure | None:
    for array in case.problem.arrays:
        for side, zone in zip(("before", "past"), outcome.guards[array.name], strict=True):
            if zone.tobytes() != bytes([GUARD_BYTES[array.role]]) * zone.size:
                at = int(np.flatnonzero(zone != GUARD_BYTES[array.role])[0])
                count = array.count(case.sizes)
                index = at // array.item_size
                index += count if side == "past" else -(zone.size // array.item_size)
                message = f"Something wrote {array.name}[{index}], but it has {count:,} elements."
                advice = "Check that every index stays inside its array, in the last block too."
                return Failure.of(Verdict.MEMORY_ERROR, "out_of_bounds", message, advice)
    for array in case.problem.inputs:
        given, now = bits(case.inputs[array.name].reshape(-1)), bits(outcome.arrays[array.name])
        if not array.is_output and not np.array_equal(given, now):
            index = int(np.flatnonzero(given != now)[0])
            message = f"solve changed its input: {array.name}[{index}] is no longer what it was."
            advice = "Inputs must come back unchanged. Allocate scratch space with cudaMalloc."
            return Failure.of(Verdict.WRONG_ANSWER, "input_modified", message, advice)
    return None


def _check_values(case: Case, outcome: Outcome) -> tuple[Failure | None, float]:
    worst = 0.0
    if objection := case.objection(outcome.arrays):
        message, advice = objection
        return Failure.of(Verdict.WRONG_ANSWER, "wrong_result", sentence(message), advice), worst
    for array in case.problem.outputs:
        if array.name in case.reference.checked:
            continue
        got = outcome.arrays[array.name]
        comparison = compare(case.expected[array.name], got)
        if comparison.wrong.size:
            finding = diagnose(case, array, got, comparison)
            mismatch = first_mismatch(case, array, got, comparison.wrong)
            example = counterexample(case, outcome.printed, mismatch)
            return Failure(Verdict.WRONG_ANSWER, (finding,), example), worst
        worst = max(worst, comparison.worst)
    return None, worst
