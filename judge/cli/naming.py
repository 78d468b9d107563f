"""Finding the problem and the file that a command refers to, from any working folder."""

import dataclasses
import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from judge.errors import UsageError
from judge.i18n import _

if TYPE_CHECKING:
    from judge.problem.model import Problem
    from judge.toolchain.source import Source


def nearby(path: Path) -> str:
    """The relative or the given form of `path`, whichever is shorter."""
    return min(os.path.relpath(path), str(path), key=len)


def is_problem_folder(folder: str) -> bool:
    return os.path.isfile(os.path.join(folder, "problem.yaml"))


def named_problem(name: str | None) -> "Problem":
    """With no name, the problem in the current folder."""
    from judge.problem.catalogue import find_problem

    if name is None and not is_problem_folder("."):
        raise UsageError(_("Name a problem, or run this in its folder; judge list shows them all."))
    found = find_problem("." if name is None else name)
    return dataclasses.replace(found, folder=Path(nearby(found.folder)))


def problem_and_file(name: str | None, file: str | None) -> tuple["Problem", str | None]:
    """If the file is in a problem's folder, the problem's name can be left out."""
    if name and file is None and os.path.isfile(name):
        folder = os.path.dirname(name) or "."
        if is_problem_folder(folder):
            return named_problem(folder), name
    problem = named_problem(name)
    if file and not os.path.exists(file) and os.path.isfile(problem.folder / file):
        raise UsageError(
            _(
                "There is no file {file} here; did you mean {path}?",
                file=file,
                path=problem.folder / file,
            )
        )
    return problem, file


def load_source(problem: "Problem", file: str | Path | None, include: Sequence[str]) -> "Source":
    """With no file, the problem's default one."""
    from judge.problem.solution_files import default_file
    from judge.toolchain.source import Source

    return Source.load(Path(file or default_file(problem)), [Path(folder) for folder in include])
