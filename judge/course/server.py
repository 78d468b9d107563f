"""`judge course serve`: Django behind waitress, in one process."""

import contextlib
import logging
import os
import socket
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.checks import run_checks
from django.core.handlers.wsgi import WSGIHandler
from waitress.server import create_server

from judge.course.arrival import StampingChannel
from judge.course.config import ServerConfig
from judge.course.database import connect, only_server
from judge.course.files import Course
from judge.course.settings import REQUEST_BYTES, configure
from judge.errors import UsageError
from judge.sandbox.paths import system_paths

if TYPE_CHECKING:
    from judge.course.site import MakeDispatcher, Site

THREADS, _CONNECTIONS = 8, 900


def serve(
    config: ServerConfig,
    ready: Callable[["Site"], None],
    dispatcher: "MakeDispatcher | None" = None,
) -> None:
    """Returns when the process is told to end. `ready` is called once the course is open."""
    _check_hidden(config.folder)
    with only_server(config) as is_only:
        if not is_only:
            raise UsageError(f"Another process is already serving {config.folder}.")
        with _listen(config) as listener:
            connect(config, may_migrate=True)
            from judge.course.site import Site  # models need Django to be set up

            with contextlib.closing(Site(config, dispatcher)) as site:
                site.start()
                pages = application(site)
                ready(site)
                web_server(pages, listener, **_behind_a_proxy(config)).run()


def web_server(pages: Callable[..., Iterable[bytes]], listener: socket.socket, **more: Any) -> Any:
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    server: Any = create_server(
        pages,
        sockets=[listener],
        threads=THREADS,
        connection_limit=_CONNECTIONS,
        asyncore_use_poll=True,
        channel_timeout=30,
        max_request_body_size=REQUEST_BYTES,
        ident="judge",
        **more,
    )
    server.channel_class = StampingChannel
    return server


def deployment_warnings(config: ServerConfig) -> list[str]:
    """Raises UsageError if a file has a mistake."""
    _check_hidden(config.folder)
    notices = Course.load(config.folder).notices
    configure(config)
    found = run_checks(include_deployment_checks=True)
    advice = ["Django warns because `url` in server.yaml is not https."] * (not config.is_https)
    return [*notices, *(f"{each.id}: {each.msg}" for each in found), *advice]


def application(site: "Site") -> Callable[..., Iterable[bytes]]:
    """The WSGI application."""
    from judge.classroom.scoring.values import points_text
    from judge.classroom.times import for_reader
    from judge.course.access import SITE
    from judge.course.views.common import LONGEST_TEXT, link, moment
    from judge.web.responses import add_templates, compile_templates, url

    handler = WSGIHandler()
    words = {"link": link, "moment": moment, "points": points_text, "longest_text": LONGEST_TEXT}
    add_templates(Path(__file__).with_name("templates"), for_reader=for_reader, **words)
    link("home"), url("catalogue")  # these import the views
    compile_templates()

    def respond(environ: dict[str, Any], start_response: Any) -> Iterable[bytes]:
        return handler({**environ, SITE: site}, start_response)

    return respond


def _listen(config: ServerConfig) -> socket.socket:
    family = socket.AF_INET6 if ":" in config.host else socket.AF_INET
    try:
        return socket.create_server((config.host, config.port), family=family, backlog=2048)
    except OSError as error:
        why = os.strerror(code).lower() if (code := error.errno or 0) > 0 else "it is no address"
        raise UsageError(
            f"Cannot listen on {config.host}:{config.port}: {why}. Set `listen` in server.yaml."
        ) from None


def _behind_a_proxy(config: ServerConfig) -> dict[str, Any]:
    """Only a proxy on this machine is believed about the client's address and about HTTPS."""
    if not config.is_https:
        return {}
    proxy = "::1" if ":" in config.host else "127.0.0.1"
    return {"trusted_proxy": proxy, "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto"}


def _check_hidden(folder: Path) -> None:
    for readable in system_paths():
        if folder.resolve().is_relative_to(Path(readable).resolve()):
            raise UsageError(f"Submissions can read {readable}; keep the course somewhere else.")
