"""`judge handout`. The template of every autograder is a handout too."""

import enum
from pathlib import Path

from judge.classroom.assignment import Assignment
from judge.classroom.handout.files import Files, render, require_new_folder, under, write_new_folder
from judge.classroom.handout.problem_copy import solution_name, student_copy, with_cost_record
from judge.errors import UsageError
from judge.grading.events import OnEvent
from judge.problem.starters import PYTHON_LANGUAGES


class Delivery(enum.StrEnum):
    """How students hand their work in."""

    UNSTATED = enum.auto()
    PUSH = enum.auto()
    GRADESCOPE = enum.auto()


def write_handout(
    assignment: Assignment, out: Path, language: str | None = None, on_event: OnEvent | None = None
) -> None:
    require_new_folder(out)
    language = starter_language(assignment, language)
    write_new_folder(out, handout_files(assignment, language, Delivery.UNSTATED, on_event))


def handout_files(
    assignment: Assignment, language: str, delivery: Delivery, on_event: OnEvent | None
) -> Files:
    readme = Path(__file__).with_name("README.md.jinja")
    values = {"assignment": assignment, "file": solution_name(language), "delivery": delivery}
    files = {"README.md": render(readme, **values)}
    for task in assignment.tasks:
        copy = student_copy(task, language, explain=assignment.explains(task))
        files |= under(task.slug, with_cost_record(task, copy, on_event))
    return files


def starter_language(assignment: Assignment, chosen: str | None) -> str:
    """Raises UsageError if the assignment would not grade a file in that language."""
    musa = assignment.device == "musa" or assignment.languages == ("musa",)
    language = chosen or ("musa" if musa else "cuda")
    kind = "python" if language in PYTHON_LANGUAGES else language
    if kind not in assignment.languages:
        raise UsageError(
            f"{assignment.path} takes no answers in {kind}. Add `languages: [{kind}]` to it, or "
            "choose another language with --lang."
        )
    return language
