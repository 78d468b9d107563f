"""Reading requests and making responses: what every view shares."""

import contextvars
import functools
from pathlib import Path
from typing import Any, TypeVar

import jinja2
import msgspec
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.middleware.csrf import get_token
from django.templatetags.static import static
from django.urls import reverse

from judge.errors import UsageError
from judge.i18n import _, catalogue, reworded
from judge.learning import walkthrough_wording
from judge.learning.hints import hints_title
from judge.report import wording
from judge.report.html import page_templates
from judge.report.statement import in_language
from judge.report.terminal import distinct
from judge.result.wording import ratio_words
from judge.translation.problem_texts import problem_title
from judge.web.desk import Desk
from judge.web.display import arrays, charts, code, times

# Keys in a request's META. A frame is what a course adds around every page.
DESK, NONCE, FRAME = "judge.desk", "judge.nonce", "judge.frame"
PREFIX = contextvars.ContextVar("prefix", default="")  # the path under which the problems are

_Body = TypeVar("_Body")


def desk_of(request: HttpRequest) -> Desk:
    """That of the learner who made the request. The server's middleware has put it there."""
    desk: Desk = request.META[DESK]
    return desk


def body_of(request: HttpRequest, kind: type[_Body]) -> _Body:
    try:
        return msgspec.json.decode(request.body, type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise UsageError(_("The request cannot be read: {error}.", error=error)) from None


def fragment(template: str, **context: Any) -> str:
    return _templates().get_template(template).render(context)


def render(
    request: HttpRequest, template: str, status: int = 200, /, **context: Any
) -> HttpResponse:
    desk: Desk | None = request.META.get(DESK)
    page: dict[str, Any] = {
        "csrf": get_token(request),
        "nonce": request.META[NONCE],
        "problem": None,
    }
    page |= {"frame": request.META.get(FRAME), "scope": desk.scope if desk else "", **context}
    return HttpResponse(fragment(template, **page), status=status)


def failure(request: HttpRequest, title: str, message: str, status: int) -> HttpResponse:
    """A page for a person, or JSON for a script."""
    if request.headers.get("Accept") == "application/json":
        return JsonResponse({"error": message}, status=status)
    admitted = DESK in request.META
    return render(request, "error.html", status, title=title, message=message, admitted=admitted)


def url(name: str, *arguments: object) -> str:
    return PREFIX.get() + reverse(name, "judge.web.urls", arguments)


def add_templates(folder: Path, **names: object) -> None:
    """For a server that has more pages."""
    loader = _templates().loader
    assert isinstance(loader, jinja2.FileSystemLoader)
    loader.searchpath.append(str(folder))
    _templates().globals.update(names)


def compile_templates() -> None:
    """So that the first visit to a page is as quick as the second."""
    for name in _templates().list_templates():
        _templates().get_template(name)
    code.lines("")


@functools.cache
def _templates() -> jinja2.Environment:
    environment = page_templates(Path(__file__).parent / "templates")
    environment.globals.update(
        url=url,
        static=static,
        wording=wording,
        distinct=distinct,
        ratio_words=ratio_words,
        arrays=arrays,
        charts=charts,
        code=code,
        walkthrough=walkthrough_wording,
        hints_title=hints_title,
        in_language=in_language,
        title_of=problem_title,
        reworded=reworded,
        script_texts=lambda: catalogue("scripts").texts,
    )
    environment.filters.update(when=times.when, basename=lambda path: Path(path).name)
    return environment
