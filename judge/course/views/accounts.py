"""Signing in and out, invitations, and a person's own settings."""

import re
import unicodedata
from typing import Any

import requests
from allauth.account.views import LoginView
from allauth.core import ratelimit
from allauth.socialaccount.providers.openid_connect import views as openid
from django.contrib import auth
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from judge.course import people
from judge.course.access import Who, allow, person_of, site_of
from judge.course.database import writing
from judge.course.models import Person
from judge.course.settings import OIDC_ID
from judge.course.views.common import go_to, page, typed
from judge.errors import UsageError
from judge.i18n import _, reworded
from judge.web.responses import failure

_NICKNAME = re.compile(r"\w[\w .'-]{1,29}")


class _SignIn(LoginView):
    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return {"form": context.get("form") or self.get_form()}

    def render_to_response(self, context: dict[str, Any]) -> HttpResponse:
        request, errors = self.request, _errors(context["form"])
        following = request.POST.get("next") or request.GET.get("next", "")
        shown = {"oidc": site_of(request).config.oidc, "provider": OIDC_ID, "following": following}
        return page(
            request,
            "sign_in",
            401 if errors else 200,
            errors=errors,
            name=request.POST.get("login", ""),
            **shown,
        )


sign_in = allow(Who.ANYONE)(_SignIn.as_view())


@allow(Who.ANYONE)
@require_safe
def to_provider(request: HttpRequest, provider_id: str) -> HttpResponse:
    return _with_provider(openid.login, request, provider_id)


@allow(Who.ANYONE)
@require_safe
def from_provider(request: HttpRequest, provider_id: str) -> HttpResponse:
    return _with_provider(openid.callback, request, provider_id)


def _with_provider(view: Any, request: HttpRequest, provider_id: str) -> HttpResponse:
    if provider_id != OIDC_ID or site_of(request).config.oidc is None:
        raise Http404
    try:
        response: HttpResponse = view(request, provider_id)
    except requests.RequestException:
        return failure(request, _("The provider does not answer"), _("Try again later."), 502)
    return response


@allow(Who.ANYONE)
@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    auth.logout(request)
    return go_to("account_login")


@allow(Who.ANYONE)
@require_http_methods(["GET", "HEAD", "POST"])
def invitation(request: HttpRequest, secret: str) -> HttpResponse:
    """Opening the link uses nothing up, because mail programs open links too."""
    if not ratelimit.consume(request, action="invitation"):
        return too_many(request)
    person = people.invited(secret)
    form = SetPasswordForm(person, request.POST if request.method == "POST" else None)  # type: ignore[type-var]
    if person and not form.is_valid():
        errors = _errors(form)
        return page(request, "invitation", 400 if errors else 200, invited=person, errors=errors)
    if person is None or not (person := people.accept(secret, form.cleaned_data["new_password1"])):
        return failure(
            request, _("This link no longer works"), _("Ask the staff for a new one."), 404
        )
    auth.login(request, person)
    return go_to("home")


@allow(Who.MEMBER)
@require_http_methods(["GET", "HEAD", "POST"])
def account(request: HttpRequest) -> HttpResponse:
    person, errors, token, done = person_of(request), [], "", ""
    try:
        match request.POST.get("action"):
            case "token":
                token = people.new_token(person)
            case "nickname":
                _rename(person, typed(request, "nickname"))
                done = _("Your nickname is changed.")
            case "password":
                errors = _change_password(request, person)
                done = "" if errors else _("Your password is changed.")
    except UsageError as error:
        errors = [str(error)]
    shown = {
        "errors": errors,
        "token": token,
        "done": done,
        "url_of_site": site_of(request).config.url,
    }
    return page(request, "account", 400 if errors else 200, **shown)


def _rename(person: Person, nickname: str) -> None:
    nickname = " ".join(unicodedata.normalize("NFKC", nickname).split())
    if not _NICKNAME.fullmatch(nickname):
        raise UsageError(_("A nickname has 2 to 30 letters, digits, spaces, dots or dashes."))
    with writing():
        if Person.objects.filter(nickname__iexact=nickname).exclude(pk=person.pk).exists():
            raise UsageError(_("Someone else has this nickname."))
        person.nickname = nickname
        person.save(update_fields=["nickname"])


def _change_password(request: HttpRequest, person: Person) -> list[str]:
    if not ratelimit.consume(request, action="change_password", user=person):
        return [_("Too many attempts. Try again in a minute.")]
    if (form := PasswordChangeForm(person, request.POST)).is_valid():
        form.save(commit=False).save(update_fields=["password"])
        auth.update_session_auth_hash(request, person)
    return _errors(form)


def too_many(request: HttpRequest) -> HttpResponse:
    return failure(request, _("Too many attempts"), _("Try again in a minute."), 429)


def _errors(form: Any) -> list[str]:
    return list(
        dict.fromkeys(reworded(str(error)) for errors in form.errors.values() for error in errors)
    )
