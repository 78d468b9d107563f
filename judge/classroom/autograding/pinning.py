"""The exact copy of the judge that a runner installs, and its dependencies."""

import importlib.metadata
import json
import re
import tomllib
from urllib.parse import urlsplit

from judge.errors import JudgeError, UsageError
from judge.sandbox.paths import PACKAGE

_URL = re.compile(r"(git\+)?(https|file)://[\w./:@%+=#~-]+", re.A)
_EXAMPLE = "git+https://github.com/OWNER/judge@COMMIT, or the https address of a wheel"


def judge_url(given: str | None) -> str:
    """It is always an address, because `judge` in a package index is a different project."""
    url = given or _installed_from()
    if url is None:
        raise UsageError(f"Say where runners install the judge from, with --judge {_EXAMPLE}.")
    if not _URL.fullmatch(url):
        raise UsageError(f"--judge takes an address such as {_EXAMPLE}.")
    parts = urlsplit(url)
    if "@" in parts.netloc:
        raise UsageError(
            "The judge's address holds a user name or token, which students would see."
        )
    revision = parts.path.partition("@")[2]
    if url.startswith("git+") and revision in ("", "main", "master", "HEAD"):
        raise UsageError(
            "End --judge with @COMMIT or @TAG, so that the judge cannot change during the term."
        )
    return url


def dependencies(extras: list[str]) -> list[str]:
    """Hypothesis is pinned to the installed version, because a seed's cases depend on it."""
    project = PACKAGE.parent / "pyproject.toml"
    if not (PACKAGE / "catalogue").is_dir() and project.is_file():
        stated = tomllib.loads(project.read_text())["project"]
        optional = (need for extra in extras for need in stated["optional-dependencies"][extra])
        listed = [*stated["dependencies"], *optional]
    else:
        split = (
            need.partition("; extra ==") for need in importlib.metadata.requires("judge") or []
        )
        listed = [need for need, _, extra in split if extra.strip(" '\"") in ("", *extras)]
    if not listed:
        raise JudgeError("This copy of the judge does not list its dependencies; reinstall it.")
    return [*listed, f"hypothesis=={importlib.metadata.version('hypothesis')}"]


def _installed_from() -> str | None:
    """The https address from which pip installed this copy, if there is one."""
    for found in importlib.metadata.distributions(name="judge", path=[str(PACKAGE.parent)]):
        origin = json.loads(found.read_text("direct_url.json") or "{}")
        if (url := str(origin.get("url"))).startswith("https://"):
            return f"git+{url}@{origin['vcs_info']['commit_id']}" if "vcs_info" in origin else url
    return None
