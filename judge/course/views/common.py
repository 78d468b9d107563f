"""What the course's views share."""

from collections.abc import Sequence
from datetime import datetime, tzinfo
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.urls import reverse

from judge.course.access import site_of
from judge.errors import UsageError
from judge.i18n import _
from judge.report.names import name_of
from judge.web.responses import render

_ROWS = 100  # on one page of a long list
LONGEST_TEXT = 2000


def link(name: str, *arguments: object, **query: object) -> str:
    return reverse(name, args=arguments, query={k: v for k, v in query.items() if v})


def go_to(name: str, *arguments: object) -> HttpResponse:
    return HttpResponseRedirect(link(name, *arguments))


def moment(at: datetime, zone: tzinfo, seconds: bool = False) -> str:
    local = at.astimezone(zone)
    rest = local.strftime(f"%Y-%m-%d %H:%M{':%S' * seconds} %Z")
    return f"{name_of(local.strftime('%a'))} {rest}"


def page(request: HttpRequest, template: str, status: int = 200, /, **context: Any) -> HttpResponse:
    site = site_of(request)
    shared = {"course": site.course, "zone": site.course.zone, "mistake": site.mistake}
    return render(request, f"course/{template}.html", status, **shared, **context)


def paged(request: HttpRequest, rows: Sequence[Any] | Any) -> "Page[Any]":
    return Paginator(rows, _ROWS).get_page(request.GET.get("page"))


def typed(request: HttpRequest, name: str, needed: str = "") -> str:
    """A form's text. `needed` is the message if it is empty."""
    text = request.POST.get(name, "").replace("\r\n", "\n").strip()
    if "\0" in text or len(text) > LONGEST_TEXT:
        raise UsageError(
            _(
                "A text may have at most {longest_text:,} characters, and no NUL.",
                longest_text=LONGEST_TEXT,
            )
        )
    if needed and not text:
        raise UsageError(needed)
    return text


def reason(request: HttpRequest) -> str:
    return typed(request, "why", _("Say why. It goes into the log."))
