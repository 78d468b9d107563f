"""The server's side of the broker: it sends the jobs table's work, and stores the news."""

import contextlib
import threading
from collections.abc import Callable
from typing import Any

import msgspec

from judge.course.database import writing
from judge.course.files import Course
from judge.course.judging import broker
from judge.course.judging.dispatch import WorkerInfo, keep_doing, log
from judge.course.judging.outcomes import hear, ticket_for
from judge.course.judging.tickets import News, decode, encode, judge_version
from judge.course.models import Job

_BATCH = 50


class BrokerLink:
    def __init__(self, course: Callable[[], Course], url: str) -> None:
        self._course, self._app = course, broker.celery_app(url)
        self._stop, self._woken = threading.Event(), threading.Event()
        self._is_new_connection, self._is_down = threading.Event(), threading.Event()

    def start(self) -> None:
        keep_doing(lambda: self._while_connected(self._send), self._stop)
        keep_doing(lambda: self._while_connected(self._listen), self._stop)

    def wake(self) -> None:
        self._woken.set()

    def close(self) -> None:
        self._stop.set()

    def workers(self) -> list[WorkerInfo]:
        broker.check_broker(self._app)
        with self._app.connection_for_write() as connection:
            ask = self._app.control.inspect(timeout=0.5, connection=connection)
            queues, facts = ask.active_queues() or {}, ask.stats() or {}
        found = []
        for name, own in sorted(queues.items()):
            served = dict(broker.route_and_version(queue["name"]) for queue in own)
            others = set(served.values()) - {judge_version()}
            places = facts.get(name, {}).get("pool", {}).get("max-concurrency", 0)
            found.append(WorkerInfo(name, sorted(served), places, min(others, default="")))
        return found

    def _while_connected(self, use: Callable[[Any], None]) -> None:
        """Submissions wait in the database while the broker is away."""
        with self._app.connection_for_write(heartbeat=0) as connection:
            try:
                connection.connect()
                self._is_down.clear()
                use(connection)
            except (OSError, *connection.connection_errors, *connection.channel_errors) as error:
                if not self._is_down.is_set():
                    log.warning("The broker does not answer (%s); trying again.", error)
                self._is_down.set()
                connection.collect()
                self._stop.wait(1)

    def _send(self, connection: Any) -> None:
        self._is_new_connection.clear()
        self._start_afresh(connection)
        producer = self._app.amqp.Producer(connection)
        while not self._stop.is_set() and not self._is_new_connection.is_set():
            self._woken.clear()
            self._revoke(connection)
            if not self._send_some(producer):
                self._woken.wait(1)

    def _start_afresh(self, connection: Any) -> None:
        """The broker may have lost jobs, or hold some twice. The table is the record."""
        open_jobs = Job.objects.filter(state__in=Job.UNFINISHED)
        for route in set(open_jobs.values_list("route", flat=True)):
            queue = broker.job_queue(route)(connection.default_channel)
            queue.declare()
            queue.purge()
        with writing():
            open_jobs.update(sent=False)

    def _send_some(self, producer: Any) -> bool:
        unsent = Job.objects.filter(sent=False, state__in=[Job.State.WAITING, Job.State.RUNNING])
        unsent = unsent.order_by("queued").select_related("submission")
        jobs = list(unsent.filter(rejudge=None)[:_BATCH]) or list(unsent[:_BATCH])
        for job in jobs:
            if ticket := ticket_for(self._course(), job):
                self._app.send_task(
                    broker.TASK,
                    [encode(ticket)],
                    task_id=_task_id(job),
                    queue=broker.job_queue(job.route),
                    priority=broker.REJUDGE_PRIORITY if job.rejudge_id else broker.STUDENT_PRIORITY,
                    argsrepr=f"job {job.pk}",  # or a worker's log would show the seed and the code
                    producer=producer,
                    retry=False,
                )
        with writing():
            for job in jobs:
                Job.objects.filter(pk=job.pk, attempt=job.attempt).update(sent=True)
        return bool(jobs)

    def _revoke(self, connection: Any) -> None:
        """This only saves work. The outcome of a cancelled job is ignored anyway."""
        cancelled = Job.objects.filter(state=Job.State.CANCELLED, sent=True)
        if jobs := list(cancelled.only("attempt", "queued")[:1000]):
            self._app.control.revoke([*map(_task_id, jobs)], connection=connection)
            with writing():
                Job.objects.filter(pk__in=[job.pk for job in jobs]).update(sent=False)

    def _listen(self, connection: Any) -> None:
        def receive(message: Any) -> None:
            try:
                news: News = decode(message.body, News)
            except msgspec.MsgspecError as error:
                log.warning("A message from a worker cannot be read: %s", error)
            else:
                hear(self._course(), news)
                self._woken.set()
            message.ack()

        try:
            with connection.Consumer([broker.NEWS_QUEUE], on_message=receive, prefetch_count=20):
                while not self._stop.is_set():
                    with contextlib.suppress(TimeoutError):
                        connection.drain_events(timeout=1)
        finally:
            self._is_new_connection.set()  # the sender notices nothing while it has nothing to send


def _task_id(job: Job) -> str:
    return f"{job.pk}-{job.attempt}-{job.queued.timestamp()}"
