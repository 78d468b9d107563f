"""django-allauth's hooks. Nobody can sign up: an account comes from the roster or course.yaml."""

from typing import Any, NoReturn

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

from judge.course.access import site_of
from judge.course.models import Person
from judge.i18n import _, recorded
from judge.web.responses import failure


class Accounts(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "too_many_login_attempts": recorded(
            "Too many attempts have failed. Try again in five minutes."
        ),
        "username_password_mismatch": recorded("The name or the password is wrong."),
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def add_message(self, *arguments: Any, **keywords: Any) -> None:
        pass

    def respond_user_inactive(self, request: HttpRequest, user: Person) -> HttpResponse:
        return failure(request, _("This account is closed"), _("It is not on the roster now."), 403)


class SingleSignOn(DefaultSocialAccountAdapter):
    def pre_social_login(self, request: HttpRequest, sociallogin: Any) -> NoReturn:
        """The roster is asked at every sign-in, so no link to the provider is stored."""
        site, data = site_of(request), sociallogin.account.extra_data
        assert site.config.oidc is not None
        claims, name = data.get("id_token", {}) | data.get("userinfo", {}), site.config.oidc.claim
        value = str(claims.get(name) or "")
        if name == "email" and claims.get("email_verified") not in (True, "true"):
            _refuse(request, _("The provider has not verified your email address."))
        person = Person.objects.filter(username=site.course.identify(value), is_active=True).first()
        if person is None:
            _refuse(
                request,
                _(
                    "Nobody on the roster has the {name} '{value}'. Tell the staff.",
                    name=name,
                    value=value,
                ),
            )
        login(request, person)
        following = sociallogin.get_redirect_url(request)  # allauth has checked that it is ours
        raise ImmediateHttpResponse(HttpResponseRedirect(following or "/"))

    def on_authentication_error(
        self, request: HttpRequest, *arguments: Any, **keywords: Any
    ) -> NoReturn:
        _refuse(request, _("The provider did not confirm who you are. Try again."))


def _refuse(request: HttpRequest, why: str) -> NoReturn:
    raise ImmediateHttpResponse(failure(request, _("You are not signed in"), why, 403))
