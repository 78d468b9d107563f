"""Copies of a problem that hold no answer."""

import shlex
import tempfile
from pathlib import Path

import yaml

from judge.classroom.assignment import Task
from judge.classroom.handout.files import Files, write_files
from judge.errors import UsageError
from judge.files.document import Field
from judge.grading.events import OnEvent
from judge.grading.speed.baseline_cost import CostRecord
from judge.problem import catalogue
from judge.problem.images import statement_images
from judge.problem.loading import load_problem
from judge.problem.model import Problem
from judge.problem.solution_files import CHECKSUMS, is_untouched_starter, starters
from judge.problem.starters import PYTHON_LANGUAGES, python_starter
from judge.translation.problem_sheets import translation_for_learners


def student_copy(task: Task, language: str, *, explain: bool) -> Files:
    """The problem with the task's rules, its images, and the file that the student edits."""
    problem = task.problem
    files = format_files(problem) | {"problem.yaml": _definition_with_rules(task, explain)}
    files |= {
        name: (problem.folder / name).read_bytes() for name in statement_images(problem.folder)
    }
    return files | {solution_name(language): _starter(problem, language)}


def format_files(problem: Problem) -> Files:
    """Only the files that the problem format names. Answers may lie beside them."""
    has_checksums = (problem.folder / CHECKSUMS).is_file()
    for starter in starters(problem):
        if has_checksums and not is_untouched_starter(problem, starter):
            raise UsageError(
                f"{starter} has been edited, so it may hold an answer. Restore it, or if it is "
                f"the new starter, run: judge seal {shlex.quote(str(problem.folder))}"
            )
    paths = (problem.folder / name for name in catalogue.PROBLEM_FILES)
    files = {path.name: path.read_bytes() for path in paths if path.is_file()}
    return files | translation_for_learners(problem.folder)


def with_cost_record(task: Task, copy: Files, on_event: OnEvent | None = None) -> Files:
    """If the baseline is private, add its modelled cost, so that the copy can give a speed tier."""
    if task.speed:
        catalogue.baseline(task.problem)  # raises an error if there is none
    if task.problem.architecture or not catalogue.has_private_baseline(task.problem):
        return copy
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder), copy)
        record = CostRecord.compute(task.problem, load_problem(Path(folder)), on_event)
    return copy | {catalogue.COST_RECORD: record.to_json()}


def solution_name(language: str) -> str:
    return {"cuda": "solution.cu", "musa": "solution.mu"}.get(language, "solution.py")


def _starter(problem: Problem, language: str) -> bytes:
    if language in PYTHON_LANGUAGES:
        return python_starter(problem, language).encode()
    starter = (problem.folder / solution_name(language)).with_stem("starter")
    if not starter.is_file():
        raise UsageError(f"{problem.slug} has no {starter.name}; add one, or change --lang.")
    return starter.read_bytes()


def _definition_with_rules(task: Task, explain: bool) -> bytes:
    """problem.yaml without its comments, changed so that `judge test` agrees with grading.

    It is edited as YAML nodes, so that every other value keeps its exact spelling.
    """
    document = Field.read(task.problem.folder / "problem.yaml").node
    # `untimed` narrows the sizes for `judge test`, but a task that is timed is graded on all sizes.
    replaced: tuple[str, ...] = ("libraries", "untimed") if task.speed else ("libraries",)
    replaced += () if explain else ("explain",)
    turned_off = "" if explain else "explain: false"
    rules = yaml.compose(f"libraries: [{', '.join(task.libraries)}]\n{turned_off}")
    assert rules is not None
    kept = [(key, value) for key, value in document.value if key.value not in replaced]
    edited = yaml.MappingNode(document.tag, [*kept, *rules.value], flow_style=False)
    text: str = yaml.serialize(edited, allow_unicode=True, width=100)
    return text.encode()
