"""Naming the exact judge, and the exact assignment, that a runner fetches."""

import importlib.metadata
import json
import re
import shutil
import tomllib
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from judge.errors import JudgeError, UsageError
from judge.sandbox.paths import PACKAGE
from judge.sandbox.process import run_tool

_URL = re.compile(r"(git\+)?(https|file)://[\w./:@%+=#~-]+", re.A)
_EXAMPLE = "git+https://github.com/OWNER/judge@COMMIT, or the https address of a wheel"


@dataclass(frozen=True)
class CoursePin:
    repository: str
    commit: str
    path: str  # of the assignment file within it


def judge_url(given: str | None) -> str:
    """Always an address, because a package index's `judge` is not this one."""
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
        raise UsageError("End --judge with @COMMIT or @TAG, so that the judge stays the same.")
    return url


def pin_course(repository: str, assignment: Path, problems: list[Path]) -> CoursePin:
    """The commit that holds the assignment and its own problems as they are now."""
    if not re.fullmatch(r"[\w.-]+/[\w.-]+", repository, re.A):
        raise UsageError(f"--course takes OWNER/REPO, not {repository}.")
    assignment = assignment.resolve()
    paths = [str(path) for path in (assignment, *problems)]
    commit = _git(assignment.parent, "rev-parse", "HEAD")
    tracked = _git(assignment.parent, "ls-files", "--error-unmatch", "--", *paths)
    changed = _git(assignment.parent, "status", "--porcelain", "--", *paths)
    if not commit or not tracked or changed != "":
        raise UsageError(
            f"Commit {assignment.name} and its problems to {repository} first: the workflow "
            "names that commit."
        )
    prefix = _git(assignment.parent, "rev-parse", "--show-prefix")
    return CoursePin(repository, commit, f"{prefix}{assignment.name}")


def dependencies(extras: list[str]) -> list[str]:
    """The judge's own, with Hypothesis held to this version, on which a seed's cases depend."""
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
    """What pip recorded, if it installed this very copy from a public address."""
    for found in importlib.metadata.distributions(name="judge", path=[str(PACKAGE.parent)]):
        origin = json.loads(found.read_text("direct_url.json") or "{}")
        if (url := str(origin.get("url"))).startswith("https://"):
            return f"git+{url}@{origin['vcs_info']['commit_id']}" if "vcs_info" in origin else url
    return None


def _git(folder: Path, *arguments: str) -> str | None:
    if not shutil.which("git"):
        raise JudgeError("git was not found; install it to use --course.")
    run = run_tool(["git", "-C", folder, *arguments], timeout=60)
    return run.output.strip() if run.status == 0 else None
