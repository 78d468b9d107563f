"""The local server: Django behind waitress, on loopback only."""

import errno
import logging
import os
import secrets
import socket
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

import django
import waitress
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler

from judge.errors import UsageError
from judge.files.cache import content_key
from judge.files.text import SIZE_LIMIT
from judge.i18n import _
from judge.web.local import SITE, LocalSite
from judge.web.responses import compile_templates, url

HOST, USUAL_PORT = "127.0.0.1", 8642
_PORTS_TRIED = 20
_REQUEST_BYTES = 8 * SIZE_LIMIT  # JSON may write one character as six
_FOLDER = Path(__file__).parent


def listen(port: int | None) -> socket.socket:
    """With no port, the usual one or the next that is free."""
    for number in range(USUAL_PORT, USUAL_PORT + _PORTS_TRIED) if port is None else [port]:
        try:
            return socket.create_server((HOST, number))
        except OSError as error:
            trouble = error
            if error.errno != errno.EADDRINUSE:
                break
    reason = _("it is in use") if trouble.errno == errno.EADDRINUSE else _("it is not allowed")
    raise UsageError(
        _(
            "Cannot listen on port {number}: {reason}. Choose another with --port.",
            number=number,
            reason=reason,
        )
    )


def application(site: LocalSite) -> Callable[..., Iterable[bytes]]:
    """The WSGI application."""
    configure()
    handler = WSGIHandler()
    url("catalogue")  # this imports the views
    compile_templates()

    def respond(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        return handler({**environ, SITE: site}, start_response)

    return respond


def serve(site: LocalSite, listener: socket.socket) -> None:
    """Returns when the process is told to end."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    waitress.serve(
        application(site),
        sockets=[listener],
        threads=8,
        max_request_body_size=_REQUEST_BYTES,
        ident="judge",
        _quiet=True,
    )


def configure() -> None:
    if settings.configured:
        return
    settings.configure(
        **page_settings(),
        SECRET_KEY=secrets.token_urlsafe(48),
        ALLOWED_HOSTS=[HOST, "localhost"],
        JUDGE_LANG=os.environ.get("JUDGE_LANG"),
        ROOT_URLCONF="judge.web.urls",
        MIDDLEWARE=[
            "django.middleware.security.SecurityMiddleware",
            "judge.web.language.ChooseLanguage",
            "judge.web.middleware.ContentPolicy",
            "judge.web.local.RequireKey",
            "whitenoise.middleware.WhiteNoiseMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "judge.web.middleware.ExplainErrors",
        ],
        DATA_UPLOAD_MAX_MEMORY_SIZE=_REQUEST_BYTES,
        LOGGING={
            "version": 1,
            "disable_existing_loggers": False,
            "handlers": {"terminal": {"class": "logging.StreamHandler", "level": "ERROR"}},
            "loggers": {
                name: {"handlers": ["terminal"], "propagate": False}
                for name in ("django.request", "judge.web")
            },
        },
    )
    django.setup()


def page_settings() -> dict[str, Any]:
    """What these pages need on any server."""
    return {
        "CSRF_COOKIE_NAME": "judge-csrf",
        "CSRF_FAILURE_VIEW": "judge.web.views.errors.bad_token",
        "STATIC_URL": f"/static/{_static_version()}/",
        "STATIC_ROOT": _FOLDER / "static",
        "WHITENOISE_MAX_AGE": 365 * 24 * 3600,
        "WHITENOISE_ALLOW_ALL_ORIGINS": False,
        "TIME_ZONE": None,  # or Django would change the process's own
        "USE_I18N": False,
    }


def _static_version() -> str:
    """Part of each static file's address, so that a browser may keep them until an upgrade."""
    files = sorted(path for path in (_FOLDER / "static").rglob("*") if path.is_file())
    return content_key(path.read_bytes() for path in files)[:12]
