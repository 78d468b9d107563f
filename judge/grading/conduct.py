"""Judging how a submission used the runtime: a harness's objections."""

from judge.grading import faults
from judge.grading.failure import Failure, sentence
from judge.result import Finding, Verdict
from judge.runner.runner import Outcome
from judge.toolchain.build import Build

KINDS = {
    Verdict.WRONG_ANSWER: "wrong_result",
    Verdict.MEMORY_ERROR: "resource",
    Verdict.RACE: "unordered",
    Verdict.RUNTIME_ERROR: "caller_failed",
    Verdict.RULE_VIOLATION: "runtime_rule",
}


def with_objection(failure: Failure | None, outcome: Outcome, build: Build) -> Failure | None:
    """A harness's finding joins `failure` if it agrees, and stands alone if there is none."""
    harness = (outcome.report or {}).get("harness") or {}
    for found in harness.get("findings", [])[:1]:
        verdict = Verdict(found["verdict"])
        place = faults.host_place(build, found["frames"], innermost=not found["launch"])
        message = sentence(found["message"])
        finding = Finding(KINDS[verdict], "error", message, found["advice"], *place)
        if failure is None:
            failure = Failure(verdict, (finding,))
        elif failure.verdict is verdict:
            failure = failure.adding(finding)
    if failure and harness.get("circumstance"):
        return failure.adding(Finding("injected_failure", "note", harness["circumstance"]))
    return failure
