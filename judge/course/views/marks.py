"""The staff's pages about grades: the gradebook, one class, one student, requests and the log."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from judge.classroom.exports import similarity as resemblance
from judge.classroom.exports import summary
from judge.classroom.scoring.adjustments import Adjustment
from judge.course.access import Who, allow, person_of, posting_of, site_of
from judge.course.database import writing
from judge.course.files import STUDENT, Posting
from judge.course.marks import rejudging, tables
from judge.course.marks.entering import ChangedError, enter
from judge.course.marks.marking import Cause, waiting
from judge.course.marks.teams import teammates, teams
from judge.course.models import Decision, LogEntry, Person, RegradeRequest, Rejudge, Submission
from judge.course.views.common import go_to, link, page, paged, reason, typed
from judge.course.views.students import late_days_left, standing, team_jobs
from judge.errors import UsageError
from judge.i18n import _, recorded

_SINGLE = ("extension", "bonus", "deduction", "total")


@allow(Who.STAFF)
@require_safe
def gradebook(request: HttpRequest) -> HttpResponse:
    course = site_of(request).course
    # Making each of 10,000 links with `link` would take most of a second.
    pages = [link("student", name, 0).removesuffix("0/") for name in course.postings]
    return page(request, "gradebook", rows=tables.gradebook(course), pages=pages)


@allow(Who.STAFF)
@require_safe
def gradebook_file(request: HttpRequest) -> HttpResponse:
    return _download(tables.gradebook_csv(site_of(request).course))


@allow(Who.STAFF)
@require_safe
def grades_file(request: HttpRequest, name: str) -> HttpResponse:
    return _download(tables.grades_csv(site_of(request).course, posting_of(request, name)))


def _download(text: str) -> HttpResponse:
    return HttpResponse(
        text, "text/csv; charset=utf-8", headers={"Content-Disposition": "attachment"}
    )


@allow(Who.STAFF)
@require_safe
def of_class(request: HttpRequest, name: str) -> HttpResponse:
    posting = posting_of(request, name)
    figures, missing = summary.Summary(posting.assignment), 0
    for person, record in tables.records(site_of(request).course, posting):
        shown = summary.Person(record.student, record.name, link("student", name, person.pk))
        figures.add(shown, record, tables.for_staff(record))
        missing += any(each.topic == "missing" and each.held for each in record.all_concerns)
    return page(
        request,
        "grades",
        posting=posting,
        summary=figures,
        missing=missing,
        failures=sorted(figures.failures.items(), key=lambda failure: -failure[1].count),
        counts={scope: rejudging.chosen(posting, scope).count() for scope in rejudging.SCOPES},
        scopes=rejudging.SCOPES,
        rejudges=Rejudge.objects.filter(assignment=name).order_by("-pk"),
    )


@allow(Who.STAFF)
@require_http_methods(["GET", "HEAD", "POST"])
def of_student(request: HttpRequest, name: str, number: int) -> HttpResponse:
    course, posting = site_of(request).course, posting_of(request, name)
    student = get_object_or_404(Person, pk=number, role=STUDENT, is_active=True)
    stored = Decision.of(name, student)
    entries, team, error = stored.entries, stored.team, ""
    basis, whole_team = request.POST.get("basis", stored.revision), "whole_team" in request.POST
    if request.method == "POST":
        try:
            entries, team = _entered(request, posting, stored)
            cause = Cause(person_of(request).username, reason(request))
            enter(course, posting, student, (entries, team), basis, cause, whole_team=whole_team)
            return go_to("student", name, number)
        except UsageError as trouble:
            error = str(trouble)
            basis = stored.revision if isinstance(trouble, ChangedError) else basis
    in_team = teams(posting).get(student.username, "")
    own, jobs = standing(posting, student), team_jobs(posting, student)
    mates = Person.objects.filter(username__in=teammates(posting, student.username))
    return page(
        request,
        "student",
        400 if error else 200,
        student=student,
        own=own,
        concerns=tables.for_staff(own.record) if own.record else [],
        is_waiting=student.username in waiting(course, posting),
        late_days=late_days_left(course, posting, student),
        team=in_team,
        mates=mates.exclude(pk=student.pk).order_by("name"),
        jobs=jobs,
        submission_of={str(job.pk): job.submission_id for job in jobs},
        form={
            "entries": entries,
            "team": team,
            "basis": basis,
            "error": error,
            "whole_team": whole_team,
        },
        why=request.POST.get("why", ""),
        in_file=posting.from_file(student.username, in_team) != Adjustment(),
        requests=RegradeRequest.objects.filter(person=student, assignment=name).order_by("pk"),
        entries=LogEntry.objects.filter(person=student, assignment=name).order_by("-pk"),
    )


def _entered(request: HttpRequest, posting: Posting, old: Decision) -> tuple[dict[str, Any], str]:
    """An assistant gives manual points and a note. The other entries then stay as they are."""
    assignment = posting.assignment

    def by_part(key: str, parts: Mapping[str, object]) -> dict[str, str]:
        return {part: text for part in parts if (text := typed(request, f"{key}.{part}"))}

    entries = {**old.entries, "manual": by_part("manual", assignment.manual)}
    entries["note"], team = typed(request, "note"), old.team
    if person_of(request).is_instructor:
        entries |= {key: typed(request, key) for key in _SINGLE}
        entries["scores"] = by_part("scores", posting.digests)
        entries["excused"] = [p for p in assignment.maxima if p in request.POST.getlist("excused")]
        team = " ".join(typed(request, "team").split()) if assignment.teams else ""
    return {key: value for key, value in entries.items() if value}, team


@allow(Who.STAFF)
@require_http_methods(["GET", "HEAD", "POST"])
def similarity(request: HttpRequest, name: str) -> HttpResponse:
    posting, comparisons = posting_of(request, name), site_of(request).comparisons
    if not resemblance.is_available():
        raise UsageError(resemblance.ABSENT)
    if request.method == "POST":
        comparisons.start(site_of(request).course, posting)
        return go_to("similarity", name)
    latest = comparisons.latest.get(name)
    found = latest.resemblances.result() if latest and latest.resemblances.done() else None
    senders = Submission.objects.filter(assignment=name).values_list("pk", "person__name")
    names = {str(number): sender for number, sender in senders} if found else {}
    response = page(request, "similarity", posting=posting, latest=latest, found=found, names=names)
    if latest and found is None:
        response["Refresh"] = "2"
    return response


@allow(Who.STAFF)
@require_safe
def requests(request: HttpRequest) -> HttpResponse:
    asked = RegradeRequest.objects.select_related("person")
    answered = paged(request, asked.exclude(answer="").order_by("-pk"))
    return page(
        request, "requests", unanswered=asked.filter(answer="").order_by("pk"), rows=answered
    )


@allow(Who.STAFF)
@require_POST
def answer(request: HttpRequest, number: int) -> HttpResponse:
    asked, who = get_object_or_404(RegradeRequest, pk=number), person_of(request).username
    text = typed(request, "answer", _("Write an answer. The student reads it."))
    with writing():
        asked.refresh_from_db()  # a colleague may have answered meanwhile
        asked.answer = f"{asked.answer}\n\n{who}: {text}" if asked.answer else text
        asked.answered_by = asked.answered_by or who
        asked.save()
        what = recorded("Regrade request about {problem} answered", problem=asked.problem)
        Cause(who, text).log(what, person=asked.person, assignment=asked.assignment)
    return go_to("requests")


@allow(Who.STAFF)
@require_safe
def log(request: HttpRequest) -> HttpResponse:
    entries = LogEntry.objects.select_related("person").order_by("-pk")
    return page(request, "log", rows=paged(request, entries))
