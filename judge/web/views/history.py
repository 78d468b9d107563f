"""Earlier attempts and backups: their verdicts, their differences, and restoring one."""

from dataclasses import dataclass

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseRedirect
from django.views.decorators.http import require_POST, require_safe

from judge.errors import UsageError
from judge.i18n import _
from judge.learning.backups import REASONS
from judge.learning.editing import source_language
from judge.problem.model import Problem
from judge.web.desk import Desk
from judge.web.reports import verdict_report
from judge.web.responses import desk_of, render, url


@dataclass(frozen=True)
class _Version:
    name: str  # in a URL: an attempt's number, a backup's file name, or "current"
    title: str
    language: str
    text: str


@require_safe
def page(request: HttpRequest, slug: str) -> HttpResponse:
    desk = desk_of(request)
    problem = desk.problem(slug)
    return render(
        request,
        "history.html",
        problem=problem,
        attempts=desk.attempts(problem),
        backups=desk.backups(problem),
        zone=desk.zone,
        reasons=REASONS,
        warnings=desk.warnings,
    )


@require_safe
def attempt(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    desk = desk_of(request)
    problem = desk.problem(slug)
    judged = desk.attempt(problem, number)
    report = verdict_report(desk, problem, judged)
    return render(
        request,
        "attempt.html",
        problem=problem,
        judged=judged,
        report=report,
        shows_seeds=desk.shows_seeds,
    )


@require_safe
def compare(request: HttpRequest, slug: str) -> HttpResponse:
    desk = desk_of(request)
    problem = desk.problem(slug)
    old = _version(desk, problem, request.GET.get("old", "current"))
    new = _version(desk, problem, request.GET.get("new", "current"), old.language)
    return render(request, "compare.html", problem=problem, old=old, new=new)


@require_POST
def restore(request: HttpRequest, slug: str) -> HttpResponse:
    desk = desk_of(request)
    problem = desk.problem(slug)
    version = _version(desk, problem, request.POST.get("version", ""))
    desk.replace(problem, desk.language(problem, version.language), version.text, "restore")
    return HttpResponseRedirect(f"{url('workbench', slug)}?language={version.language}")


def _version(desk: Desk, problem: Problem, name: str, language: str | None = None) -> _Version:
    if name == "current":
        language = desk.language(problem, language)
        return _Version(name, _("Your file now"), language, desk.document(problem, language).text)
    if name.isdecimal() and len(name) < 19:
        if (source := desk.attempt(problem, int(name)).source) is None:
            raise UsageError(
                _("The code of attempt {name} was not kept; an earlier release made it.", name=name)
            )
        return _Version(
            name, _("Attempt {name}", name=name), source_language(source), source.texts[source.main]
        )
    for backup in desk.backups(problem):
        if backup.name == name:
            return _Version(name, _("Backup"), backup.language, backup.text)
    raise Http404
