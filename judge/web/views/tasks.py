"""Starting, following and cancelling the work behind Run, Test, Submit and the other tabs."""

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_POST, require_safe

from judge.i18n import _
from judge.web.desk import Judged
from judge.web.orders import Order
from judge.web.reports import PROFILE_PAGE, verdict_report
from judge.web.responses import body_of, desk_of, failure, url
from judge.web.task_states import Cancelled, Failed, Running

_REPORT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'"


@require_POST
def start(request: HttpRequest, slug: str) -> HttpResponse:
    """The source is read now, so that later edits do not change what runs."""
    desk = desk_of(request)
    problem, order = desk.problem(slug), body_of(request, Order)
    order.check()
    if order.kind == "compare" and not desk.opened(problem, early=True):
        raise Http404
    stored = order.attempt and order.as_attempted and desk.attempt(problem, order.attempt).source
    source = stored or desk.source(problem, desk.language(problem, order.language))
    return JsonResponse({"url": url("task", slug, desk.start(problem, order, source))})


@require_safe
def state(request: HttpRequest, slug: str, name: str) -> HttpResponse:
    desk = desk_of(request)
    problem = desk.problem(slug)
    if isinstance(found := desk.state(problem, name), Judged):
        return state_response(request, verdict_report(desk, problem, found))
    return state_response(request, found)


def state_response(request: HttpRequest, found: object) -> HttpResponse:
    match found:
        case Running() as running:
            return JsonResponse({"state": "running", **vars(running)})
        case Failed(error):
            return JsonResponse({"state": "failed", "error": error})
        case Cancelled():
            return JsonResponse({"state": "cancelled"})
        case dict(report):
            return JsonResponse({"state": "done", **report, PROFILE_PAGE: None})
    return failure(
        request, _("This run is gone"), _("The server no longer has it. Run it again."), 404
    )


@require_POST
def cancel(request: HttpRequest, slug: str, name: str) -> HttpResponse:
    desk = desk_of(request)
    desk.cancel(desk.problem(slug), name)
    return JsonResponse({})


@require_safe
def profile_report(request: HttpRequest, slug: str, name: str) -> HttpResponse:
    """The page that `judge profile --html` writes."""
    desk = desk_of(request)
    report = desk.state(desk.problem(slug), name)
    if not isinstance(report, dict) or not report.get(PROFILE_PAGE):
        raise Http404
    return HttpResponse(report[PROFILE_PAGE], headers={"Content-Security-Policy": _REPORT_POLICY})
