"""The rules that only a whole run can show to be broken."""

from judge.grading.correctness.suite_run import SuiteResult
from judge.grading.stage import Failure
from judge.problem.model import Problem
from judge.result import Kind, Verdict, error
from judge.result.wording import phrase


def broken_rule(
    problem: Problem, result: SuiteResult, techniques: frozenset[str] | None, is_python: bool
) -> Failure | None:
    """`techniques` are those that the kernels used, if that is known."""
    if is_python:
        if result.copied_answer:
            return result.copied_answer
        if problem.device_output and not result.launches:
            return Failure.of(Verdict.RULE_VIOLATION, error(Kind.NO_KERNEL, "python"))
    missing = [
        phrase(f"technique_name.{t}") for t in problem.techniques if t not in (techniques or ())
    ]
    if not missing:
        return None
    if techniques is None:
        return Failure.of(Verdict.UNSUPPORTED, error(Kind.TECHNIQUE, "unknown", names=missing))
    return Failure.of(Verdict.RULE_VIOLATION, error(Kind.TECHNIQUE, "missing", names=missing))
