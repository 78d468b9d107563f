"""The pages for requests that no view answered."""

from django.http import HttpRequest, HttpResponse

from judge.i18n import _
from judge.web.responses import failure


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return failure(request, _("There is no such page"), _("Check the address."), 404)


def bad_token(request: HttpRequest, reason: str = "") -> HttpResponse:
    return failure(request, _("This page is out of date"), _("Reload the page and try again."), 403)


def internal(request: HttpRequest) -> HttpResponse:
    advice = _("It is not your fault. The server's output shows what happened.")
    return failure(request, _("The judge has failed"), advice, 500)
