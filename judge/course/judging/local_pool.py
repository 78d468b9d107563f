"""Judging on the server's own machine, straight from the jobs table."""

import contextlib
import threading
from collections.abc import Callable

from judge.course.database import writing
from judge.course.files import Course
from judge.course.judging.dispatch import WorkerInfo, keep_doing
from judge.course.judging.outcomes import hear, ticket_for, try_again
from judge.course.judging.worker import Worker
from judge.course.models import Job
from judge.sandbox.process import CancelledError


class LocalPool:
    def __init__(self, course: Callable[[], Course], worker: Worker) -> None:
        self._course, self._worker = course, worker
        self._woken, self._lock = threading.Semaphore(0), threading.Lock()
        self._taken: dict[int, bool] = {}  # by job, whether it is part of a rejudge
        self._threads: list[threading.Thread] = []

    def start(self) -> None:
        with writing():
            for job in Job.objects.filter(state=Job.State.RUNNING):
                try_again(self._course(), job, "The server ended while it was judging this.")
        stop = self._worker.stopping
        self._threads = [keep_doing(self._run_next, stop) for _ in range(self._worker.count)]

    def wake(self) -> None:
        self._woken.release()

    def workers(self) -> list[WorkerInfo]:
        return [WorkerInfo(self._worker.name, self._worker.routes, self._worker.count)]

    def close(self) -> None:
        """The jobs that are running are not to blame for this end."""
        self._worker.close()
        self._woken.release(self._worker.count)
        for thread in self._threads:
            thread.join(10)
        with writing():
            Job.objects.filter(state=Job.State.RUNNING).update(state=Job.State.WAITING)

    def _run_next(self) -> None:
        if (job := self._take()) is None:
            self._woken.acquire(timeout=1)
            return
        try:
            with contextlib.suppress(CancelledError):
                if ticket := ticket_for(self._course(), job):
                    self._worker.run(ticket, lambda news: hear(self._course(), news))
        finally:
            with self._lock:
                del self._taken[job.pk]

    def _take(self) -> Job | None:
        """Students go first, and a rejudge leaves one place free for them."""
        with self._lock:
            # A running job that no thread has is one whose outcome could not be stored.
            open_jobs = Job.objects.filter(state__in=[Job.State.WAITING, Job.State.RUNNING])
            waiting = open_jobs.filter(route__in=self._worker.routes).exclude(pk__in=self._taken)
            job = waiting.filter(rejudge=None).order_by("queued").first()
            if job is None and sum(self._taken.values()) < max(self._worker.count - 1, 1):
                job = waiting.order_by("queued").first()
            if job:
                self._taken[job.pk] = job.rejudge_id is not None
            return job
