"""Judging many jobs on this machine's cores and GPUs.

Threads are enough: compilers and workers are processes of their own, and threads can share one
copy of each problem's cases. Judges take turns on a GPU by themselves while they time.
"""

import contextlib
import ctypes
import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass

from judge.classroom.assignment import Assignment, Task
from judge.classroom.marking import judge_file
from judge.classroom.store import Job, ResultStore
from judge.errors import UsageError
from judge.grading.session import Session
from judge.result import Device, Kind, Result, Verdict, error
from judge.runner.gpus import Gpu
from judge.runner.targets import choose_backend
from judge.sandbox.isolation import describe_isolation, probe_isolation
from judge.sandbox.process import CancelledError

_CONTEXT_BYTES = 3 << 29  # what a job's two workers take on a GPU before they allocate
_M_ARENA_MAX = -8
_HOST_BYTES = {"sim": 1 << 30, "card": 3 << 30}  # for one job


def require_sandbox() -> None:
    if not (isolation := probe_isolation()).complete:
        raise UsageError(
            f"Students' code would not be fully confined here. {describe_isolation(isolation)} "
            "Grade on another machine, or pass --allow-unconfined if you trust the code."
        )


def slots(assignment: Assignment, device: str, wanted: int | None) -> list[int]:
    """A GPU's index for each job that runs at once, spread evenly over the GPUs."""
    gpus = _gpus(device)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    fitting = memory // _HOST_BYTES["card" if gpus else "sim"]
    count = wanted or max(1, len(gpus), min(len(os.sched_getaffinity(0)), fitting))
    if not gpus:
        return [0] * count
    room = [_room(assignment, gpu) for gpu in gpus]
    rounds = (index for turn in range(count) for index, most in enumerate(room) if turn < most)
    return list(rounds)[:count]


def _gpus(device: str) -> list[Gpu]:
    """Those of the device's own maker. The simulator has none."""
    gpus: list[Gpu] = []
    with contextlib.suppress(IndexError):
        while gpu := choose_backend(device, len(gpus)).gpu:
            gpus.append(gpu)
    return gpus


def _room(assignment: Assignment, gpu: Gpu) -> int:
    """How many jobs fit on the GPU with none of them timed at reduced sizes."""
    timed = [t.problem.bytes(t.problem.speed.timed) for t in assignment.tasks if t.problem.speed]
    return max(1, gpu.memory * 9 // 10 // (5 * max(timed, default=0) + _CONTEXT_BYTES))


def _use_one_arena() -> None:
    """glibc gives threads their own arenas, and each keeps the largest arrays that it ever held."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_M_ARENA_MAX, 1)


@dataclass(frozen=True)
class Pool:
    assignment: Assignment
    store: ResultStore
    device: str
    slots: Sequence[int]

    def run(self, jobs: Sequence[Job], finished: Callable[[], None] = lambda: None) -> None:
        """Store a result for each job. Where the judge itself fails, it tries once more, alone."""
        _use_one_arena()
        self._run(jobs, self.slots, finished)
        failed = [job for job in jobs if not self.store.is_settled(job)]
        self._run(failed, self.slots[:1], lambda: None)

    def _run(self, jobs: Sequence[Job], gpus: Sequence[int], finished: Callable[[], None]) -> None:
        queue = iter(sorted(jobs, key=lambda job: job.slug))  # so that few plans are alive at once
        lock, cancel = threading.Lock(), threading.Event()

        def work(gpu: int) -> None:
            while not cancel.is_set() and (job := next(queue, None)):
                result = self._judge(job, gpu, session, cancel)
                if cancel.is_set():
                    return
                self.store.store(job, result)
                with lock:
                    finished()

        with Session() as session, ThreadPoolExecutor(len(gpus)) as threads:
            try:
                working = [threads.submit(work, gpu) for gpu in gpus]
                for ended in wait(working, return_when=FIRST_EXCEPTION).done:
                    ended.result()
            finally:
                cancel.set()

    def _judge(self, job: Job, gpu: int, session: Session, cancel: threading.Event) -> Result:
        task, seed = self.assignment.task(job.slug), self.store.seed
        folder = self.store.sources(job)
        try:
            return judge_file(
                task,
                folder,
                job.file,
                session,
                seed=seed,
                device=self.device,
                gpu=gpu,
                cancel=cancel,
            )
        except CancelledError:
            raise
        except Exception as trouble:  # one odd submission must not stop the class
            return undecided(task, job, seed, f"The judge failed on this file: {trouble!r}")


def undecided(task: Task, job: Job, seed: int, message: str) -> Result:
    findings = (error(Kind.JUDGE_ERROR, "text", text=message),)
    nowhere = Device("auto", "no device")
    return Result(task.slug, Verdict.JUDGE_ERROR, task.points, seed, job.file, nowhere, 0, findings)
