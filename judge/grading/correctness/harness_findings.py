"""What a problem's harness found in the way that a submission used the runtime."""

from judge.grading.stage import Failure, host_place
from judge.result import Finding, Kind, Severity, Verdict, note
from judge.runner.protocol import CallReport
from judge.toolchain.build import Build

HARNESS_KINDS = {
    Verdict.WRONG_ANSWER: Kind.WRONG_RESULT,
    Verdict.MEMORY_ERROR: Kind.RESOURCE,
    Verdict.RACE: Kind.UNORDERED,
    Verdict.RUNTIME_ERROR: Kind.CALLER_FAILED,
    Verdict.RULE_VIOLATION: Kind.RUNTIME_RULE,
}


def with_objection(failure: Failure | None, report: CallReport, build: Build) -> Failure | None:
    """The harness's finding joins `failure` if they agree, and is the failure if there is none."""
    if objection := report.objection:
        verdict = Verdict(objection.verdict)
        place = host_place(build, objection.frames)
        kind = HARNESS_KINDS[verdict]
        found = Finding.of(Severity.ERROR, kind, objection.variant, objection.parameters, place)
        if failure is None:
            failure = Failure.of(verdict, found)
        elif failure.verdict is verdict:
            failure = failure.adding(found)
    if failure and (injected := report.injected):
        return failure.adding(
            note(Kind.INJECTED_FAILURE, "call", called=injected.called, error=injected.error)
        )
    return failure
