"""What the editor, the upload form and the API share: a rate limit, and what a student may see."""

import dataclasses
from datetime import datetime

from allauth.core import ratelimit
from django.http import Http404, HttpRequest

from judge.classroom.assignment import Task
from judge.classroom.marking import without_seed
from judge.course.files import Posting
from judge.course.judging import queue
from judge.course.models import Job, Person
from judge.course.site import Site
from judge.errors import TooManyError, UsageError
from judge.i18n import _, recorded
from judge.problem.solution_files import is_starter_text
from judge.result import Kind, Result, Verdict, error
from judge.toolchain.source import Source

NOT_YOUR_FAULT = recorded("The judge failed, which is not your fault. The staff can see why.")


def task_of(posting: Posting, slug: str) -> Task:
    if (task := posting.task(slug)) is None:
        raise Http404
    return task


def check_rate(request: HttpRequest, person: Person) -> None:
    if not ratelimit.consume(request, action="job", user=person):
        raise TooManyError(_("You have started too many jobs in the last minute. Wait a little."))


def hand_in(
    request: HttpRequest,
    site: Site,
    person: Person,
    where: tuple[Posting, Task],
    source: Source,
    at: datetime,
    *,
    graded: bool = True,
) -> Job:
    if graded and is_starter_text(where[1].problem, source.texts[source.main]):
        raise UsageError(_("This is still the starter, so there is nothing to hand in yet."))
    check_rate(request, person)
    job = queue.submit(*where, person, source, at, graded=graded)
    site.dispatcher.wake()
    return job


def shown_to(person: Person, job: Job) -> Result:
    """The judge's own errors may quote a reference or a baseline, so students get none of them."""
    result = job.result
    if person.is_staff:
        return result
    if result.verdict is Verdict.JUDGE_ERROR:
        said = recorded(
            "{not_your_fault} This does not count as a zero.", not_your_fault=NOT_YOUR_FAULT
        )
        result = dataclasses.replace(result, findings=(error(Kind.JUDGE_ERROR, "text", text=said),))
    return without_seed(result)
