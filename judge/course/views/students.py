"""A student's pages: the assignments, the score that counts, uploads and the leaderboard."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_POST, require_safe

from judge.classroom.scoring.records import Record
from judge.course.access import Who, allow, arrival, person_of, posting_of, postings_of, site_of
from judge.course.database import writing
from judge.course.files import Course, Posting
from judge.course.handing_in import hand_in, task_of
from judge.course.judging.queue import place_words
from judge.course.marks.leaderboard import boards
from judge.course.marks.marking import record_of, waiting
from judge.course.marks.scoring import adjustment_for
from judge.course.marks.teams import teammates
from judge.course.models import Job, Mark, Person, RegradeRequest
from judge.course.sources import main_file, source_from
from judge.course.views.common import go_to, page, typed
from judge.errors import UsageError
from judge.i18n import _

_MOST_LISTED = 100  # submissions
_LONGEST_REQUEST = 20_000  # characters, with all that was added to it


@dataclass(frozen=True)
class Standing:
    """One student's, in one assignment."""

    posting: Posting
    mark: Mark | None  # staff have none
    record: Record | None

    @property
    def deadline(self) -> datetime | None:
        """With any extension."""
        if self.record and self.record.deadline:
            return datetime.fromisoformat(self.record.deadline)
        return self.posting.assignment.deadline


def standing(posting: Posting, person: Person) -> Standing:
    marks = Mark.objects.filter(assignment=posting.name, person=person)
    mark = None if person.is_staff else marks.first()
    return Standing(posting, mark, record_of(mark) if mark else None)


def late_days_left(course: Course, posting: Posting, person: Person) -> tuple[int, bool] | None:
    """In the whole bank of this assignment, and whether work that is held may spend more."""
    if (bank := posting.bank) is None or person.username not in posting.late_days:
        return None
    sharing = course.sharing_late_days(posting, [*bank.earlier, bank.current, *bank.later])
    marks = Mark.objects.filter(assignment__in=[each.name for each in sharing], person=person)
    spent = dict(marks.values_list("assignment", "late_days"))
    balance = bank.balance(posting.late_days[person.username], spent)
    return balance.left, bool(balance.doubt)


def team_jobs(posting: Posting, person: Person) -> list[Job]:
    """Of the graded submissions that count for this person, the newest first."""
    jobs = Job.graded().filter(assignment=posting.name)
    jobs = jobs.filter(person__username__in=teammates(posting, person.username))
    jobs = jobs.select_related("submission", "person").defer(
        "outcome", "brief", "submission__files"
    )
    return list(jobs.order_by("-submission"))


@allow(Who.MEMBER)
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    course, person = site_of(request).course, person_of(request)
    postings = list(postings_of(request).values())
    banks = {each.bank.path.resolve(): each for each in postings if each.bank}
    jobs = Job.objects.filter(person=person, rejudge=None, state__in=Job.UNFINISHED).order_by("pk")
    names = [posting.name for posting in postings]
    return page(
        request,
        "home",
        notices=site_of(request).notices() if person.is_staff else [],
        standings=[standing(posting, person) for posting in postings],
        late_days=[
            left for each in banks.values() if (left := late_days_left(course, each, person))
        ],
        jobs=[(job, place_words(job)[0]) for job in jobs.filter(assignment__in=names)],
    )


@allow(Who.MEMBER)
@require_safe
def assignment(request: HttpRequest, name: str) -> HttpResponse:
    course, posting, person = site_of(request).course, posting_of(request, name), person_of(request)
    mates = Person.objects.filter(username__in=teammates(posting, person.username))
    jobs = team_jobs(posting, person)
    return page(
        request,
        "assignment",
        own=standing(posting, person),
        late_words=posting.assignment.late.words if posting.assignment.deadline else "",
        is_waiting=person.username in waiting(course, posting),
        note=adjustment_for(posting, person).note,
        late_days=late_days_left(course, posting, person),
        mates=mates.exclude(pk=person.pk).order_by("name"),
        jobs=jobs[:_MOST_LISTED],
        submission_of={str(job.pk): job.submission_id for job in jobs},
        requests=RegradeRequest.objects.filter(person=person, assignment=name).order_by("pk"),
    )


@allow(Who.MEMBER)
@require_POST
def upload(request: HttpRequest, name: str) -> HttpResponse:
    posting = posting_of(request, name)
    task = task_of(posting, request.POST.get("problem", ""))
    uploads = request.FILES.getlist("files")
    files = {PurePosixPath(file.name or "").name: file.read() for file in uploads}
    if len(files) < len(uploads):
        raise UsageError(_("Two of the files have the same name."))
    source = source_from(files, main_file(files))
    sending = request, site_of(request), person_of(request), (posting, task), source
    return go_to("submission", hand_in(*sending, arrival(request)).submission_id)


@allow(Who.MEMBER)
@require_POST
def ask_for_regrade(request: HttpRequest, name: str) -> HttpResponse:
    posting, part = posting_of(request, name), request.POST.get("problem", "")
    if part not in posting.assignment.maxima:
        raise Http404
    text = typed(request, "text", _("Say what you think is wrong with the score."))
    about = {"person": person_of(request), "assignment": name, "problem": part}
    with writing():
        asked = RegradeRequest.objects.filter(**about, answer="").first() or RegradeRequest(**about)
        if len(asked.text) > _LONGEST_REQUEST:
            raise UsageError(_("Wait for the answer to your request about {part}.", part=part))
        asked.text = f"{asked.text}\n\n{text}".strip()
        asked.save()
    return go_to("assignment", name)


@allow(Who.MEMBER)
@require_safe
def leaderboard(request: HttpRequest, name: str) -> HttpResponse:
    posting = posting_of(request, name)
    if not any(task.leaderboard for task in posting.assignment.tasks):
        raise Http404
    own = teammates(posting, person_of(request).username)
    return page(request, "leaderboard", posting=posting, boards=boards(posting), own=own)
