"""Who may use which view. A view that does not say is refused to everyone."""

import enum
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, TypeVar

from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse

from judge.course.arrival import ARRIVED
from judge.course.desk import CourseDesk
from judge.course.files import Posting
from judge.course.models import Person
from judge.course.people import token_owner
from judge.course.site import Site
from judge.i18n import _
from judge.web.responses import DESK, FRAME, PREFIX, failure

SITE, _PERSON = "judge.site", "judge.person"  # keys in a request's META

_View = TypeVar("_View", bound=Callable[..., Any])


class Who(enum.Enum):
    ANYONE = enum.auto()
    MEMBER = enum.auto()  # of the course, signed in
    TOKEN = enum.auto()  # a member, known by a personal token and by no cookie
    STAFF = enum.auto()
    INSTRUCTOR = enum.auto()


@dataclass
class Frame:
    """What every page shows around its content."""

    title: str
    person: Person | None
    posting: Posting | None = None  # that a problem's page belongs to
    view: str = ""  # its name in urls.py


def allow(who: Who) -> Callable[[_View], _View]:
    def mark(view: _View) -> _View:
        vars(view).update(allows=who, csrf_exempt=who is Who.TOKEN)
        return view

    return mark


def site_of(request: HttpRequest) -> Site:
    site: Site = request.META[SITE]
    return site


def person_of(request: HttpRequest) -> Person:
    person: Person = request.META[_PERSON]
    return person


def arrival(request: HttpRequest) -> datetime:
    at: datetime = request.META[ARRIVED]
    return at


def postings_of(request: HttpRequest) -> dict[str, Posting]:
    """To a student, an unreleased assignment is one that does not exist."""
    postings, is_staff = site_of(request).course.postings, person_of(request).is_staff
    return {name: each for name, each in postings.items() if is_staff or each.is_released}


def posting_of(request: HttpRequest, name: str) -> Posting:
    if (posting := postings_of(request).get(name)) is None:
        raise Http404
    return posting


class Guard:
    def __init__(self, respond: Callable[[HttpRequest], HttpResponse]) -> None:
        self._respond = respond

    def __call__(self, request: HttpRequest) -> HttpResponse:
        PREFIX.set("")
        person = request.user if isinstance(request.user, Person) else None
        request.META[FRAME] = Frame(site_of(request).course.title, person)
        return self._respond(request)

    def process_view(
        self, request: HttpRequest, view: Any, arguments: Any, keywords: dict[str, Any]
    ) -> HttpResponse | None:
        request.META[FRAME].view = request.resolver_match and request.resolver_match.url_name
        is_problem_page = "mounted_in" in keywords
        who = Who.MEMBER if is_problem_page else getattr(view, "allows", None)
        if who is Who.ANYONE:
            return None
        person = _bearer(request) if who is Who.TOKEN else request.META[FRAME].person
        if person is None:
            return _ask_to_sign_in(request, who)
        by_role = (who is Who.STAFF and person.is_staff) or (
            who is Who.INSTRUCTOR and person.is_instructor
        )
        if not (by_role or who in (Who.MEMBER, Who.TOKEN)):
            only = (
                _("Only staff can do this.")
                if who is Who.STAFF
                else _("Only an instructor can do this.")
            )
            return failure(request, _("This is not for you"), only, 403)
        request.META[_PERSON] = person
        if is_problem_page:
            posting = request.META[FRAME].posting = posting_of(request, keywords.pop("mounted_in"))
            desk = CourseDesk(request, site_of(request), posting, person, arrival(request))
            request.META[DESK] = desk
            PREFIX.set(desk.prefix)
        return None


def _bearer(request: HttpRequest) -> Person | None:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    return token_owner(token.strip()) if scheme.lower() == "bearer" else None


def _ask_to_sign_in(request: HttpRequest, who: Who | None) -> HttpResponse:
    if who is Who.TOKEN:
        said = _("This token is not valid. Make a new one on your account's page.")
        return JsonResponse({"error": said}, status=401, headers={"WWW-Authenticate": "Bearer"})
    if request.headers.get("Accept") == "application/json" or request.method != "GET":
        return failure(
            request, _("You are signed out"), _("Sign in again in another tab, and retry."), 401
        )
    return redirect_to_login(request.get_full_path())
