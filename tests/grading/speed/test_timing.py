"""The rules of timing, on a fake GPU."""

import dataclasses
import itertools
import shutil
import threading
from pathlib import Path

import pytest

from judge.grading.speed import sampling, timed, timing
from judge.grading.stage import Failure, StageResult
from judge.problem.calibration import store_calibration
from judge.problem.catalogue import find_problem
from judge.result import Kind, Verdict, error
from judge.runner.gpu_lock import MachineShare
from judge.runner.protocol import CallReport
from tests.fake_backend import Adder, fake_gpu


@pytest.fixture(autouse=True)
def few_samples(monkeypatch):
    monkeypatch.setattr(sampling, "USUAL_PAIRS", 16)
    monkeypatch.setattr(timing, "RETRY_PAUSES", (0, 0))


@pytest.fixture
def model_says(monkeypatch):
    def says(failure):
        class Model:
            def __init__(self, *_):
                pass

            def opinion(self):
                return StageResult(failure), []

        monkeypatch.setattr(timed, "ModelledSpeed", Model)

    return says


def taking(microseconds):
    program = Adder()
    program.microseconds = microseconds
    return program


def kinds(result):
    return [finding.kind for finding in result.findings]


def test_the_ratio_is_to_the_baseline_on_the_same_gpu(machine):
    speed = machine.judge(taking(80)).speed
    assert (speed.ratio, speed.tier, speed.modelled) == (0.8, "pass", False)
    assert speed.sizes == {"N": 131_072}


@pytest.mark.parametrize("every", [1, 8])
def test_a_kernel_that_idles_when_timed_fails(machine, every):
    class Idle(Adder):
        calls = itertools.count()

        def timed(self, A, B, C, N):
            idle = next(self.calls) % every == 0
            self.microseconds = 5 if idle else 100
            if not idle:
                self.solve(A, B, C, N)

    result = machine.judge(Idle())
    assert (result.verdict, kinds(result)[0]) == ("wrong_answer", "wrong_when_timed")
    assert {group.name for group in result.groups if group.status == "failed"} == {"full_size"}


@pytest.mark.parametrize("prepared", [False, True])
def test_an_answer_kept_from_an_earlier_call_fails(machine, prepared):
    if prepared:
        with (machine.problem / "reference.py").open("a") as reference:
            reference.write("\n\ndef prepare(A, B):\n    return {'A': B, 'B': A}\n")
        assert machine.judge(Adder()).verdict == "accepted"

    class Cached(Adder):
        kept = None

        def timed(self, A, B, C, N):
            self.kept = A + B if self.kept is None else self.kept
            C[:] = self.kept

    assert kinds(machine.judge(Cached()))[0] == "wrong_when_timed"


@pytest.mark.parametrize(("nudged", "references"), [(False, {0}), (True, {1, 2})])
def test_the_audit_needs_the_reference_only_where_the_baseline_differs(
    machine, monkeypatch, nudged, references
):
    class Nudged(Adder):
        def timed(self, A, B, C, N):
            C[:] = (A + B) * (1 + nudged * 1e-3)

    asked, is_right = [], timing.Workload.is_right
    monkeypatch.setattr(
        timing.Workload, "is_right", lambda *call: asked.append(1) or is_right(*call)
    )
    assert machine.judge(Nudged()).verdict == ("wrong_answer" if nudged else "accepted")
    assert len(asked) in references


def test_work_left_to_a_host_thread_fails(machine):
    class Late(Adder):
        def timed(self, A, B, C, N):
            self.solve(A, B, C, N)
            return CallReport(late_calls=1)

    result = machine.judge(Late())
    assert (result.verdict, kinds(result)[0]) == ("rule_violation", "late_work")
    assert "values" in result.checks


def test_a_busy_gpu_gives_no_verdict(machine):
    machine.gpus[0].probe_microseconds = 2 * timing.BUSY_MICROSECONDS
    result = machine.judge(Adder())
    assert (result.verdict, result.speed) == ("judge_error", None)
    assert "too busy" in result.findings[0].message


@pytest.mark.parametrize(("by_place", "verdict"), [(True, "accepted"), (False, "judge_error")])
def test_a_baseline_may_vary_with_its_place_and_with_nothing_else(machine, by_place, verdict):
    class Uneven(Adder):
        calls = itertools.count()

        def timed(self, A, B, C, N):
            self.microseconds = 100 * (1 + (self.place if by_place else next(self.calls)) % 2)
            self.solve(A, B, C, N)

    machine.programs["baseline"] = Uneven()
    assert machine.judge(Adder()).verdict == verdict


def test_a_job_that_others_disturb_times_again_when_they_have_ended(machine, monkeypatch):
    monkeypatch.setattr(timing, "RETRY_PAUSES", (0, 0, 0))
    gpu, alone = machine.gpus[0], MachineShare.alone
    gpu.probe_microseconds, other_job = (
        2 * timing.BUSY_MICROSECONDS,
        MachineShare(threading.Event()),
    )

    def end_other_job():
        gpu.probe_microseconds = 15
        other_job.close()

    def alone_soon(share):
        threading.Timer(0.2, end_other_job).start()
        return alone(share)

    monkeypatch.setattr(MachineShare, "alone", alone_soon)
    assert machine.judge(Adder()).verdict == "accepted"


def test_a_ranking_asks_for_more_samples(machine, monkeypatch):
    monkeypatch.setattr(sampling, "USUAL_PAIRS", 20)
    monkeypatch.setattr(sampling, "_LEAST_SECONDS", 60)
    assert machine.judge(Adder()).speed.samples <= sampling.TIER_PAIRS
    assert machine.judge(Adder(), ranked=True).speed.samples == 20


def test_a_time_below_the_physical_floor_gives_no_verdict(machine):
    machine.gpus[0].gpu = dataclasses.replace(machine.gpus[0].gpu, peak_bandwidth=10e9)
    assert machine.judge(taking(100)).verdict == "accepted"
    assert "needs to move this much data" in machine.judge(taking(10)).findings[0].message


def test_a_gpu_with_little_free_memory_times_smaller_sizes(machine):
    machine.gpus[0].free_bytes = (1 << 30) + (4 << 20)
    result = machine.judge(Adder())
    assert (result.verdict, result.speed.calibrated) == ("accepted", False)
    assert result.speed.sizes["N"] < 131_072


def test_an_uncalibrated_gpu_refuses_only_what_the_model_refuses(machine, model_says):
    model_says(None)
    excused = machine.judge(taking(900))
    assert (excused.verdict, kinds(excused)[0]) == ("accepted", "uncalibrated")
    model_says(Failure.of(Verdict.TOO_SLOW, error(Kind.TOO_SLOW, "modelled", ratio=9, mark=2)))
    assert machine.judge(taking(900)).verdict == "too_slow"


def test_a_calibrated_gpu_decides_alone(machine, model_says):
    store_calibration(find_problem(machine.problem), machine.gpus[0].gpu.name, {"pass": 3})
    model_says(None)
    assert machine.judge(taking(250)).speed.calibrated
    assert [machine.judge(taking(time)).verdict for time in (250, 350)] == ["accepted", "too_slow"]


def test_two_copies_of_a_problem_keep_their_own_calibrations(machine, tmp_path):
    assert not machine.judge(taking(100)).speed.calibrated
    machine.problem = Path(shutil.copytree(machine.problem, tmp_path / "copy" / "vector_add"))
    store_calibration(find_problem(machine.problem), machine.gpus[0].gpu.name, {"pass": 3})
    assert machine.judge(taking(100)).speed.calibrated


def test_a_calibration_in_format_1_does_not_decide_alone(machine, model_says):
    stored = f"cards:\n  {machine.gpus[0].gpu.name}: {{pass: 3}}\n"
    (find_problem(machine.problem).folder / "calibration.yaml").write_text(stored)
    model_says(None)
    result = machine.judge(taking(350))
    assert (result.verdict, "old_calibration" in kinds(result)) == ("accepted", True)


def test_a_fault_that_the_model_meets_is_the_verdict(machine, model_says):
    model_says(Failure.of(Verdict.RACE, error(Kind.RACE, "sanitizer", text="A race")))
    assert machine.judge(taking(900)).verdict == "race"


@pytest.mark.parametrize("slug", ["vector_add", "reduction", "softmax", "matrix_transpose"])
def test_two_workers_fit_a_gpu_of_4_gb(slug):
    problem = find_problem(slug)
    gpu = dataclasses.replace(fake_gpu(memory=4 << 30), l2_bytes=1 << 20)
    sizes = timing.timed_sizes(problem, gpu, gpu.memory * 7 // 10)
    assert problem.allows(sizes)
    assert 20 * gpu.l2_bytes < problem.bytes(sizes) < 512 << 20
