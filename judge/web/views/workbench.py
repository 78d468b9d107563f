"""The statement beside the editor, and saving."""

import contextlib
import mimetypes

from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from judge.errors import UsageError
from judge.learning.editing import LANGUAGE_NAMES, fresh_text
from judge.learning.hints import current_hints
from judge.learning.values import example_text
from judge.problem.images import statement_images
from judge.web.display.statement import statement_html
from judge.web.documents import backup_in, described, read_or_save
from judge.web.reports import verdict_report
from judge.web.responses import desk_of, fragment, render, url


@require_safe
def page(request: HttpRequest, slug: str) -> HttpResponse:
    desk = desk_of(request)
    problem = desk.problem(slug)
    language = desk.language(problem, request.GET.get("language"))
    opened, last = desk.document(problem, language), None
    attempts = desk.attempts(problem)
    hints = current_hints(problem, attempts)
    for attempt in attempts[-1:]:
        with contextlib.suppress(UsageError):  # a damaged record must not close the editor
            last = verdict_report(desk, problem, desk.attempt(problem, attempt.id))
    return render(
        request,
        "workbench.html",
        problem=problem,
        entry=desk.entry(problem),
        statement=statement_html(problem, language, lambda name: url("image", slug, name)),
        hints=hints,
        shown=desk.hints_shown(hints),
        language=language,
        languages={name: LANGUAGE_NAMES[name] for name in desk.languages(problem)},
        path=opened.path,
        example=example_text(problem),
        data={
            "language": language,
            "document": described(opened),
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
    return read_or_save(
        request,
        lambda: desk.document(problem, language),
        lambda text, revision: desk.save(problem, language, text, revision),
    )


@require_POST
def back_up(request: HttpRequest, slug: str, language: str) -> HttpResponse:
    desk = desk_of(request)
    problem = desk.problem(slug)
    desk.back_up(problem, desk.language(problem, language), *backup_in(request))
    return JsonResponse({})


@require_http_methods(["GET", "POST"])
def hint(request: HttpRequest, slug: str) -> HttpResponse:
    """The hints that fit the learner's progress. A POST shows one more."""
    desk = desk_of(request)
    problem = desk.problem(slug)
    language = desk.language(problem, request.GET.get("language"))
    hints = current_hints(problem, desk.attempts(problem))
    shown = desk.next_hint(hints) if request.method == "POST" else desk.hints_shown(hints)
    html = fragment("parts/hints.html", hints=hints, shown=shown, language=language)
    return JsonResponse({"html": html})


@require_safe
def image(request: HttpRequest, slug: str, name: str) -> HttpResponse:
    """Only what the statement shows. An SVG file's scripts do not run."""
    folder = desk_of(request).problem(slug).folder
    if name not in statement_images(folder):
        raise Http404
    policy = {"Content-Security-Policy": "sandbox; default-src 'none'; style-src 'unsafe-inline'"}
    return HttpResponse((folder / name).read_bytes(), mimetypes.guess_type(name)[0], headers=policy)
