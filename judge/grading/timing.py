"""Timing a submission against the baseline on a GPU. docs/speed.md gives the method."""

import random
import statistics
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from dataclasses import dataclass

import numpy as np

from judge.errors import JudgeError
from judge.grading import sampling
from judge.grading.background import in_background
from judge.grading.failure import Failure
from judge.grading.inspection import check_run
from judge.problem.case import CaseSpec, draw_inputs
from judge.problem.model import Problem, Sizes
from judge.problem.patterns import Values
from judge.problem.reference import Reference
from judge.problem.shapes import fit
from judge.problem.tolerance import error_ratios
from judge.result import Verdict
from judge.runner.gpu_lock import gpu_lock
from judge.runner.gpus import Gpu
from judge.runner.runner import SETUP_LIMITS, Runner, call_request
from judge.runner.targets import Program
from judge.runner.worker.main import HEADER_BYTES

SLACK = 1 / 16  # how much longer than an input its run of values is
WINDOWS, WINDOW_ELEMENTS = 12, 512  # kept from each output of each call
WARM_UPS = 2
RETRY_PAUSES = (0, 0.5, 1, 2)  # seconds before each attempt, so that a passing load can pass
BUSY_MICROSECONDS = 250  # an idle GPU answers a probe in about 15
BUSY_SPREAD = 0.25  # of the baseline's times: the middle half's width over the median


class BusyGpuError(JudgeError):
    def __init__(self, gpu: str) -> None:
        super().__init__(
            f"Could not measure the speed: the {gpu}, or the processor that drives it, is too "
            "busy. The answers were right; try again when the machine is idle."
        )


class TimingFailedError(Exception):
    def __init__(self, failure: Failure) -> None:
        self.failure = failure


@dataclass(frozen=True)
class Measurement:
    microseconds: float
    baseline_microseconds: float
    samples: int
    sizes: Sizes

    @property
    def ratio(self) -> float:
        return self.microseconds / self.baseline_microseconds


@dataclass(frozen=True)
class _Call:
    microseconds: float
    shifts: dict[str, int]  # by input, in elements
    kept: dict[str, tuple[Values, Values]]  # by output: indices, and what they held


def timed_sizes(problem: Problem, gpu: Gpu, room: int) -> Sizes:
    """The problem's timed sizes, halved until two workers fit in `room` bytes."""
    assert problem.speed is not None
    sizes = problem.speed.timed
    contexts = 1 << 30
    while 2 * (2.1 * problem.bytes(sizes) + 2 * gpu.l2_bytes) + contexts > room:
        smaller = fit(problem, list(sizes.values()), problem.work(sizes) // 2)
        if smaller is None:
            raise JudgeError(f"Could not measure the speed: the {gpu.name} has too little memory.")
        sizes = {name: max(value // 256 * 256, min(value, 256)) for name, value in smaller.items()}
        sizes = sizes if problem.allows(sizes) else smaller
    return sizes


class Workload:
    """The values that timed calls draw on. Each call gets another window of each run."""

    def __init__(self, reference: Reference, sizes: Sizes, seed: int) -> None:
        problem = reference.problem
        assert problem.speed is not None
        self.reference, self.sizes = reference, sizes
        spec = CaseSpec.of(sizes, problem.speed.pattern, seed)
        self.scalars, inputs, runs = draw_inputs(reference, spec, SLACK)
        self.runs = {name: runs.get(name, values.reshape(-1)) for name, values in inputs.items()}

    def stage(self, runner: Runner) -> None:
        """Put the runs on the runner's GPU."""
        problem, gpu = self.reference.problem, runner.target.gpu
        assert gpu is not None
        buffers = runner.lay_out(problem, self.sizes, self.runs)
        request = call_request(problem, self.sizes, self.scalars, buffers)
        flush = max(2 * gpu.l2_bytes, 8 << 20)
        runner.request({"op": "stage", **request, "flush_bytes": flush}, SETUP_LIMITS)

    def is_right(self, call: _Call) -> bool:
        inputs = {}
        for array in self.reference.problem.inputs:
            window = self.runs[array.name][call.shifts[array.name] :][: array.count(self.sizes)]
            inputs[array.name] = window.reshape(array.shape(self.sizes))
        expected = self.reference.expect(self.sizes, self.scalars, inputs)
        return all(
            (error_ratios(expected[name], got, indices) <= 1).all()
            for name, (indices, got) in call.kept.items()
        )


@dataclass(frozen=True)
class Contestant:
    """A runner on which a workload has been staged."""

    runner: Runner
    program: Program


def measure(
    workload: Workload,
    submission: Contestant,
    baseline: Contestant,
    thresholds: Sequence[float],
    dismiss: Callable[[], None] = lambda: None,
) -> Measurement:
    """Raises TimingFailedError if the submission is wrong when timed.

    `dismiss` is called as soon as the contestants' workers are needed no more.
    """
    gpu = submission.runner.target.gpu
    assert gpu is not None
    for pause in RETRY_PAUSES:
        time.sleep(pause)
        with gpu_lock(gpu.uuid, exclusive=True, cancel=submission.runner.cancel):
            submission.runner.has_turn = baseline.runner.has_turn = True
            try:
                calls, baseline_times, waits = _alternate(
                    workload, submission, baseline, thresholds
                )
            finally:
                submission.runner.has_turn = baseline.runner.has_turn = False
        low, middle, high = statistics.quantiles(baseline_times, n=4, method="inclusive")
        if statistics.median(waits) < BUSY_MICROSECONDS and high - low < BUSY_SPREAD * middle:
            break
    else:
        raise BusyGpuError(gpu.name)
    dismiss()
    calls.sort(key=lambda call: call.microseconds)
    reported = calls[sampling.rank(len(calls))]
    _audit(workload, gpu, fastest=calls[0], reported=reported)
    return Measurement(
        reported.microseconds, sampling.typical(baseline_times), len(calls), workload.sizes
    )


def _alternate(
    workload: Workload, submission: Contestant, baseline: Contestant, thresholds: Sequence[float]
) -> tuple[list[_Call], list[float], list[float]]:
    def baseline_time() -> float:
        try:
            return _time(workload, baseline, keep=False).microseconds
        except TimingFailedError as error:
            raise JudgeError(f"The baseline failed: {error.failure.findings[0].message}") from None

    for _ in range(WARM_UPS):
        baseline_time()
        if _time(workload, submission, keep=False).microseconds > 1e5:
            break
    calls: list[_Call] = []
    baseline_times, waits = [], []
    started = time.monotonic()
    while True:
        if len(calls) < 3 or len(calls) % 16 == 0:
            probe = baseline.runner.request({"op": "probe", "pause": 2e-4}, SETUP_LIMITS)
            waits.append(probe["nanoseconds"] / 1e3)
        baseline_times.append(baseline_time())
        calls.append(_time(workload, submission, keep=True))
        times = [call.microseconds for call in calls]
        if sampling.is_enough(times, baseline_times, thresholds, time.monotonic() - started):
            return calls, baseline_times, waits


def _time(workload: Workload, contestant: Contestant, *, keep: bool) -> _Call:
    problem, sizes, runner = workload.reference.problem, workload.sizes, contestant.runner
    chance = random.SystemRandom()
    shifts = {
        array.name: chance.randint(0, workload.runs[array.name].size - array.count(sizes))
        for array in problem.inputs
    }
    request = {
        "op": "time",
        "shifts": {a.name: shifts[a.name] * a.item_size for a in problem.inputs},
    }
    outcome = runner.attempt(contestant.program, request, runner.limits(problem, sizes))
    if failure := check_run(outcome, contestant.program.build, [], on_gpu=True):
        raise TimingFailedError(failure)
    assert outcome.report is not None
    kept = {}
    for array in problem.outputs if keep else ():
        count = array.count(sizes)
        length = min(count, WINDOW_ELEMENTS)
        starts = [0, count - length, *(chance.randint(0, count - length) for _ in range(WINDOWS))]
        starts = sorted(set(starts))
        size = length * array.item_size
        windows = [
            (array.name, start * array.item_size, size, HEADER_BYTES + index * size)
            for index, start in enumerate(starts)
        ]
        runner.request({"op": "sample", "windows": windows}, SETUP_LIMITS)
        indices = (np.array(starts)[:, None] + np.arange(length)).reshape(-1)
        kept[array.name] = indices, runner.view(HEADER_BYTES, indices.size, array.dtype).copy()
    return _Call(outcome.report["nanoseconds"] / 1e3, shifts, kept)


def _audit(workload: Workload, gpu: Gpu, *, fastest: _Call, reported: _Call) -> None:
    """Check the call whose time is reported and the quickest one, both known only afterwards."""
    checks: list[Future[bool]] = [
        in_background(lambda: workload.is_right(fastest)),
        in_background(lambda: workload.is_right(reported)),
    ]
    if not all(check.result() for check in checks):
        message = "A timed call gave a wrong answer, though every earlier case passed."
        advice = "Each call gets new values at the same addresses. Is an old result being reused?"
        raise TimingFailedError(
            Failure.of(Verdict.WRONG_ANSWER, "wrong_when_timed", message, advice)
        )
    floor = physical_floor(workload.reference.problem, workload.sizes, gpu)
    if reported.microseconds < floor:
        raise JudgeError(
            f"Could not measure the speed: {reported.microseconds:.1f} us is less than the "
            f"{floor:.1f} that the {gpu.name} needs to move this much data."
        )


def physical_floor(problem: Problem, sizes: Sizes, gpu: Gpu) -> float:
    """Microseconds to move the longest array at peak bandwidth, less what L2 can hold back.

    Only that one array counts, and half of it, since some problems need not touch all their data.
    """
    longest = max(array.count(sizes) * array.item_size for array in problem.arrays)
    moved = max(0, longest // 2 - gpu.l2_bytes)
    return 1e6 * moved / gpu.peak_bandwidth if gpu.peak_bandwidth else 0.0
