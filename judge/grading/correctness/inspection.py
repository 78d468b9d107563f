"""Deciding one case from what its worker sent back."""

import dataclasses
from dataclasses import dataclass

import numpy as np

from judge.errors import JudgeError
from judge.grading.correctness import faults
from judge.grading.correctness.counterexample import bits, counterexample, first_mismatch
from judge.grading.correctness.diagnosis import diagnose
from judge.grading.correctness.harness_findings import HARNESS_KINDS, with_objection
from judge.grading.stage import Failure, host_place
from judge.problem.case import Case
from judge.problem.case_spec import EXAMPLE
from judge.problem.tolerance import compare
from judge.result import Finding, Kind, Place, Severity, Verdict, error, note, warning
from judge.runner.large_arrays import compare_whole, same_bytes
from judge.runner.protocol import GUARD_BYTES, CallReport, FailedCall
from judge.runner.runner import Outcome
from judge.sim.findings import to_finding
from judge.sim.protocol import SimFinding
from judge.toolchain.build import Build

# In a smaller case, a learner's fixed-size scratch buffer could look like a copy of the input.
TELLING_BYTES = 128 << 10

# The verdict for each of the simulator's findings. Causes come before their likely effects.
_SIMULATED: dict[str, Verdict] = {
    Kind.UNSUPPORTED: Verdict.UNSUPPORTED,
    Kind.OUT_OF_BOUNDS: Verdict.MEMORY_ERROR,
    Kind.MISALIGNED: Verdict.MEMORY_ERROR,
    Kind.USE_AFTER_FREE: Verdict.MEMORY_ERROR,
    Kind.HOST_POINTER: Verdict.MEMORY_ERROR,
    Kind.BAD_FREE: Verdict.MEMORY_ERROR,
    Kind.WRONG_DEVICE: Verdict.RUNTIME_ERROR,
    Kind.COLLECTIVE: Verdict.RUNTIME_ERROR,
    Kind.BARRIER_DIVERGENCE: Verdict.RUNTIME_ERROR,
    Kind.BAD_MASK: Verdict.RUNTIME_ERROR,
    Kind.ASSERTION: Verdict.RUNTIME_ERROR,
    Kind.TRAP: Verdict.RUNTIME_ERROR,
    Kind.STACK_OVERFLOW: Verdict.RUNTIME_ERROR,
    Kind.RACE: Verdict.RACE,
    Kind.UNINITIALIZED: Verdict.MEMORY_ERROR,
    Kind.DEADLOCK: Verdict.TIME_LIMIT,
    Kind.BUDGET: Verdict.TIME_LIMIT,
}
_RAISED: dict[str, Verdict] = {
    Kind.COMPILER: Verdict.COMPILE_ERROR,
    Kind.SIGNATURE: Verdict.COMPILE_ERROR,
    Kind.UNSUPPORTED: Verdict.UNSUPPORTED,
}
_HIDDEN_BY_HARDWARE = {*_SIMULATED, *HARNESS_KINDS.values(), Kind.HOST_COMPUTED} - {
    Kind.UNSUPPORTED,
    Kind.BUDGET,
}


@dataclass(frozen=True)
class Inspection:
    failure: Failure | None
    warnings: tuple[Finding, ...] = ()
    worst_error: float = 0.0
    compared: bool = True  # false if blocks were skipped, and so nothing is known of some output
    only_a_race: bool = False  # there is a race, but the outputs were right

    @property
    def is_out_of_budget(self) -> bool:
        return self.failure is not None and self.failure.kind == Kind.BUDGET


def is_hidden_by_hardware(failure: Failure | None) -> bool:
    """Whether a GPU might not show this. For anything else, the GPU decides."""
    return failure is not None and failure.kind in _HIDDEN_BY_HARDWARE


def shows_who_computed(case: Case, least: int = TELLING_BYTES) -> bool:
    """Whether the case is large enough to show where its answer was computed."""
    return case.problem.device_output and case.problem.bytes(case.sizes) >= least


def inspect(
    case: Case, outcome: Outcome, build: Build, *, on_gpu: bool, values: bool = True
) -> Inspection:
    if outcome.simulated.host_saw_unknown:
        # The host code went on from values that were never computed. Only earlier findings count.
        earlier = Outcome(CallReport(simulated=outcome.simulated), printed=outcome.printed)
        failure = check_run(earlier, build, on_gpu=on_gpu)
        example = counterexample(case, outcome.printed)
        failure = dataclasses.replace(failure, counterexample=example) if failure else None
        return Inspection(failure, compared=False)
    found = [sim_finding(finding, build) for finding in outcome.simulated.findings]
    calls = faults.failed_calls(outcome.report)
    failure = with_objection(check_run(outcome, build, on_gpu=on_gpu), outcome.report, build)
    only_a_race, worst = False, 0.0
    if failure is None:
        failure = _check_buffers(case, outcome)
    elif failure.verdict is Verdict.RACE and outcome.arrays:
        only_a_race = not values or _check_values(case, outcome)[0] is None
    if failure is None and values:
        failure, worst = _check_values(case, outcome)
        failure = failure.adding(*_likely_causes(outcome, build)) if failure else None
    failure = _blame_calls(failure or _check_python_rules(case, outcome, build), calls, build)
    warnings = tuple(finding for finding in found if finding.severity != Severity.ERROR)
    if failure is None:
        return Inspection(
            None, (*warnings, *_ignored(calls, build)), worst, _can_compare(case, outcome)
        )
    if failure.counterexample is None and _depends_on_input(failure, case):
        failure = dataclasses.replace(failure, counterexample=counterexample(case, outcome.printed))
    return Inspection(failure, warnings, only_a_race=only_a_race)


def check_run(outcome: Outcome, build: Build, *, on_gpu: bool) -> Failure | None:
    """Everything that is a failure whatever the outputs hold."""
    report = outcome.report
    if errors := [found for found in outcome.simulated.findings if found.severity == "error"]:
        errors.sort(key=lambda found: list(_SIMULATED).index(found.kind))
        verdict = _SIMULATED[errors[0].kind]
        alike = [found for found in errors if _SIMULATED[found.kind] is verdict]
        return Failure.of(verdict, *(sim_finding(found, build) for found in alike[:3]))
    if report.late_calls:
        return Failure.of(Verdict.RULE_VIOLATION, error(Kind.LATE_WORK, "host_thread"))
    if report.fault:
        return faults.describe_fault(report.fault)
    if outcome.death:
        return faults.describe_death(outcome.death, build, on_gpu=on_gpu)
    if report.python and report.python.raised:
        raised = sim_finding(report.python.raised, build)
        if raised.kind == Kind.JUDGE_ERROR:
            raise JudgeError(raised.message)
        return Failure.of(_RAISED.get(raised.kind, Verdict.RUNTIME_ERROR), raised)
    return None


def sim_finding(found: SimFinding, build: Build) -> Finding:
    if found.line:
        return to_finding(found, Place(found.file, found.line))
    return to_finding(found, host_place(build, found.host_calls))


def _depends_on_input(failure: Failure, case: Case) -> bool:
    """Triton compiles again for some sizes, so even a compile error may depend on them."""
    if failure.verdict is Verdict.COMPILE_ERROR:
        return failure.kind != Kind.SIGNATURE and case.spec.pattern != EXAMPLE
    return failure.kind not in (Kind.LIBRARY, Kind.NO_KERNEL)


def _likely_causes(outcome: Outcome, build: Build) -> list[Finding]:
    python, unawaited = outcome.report.python, outcome.simulated.unawaited
    causes = [sim_finding(remark, build) for remark in python.remarks] if python else []
    if unawaited is not None:
        place = host_place(build, unawaited)
        causes.append(warning(Kind.UNAWAITED, "work", place))
    return causes


def _check_python_rules(case: Case, outcome: Outcome, build: Build) -> Failure | None:
    if (python := outcome.report.python) is None or not shows_who_computed(case):
        return None
    if python.library_answer:
        return Failure.of(Verdict.RULE_VIOLATION, sim_finding(python.library_answer, build))
    if not (outcome.report.launches or _needs_no_kernel(case)):
        return Failure.of(Verdict.RULE_VIOLATION, error(Kind.NO_KERNEL, "python"))
    return None


def _needs_no_kernel(case: Case) -> bool:
    """Whether each output is zero or a copy of an input, as the first power of a matrix is."""
    inputs = [values.reshape(-1) for values in case.inputs.values()]
    return all(
        not answer.value.any() or any(np.array_equal(answer.value, given) for given in inputs)
        for answer in case.expected.values()
    )


def _ignored(calls: list[FailedCall], build: Build) -> list[Finding]:
    return [faults.describe_call(call, build, Severity.WARNING) for call in calls[:1]]


def _blame_calls(failure: Failure | None, calls: list[FailedCall], build: Build) -> Failure | None:
    """A call that failed, and was ignored, is the cause of what goes wrong after it."""
    if freed := [call for call in calls if call.buffer is not None]:
        return Failure.of(Verdict.MEMORY_ERROR, faults.describe_call(freed[0], build))
    if failure is None or not calls or failure.verdict is Verdict.UNSUPPORTED:
        return failure
    causes = [call for call in calls if not faults.is_empty_launch(call)]
    independent = failure.verdict in (Verdict.RACE, Verdict.RULE_VIOLATION)
    explained = failure.verdict is Verdict.MEMORY_ERROR and not any(
        call.bytes is not None or call.grid for call in causes
    )
    if independent or explained or not causes:
        return failure.adding(*_ignored(calls, build))
    return Failure.of(Verdict.RUNTIME_ERROR, faults.describe_call(causes[0], build))


def _check_buffers(case: Case, outcome: Outcome) -> Failure | None:
    for array in case.problem.arrays:
        for is_past, zone in enumerate(outcome.guards[array.name]):
            if zone.tobytes() != bytes([GUARD_BYTES[array.role]]) * zone.size:
                at = int(np.flatnonzero(zone != GUARD_BYTES[array.role])[0])
                count = array.count(case.sizes)
                index = at // array.item_size
                index += count if is_past else -(zone.size // array.item_size)
                found = error(
                    Kind.OUT_OF_BOUNDS, "guard_zone", array=array.name, index=index, count=count
                )
                return Failure.of(Verdict.MEMORY_ERROR, found)
    for array in case.problem.inputs:
        if array.is_output or array.name in (outcome.simulated.known or ()):
            continue
        given, now = bits(case.inputs[array.name].reshape(-1)), bits(outcome.arrays[array.name])
        if not same_bytes(given, now):
            index = int(np.flatnonzero(given != now)[0])
            found = error(Kind.INPUT_MODIFIED, "element", array=array.name, index=index)
            return Failure.of(Verdict.WRONG_ANSWER, found)
    return None


def _can_compare(case: Case, outcome: Outcome) -> bool:
    if (known := outcome.simulated.known) is None:
        return True
    outputs = (array.name for array in case.problem.outputs if array.count(case.sizes))
    return all(name not in case.reference.checked and known.get(name) for name in outputs)


def _check_values(case: Case, outcome: Outcome) -> tuple[Failure | None, float]:
    worst, known = 0.0, outcome.simulated.known
    if known is None and (objection := case.objection(outcome.arrays)):
        found = error(Kind.WRONG_RESULT, "harness", message=objection[0], advice=objection[1])
        return Failure.of(Verdict.WRONG_ANSWER, found), worst
    # A wrong index or label makes other outputs wrong too, and shows the cause better.
    for array in sorted(case.problem.outputs, key=lambda array: "float" in array.dtype):
        if array.name in case.reference.checked:
            continue
        got = outcome.arrays[array.name]
        if known is None:
            comparison = compare_whole(case.expected[array.name], got)
        else:
            size, ranges = array.item_size, known.get(array.name, [])
            elements = [(-(-start // size), end // size) for start, end in ranges]
            comparison = compare(case.expected[array.name], got, elements)
        if comparison.wrong.size:
            findings = [diagnose(case, array, got, comparison)]
            findings += [] if known is None else [note(Kind.CAUSE, "sampled")]
            mismatch = first_mismatch(case, array, got, comparison.wrong)
            example = counterexample(case, outcome.printed, mismatch)
            return Failure(Verdict.WRONG_ANSWER, tuple(findings), example), worst
        if got.dtype.kind == "f":  # an integer that may be off by one uses all of its bound
            worst = max(worst, comparison.worst)
    return None, worst
