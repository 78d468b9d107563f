"""Showing a failure on the smallest input that causes it."""

from judge.grading.correctness.case_runner import CaseRunner
from judge.grading.correctness.explanation import explained
from judge.grading.correctness.suite import Scale
from judge.grading.stage import Failure
from judge.problem.case_spec import CaseSpec, spec_of
from judge.problem.shrinking import shrink
from judge.result import Counterexample, Kind, Verdict, note
from judge.runner.connection import NoRoomError

SECONDS = {Scale.SMALL: 0.6, Scale.MEDIUM: 2.0, Scale.FULL: 5.0}
_WORTH_SHRINKING = (Verdict.WRONG_ANSWER, Verdict.MEMORY_ERROR, Verdict.RACE, Verdict.RUNTIME_ERROR)
_SLOW_TO_REPEAT = (Kind.MEMORY_LIMIT, Kind.OUTPUT_LIMIT)


def smallest_failure(runner: CaseRunner, first: Failure) -> Failure:
    example, suite = first.counterexample, runner.suite
    if example is None or first.verdict not in _WORTH_SHRINKING or first.kind in _SLOW_TO_REPEAT:
        return first
    start = spec_of(example)
    failures = {start: first}

    def fails(spec: CaseSpec) -> bool:
        try:
            failure = runner.run(suite.case(spec)).inspection.failure
        except NoRoomError:
            return False
        if failure and failure.verdict is first.verdict and failure.counterexample:
            failures[spec] = failure
        return spec in failures

    smallest = shrink(suite.problem, start, fails, SECONDS[suite.scale(start)], _guesses(example))
    if first.verdict is Verdict.WRONG_ANSWER and suite.scale(smallest) is Scale.SMALL:
        runner.runner.end_worker()
        if runner.run(suite.case(smallest)).inspection.failure is None:
            return failures[smallest].adding(note(Kind.NOT_REPEATABLE, "fresh_process"))
    if suite.scale(smallest) is Scale.SMALL:
        return explained(runner, suite.case(smallest), failures[smallest])
    return failures[smallest]


def _guesses(example: Counterexample) -> list[int]:
    """The sizes that just include the first wrong element."""
    return [at + 1 for at in example.mismatch.index] if example.mismatch else []
