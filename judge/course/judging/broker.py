"""Celery on RabbitMQ: the queues, and `judge course worker`. A worker never sees the database.

A queue's name holds the judge's version and what its jobs need, so a worker gets only jobs that it
can run. A job is acknowledged when its outcome is with the broker. If its worker dies first, the
broker gives it to another, which reports that. The server then decides whether to try again.
"""

import contextlib
import logging
import os
import socket
from typing import Any

import celery
import kombu

from judge.course.judging.tickets import News, Ticket, decode, encode, judge_version
from judge.course.judging.worker import Worker
from judge.errors import JudgeError

TASK = "judge.run"
STUDENT_PRIORITY, REJUDGE_PRIORITY = 2, 1
_UNUSED_MILLISECONDS = 30 * 24 * 3600 * 1000  # after which the queue of an old version goes
_FOR_EVER = {"max_retries": None, "interval_start": 0.5, "interval_step": 0.5, "interval_max": 3}

_JOBS, _NEWS = (kombu.Exchange(f"judge.{name}", "direct") for name in ("jobs", "news"))
NEWS_QUEUE = kombu.Queue("judge.server", _NEWS, "news")

log = logging.getLogger(__name__)


def job_queue(route: str) -> kombu.Queue:
    name = f"judge.jobs.{route}.{judge_version()}"
    arguments = {"x-max-priority": STUDENT_PRIORITY, "x-expires": _UNUSED_MILLISECONDS}
    return kombu.Queue(name, _JOBS, name, queue_arguments=arguments)


def route_and_version(queue: str) -> tuple[str, str]:
    device, language, version = queue.removeprefix("judge.jobs.").split(".", 2)
    return f"{device}.{language}", version


def celery_app(url: str) -> celery.Celery:
    app = celery.Celery("judge", broker=url, set_as_current=False, fixups=[])
    app.conf.update(
        broker_transport_options={"confirm_publish": True},
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_use_ssl={"cert_reqs": 2, "server_hostname": None}
        if url.startswith("amqps")
        else False,
        control_exchange="judge.control",
        control_queue_exclusive=True,
        accept_content=["json"],
        task_acks_late=True,
        task_ignore_result=True,
        worker_prefetch_multiplier=1,
        worker_enable_prefetch_count_reduction=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_redirect_stdouts=False,
    )
    return app


def check_broker(app: celery.Celery) -> None:
    with app.connection_for_write() as connection:
        try:
            connection.connect()
        except (OSError, *connection.connection_errors) as error:
            raise JudgeError(f"Cannot use the broker at {connection.as_uri()}: {error}") from None


def work(url: str, worker: Worker) -> None:
    """Returns when the process is told to end, after the jobs that are running."""
    app = celery_app(url)
    app.conf.task_queues = [job_queue(route) for route in worker.routes]

    def tell(news: News) -> None:
        with app.connection_for_write(heartbeat=0) as connection:
            kombu.Producer(connection).publish(
                encode(news),
                exchange=_NEWS,
                routing_key=NEWS_QUEUE.routing_key,
                declare=[NEWS_QUEUE],
                content_type="application/octet-stream",
                delivery_mode="persistent",
                retry=True,
                retry_policy=_FOR_EVER,
            )

    def run(task: Any, text: str) -> None:
        ticket: Ticket = decode(text, Ticket)
        if task.request.delivery_info.get("redelivered"):
            why = "Its worker, or the broker, ended while it was being judged."
            tell(ticket.news("failed", worker.name, why))
        else:
            worker.run(ticket, tell)

    app.task(name=TASK, bind=True)(run)
    with contextlib.closing(worker):
        app.Worker(
            hostname=f"{os.getpid()}@{socket.gethostname()}",
            pool="threads",
            concurrency=worker.count,
            loglevel="WARNING",
            quiet=True,
            without_gossip=True,
            without_mingle=True,
            without_heartbeat=True,
        ).start()
