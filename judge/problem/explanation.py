"""explanation.md, which lies beside a problem's solutions and says how each one works."""

from pathlib import Path

from judge.files.text import read_text
from judge.problem.catalogue import built_in_root, solutions_folder
from judge.problem.loading import load_problem
from judge.problem.model import Problem
from judge.problem.sections import sections

EXPLANATION = "explanation.md"


def reasons(problem: Problem) -> dict[str, str] | None:
    """Markdown by the name of an accepted file, in order. None if there is no explanation."""
    file = _file(problem)
    return sections(read_text(file)) if file.is_file() else None


def explained(problem: Problem, *, private: bool = True) -> Problem | None:
    """The problem whose answers explain this one: itself, or the built-in one that it copies.

    Unless `private`, only a built-in problem's answers are used.
    """
    if not problem.explain:
        return None
    if private and reasons(problem):
        return problem
    folder = built_in_root() / "problems" / problem.slug
    if not (folder / "problem.yaml").is_file():
        return None
    original = load_problem(folder)
    return (
        original if _meaning(original) == _meaning(problem) and _file(original).is_file() else None
    )


def _meaning(problem: Problem) -> tuple[object, ...]:
    reference = problem.folder / "reference.py"
    return problem.signature, reference.is_file() and read_text(reference)


def _file(problem: Problem) -> Path:
    return solutions_folder(problem) / EXPLANATION
