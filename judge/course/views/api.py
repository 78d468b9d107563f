"""What `judge submit --to` talks to."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_POST, require_safe
from msgspec import Struct

from judge.classroom.assignment import Task
from judge.course.access import Who, allow, arrival, person_of, postings_of, site_of
from judge.course.files import Posting
from judge.course.handing_in import hand_in, shown_to
from judge.course.judging.queue import place_words
from judge.course.models import Job
from judge.course.sources import source_from
from judge.course.views.common import link
from judge.course.views.submissions import visible_job
from judge.errors import UsageError
from judge.files.document import suggestion
from judge.i18n import _
from judge.web.responses import body_of


class _Upload(Struct, forbid_unknown_fields=True):
    problem: str
    main: str
    files: dict[str, str]
    include: list[str] = []
    assignment: str = ""  # needed only if several have the problem


@allow(Who.TOKEN)
@require_POST
def submit(request: HttpRequest) -> HttpResponse:
    upload = body_of(request, _Upload)
    where = _place(request, upload)
    files = {name: text.encode("utf-8-sig") for name, text in upload.files.items()}
    source = source_from(files, upload.main, upload.include)
    job = hand_in(request, site_of(request), person_of(request), where, source, arrival(request))
    return JsonResponse(_described(request, job), status=201)


@allow(Who.TOKEN)
@require_safe
def state(request: HttpRequest, number: int) -> HttpResponse:
    return JsonResponse(_described(request, visible_job(request, number)))


def _place(request: HttpRequest, upload: _Upload) -> tuple[Posting, Task]:
    open_ones = postings_of(request)
    if upload.assignment and upload.assignment not in open_ones:
        raise UsageError(
            _(
                "There is no such assignment; {suggestion}",
                suggestion=suggestion(upload.assignment[:100], open_ones),
            )
        )
    chosen = [open_ones[upload.assignment]] if upload.assignment else list(open_ones.values())
    places = [(each, task) for each in chosen if (task := each.task(upload.problem))]
    if not places:
        slugs = sorted({task.slug for each in chosen for task in each.assignment.tasks})
        near = suggestion(upload.problem[:100], slugs) if slugs else _("none is open yet.")
        raise UsageError(_("No assignment has this problem; {near}", near=near))
    if len(places) > 1:
        site = site_of(request).config.url
        pages = " or ".join(site + link("assignment", posting.name) for posting, _ in places)
        raise UsageError(
            _(
                "Several assignments have {problem}; give --to {pages}",
                problem=upload.problem,
                pages=pages,
            )
        )
    return places[0]


def _described(request: HttpRequest, job: Job) -> dict[str, object]:
    assert job.submission is not None
    words, pause = place_words(job)
    is_done = job.state == Job.State.DONE
    return {
        "id": job.submission.pk,
        "assignment": job.assignment,
        "submitted": job.submission.at.astimezone(site_of(request).course.zone).isoformat(),
        "page": site_of(request).config.url + link("submission", job.submission.pk),
        "state": job.state,
        "place": words,
        "pause": pause,
        "result": shown_to(person_of(request), job).to_dict() if is_done else None,
    }
