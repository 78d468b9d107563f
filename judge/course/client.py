"""`judge submit --to`: handing a file in to a course server, and waiting for its result."""

import contextlib
import functools
import http.client
import json
import os
import re
import time
import urllib.error
import urllib.request
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote, urlsplit

from judge.errors import JudgeError, UsageError
from judge.files.atomic import write_atomically
from judge.i18n import LANGUAGE, _
from judge.toolchain.source import Source

TOKEN_VARIABLE = "JUDGE_TOKEN"
_TOKEN = re.compile(r"judge_[\w-]{43}", re.A)
_TRIES = 30  # to get a result from a server that is away, as while it restarts


class BadTokenError(UsageError):
    pass


class _NoRedirects(urllib.request.HTTPRedirectHandler):
    """A redirect would carry the token to another address."""

    def redirect_request(self, *_: Any) -> None:
        return None


@dataclass(frozen=True)
class Address:
    site: str
    assignment: str = ""

    @classmethod
    def parse(cls, text: str) -> "Address":
        """Any page of the course will do. One of an assignment also names that."""
        text = text.strip()
        try:
            parts = urlsplit(text if "://" in text else f"https://{text}")
            usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            usable = False
        if not usable or parts.username or re.search(r"\s", parts.netloc):
            raise UsageError(_("--to needs the course's address, such as https://gpu.example.edu"))
        named = re.match(r"/assignments/([^/]+)", parts.path)
        return cls(f"{parts.scheme}://{parts.netloc.lower()}", unquote(named[1]) if named else "")


def stored_token(site: str) -> str | None:
    return os.environ.get(TOKEN_VARIABLE, "").strip() or _tokens().get(site)


def store_token(site: str, token: str) -> None:
    _token_file().parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    write_atomically(_token_file(), json.dumps(_tokens() | {site: token}))


def _token_file() -> Path:
    settings = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")
    return settings / "judge" / "tokens" / "tokens.json"  # only the user can enter its folder


def _tokens() -> dict[str, str]:
    with contextlib.suppress(OSError, ValueError, TypeError):
        return dict(json.loads(_token_file().read_bytes()))
    return {}


@dataclass(frozen=True)
class Client:
    address: Address
    token: str

    def hand_in(self, slug: str, source: Source) -> dict[str, Any]:
        main = str(PurePosixPath(source.main).with_name(source.path.name))
        files = {main if name == source.main else name: t for name, t in source.texts.items()}
        upload = {"problem": slug, "assignment": self.address.assignment, "main": main}
        try:
            return self._ask("", {**upload, "files": files, "include": source.include_folders})
        except JudgeError as error:
            raise JudgeError(
                _("{error} See on the course's pages whether it was handed in.", error=error)
            ) from None

    def wait(self, state: dict[str, Any], tell: Callable[[str], None]) -> dict[str, Any]:
        """The submission's state once it has left the queue."""
        failures = 0
        while state["place"]:
            tell(_("The server is away; trying again") if failures else state["place"])
            time.sleep(max(state["pause"], 2 * bool(failures)))
            try:
                state, failures = self._ask(f"{int(state['id'])}/"), 0
            except JudgeError as error:
                if (failures := failures + 1) == _TRIES:
                    raise JudgeError(
                        _("{error} The result will be at {page}", error=error, page=state["page"])
                    ) from None
        return state

    def _ask(self, path: str, body: object = None) -> dict[str, Any]:
        site = self.address.site
        if not _TOKEN.fullmatch(self.token):
            raise BadTokenError(_("This is not a token. Make one at {site}/account/", site=site))
        headers = {"Authorization": f"Bearer {self.token}", "Accept": "application/json"}
        headers["Accept-Language"] = LANGUAGE.get().replace("_", "-")
        data = (
            None if body is None else json.dumps(body, ensure_ascii=False).encode(errors="replace")
        )
        request = urllib.request.Request(f"{site}/api/submissions/{path}", data, headers)
        request.add_header("Content-Type", "application/json")
        try:
            with _opener().open(request, timeout=60) as response:
                answer = json.load(response)
        except urllib.error.HTTPError as refusal:
            raise _explained(refusal, site) from None
        except (OSError, http.client.HTTPException, ValueError) as error:
            raise JudgeError(
                _(
                    "No course answers at {site}: {error}.",
                    site=site,
                    error=getattr(error, "reason", error),
                )
            ) from None
        if not isinstance(answer, dict) or "place" not in answer:
            raise JudgeError(_("{site} is not a course server.", site=site))
        return answer


def _explained(refusal: urllib.error.HTTPError, site: str) -> Exception:
    said = f"{site} answers {refusal.code} {refusal.reason}."
    with refusal, contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        said = "".join(filter(str.isprintable, str(json.load(refusal)["error"])))
    if refusal.code == 401:
        return BadTokenError(_("{said} It is at {site}/account/", said=said, site=site))
    if 300 <= refusal.code < 400:
        return UsageError(
            _("{site} sends us elsewhere. Use the address that your browser shows.", site=site)
        )
    return UsageError(said) if refusal.code < 500 else JudgeError(said)


@functools.cache
def _opener() -> urllib.request.OpenerDirector:
    """Making one loads every certificate of the machine, which is slow."""
    return urllib.request.build_opener(_NoRedirects)
