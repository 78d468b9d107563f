"""Turning jobs into tickets, and storing what workers say of them."""

import dataclasses
import json
import logging
from datetime import timedelta

from django.db import InterfaceError, OperationalError
from django.utils import timezone
from msgspec.structs import replace

from judge.classroom.marking import new_seed, rules_of
from judge.course.database import writing
from judge.course.files import Course
from judge.course.judging.queue import admit_held
from judge.course.judging.tickets import Errand, News, Ticket, decode, translation_files
from judge.course.marks.marking import Cause, update_for
from judge.course.models import Job, Setting
from judge.errors import JudgeError, UsageError
from judge.i18n import recorded
from judge.result import Device, Kind, Result, Severity, Verdict, error

MOST_FAILURES = 3
_KEEP_ERRANDS = timedelta(hours=2)

log = logging.getLogger(__name__)


def ticket_for(course: Course, job: Job) -> Ticket | None:
    """None if the job cannot be run. It is then ended, undecided."""
    try:
        return _ticket(course, job)
    except (UsageError, JudgeError, OSError) as trouble:
        with writing():
            _give_up(course, job, ascii(str(trouble))[1:-1])
        return None


def _ticket(course: Course, job: Job) -> Ticket:
    posting = course.postings.get(job.assignment)
    if posting is None or (task := posting.task(job.problem)) is None:
        raise UsageError(
            recorded(
                "The course no longer has {problem} in {assignment}.",
                problem=job.problem,
                assignment=job.assignment,
            )
        )
    errand: Errand | None = decode(job.task, Errand) if job.task else None
    sent, rules = errand or job.submission, rules_of(task)
    assert sent is not None
    is_graded = job.submission is not None and job.submission.graded
    translations = translation_files(task.problem, errand.language) if errand else {}
    return Ticket(
        job=job.pk,
        fingerprint=job.fingerprint,
        attempt=job.attempt,
        alone=job.failures > 0,
        slug=task.slug,
        problem=posting.problems[task.slug] | translations,
        basis=posting.digests[task.slug],
        device=job.route.partition(".")[0],
        source=sent.source,
        seed=_seed(posting.name),
        rules=rules if is_graded else dataclasses.replace(rules, speed=False),
        errand=errand,
    )


def _seed(assignment: str) -> int:
    """One for the whole class, so that everyone gets the same cases."""
    name = f"seed of {assignment}"
    if (kept := Setting.objects.filter(name=name).first()) is None:
        with writing():
            kept = Setting.objects.get_or_create(name=name, defaults={"value": str(new_seed())})[0]
    return int(kept.value)


def hear(course: Course, news: News) -> None:
    """News may come twice, or late. Only a job's first outcome counts.

    Raises only if the database cannot be reached, so that bad news cannot block the rest.
    """
    try:
        _hear(course, news)
    except (OperationalError, InterfaceError):
        raise
    except Exception:
        log.exception("The news of job %d cannot be stored", news.job)
        why = recorded("Its outcome could not be stored.")
        _hear(course, replace(news, what="failed", outcome=why))


def _hear(course: Course, news: News) -> None:
    with writing():
        job = Job.objects.filter(pk=news.job, state__in=Job.UNFINISHED).first()
        if job is None or job.fingerprint != news.fingerprint:
            return
        if news.what == "finished" and not _is_passing_trouble(job, news):
            job.worker, job.basis = news.worker, news.basis
            _finish(course, job, news.outcome)
        elif news.attempt != job.attempt:
            return
        elif news.what == "started":
            job.state, job.worker = Job.State.RUNNING, news.worker
            job.save(update_fields=["state", "worker"])
            admit_held(job.person_id)
        else:
            try_again(course, job, news.outcome)


def _is_passing_trouble(job: Job, news: News) -> bool:
    """A failure of the judge, such as a busy GPU, may not happen again."""
    if job.submission_id is None or job.failures + 1 >= MOST_FAILURES:
        return False
    return bool(json.loads(news.outcome)["verdict"] == Verdict.JUDGE_ERROR)


def try_again(course: Course, job: Job, why: str) -> None:
    """A job that had not begun is not to blame."""
    job.failures += job.state == Job.State.RUNNING
    if job.failures >= MOST_FAILURES:
        return _give_up(
            course,
            job,
            recorded(
                "It failed {failures} times. The last time: {why}", failures=job.failures, why=why
            ),
        )
    job.state, job.attempt, job.sent = Job.State.WAITING, job.attempt + 1, False
    job.save(update_fields=["failures", "state", "attempt", "sent"])
    return None


def _give_up(course: Course, job: Job, why: str) -> None:
    log.warning("Job %d, %s of %s, is undecided: %s", job.pk, job.problem, job.assignment, why)
    if job.submission is None:
        return _finish(course, job, json.dumps({"trouble": why}))
    found = error(Kind.JUDGE_ERROR, "text", text=why)
    file = str(job.submission.source.path)
    result = Result(job.problem, Verdict.JUDGE_ERROR, 0, 0, file, Device("auto"), findings=(found,))
    return _finish(course, job, result.to_json())


def _finish(course: Course, job: Job, outcome: str) -> None:
    job.state, job.finished, job.outcome = Job.State.DONE, timezone.now(), outcome
    if job.submission:
        result = job.result
        errors = [found for found in result.findings if found.severity == Severity.ERROR]
        brief = dataclasses.replace(result, findings=tuple(errors[:1]), counterexample=None)
        job.brief, job.verdict, job.device = brief.to_json(), result.verdict, result.device.name
        if speed := result.speed:
            job.ratio, job.tier = speed.ratio, speed.tier or ""
    job.save()
    admit_held(job.person_id)
    if job.counts and job.submission and job.submission.graded:
        why = recorded(
            "Submission {submission_id} to {problem} was judged: {verdict}.",
            submission_id=job.submission_id,
            problem=job.problem,
            verdict=job.verdict,
        )
        update_for(course, job.assignment, job.person, Cause(job.person.username, why))


def forget_old_errands() -> None:
    with writing():
        Job.objects.filter(submission=None, finished__lt=timezone.now() - _KEEP_ERRANDS).delete()
