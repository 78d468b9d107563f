"""The pages for requests that no view answered."""

from django.http import HttpRequest, HttpResponse

from judge.web.responses import failure


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return failure(request, "There is no such page", "Check the address.", 404)


def bad_token(request: HttpRequest, reason: str = "") -> HttpResponse:
    return failure(request, "This page is out of date", "Reload the page and try again.", 403)


def internal(request: HttpRequest) -> HttpResponse:
    advice = "It is not your fault. The server's output shows what happened."
    return failure(request, "The judge has failed", advice, 500)
