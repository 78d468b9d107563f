"""Comparing the submissions that count. It takes seconds, so it runs beside the pages."""

import threading
from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from datetime import datetime

from django.db import connection
from django.utils import timezone

from judge.classroom.exports.similarity import Resemblance, compare
from judge.course.files import Course, Posting
from judge.course.marks.tables import records
from judge.course.models import Submission
from judge.grading.background import in_background
from judge.toolchain.source import Source


@dataclass(frozen=True)
class Comparison:
    at: datetime
    resemblances: Future[list[Resemblance]]  # they name submissions by their numbers


class Comparisons:
    """The latest for each assignment."""

    def __init__(self) -> None:
        self.latest: dict[str, Comparison] = {}
        self._lock = threading.Lock()

    def start(self, course: Course, posting: Posting) -> None:
        with self._lock:
            if not (last := self.latest.get(posting.name)) or last.resemblances.done():
                running = in_background(lambda: _compare(course, posting))
                self.latest[posting.name] = Comparison(timezone.now(), running)


def _compare(course: Course, posting: Posting) -> list[Resemblance]:
    try:
        problems = [
            each for _, record in records(course, posting) for each in record.problems.items()
        ]
        return [
            compare(task, _sources({p.source_key for slug, p in problems if slug == task.slug}))
            for task in posting.assignment.tasks
        ]
    finally:
        connection.close()


def _sources(jobs: set[str | None]) -> Iterator[tuple[str, Source]]:
    """A team's members share one."""
    for submission in Submission.objects.filter(job__in=[int(job) for job in jobs if job]):
        yield str(submission.pk), submission.source
