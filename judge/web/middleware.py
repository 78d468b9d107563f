"""What every response gets: a content security policy, and plain words for an error."""

import secrets
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils.cache import add_never_cache_headers

from judge.errors import JudgeError, TooManyError, UsageError
from judge.i18n import _
from judge.web.responses import NONCE, failure

# CodeMirror writes a style sheet, which needs the nonce. Bars and formulas use style attributes.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'nonce-{nonce}'; "
    "style-src-attr 'unsafe-inline'; img-src 'self' data:; connect-src 'self'; frame-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


class _Middleware:
    def __init__(self, respond: Callable[[HttpRequest], HttpResponse]) -> None:
        self._respond = respond

    def __call__(self, request: HttpRequest) -> HttpResponse:
        return self._respond(request)


class ContentPolicy(_Middleware):
    def __call__(self, request: HttpRequest) -> HttpResponse:
        request.META[NONCE] = nonce = secrets.token_urlsafe(16)
        response = self._respond(request)
        response.setdefault("Content-Security-Policy", _POLICY.format(nonce=nonce))
        if not request.path.startswith("/static/"):
            add_never_cache_headers(response)  # or Back would show code that has changed since
        return response


class ExplainErrors(_Middleware):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, UsageError | JudgeError):
            status = 400 if isinstance(error, UsageError) else 500
            status = 429 if isinstance(error, TooManyError) else status
            return failure(request, _("That did not work"), str(error), status)
        return None
