"""The playground of `judge serve`: whole programs, run as by `judge exec`."""

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from judge.learning.backups import REASONS
from judge.learning.playground import language_of, starter
from judge.problem.model import MOST_GPUS
from judge.web.documents import backup_in, described, read_or_save
from judge.web.program_runs import ProgramOrder, program_work
from judge.web.responses import body_of, desk_of, render, url
from judge.web.views.tasks import state_response
from judge.web.workspace_desk import WorkspaceDesk


@require_safe
def page(request: HttpRequest) -> HttpResponse:
    playground, name = _desk(request).playground, _file(request)
    opened = playground.document(name)
    data = {
        "language": language_of(name),
        "document": described(opened),
        "starter": starter(name),
        "urls": {"document": url("program", name), "backups": url("program_backups", name)},
    }
    names = dict.fromkeys([*playground.names(), name])
    return render(request, "playground.html", file=name, names=names, data=data, most=MOST_GPUS)


@require_safe
def viewer(request: HttpRequest) -> HttpResponse:
    return render(request, "playground_viewer.html", file=_file(request), language="")


@require_safe
def history(request: HttpRequest) -> HttpResponse:
    backups = _desk(request).playground.backups()[::-1]
    context = {"file": _file(request), "backups": backups, "reasons": REASONS}
    return render(request, "playground_history.html", 200, **context)


@require_http_methods(["GET", "POST"])
def document(request: HttpRequest, name: str) -> HttpResponse:
    playground = _desk(request).playground
    return read_or_save(
        request,
        lambda: playground.document(name),
        lambda text, revision: playground.save(name, text, revision),
    )


@require_POST
def back_up(request: HttpRequest, name: str) -> HttpResponse:
    _desk(request).playground.back_up(name, *backup_in(request))
    return JsonResponse({})


@require_POST
def start(request: HttpRequest) -> HttpResponse:
    desk = _desk(request)
    task = desk.tasks.start(program_work(desk.playground, body_of(request, ProgramOrder)))
    return JsonResponse({"url": url("program_task", task.id)})


@require_safe
def state(request: HttpRequest, name: str) -> HttpResponse:
    return state_response(request, _desk(request).tasks.state(name))


@require_POST
def cancel(request: HttpRequest, name: str) -> HttpResponse:
    _desk(request).tasks.cancel(name)
    return JsonResponse({})


def _file(request: HttpRequest) -> str:
    return request.GET.get("file") or _desk(request).playground.names()[0]


def _desk(request: HttpRequest) -> WorkspaceDesk:
    if not isinstance(desk := desk_of(request), WorkspaceDesk):
        raise Http404
    return desk
