"""Deciding whether an answer was computed on the host.

For an answer in device memory, the simulator follows each value, and a GPU counts the copies.
An answer in host memory must come out wrong when the kernel launches are dropped.
"""

from judge.grading.correctness.case_runner import Attempt, CaseRunner
from judge.grading.correctness.inspection import shows_who_computed
from judge.grading.stage import Failure
from judge.problem.case import Case
from judge.problem.case_spec import CaseSpec
from judge.problem.model import Array, Problem, Sizes
from judge.problem.tolerance import compare
from judge.result import Kind, Verdict, error
from judge.runner.runner import Outcome

_SUSPICIOUS_BYTES = 16 << 10  # if a case this large looks copied, the largest case is run early


class HostComputeCheck:
    def __init__(self, runner: CaseRunner) -> None:
        self.copied_answer: Failure | None = None  # judged by a GPU's copies alone
        self._runner, self._suite = runner, runner.suite
        self._must_mute = bool(_host_outputs(runner.suite.problem))
        self._most_bytes = 0
        self._settled = False

    def before(self, case: Case) -> Failure | None:
        """Mutes one case. This comes first, because the real call could leave its answer behind."""
        if not self._must_mute or not shows_who_computed(case):
            return None
        self._must_mute = False
        return _check_muted(case, self._runner.run_muted(case))

    def instead(self, sizes: Sizes) -> Failure | None:
        """Mutes a case of these sizes, if all the cases that were large enough were skipped."""
        suite = self._suite
        if not self._must_mute or not suite.problem.device_output:
            return None
        case = suite.case(CaseSpec.of(sizes, suite.problem.patterns[0], suite.seed))
        return _check_muted(case, self._runner.run_muted(case))

    def after(self, attempt: Attempt) -> Failure | None:
        """For a case that passed.

        The largest case decides, because a fixed number of partial results looks large beside a
        small input.
        """
        case, outcome = attempt.case, attempt.outcome
        if outcome.report.simulated is None:
            if (size := case.problem.bytes(case.sizes)) >= self._most_bytes:
                self._most_bytes = size
                self.copied_answer = (
                    _check_traffic(case, outcome) if shows_who_computed(case) else None
                )
            return None
        if not shows_who_computed(case, _SUSPICIOUS_BYTES):
            return None
        if not (suspicion := _check_traffic(case, outcome)):
            return None
        largest = self._suite.largest_simulated
        if case.problem.bytes(case.sizes) >= case.problem.bytes(largest.sizes):
            return suspicion if shows_who_computed(case) else None
        if self._settled:
            return None
        self._settled = True
        deciding = self._runner.run(largest).outcome
        if _was_still_reading(deciding, outcome):
            return suspicion
        return _check_traffic(largest, deciding) if shows_who_computed(largest) else None


def _was_still_reading(larger: Outcome, smaller: Outcome) -> bool:
    """Whether the larger case ran out of calls after the host had read more than in the smaller."""
    if not larger.death or larger.death.how != "calls":
        return False
    return larger.simulated.host_read_bytes > smaller.simulated.host_read_bytes


def _host_outputs(problem: Problem) -> list[Array]:
    return [array for array in problem.outputs if array.memory != "device"]


def _check_muted(case: Case, outcome: Outcome) -> Failure | None:
    if not outcome.arrays:
        return None
    names = (array.name for array in _host_outputs(case.problem))
    if any(compare(case.expected[name], outcome.arrays[name]).wrong.size for name in names):
        return None
    return Failure.of(Verdict.RULE_VIOLATION, error(Kind.HOST_COMPUTED, "without_kernels"))


def _check_traffic(case: Case, outcome: Outcome) -> Failure | None:
    """Whether the host read most of the data and supplied the answer.

    Adding up a few partial results on the host is allowed. A GPU's count of copies says less than
    the simulator's trace, so it needs stronger evidence.
    """
    problem, sizes, report = case.problem, case.sizes, outcome.report
    if _host_outputs(problem):
        return None
    inputs = sum(array.count(sizes) * array.item_size for array in problem.inputs)
    outputs = sum(array.count(sizes) * array.item_size for array in problem.outputs)
    if simulated := report.simulated:
        read, supplied = simulated.host_read_bytes, sum(simulated.from_host.values())
        on_host = 4 * read >= inputs and 2 * supplied >= outputs
    else:
        read = report.to_host
        on_host = read >= inputs and report.from_host >= outputs
    if not on_host:
        return None
    found = error(Kind.HOST_COMPUTED, "copied", sizes=sizes, read=read, inputs=inputs)
    return Failure.of(Verdict.RULE_VIOLATION, found)
