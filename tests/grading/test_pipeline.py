"""The pipeline's branches, on a fake GPU with a fake simulator beside it."""

import pytest
import yaml

from judge.errors import JudgeError
from judge.grading.correctness.case_runner import Attempt
from judge.grading.correctness.groups import GroupTally
from judge.grading.correctness.inspection import Inspection
from judge.grading.correctness.suite import TestSuite
from judge.grading.stage import Failure
from judge.problem.catalogue import find_problem
from judge.result import GroupName, Verdict
from judge.runner.connection import NoRoomError, WorkerDiedError
from judge.runner.protocol import CallReport, Died, Fault
from judge.runner.runner import Outcome
from judge.sim.protocol import SimFinding, SimReport
from tests.fake_backend import LIMIT, Adder

RACE = SimFinding("race", "error", "sanitizer", {"text": "A race"})
CANNOT_RUN = SimFinding("unsupported", "error", "pycuda")


class WrongFrom(Adder):
    def __init__(self, first):
        self.first = first

    def solve(self, A, B, C, N):
        C[: self.first - 1] = (A + B)[: self.first - 1]


class Finds(Adder):
    def __init__(self, finding, first=1):
        self.finding, self.first = finding, first

    def simulated(self, N):
        return SimReport([self.finding] if self.first <= N else [])


def statuses(result, status):
    return {group.name for group in result.groups if group.status == status}


def test_a_right_answer_gets_the_checks_of_both_devices(machine):
    result = machine.judge(Adder(), speed=False, full_size=True)
    assert (result.verdict, result.findings, result.unchecked) == ("accepted", (), ())
    assert set(result.checks) == {
        "values",
        "guard_zones",
        "bounds",
        "uninitialized",
        "races",
        "barriers",
    }
    assert result.cases >= 200
    assert len(statuses(result, "passed")) == len(result.groups) == 6
    assert all(worker.closed for worker in machine.gpus[0].workers + machine.simulator.workers)


@pytest.mark.parametrize("device", ["cuda", "sim"])
@pytest.mark.parametrize("first", [701, 1_500_001, LIMIT])
def test_a_failure_is_found_and_shrunk_at_any_size(machine, device, first):
    result = machine.judge(WrongFrom(first), device=device, speed=False, full_size=True)
    assert (result.verdict, result.counterexample.sizes) == ("wrong_answer", {"N": first})


@pytest.mark.parametrize(
    ("race_from", "verdict"), [(1, "race"), (33, "race"), (255, "wrong_answer")]
)
def test_the_earliest_case_that_fails_on_either_device_decides(machine, race_from, verdict):
    program = WrongFrom(33)
    program.simulated = Finds(RACE, race_from).simulated
    for rules in ({}, {"all_groups": True}, {"device": "sim"}):
        assert machine.judge(program, speed=False, **rules).verdict == verdict


@pytest.mark.parametrize("first", [33, 1_500_000])
def test_a_race_that_only_the_simulator_sees_is_the_verdict(machine, first):
    result = machine.judge(Finds(RACE, first), speed=False, full_size=True)
    assert (result.verdict, result.device.kind) == ("race", "cuda")
    assert "safety" in statuses(result, "failed")


def test_a_file_that_the_simulator_cannot_run_is_judged_by_the_gpu(machine):
    result = machine.judge(Finds(CANNOT_RUN), speed=False, full_size=True)
    assert (result.verdict, result.checks) == ("accepted", ("values", "guard_zones"))
    assert "only the guard zones" in result.unchecked[0]
    assert machine.judge(Finds(CANNOT_RUN), device="sim", speed=False).verdict == "unsupported"


@pytest.mark.parametrize("all_groups", [False, True])
def test_simulate_first_keeps_a_refused_file_off_the_gpu_and_changes_no_result(machine, all_groups):
    def judge_each():
        both = WrongFrom(33)
        both.simulated = Finds(RACE, 255).simulated
        for program in (Finds(RACE, 33), both, Adder(), Finds(CANNOT_RUN)):
            before = len(machine.gpus[0].workers)
            result = machine.judge(program, speed=False, all_groups=all_groups)
            used = any(worker.program for worker in machine.gpus[0].workers[before:])
            yield used, (result.verdict, result.checks, statuses(result, "failed"))

    used, usual = zip(*judge_each(), strict=True)
    assert all(used)
    machine.edit_problem("title:", "simulate_first: true\ntitle:")
    used, results = zip(*judge_each(), strict=True)
    assert used == (False, False, True, True)
    assert results == usual


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("bits", [0x7F800001, 0x7F7FFFFF])  # a signalling NaN, the largest float
def test_garbage_in_an_output_draws_no_warning_from_numpy(machine, bits):
    class Garbage(Adder):
        def solve(self, A, B, C, N):
            C.view("uint32")[:] = bits

    assert machine.judge(Garbage(), speed=False).verdict == "wrong_answer"


def raising(trouble, first=1):
    class Raises(Adder):
        def solve(self, A, B, C, N):
            if first <= N:
                raise trouble
            super().solve(A, B, C, N)

    return Raises()


@pytest.mark.parametrize(
    ("trouble", "verdict"),
    [
        (WorkerDiedError(Died("time", 3)), "time_limit"),
        (WorkerDiedError(Died("signal", 11)), "runtime_error"),
        (WorkerDiedError(Died("signal", 11, on_device=True)), "memory_error"),
        (WorkerDiedError(Died("signal", 9)), "judge_error"),
        (JudgeError("The worker failed."), "judge_error"),
        (NoRoomError("No room."), "judge_error"),
    ],
)
def test_how_a_worker_ends_decides_whose_fault_it_is(machine, trouble, verdict):
    assert machine.judge(raising(trouble), device="sim", speed=False).verdict == verdict


def test_a_large_case_that_does_not_fit_is_listed_as_unchecked(machine):
    result = machine.judge(raising(NoRoomError("No room."), LIMIT), speed=False, full_size=True)
    assert result.verdict == "accepted"
    assert "too little free memory for N = 2,000,000" in result.unchecked[0]


def test_no_verdict_is_given_if_no_case_fits(machine):
    definition = machine.problem / "problem.yaml"
    settings = yaml.safe_load(definition.read_text())
    del settings["speed"]
    large = {"sizes": {"N": [100_000, LIMIT]}, "example": {"sizes": {"N": 100_000}}, "cases": []}
    definition.write_text(yaml.safe_dump(settings | large))
    result = machine.judge(raising(NoRoomError("No room.")), device="sim")
    assert result.verdict == "judge_error"


def test_a_kernels_fault_ends_its_worker(machine):
    class Faults(Adder):
        def solve(self, A, B, C, N):
            return CallReport(fault=Fault(700, "cudaErrorIllegalAddress"))

    machine.simulator.programs = {}
    assert machine.judge(Faults(), speed=False).verdict == "memory_error"
    assert len(machine.gpus[0].workers) > 1


def test_a_linked_library_needs_a_back_end_that_has_it(machine):
    machine.edit_problem("\nspeed:", "\nlinks: cublas\n#")
    definition = machine.problem / "problem.yaml"
    definition.write_text(definition.read_text().partition("\n#")[0])
    result = machine.judge(Adder())
    assert result.verdict == "judge_error"
    assert "calls cuBLAS, which cannot be judged on this GPU" in result.findings[0].message


class Constant(Adder):
    def __init__(self, *values):
        self.values = values

    def solve(self, A, B, C, N):
        C[:] = (self.values * N)[:N]


class NoNegatives(Adder):
    def solve(self, A, B, C, N):
        C[:] = A + B
        C[A < -3] = 0


@pytest.mark.parametrize("device", ["cuda", "sim"])
@pytest.mark.parametrize(
    ("program", "passed"),
    [
        (WrongFrom(257), {"example", "small", "special", "safety"}),
        (WrongFrom(LIMIT), {"example", "small", "uneven", "special", "safety"}),
        (NoNegatives(), {"example", "small", "uneven", "full_size", "safety"}),
        (Finds(RACE), {"example", "small", "uneven", "special", "full_size"}),
        (Constant(0), set()),
        (Constant(11, 22, 33, 44), set()),
    ],
)
def test_every_group_is_decided_on_request(machine, device, program, passed):
    result = machine.judge(program, device=device, speed=False, full_size=True, all_groups=True)
    assert statuses(result, "passed") == passed
    assert (result.score, statuses(result, "not_run")) == (0, set())


def test_otherwise_the_groups_after_a_failure_are_not_run(machine):
    result = machine.judge(WrongFrom(257), device="sim", speed=False)
    assert (statuses(result, "passed"), statuses(result, "failed")) == ({"example"}, {"uneven"})


def test_a_wrong_file_earns_no_group_that_has_no_cases(machine):
    machine.edit_problem("[uniform, integers, wide, ramp, tiny]", "[uniform]")
    suite = TestSuite(find_problem(machine.problem), 0)
    cases = [c for c in suite.small_cases() if suite.group(c.spec) in ("example", "small")]

    def passed(failed):
        tally = GroupTally(suite)
        for case in cases:
            tally.note(Attempt(case, Outcome(), Inspection(None)), suite.group(case.spec))
        if failed:
            wrong = Inspection(Failure(Verdict.WRONG_ANSWER, ()))
            tally.note(Attempt(cases[0], Outcome(), wrong), GroupName.FULL_SIZE)
        tally.finish(GroupName)
        return {group.name for group in tally.groups() if group.status == "passed"}

    assert passed(failed=True) == {"example", "small", "safety"}
    assert passed(failed=False) == set(GroupName)
