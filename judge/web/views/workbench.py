"""The statement beside the editor, and saving."""

import contextlib
import mimetypes
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from msgspec import Struct

from judge.errors import UsageError
from judge.learning.backups import REASONS
from judge.learning.editing import (
    LANGUAGE_NAMES,
    ConflictError,
    Document,
    fresh_text,
)
from judge.learning.values import example_text
from judge.problem.images import statement_images
from judge.web.display.statement import statement_html
from judge.web.reports import verdict_report
from judge.web.responses import body_of, desk_of, fragment, render, url


class _Edit(Struct):
    text: str
    revision: str  # that the editor started from


class _Backup(Struct):
    text: str
    reason: str


@require_safe
def page(request: HttpRequest, slug: str) -> HttpResponse:
    desk = desk_of(request)
    problem = desk.problem(slug)
    language = desk.language(problem, request.GET.get("language"))
    opened, last = desk.document(problem, language), None
    for attempt in desk.attempts(problem)[-1:]:
        with contextlib.suppress(UsageError):  # a damaged record must not close the editor
            last = verdict_report(desk, problem, desk.attempt(problem, attempt.id))
    return render(
        request,
        "workbench.html",
        problem=problem,
        entry=desk.entry(problem),
        statement=statement_html(problem, lambda name: url("image", slug, name)),
        shown=desk.hints_shown(problem),
        language=language,
        languages={name: LANGUAGE_NAMES[name] for name in desk.languages(problem)},
        path=opened.path,
        example=example_text(problem),
        data={
            "language": language,
            "document": _described(opened),
            "starter": fresh_text(problem, language),
            "last": last,
            "urls": {
                "document": url("document", slug, language),
                "backups": url("backups", slug, language),
            },
        },
    )


@require_http_methods(["GET", "POST"])
def document(request: HttpRequest, slug: str, language: str) -> HttpResponse:
    desk = desk_of(request)
    problem = desk.problem(slug)
    language = desk.language(problem, language)
    if request.method == "GET":
        return JsonResponse(_described(desk.document(problem, language)))
    edit = body_of(request, _Edit)
    try:
        return JsonResponse(_described(desk.save(problem, language, edit.text, edit.revision)))
    except ConflictError as conflict:
        return JsonResponse({"error": str(conflict), **_described(conflict.current)}, status=409)


@require_POST
def back_up(request: HttpRequest, slug: str, language: str) -> HttpResponse:
    desk, backup = desk_of(request), body_of(request, _Backup)
    if backup.reason not in REASONS:
        raise UsageError(f"A backup cannot have the reason {backup.reason}.")
    problem = desk.problem(slug)
    desk.back_up(problem, desk.language(problem, language), backup.text, backup.reason)
    return JsonResponse({})


@require_POST
def hint(request: HttpRequest, slug: str) -> HttpResponse:
    desk = desk_of(request)
    problem = desk.problem(slug)
    html = fragment("parts/hints.html", problem=problem, shown=desk.next_hint(problem))
    return JsonResponse({"html": html})


@require_safe
def image(request: HttpRequest, slug: str, name: str) -> HttpResponse:
    """Only what the statement shows. An SVG file's scripts do not run."""
    folder = desk_of(request).problem(slug).folder
    if name not in statement_images(folder):
        raise Http404
    policy = {"Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'"}
    return HttpResponse((folder / name).read_bytes(), mimetypes.guess_type(name)[0], headers=policy)


def _described(opened: Document) -> dict[str, Any]:
    return {**vars(opened), "path": str(opened.path), "revision": opened.revision}
