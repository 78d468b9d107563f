import dataclasses

import pytest

from judge import JudgeError
from judge.grading.single import run_once
from judge.grading.speed import meter
from judge.grading.stage import StageResult
from judge.learning.values import typed_case
from judge.problem.catalogue import find_problem
from judge.runner.backend import Timing
from judge.toolchain.source import Source
from tests.fake_backend import Adder
from tests.support import submit

NEEDS_SM_80 = "__global__ void k(int* x) { *x = __reduce_add_sync(~0u, *x); }"


class Subtracter(Adder):
    def solve(self, A, B, C, N):
        C[:] = A - B


class NoCost:
    """The fake simulator counts nothing, so it has no cost model."""

    def __init__(self, *_):
        self.begin, self.judge = lambda: None, lambda *_: StageResult()


def reasons(result):
    return [finding.message for finding in result.findings if finding.kind == "gpu_not_used"]


def full(backend):
    backend.free_bytes = 1 << 30


def exclusive(backend):
    backend.gpu = dataclasses.replace(backend.gpu, exclusive=True)


def taken(backend):
    def connect(*_):
        raise JudgeError("The worker could not open it:\nall devices are busy")

    backend.connect = connect


@pytest.mark.parametrize(
    ("spoil", "said"),
    [(full, "too little free memory"), (exclusive, "exclusive-process"), (taken, "are busy")],
)
def test_auto_starts_again_on_the_simulator_and_cuda_does_not(machine, monkeypatch, spoil, said):
    monkeypatch.setitem(meter._METERS, Timing.MODELLED, NoCost)
    spoil(machine.gpus[0])
    result = machine.judge(Adder(), device="auto")
    assert (result.verdict, result.device.kind) == ("accepted", "sim")
    assert result.cases == machine.judge(Adder(), device="sim").cases
    (reason,) = reasons(result)
    assert said in reason and "\n" not in reason
    assert machine.judge(Subtracter(), device="auto").verdict == "wrong_answer"
    refused = machine.judge(Adder(), device="cuda")
    assert (refused.verdict.exit_status, refused.device.kind) == (3, "cuda")
    assert said in refused.findings[0].message and "--device sim" in refused.findings[0].message
    assert all(worker.closed for worker in machine.simulator.workers)


@pytest.mark.parametrize("spoil", [full, exclusive])
def test_a_gpu_that_cannot_time_still_checks_answers(machine, spoil):
    spoil(machine.gpus[0])
    result = machine.judge(Adder(), device="auto", speed=False)
    assert (result.verdict, result.device.kind, reasons(result)) == ("accepted", "cuda", [])


def test_the_simulator_judges_what_a_t4_is_too_old_for(fake_driver, vector_add_file):
    fake_driver(architecture=75)
    file = vector_add_file(before=NEEDS_SM_80)
    result = submit("vector_add", file, device="auto", speed=False)
    shown = run_once(typed_case(find_problem("vector_add"), []), Source.load(file), "auto")
    for judged in (result, shown):
        assert judged.verdict == "accepted"
        assert reasons(judged) == [
            "The GPU was not used. This file needs a newer GPU than the Fake GPU (sm_75)."
        ]
    assert submit("vector_add", file, device="cuda", speed=False).verdict == "unsupported"
