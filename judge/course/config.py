"""server.yaml: where a course is served, and its credentials. It is in no backup."""

import importlib.util
import os
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import SplitResult, urlsplit

from judge.errors import UsageError
from judge.files.document import Field

FORMAT = 1
SERVER_FILE, COURSE_FILE, STATE = "server.yaml", "course.yaml", "state"
BROKER_VARIABLE = "JUDGE_BROKER"
_LOOPBACK = ("127.0.0.1", "localhost", "::1")
_KEYS = ("url", "listen", "allow_http", "database", "broker", "jobs", "oidc")


@dataclass(frozen=True)
class Oidc:
    name: str
    issuer: str
    client_id: str
    client_secret: str
    claim: str  # whose value must be one of a person's identifiers


@dataclass(frozen=True)
class ServerConfig:
    folder: Path
    url: str = "http://127.0.0.1:8700"  # as people type it, with no path
    host: str = "127.0.0.1"
    port: int = 8700
    database: str | None = None  # PostgreSQL's URL; without one, SQLite
    broker: str | None = None  # RabbitMQ's URL; without one, this machine judges
    jobs: int | None = None
    oidc: Oidc | None = None

    @property
    def state(self) -> Path:
        return self.folder / STATE

    @property
    def is_https(self) -> bool:
        return self.url.startswith("https:")

    @classmethod
    def load(cls, folder: Path) -> "ServerConfig":
        folder = Path(os.path.abspath(folder))
        if not (folder / SERVER_FILE).is_file():
            raise UsageError(f"{folder} holds no course; make one with judge course init.")
        top = Field.read(folder / SERVER_FILE).versioned(FORMAT, [], _KEYS)
        host, port = _listen(top["listen"]) if "listen" in top else (cls.host, cls.port)
        url = _site(top["url"]) if "url" in top else f"http://{cls.host}:{port}"
        is_open = host not in _LOOPBACK or urlsplit(url).hostname not in _LOOPBACK
        allowed = "allow_http" in top and top["allow_http"].flag()
        if is_open and url.startswith("http:") and not allowed:
            (top.get("url") or top["listen"]).fail(
                "passwords and code would cross the network unencrypted. Put a proxy in front and "
                "give its https address as `url`, or add `allow_http: true`"
            )
        if "jobs" in top and top["jobs"].integer() < 1:
            top["jobs"].fail("expected 1 or more")
        return cls(
            folder,
            url,
            host,
            port,
            _address(top["database"], "postgresql", "postgres") if "database" in top else None,
            _address(top["broker"], "amqp", "amqps") if "broker" in top else None,
            top["jobs"].integer() if "jobs" in top else None,
            _oidc(top["oidc"]) if "oidc" in top else None,
        )


def require_extra(module: str, purpose: str) -> None:
    if importlib.util.find_spec(module) is None:
        raise UsageError(f"{purpose} needs pip install '.[server]' in the judge's checkout.")


def _parts(field: Field, *schemes: str) -> SplitResult:
    """The message never quotes the value, which may hold a password."""
    try:
        parts = urlsplit(field.text())
        is_right = parts.scheme in schemes and parts.port != 0
    except ValueError:
        is_right = False
    if not is_right:
        field.fail(
            f"expected an address that starts with {schemes[0]}://, with any / or # in a password "
            "written as %2F or %23"
        )
    return parts


def _address(field: Field, *schemes: str) -> str:
    _parts(field, *schemes)
    return field.text()


def _site(field: Field) -> str:
    parts = _parts(field, "https", "http")
    if not parts.hostname or parts.path.strip("/") or parts.query or parts.username:
        field.fail(
            "a course needs a host name of its own, with no path, such as https://gpu.example.edu"
        )
    usual_port = ":443" if parts.scheme == "https" else ":80"
    return f"{parts.scheme}://{parts.netloc.lower().removesuffix(usual_port)}"


def _listen(field: Field) -> tuple[str, int]:
    host, _, port = field.text().rpartition(":")
    if not (port.isascii() and port.isdecimal() and 0 < int(port) < 65536):
        field.fail("expected an address and a port, such as 127.0.0.1:8700")
    return host.strip("[]") or ServerConfig.host, int(port)


def _oidc(field: Field) -> Oidc:
    keys = field.record(["issuer", "client_id", "client_secret"], ["name", "claim"])
    issuer = _parts(keys["issuer"], "https", "http")
    if issuer.scheme == "http" and issuer.hostname not in _LOOPBACK:
        keys["issuer"].fail("this must be an https address")
    return Oidc(
        keys["name"].text() if "name" in keys else "your institution",
        keys["issuer"].text(),
        keys["client_id"].text(),
        keys["client_secret"].text(),
        keys["claim"].text() if "claim" in keys else "email",
    )
