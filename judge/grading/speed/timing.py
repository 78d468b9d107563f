"""Timing a submission against the baseline on a GPU. docs/speed.md gives the method."""

import contextlib
import functools
import random
import statistics
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from judge.errors import GpuUnusableError, JudgeError
from judge.grading.background import in_background
from judge.grading.correctness.inspection import check_run
from judge.grading.speed import sampling
from judge.grading.stage import Failure
from judge.problem.case import draw_inputs
from judge.problem.case_spec import CaseSpec
from judge.problem.model import Problem, Sizes
from judge.problem.patterns import Values
from judge.problem.reference import Reference
from judge.problem.shapes import fit
from judge.problem.tolerance import error_ratios
from judge.result import Kind, Verdict, error
from judge.runner.backend import Program
from judge.runner.gpu_lock import MachineShare, gpu_lock
from judge.runner.gpus import Gpu
from judge.runner.runner import Runner

SLACK = 1 / 16  # how much longer than an input its run of values is
WINDOWS, WINDOW_ELEMENTS = 12, 512  # kept from each output of each call
WARM_UPS = 2
RETRY_PAUSES = (0, 0.1, 0.3, 1, 2)  # seconds before each attempt, to wait out a short load
SHARED_ATTEMPTS = 2  # after these, the other jobs on this machine must end or wait
BUSY_MICROSECONDS = 250  # an idle GPU answers a probe in about 15
BUSY_SCATTER = 0.2  # the usual difference between two calls of the baseline at the same place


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
    seed: int | None = None  # of its own workload, if it had one


def timed_sizes(problem: Problem, gpu: Gpu, room: int) -> Sizes:
    """The problem's timed sizes, halved until two workers fit in `room` bytes."""
    assert problem.speed is not None
    sizes = problem.speed.timed
    contexts = 1 << 30
    while 2 * (2.1 * problem.bytes(sizes) + 2 * gpu.l2_bytes) + contexts > room:
        smaller = fit(problem, list(sizes.values()), problem.work(sizes) // 2)
        if smaller is None:
            raise GpuUnusableError(f"The {gpu.name} has too little free memory to time this.")
        sizes = {name: max(value // 256 * 256, min(value, 256)) for name, value in smaller.items()}
        sizes = sizes if problem.allows(sizes) else smaller
    return sizes


class Workload:
    """The values that timed calls draw on. Each call gets another window of each run.

    If `prepare` replaces every input, there are no windows, and each call needs a new workload.
    """

    def __init__(self, reference: Reference, sizes: Sizes, seed: int) -> None:
        problem = reference.problem
        assert problem.speed is not None
        self.reference, self.sizes = reference, sizes
        spec = CaseSpec.of(sizes, problem.speed.pattern, seed)
        self.scalars, inputs, runs = draw_inputs(reference, spec, SLACK)
        self.runs = {name: runs.get(name, values.reshape(-1)) for name, values in inputs.items()}
        self.is_fixed = bool(inputs) and not runs

    def stage(self, runner: Runner) -> None:
        """Put the runs on the runner's GPU."""
        runner.stage(self.reference.problem, self.sizes, self.scalars, self.runs)

    def is_right(self, call: _Call) -> bool:
        own = self if call.seed is None else Workload(self.reference, self.sizes, call.seed)
        inputs = {}
        for array in self.reference.problem.inputs:
            window = own.runs[array.name][call.shifts[array.name] :][: array.count(self.sizes)]
            inputs[array.name] = window.reshape(array.shape(self.sizes))
        expected = self.reference.expect(self.sizes, own.scalars, inputs)
        return all(
            (error_ratios(expected[name], got, indices) <= 1).all()
            for name, (indices, got) in call.kept.items()
        )


@dataclass(frozen=True)
class TimedProgram:
    """A runner on which a workload has been staged."""

    runner: Runner
    program: Program


def measure(
    workload: Workload,
    submission: TimedProgram,
    baseline: TimedProgram,
    thresholds: Sequence[float],
    dismiss: Callable[[], None] = lambda: None,
    *,
    audit: bool = True,
    ranked: bool = True,
    share: MachineShare | None = None,
) -> Measurement:
    """Raises TimingFailedError if the submission is wrong when timed.

    `dismiss` is called as soon as the two workers are no longer needed. Only a program that is
    known to be right may go without the `audit`.
    """
    gpu = submission.runner.backend.gpu
    assert gpu is not None
    with contextlib.ExitStack() as stack:
        for attempt, pause in enumerate(RETRY_PAUSES):
            if share and attempt == SHARED_ATTEMPTS:
                stack.enter_context(share.alone())
            time.sleep(pause)
            with _holding(gpu, submission.runner, baseline.runner):
                calls, baseline_times, waits = _alternate(
                    workload, submission, baseline, thresholds, ranked
                )
                calls.sort(key=lambda call: call.microseconds)
                reported = calls[sampling.rank(len(calls))]
                # The program cannot know which two calls these will be.
                doubted = [calls[0]] if calls[0] is reported else [calls[0], reported]
                if not (ranked or workload.is_fixed or _is_same_program(submission, baseline)):
                    doubted = [call for call in doubted if not _repeats(workload, baseline, call)]
            is_prompt = statistics.median(waits) < BUSY_MICROSECONDS
            if is_prompt and _scatter(baseline_times) < BUSY_SCATTER:
                break
        else:
            raise BusyGpuError(gpu.name)
    dismiss()
    if audit:
        _audit(workload, doubted)
        _check_floor(workload, gpu, reported)
    return Measurement(
        reported.microseconds, sampling.typical(baseline_times), len(calls), workload.sizes
    )


def _scatter(times: Sequence[float]) -> float:
    """Each two calls share a place. From place to place, a histogram's time may well double."""
    twins = zip(times[::2], times[1::2], strict=False)
    return statistics.median(max(twin) / min(twin) - 1 for twin in twins)


@contextlib.contextmanager
def _holding(gpu: Gpu, own: Runner, baseline: Runner) -> Iterator[None]:
    with gpu_lock(gpu.uuid, exclusive=True, cancel=own.cancel):
        own.holds_gpu = baseline.holds_gpu = True
        try:
            yield
        finally:
            own.holds_gpu = baseline.holds_gpu = False


def _alternate(
    workload: Workload,
    submission: TimedProgram,
    baseline: TimedProgram,
    thresholds: Sequence[float],
    ranked: bool,
) -> tuple[list[_Call], list[float], list[float]]:
    def baseline_time(place: int) -> float:
        try:
            return _time(workload, baseline, place, keep=False).microseconds
        except TimingFailedError as failed:
            raise JudgeError(f"The baseline failed: {failed.failure.findings[0].message}") from None

    for _ in range(WARM_UPS):
        baseline_time(0)
        if _time(workload, submission, 0, keep=False).microseconds > 1e5:
            break
    calls: list[_Call] = []
    baseline_times, waits = [], []
    started = time.monotonic()
    while True:
        if len(calls) < 3 or len(calls) % 16 == 0:
            waits.append(baseline.runner.probe(pause=2e-4))
        baseline_times.append(baseline_time(len(calls) // 2))
        calls.append(_time(workload, submission, len(calls), keep=True))
        times = [call.microseconds for call in calls]
        seconds = time.monotonic() - started
        if sampling.is_enough(times, baseline_times, thresholds, seconds, ranked=ranked):
            return calls, baseline_times, waits


def _time(workload: Workload, timed: TimedProgram, place: int, *, keep: bool) -> _Call:
    problem, sizes, runner = workload.reference.problem, workload.sizes, timed.runner
    chance = random.SystemRandom()
    shifts = {
        array.name: chance.randint(0, workload.runs[array.name].size - array.count(sizes))
        for array in problem.inputs
    }
    seed = chance.getrandbits(63) if keep and workload.is_fixed else None
    if seed is not None:
        Workload(workload.reference, sizes, seed).stage(runner)
    outcome = runner.time(timed.program, problem, sizes, shifts, place)
    if failure := check_run(outcome, timed.program.build, on_gpu=True):
        raise TimingFailedError(failure)
    kept = {}
    for array in problem.outputs if keep else ():
        count = array.count(sizes)
        length = min(count, WINDOW_ELEMENTS)
        starts = [0, count - length, *(chance.randint(0, count - length) for _ in range(WINDOWS))]
        starts = sorted(set(starts))
        indices = (np.array(starts)[:, None] + np.arange(length)).reshape(-1)
        kept[array.name] = indices, runner.sample(array.name, array.dtype, starts, length)
    return _Call(outcome.report.nanoseconds / 1e3, shifts, kept, seed)


def _is_same_program(one: TimedProgram, other: TimedProgram) -> bool:
    return one.program.build.source.digest == other.program.build.source.digest


def _repeats(workload: Workload, baseline: TimedProgram, call: _Call) -> bool:
    """Whether the baseline gives the very same answers. That is far quicker than the reference."""
    problem, runner = workload.reference.problem, baseline.runner
    outcome = runner.time(baseline.program, problem, workload.sizes, call.shifts, 0)
    if check_run(outcome, baseline.program.build, on_gpu=True):
        return False
    for array in problem.outputs:
        indices, got = call.kept[array.name]
        length = min(array.count(workload.sizes), WINDOW_ELEMENTS)
        starts = indices[::length].tolist() if length else []
        if not np.array_equal(runner.sample(array.name, array.dtype, starts, length), got):
            return False
    return True


def _audit(workload: Workload, calls: Sequence[_Call]) -> None:
    checks = [in_background(functools.partial(workload.is_right, call)) for call in calls]
    if not all(check.result() for check in checks):
        found = error(Kind.WRONG_WHEN_TIMED, "value")
        raise TimingFailedError(Failure.of(Verdict.WRONG_ANSWER, found))


def _check_floor(workload: Workload, gpu: Gpu, reported: _Call) -> None:
    floor = physical_floor(workload.reference.problem, workload.sizes, gpu)
    if reported.microseconds < floor:
        raise JudgeError(
            f"Could not measure the speed: {reported.microseconds:.1f} us is less than the "
            f"{floor:.1f} that the {gpu.name} needs to move this much data."
        )


def physical_floor(problem: Problem, sizes: Sizes, gpu: Gpu) -> float:
    """Microseconds to move the longest array at peak bandwidth, less what fits in L2.

    Only that one array counts, and half of it, since some problems need not touch all their data.
    """
    longest = max(array.count(sizes) * array.item_size for array in problem.arrays)
    moved = max(0, longest // 2 - gpu.l2_bytes)
    return 1e6 * moved / gpu.peak_bandwidth if gpu.peak_bandwidth else 0.0
