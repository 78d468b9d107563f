"""One submission with its code and findings, the staff's list of all, withdrawing and voiding."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST, require_safe

from judge.course.access import Who, allow, person_of, posting_of, site_of
from judge.course.database import writing
from judge.course.handing_in import shown_to
from judge.course.judging import queue
from judge.course.marks.marking import Cause
from judge.course.marks.teams import teammates
from judge.course.models import Job, Submission
from judge.course.views import common
from judge.errors import UsageError
from judge.i18n import _, recorded
from judge.result import Verdict
from judge.web.desk import Judged

_FILTERS = {
    "assignment": "assignment",
    "problem": "problem",
    "verdict": "verdict",
    "student": "person__username",
}


def visible_job(request: HttpRequest, number: int) -> Job:
    """The job that counts for a submission. Someone else's is one that does not exist."""
    person, jobs = person_of(request), Job.objects.select_related("submission", "person")
    job = get_object_or_404(jobs, submission__pk=number, counts=True)
    if not person.is_staff:
        posting = posting_of(request, job.assignment)
        is_shared = job.submission is not None and job.submission.graded
        mates = teammates(posting, person.username) if is_shared else [person.username]
        if job.person.username not in mates:
            raise Http404
    return job


@allow(Who.MEMBER)
@require_safe
def page(request: HttpRequest, number: int) -> HttpResponse:
    job, judged = visible_job(request, number), None
    assert job.submission is not None
    source = job.submission.source
    if job.state == Job.State.DONE:
        judged = Judged(None, shown_to(person_of(request), job), job.submission.graded, source)
    words, pause = queue.place_words(job)
    posting = site_of(request).course.postings.get(job.assignment)
    task = posting and posting.task(job.problem)
    shown = {"job": job, "judged": judged, "sent": source, "words": words, "task": task}
    response = common.page(request, "submission", **shown)
    if words:
        response["Refresh"] = str(max(round(pause), 2))
    return response


@allow(Who.STAFF)
@require_safe
def listing(request: HttpRequest) -> HttpResponse:
    wanted = {name: request.GET.get(name, "").replace("\0", "").strip() for name in _FILTERS}
    wanted["student"] = wanted["student"].casefold()
    jobs = Job.graded().filter(**{_FILTERS[name]: value for name, value in wanted.items() if value})
    jobs = jobs.select_related("submission", "person").defer(
        "outcome", "brief", "submission__files"
    )
    rows = common.paged(request, jobs.order_by("-submission"))
    postings = site_of(request).course.postings
    slugs = sorted({task.slug for each in postings.values() for task in each.assignment.tasks})
    filters = {"assignment": list(postings), "problem": slugs, "verdict": list(Verdict)}
    return common.page(request, "submissions", rows=rows, wanted=wanted, filters=filters)


@allow(Who.MEMBER)
@require_POST
def withdraw(request: HttpRequest, number: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=number, person=person_of(request), rejudge=None)
    if not queue.cancel([job]):
        raise UsageError(_("This job has already begun, so it cannot be withdrawn."))
    site_of(request).dispatcher.wake()
    return common.go_to("home")


@allow(Who.INSTRUCTOR)
@require_POST
def void(request: HttpRequest, number: int) -> HttpResponse:
    """It takes the entry off the leaderboard, or puts it back. The grade stays."""
    submission, voided = get_object_or_404(Submission, pk=number), "restore" not in request.POST
    cause = Cause(person_of(request).username, common.reason(request))
    with writing():
        Submission.objects.filter(pk=number).update(voided=voided)
        what = (
            recorded("Submission {number} taken off the leaderboard", number=number)
            if voided
            else recorded("Submission {number} put back on the leaderboard", number=number)
        )
        cause.log(what, person=submission.person, assignment=submission.assignment)
    return common.go_to("submission", number)
