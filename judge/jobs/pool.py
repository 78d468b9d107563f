"""Judging many jobs on this machine's cores and GPUs.

A few jobs share a Session, so each problem's cases are made once for them. More would spend their
time waiting for the GIL, so they get further sessions, each in a process of its own. Jobs share a
GPU, except while one of them is timed.
"""

import contextlib
import logging
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass

from judge.errors import UsageError
from judge.grading.session import Session
from judge.jobs.job import AnySession, Job
from judge.jobs.results import ResultFolder
from judge.jobs.session_process import SessionProcess
from judge.jobs.shares import Shares
from judge.jobs.slots import JOBS_FOR_A_SESSION, slots
from judge.jobs.tuning import use_one_arena
from judge.problem.loading import load_problem
from judge.result import Kind, Result, error
from judge.sandbox.isolation import describe_isolation, probe_isolation
from judge.sandbox.process import CancelledError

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
        use_one_arena()
        problems = map(load_problem, {job.problem.folder for job in jobs})
        gpus = slots(problems, self.device, self.jobs_at_once)[: len(jobs) or 1]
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
        count = -(-len(gpus) // JOBS_FOR_A_SESSION)
        shares, lock, cancel = Shares(jobs, count), threading.Lock(), threading.Event()

        def work(session: int, gpu: int) -> None:
            while not cancel.is_set() and (job := shares.take(session)):
                result = self._judge(job, sessions[session], gpu, cancel)
                if cancel.is_set():
                    return
                results.write(job.key, result)
                with lock:
                    on_result()

        with contextlib.ExitStack() as stack:
            sessions: list[AnySession] = [
                SessionProcess(count) if count > 1 else Session() for _ in range(count)
            ]
            for session in sessions:
                stack.callback(session.close)
            threads = stack.enter_context(ThreadPoolExecutor(len(gpus)))
            try:
                places = enumerate(sorted(gpus))  # so that a session stages on few GPUs
                working = [threads.submit(work, at * count // len(gpus), gpu) for at, gpu in places]
                for ended in wait(working, return_when=FIRST_EXCEPTION).done:
                    ended.result()
            finally:
                cancel.set()

    def _judge(self, job: Job, session: AnySession, gpu: int, cancel: threading.Event) -> Result:
        try:
            return job.judge(session, self.device, gpu, cancel)
        except CancelledError:
            raise
        except Exception as trouble:  # one unusual file must not stop the others
            log.exception("The judge failed on %s", job.folder / job.file)
            return job.judge_error(error(Kind.JUDGE_ERROR, "job_failed", cause=repr(trouble)))
