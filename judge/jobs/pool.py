"""Judging many jobs on this machine's cores and GPUs.

Threads are enough, because compilers and workers are separate processes. The threads share one
Session, so each problem's cases are made once. Jobs share a GPU, except while one of them is timed.
"""

import ctypes
import logging
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass

from judge.errors import UsageError
from judge.grading.session import Session
from judge.jobs.job import Job
from judge.jobs.results import ResultFolder
from judge.jobs.slots import slots
from judge.problem.loading import load_problem
from judge.result import Kind, Result, error
from judge.sandbox.isolation import describe_isolation, probe_isolation
from judge.sandbox.process import CancelledError

_M_ARENA_MAX = -8  # from glibc's malloc.h

log = logging.getLogger(__name__)


def require_sandbox() -> None:
    if not (isolation := probe_isolation()).complete:
        raise UsageError(
            f"The sandbox for submitted code is not complete here. {describe_isolation(isolation)} "
            "Grade on another machine, or pass --allow-unconfined if you trust the code."
        )


@dataclass(frozen=True)
class Pool:
    device: str
    jobs_at_once: int | None = None

    def run(
        self,
        jobs: Sequence[Job],
        results: ResultFolder,
        on_result: Callable[[], None] = lambda: None,
    ) -> None:
        """Write a result for each job. A job on which the judge fails is tried again, alone."""
        _use_one_arena()
        problems = map(load_problem, {job.problem.folder for job in jobs})
        gpus = slots(problems, self.device, self.jobs_at_once)
        log.info("Judging %d files on %s, %d at once", len(jobs), self.device, len(gpus))
        self._run(jobs, gpus, results, on_result)
        if failed := [job for job in jobs if results.needs_judging(job.key)]:
            log.warning("The judge failed on %d files; trying them one at a time", len(failed))
            self._run(failed, gpus[:1], results, lambda: None)

    def _run(
        self,
        jobs: Sequence[Job],
        gpus: Sequence[int],
        results: ResultFolder,
        on_result: Callable[[], None],
    ) -> None:
        # One problem after another, so that the session's bounded caches hold what is needed.
        queue = iter(sorted(jobs, key=lambda job: job.problem.slug))
        lock, cancel = threading.Lock(), threading.Event()

        def work(gpu: int) -> None:
            while not cancel.is_set() and (job := next(queue, None)):
                result = self._judge(job, session, gpu, cancel)
                if cancel.is_set():
                    return
                results.write(job.key, result)
                with lock:
                    on_result()

        with Session() as session, ThreadPoolExecutor(len(gpus)) as threads:
            try:
                working = [threads.submit(work, gpu) for gpu in gpus]
                for ended in wait(working, return_when=FIRST_EXCEPTION).done:
                    ended.result()
            finally:
                cancel.set()

    def _judge(self, job: Job, session: Session, gpu: int, cancel: threading.Event) -> Result:
        try:
            return job.judge(session, self.device, gpu, cancel)
        except CancelledError:
            raise
        except Exception as trouble:  # one unusual file must not stop the others
            log.exception("The judge failed on %s", job.folder / job.file)
            return job.judge_error(error(Kind.JUDGE_ERROR, "job_failed", cause=repr(trouble)))


def _use_one_arena() -> None:
    """Otherwise glibc gives each thread an arena, which keeps the most memory that it ever used."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_M_ARENA_MAX, 1)
