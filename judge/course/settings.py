"""Django's settings for a course."""

import secrets
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

import django
from django.conf import settings

from judge.course.config import ServerConfig
from judge.files.atomic import write_atomically
from judge.files.text import SIZE_LIMIT
from judge.web.server import page_settings

REQUEST_BYTES = 3 * SIZE_LIMIT  # JSON escapes some characters of a source
SQLITE_FILE, OIDC_ID = "course.sqlite3", "sso"
APPS = [
    *(f"django.contrib.{name}" for name in ("auth", "contenttypes", "sessions")),
    *("allauth", "allauth.account", "allauth.socialaccount"),
    "allauth.socialaccount.providers.openid_connect",
    "judge.course",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "judge.web.language.ChooseLanguage",
    "judge.web.middleware.ContentPolicy",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "allauth.account.middleware.AccountMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "judge.course.access.Guard",
    "django.middleware.csrf.CsrfViewMiddleware",
    "judge.web.middleware.ExplainErrors",
]
_WEAK_PASSWORDS = ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")


def configure(config: ServerConfig, **databases: dict[str, Any]) -> None:
    """`databases` are more that a backup needs."""
    config.state.mkdir(mode=0o700, exist_ok=True)
    default = (
        _postgresql(config.database) if config.database else sqlite(config.state / SQLITE_FILE)
    )
    settings.configure(
        **page_settings() | {"TIME_ZONE": "UTC", "USE_I18N": True},
        **_https(config),
        **_accounts(config),
        SECRET_KEY=_secret_key(config),
        ALLOWED_HOSTS=[_bracketed(urlsplit(config.url).hostname or "")],
        CSRF_TRUSTED_ORIGINS=[config.url],
        ROOT_URLCONF="judge.course.urls",
        INSTALLED_APPS=APPS,
        MIDDLEWARE=MIDDLEWARE,
        DATABASES={"default": {**default, "CONN_MAX_AGE": None}, **databases},
        DEFAULT_AUTO_FIELD="django.db.models.BigAutoField",
        DATA_UPLOAD_MAX_MEMORY_SIZE=REQUEST_BYTES,
        LOGGING={
            "version": 1,
            "disable_existing_loggers": False,
            "formatters": {"dated": {"format": "%(asctime)s %(message)s"}},
            "handlers": {"terminal": {"class": "logging.StreamHandler", "formatter": "dated"}},
            "loggers": {
                name: {"handlers": ["terminal"], "level": level, "propagate": False}
                for name, level in (("django.request", "ERROR"), ("judge", "WARNING"))
            },
        },
    )
    django.setup()


def sqlite(path: object) -> dict[str, Any]:
    """A commit is on the disk before a submission is acknowledged."""
    pragmas = "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL"
    options = {"init_command": pragmas, "transaction_mode": "IMMEDIATE", "timeout": 30}
    return {"ENGINE": "django.db.backends.sqlite3", "NAME": str(path), "OPTIONS": options}


def _postgresql(url: str) -> dict[str, Any]:
    parts = urlsplit(url)
    return {
        "ENGINE": "django.db.backends.postgresql",
        "NAME": unquote(parts.path.lstrip("/")),
        "USER": unquote(parts.username or ""),
        "PASSWORD": unquote(parts.password or ""),
        "HOST": parts.hostname or "",
        "PORT": parts.port or "",
        "OPTIONS": {"connect_timeout": 10, **dict(parse_qsl(parts.query))},
        "CONN_HEALTH_CHECKS": True,
    }


def _bracketed(host: str) -> str:
    return f"[{host}]" if ":" in host else host


def _secret_key(config: ServerConfig) -> str:
    if not (file := config.state / "secret_key").exists():
        write_atomically(file, secrets.token_urlsafe(48))
    return file.read_text()


def _https(config: ServerConfig) -> dict[str, Any]:
    secure = config.is_https
    return {
        "SECURE_SSL_REDIRECT": secure,
        "SECURE_SSL_HOST": urlsplit(config.url).netloc,
        "SECURE_HSTS_SECONDS": 365 * 24 * 3600 * secure,
        "SECURE_HSTS_INCLUDE_SUBDOMAINS": secure,
        "SECURE_HSTS_PRELOAD": secure,
        "SESSION_COOKIE_SECURE": secure,
        "CSRF_COOKIE_SECURE": secure,
        # A browser shares cookies between the ports of a host.
        "SESSION_COOKIE_NAME": f"judge-session-{config.port}",
    }


def _accounts(config: ServerConfig) -> dict[str, Any]:
    providers = []
    if oidc := config.oidc:
        provider = {"provider_id": OIDC_ID, "name": oidc.name, "client_id": oidc.client_id}
        server = {"server_url": oidc.issuer, "oauth_pkce_enabled": True}
        providers.append({**provider, "secret": oidc.client_secret, "settings": server})
    validators = (f"django.contrib.auth.password_validation.{n}Validator" for n in _WEAK_PASSWORDS)
    return {
        "AUTH_USER_MODEL": "course.Person",
        "AUTHENTICATION_BACKENDS": ["allauth.account.auth_backends.AuthenticationBackend"],
        "AUTH_PASSWORD_VALIDATORS": [{"NAME": name} for name in validators],
        "LOGIN_URL": "account_login",
        "LOGIN_REDIRECT_URL": "/",
        "ACCOUNT_ADAPTER": "judge.course.sign_in.Accounts",
        "ACCOUNT_EMAIL_VERIFICATION": "none",
        "ACCOUNT_USER_MODEL_EMAIL_FIELD": None,
        "ACCOUNT_SIGNUP_FIELDS": ["username*", "password1*"],
        "ACCOUNT_PRESERVE_USERNAME_CASING": False,
        # A whole class may share one address.
        "ACCOUNT_RATE_LIMITS": {
            "login": "300/m/ip",
            "login_failed": "60/m/ip,5/5m/key",
            "invitation": "300/m/ip",
            "job": "30/m/user",
        },
        "CACHES": {
            "default": {
                "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
                "OPTIONS": {"MAX_ENTRIES": 100_000},
            }
        },
        "SOCIALACCOUNT_ADAPTER": "judge.course.sign_in.SingleSignOn",
        "SOCIALACCOUNT_LOGIN_ON_GET": True,
        "SOCIALACCOUNT_PROVIDERS": {"openid_connect": {"APPS": providers}},
    }
