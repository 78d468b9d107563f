from concurrent.futures import Future

import pytest

from judge.errors import JudgeError
from judge.grading.correctness.case_runner import CaseRunner
from judge.grading.correctness.read_ahead import ReadAheadRunner
from judge.grading.correctness.suite import TestSuite
from judge.grading.correctness.suite_run import SuiteRun
from judge.grading.request import Rules
from judge.grading.scope import Scope
from judge.problem.loading import load_problem
from judge.sim.protocol import SimReport
from tests.fake_backend import Adder, FakeMachine


class Counted(Adder):
    def __init__(self, breaks_at):
        self.calls, self.breaks_at = 0, breaks_at

    def solve(self, A, B, C, N):
        self.calls += 1
        if self.breaks_at == N:
            A[0] += 1  # an input must stay as it is

    def simulated(self, N):
        return SimReport(warp_instructions=N)


@pytest.mark.parametrize("breaks_at", [None, 33])
def test_cases_that_passed_elsewhere_are_not_run_again_and_the_result_is_the_same(
    tmp_path, breaks_at
):
    machine, solve = FakeMachine(tmp_path, []), Counted(breaks_at)
    problem, source = load_problem(machine.problem), machine.request(solve).source
    suite, rules = TestSuite(problem, 0), Rules(full_size=False)
    with Scope() as scope:
        program = scope.build(machine.choose("sim", None, 0, None).main, source).result()
        openings = [scope.runner(machine.simulator, problem, suite.largest) for _ in range(3)]
        alone = CaseRunner(suite, openings[0].result(), program, values=False)
        expected = SuiteRun(alone, rules).run()
        helped = ReadAheadRunner(suite, openings[1].result(), program)
        failed = Future()
        failed.set_exception(JudgeError("it did not start"))
        helped.help(failed)
        helped.help(openings[2])
        solve.calls = 0
        got = SuiteRun(helped, rules).run()
    machine.close()
    assert (got.count, bool(got.failure)) == (expected.count, breaks_at is not None)
    assert (got.groups, helped.budget.spent) == (expected.groups, alone.budget.spent)
    assert 0 < solve.calls < 8 < got.count
