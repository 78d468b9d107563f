"""Which file to judge when none is named."""

import hashlib
from pathlib import Path

from judge.errors import UsageError
from judge.files.suffixes import LANGUAGES
from judge.files.text import read_text
from judge.i18n import _
from judge.problem.model import Problem
from judge.problem.starters import PYTHON_LANGUAGES, python_starter, takes_python

CHECKSUMS = "starters.sha256"


def default_file(problem: Problem) -> Path:
    """The newest `solution.*`, else the newest starter that was edited, else `starter.cu`."""
    if own := own_files(problem):
        return max(own, key=lambda path: path.stat().st_mtime)
    if not starters(problem):
        raise UsageError(
            _(
                "{folder} holds no solution or starter; name the file to judge.",
                folder=problem.folder,
            )
        )
    return starters(problem)[0]


def own_files(problem: Problem) -> list[Path]:
    """The learner's solution files, or else the starters that they edited."""
    return _sources(problem, "solution") or [
        starter for starter in starters(problem) if not is_untouched_starter(problem, starter)
    ]


def starters(problem: Problem) -> list[Path]:
    return _sources(problem, "starter")


def is_untouched_starter(problem: Problem, file: Path) -> bool:
    """Whether `file` still has the text of a starter, however it has been saved since."""
    return is_starter_text(problem, read_text(file))


def is_starter_text(problem: Problem, text: str) -> bool:
    listing = problem.folder / CHECKSUMS
    known = read_text(listing).split() if listing.is_file() else []
    languages = PYTHON_LANGUAGES if takes_python(problem) else ()
    generated = (python_starter(problem, language) for language in languages)
    return _checksum(text) in known or text in generated


def checksum(file: Path) -> str:
    return _checksum(read_text(file))


def _checksum(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _sources(problem: Problem, stem: str) -> list[Path]:
    paths = (problem.folder / f"{stem}{suffix}" for suffix in LANGUAGES)
    return [path for path in paths if path.is_file()]
