"""Editing a solution file that other tabs and other editors may change too."""

import hashlib
import os
import secrets
import shutil
import stat
import threading
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from judge.errors import UsageError
from judge.files.atomic import unwritable_is_an_error, write_atomically
from judge.files.text import SIZE_LIMIT, read_text
from judge.i18n import _
from judge.learning.history import History
from judge.learning.workspace import SUFFIXES, starter_text
from judge.problem.model import Problem
from judge.problem.solution_files import default_file, is_untouched_starter, own_files
from judge.problem.starters import PYTHON_LANGUAGES, takes_python
from judge.toolchain.python import python_language
from judge.toolchain.source import Source

LANGUAGE_NAMES = {"cuda": "CUDA", "musa": "MUSA", "triton": "Triton", "pycuda": "PyCUDA"}

_saving = threading.Lock()


@dataclass(frozen=True)
class Document:
    path: Path
    text: str  # the starter, if there is no file yet
    exists: bool

    @property
    def revision(self) -> str:
        """Changes with the text. Two files never share one."""
        text = self.text.encode() if self.exists else b"\0"
        return hashlib.sha256(os.fsencode(self.path) + b"\0" + text).hexdigest()


class ConflictError(Exception):
    """The file has changed since the editor read it."""

    def __init__(self, current: Document) -> None:
        super().__init__(_("{path} has changed on disk.", path=current.path))
        self.current = current


def languages(problem: Problem) -> list[str]:
    """Those in which the problem can be solved."""
    return [
        name
        for name in LANGUAGE_NAMES
        if (
            takes_python(problem)
            if name in PYTHON_LANGUAGES
            else (problem.folder / f"starter{SUFFIXES[name]}").is_file()
        )
    ]


def source_language(source: Source) -> str:
    if source.language != "python":
        return source.language
    return "pycuda" if python_language(source) == "pycuda" else "triton"


def current_language(problem: Problem) -> str:
    """That of the file which `judge submit` would choose."""
    path = default_file(problem)
    name = next(name for name in LANGUAGE_NAMES if SUFFIXES[name] == path.suffix)
    name = source_language(Source.load(path)) if name in PYTHON_LANGUAGES else name
    return name if name in languages(problem) else "cuda"


def usual_language(problem: Problem, history: History) -> str:
    """That of the learner's file. Before there is one, MUSA if their last attempt was in MUSA."""
    if own_files(problem):
        return current_language(problem)
    last = next((history.result(attempt.id) for attempt in history.attempts()[-1:]), None)
    return "musa" if last and last.file.endswith(".mu") and "musa" in languages(problem) else "cuda"


def open_document(problem: Problem, language: str) -> Document:
    """The solution file, or else a starter that was edited in place. It creates nothing."""
    solution, starter = (
        problem.folder / f"{stem}{SUFFIXES[language]}" for stem in ("solution", "starter")
    )
    if os.path.lexists(solution):
        return Document(solution, read_text(solution), True)
    if starter.is_file() and not is_untouched_starter(problem, starter):
        return Document(starter, read_text(starter), True)
    return Document(solution, starter_text(problem, language), False)


def fresh_text(problem: Problem, language: str) -> str | None:
    """The starter, unless the learner has edited the workspace's copy of it."""
    starter = problem.folder / f"starter{SUFFIXES[language]}"
    edited = language not in PYTHON_LANGUAGES and not is_untouched_starter(problem, starter)
    return None if edited else starter_text(problem, language)


def save_document(problem: Problem, language: str, text: str, revision: str) -> Document:
    return save_over(lambda: open_document(problem, language), text, revision)


def save_over(read: Callable[[], Document], text: str, revision: str) -> Document:
    """Raises ConflictError unless the file is still at `revision`, or already has this text.

    The file keeps its permissions and its kind of line ending, and a link stays a link.
    """
    text = plain_text(text)
    with _saving:
        current = read()
        if current.exists and current.text == text:
            return current
        if current.revision != revision:
            raise ConflictError(current)
        target = current.path.resolve()
        draft = target.with_name(f".{secrets.token_hex(8)}.draft")
        with unwritable_is_an_error(target):
            try:
                write_atomically(draft, _content(text, current))
                if current.exists:
                    shutil.copymode(target, draft)
                # Writing takes a while, and other programs do not wait for it.
                if (latest := read()) != current:
                    raise ConflictError(latest)
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)
        # Not read back, because by now it could hold another program's text.
        return Document(current.path, text, True)


def _content(text: str, current: Document) -> bytes:
    if current.exists and not current.path.stat().st_mode & stat.S_IWUSR:
        raise UsageError(_("{path} is read-only.", path=current.path))
    windows = current.exists and b"\r\n" in current.path.read_bytes().replace(b"\0", b"")
    return _within_limit((text.replace("\n", "\r\n") if windows else text).encode())


def plain_text(text: str) -> str:
    """As `read_text` would give it back. Refuses what no source file can hold."""
    if "\0" in text:
        raise UsageError(
            _("The code holds a NUL character, which a source file cannot; delete it.")
        )
    _within_limit(text.encode())
    return text.replace("\r\n", "\n").replace("\r", "\n").lstrip("\ufeff").rstrip("\x1a")


def _within_limit(content: bytes) -> bytes:
    if len(content) > SIZE_LIMIT:
        raise UsageError(_("The code is larger than the limit of 1 MiB."))
    return content
