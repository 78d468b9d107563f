"""The kernel viewer, the profile and the assembly. Each page starts a task for its content."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from judge.learning.values import example_text, larger_example_text
from judge.web.responses import desk_of, render


@require_safe
def viewer(request: HttpRequest, slug: str) -> HttpResponse:
    desk = desk_of(request)
    problem = desk.problem(slug)
    failure = desk.last_failure(problem)
    examples = {"example": example_text(problem), "larger": larger_example_text(problem)}
    return _page(request, slug, "viewer.html", failure=failure, query=request.GET, **examples)


@require_safe
def profile(request: HttpRequest, slug: str) -> HttpResponse:
    return _page(request, slug, "profile.html")


@require_safe
def assembly(request: HttpRequest, slug: str) -> HttpResponse:
    return _page(request, slug, "assembly.html", ptx="ptx" in request.GET)


def _page(request: HttpRequest, slug: str, template: str, **context: Any) -> HttpResponse:
    desk = desk_of(request)
    problem = desk.problem(slug)
    language = desk.language(problem, request.GET.get("language"))
    document = desk.document(problem, language)
    return render(
        request, template, problem=problem, language=language, document=document, **context
    )
