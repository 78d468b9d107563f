"""The staff's pages about running the course: the queue, rejudges and accounts."""

from django.db.models import Count, Min, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from judge.course.access import Who, allow, person_of, posting_of, site_of
from judge.course.database import writing
from judge.course.judging.tickets import judge_version
from judge.course.marks import rejudging
from judge.course.marks.marking import Cause
from judge.course.models import Job, Person, Rejudge
from judge.course.people import INVITATION_DAYS, invite
from judge.course.views.common import go_to, page, reason
from judge.errors import JudgeError
from judge.i18n import recorded

_MOST_LISTED = 200


@allow(Who.STAFF)
@require_safe
def queue(request: HttpRequest) -> HttpResponse:
    try:
        workers, trouble = site_of(request).dispatcher.workers(), ""
    except JudgeError as error:
        workers, trouble = [], str(error)
    served = {route for worker in workers if not worker.other_version for route in worker.routes}
    waiting = Job.objects.filter(state__in=[Job.State.WAITING, Job.State.HELD]).values("route")
    undecided = Job.graded().filter(verdict__in=rejudging.UNDECIDED)
    return page(
        request,
        "queue",
        workers=workers,
        trouble=trouble,
        served=served,
        version=judge_version(),
        waiting=waiting.annotate(count=Count("pk"), again=Count("rejudge"), since=Min("queued")),
        running=_listed(Job.objects.filter(state=Job.State.RUNNING)).order_by("queued"),
        undecided=_listed(undecided).order_by("-pk")[:_MOST_LISTED],
        undecided_count=undecided.count(),
    )


def _listed(jobs: QuerySet[Job]) -> QuerySet[Job]:
    return jobs.select_related("person").defer("outcome", "task")


@allow(Who.INSTRUCTOR)
@require_POST
def start_rejudge(request: HttpRequest, name: str) -> HttpResponse:
    posting = posting_of(request, name)
    scope, slug = request.POST.get("scope", ""), request.POST.get("problem", "")
    if scope not in rejudging.SCOPES or (slug and not posting.task(slug)):
        raise Http404
    started = rejudging.start(posting, scope, slug, person_of(request), reason(request))
    site_of(request).dispatcher.wake()
    return go_to("rejudge", started.pk)


@allow(Who.INSTRUCTOR)
@require_http_methods(["GET", "HEAD", "POST"])
def rejudge(request: HttpRequest, number: int) -> HttpResponse:
    found, site = get_object_or_404(Rejudge, pk=number), site_of(request)
    posting = posting_of(request, found.assignment)
    if request.method == "POST":
        if "apply" in request.POST:
            rejudging.apply(site.course, posting, found, person_of(request))
        elif "discard" in request.POST:
            rejudging.discard(found)
            site.dispatcher.wake()
        return go_to("rejudge", number)
    done, total = rejudging.progress(found)
    is_open = found.state == Rejudge.State.OPEN
    pairs = list(rejudging.replacements(posting, found)) if is_open and done == total else []
    response = page(
        request,
        "rejudge",
        posting=posting,
        rejudge=found,
        done=done,
        total=total,
        kept=total - len(pairs),
        verdicts=[
            (old, new) for old, new in pairs if (old.verdict, old.tier) != (new.verdict, new.tier)
        ],
        changes=rejudging.preview(site.course, posting, found) if pairs else [],
    )
    if is_open and done < total:
        response["Refresh"] = "3"
    return response


@allow(Who.INSTRUCTOR)
@require_http_methods(["GET", "HEAD", "POST"])
def people(request: HttpRequest) -> HttpResponse:
    listed, invited = Person.objects.order_by("-is_active", "role", "username"), None
    if request.method == "POST":
        username = request.POST.get("username", "").replace("\0", "")
        person = get_object_or_404(Person, username=username, is_active=True)
        with writing():
            invited = person, invite(person, site_of(request).config.url)
            cause = Cause(
                person_of(request).username, recorded("It lets its holder set the password.")
            )
            cause.log(recorded("Invitation made"), person=person)
    return page(request, "people", people=listed, invited=invited, days=INVITATION_DAYS)
