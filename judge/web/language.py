"""The language of a request."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.utils import translation
from django.utils.translation.trans_real import parse_accept_lang_header

from judge.i18n import CHINESE, ENGLISH, speaking
from judge.i18n.choice import language_named

COOKIE = "judge-lang"  # static/language.js sets it


class ChooseLanguage:
    """The switch on the page, or else the local server's JUDGE_LANG, or else the browser's."""

    def __init__(self, respond: Callable[[HttpRequest], HttpResponse]) -> None:
        self._respond = respond

    def __call__(self, request: HttpRequest) -> HttpResponse:
        accepted = parse_accept_lang_header(request.headers.get("Accept-Language", ""))
        names = [request.COOKIES.get(COOKIE, ""), getattr(settings, "JUDGE_LANG", None) or ""]
        names += [name for name, weight in accepted if weight]
        language = next(filter(None, map(language_named, names)), ENGLISH)
        # Django has its own catalogue, for what it says about a password.
        with speaking(language), translation.override("zh-hans" if language == CHINESE else None):
            return self._respond(request)
