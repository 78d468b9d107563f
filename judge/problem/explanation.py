"""explanation.md, which lies beside a problem's solutions and says how each one works."""

from judge.files.text import read_text
from judge.problem.catalogue import solutions_folder
from judge.problem.model import Problem
from judge.problem.sections import sections

EXPLANATION = "explanation.md"


def reasons(problem: Problem) -> dict[str, str] | None:
    """Markdown by the name of an accepted file, in order. None if there is no explanation."""
    file = solutions_folder(problem) / EXPLANATION
    return sections(read_text(file)) if file.is_file() else None
