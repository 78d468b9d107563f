"""The files that are handed out, each set as a mapping from path to bytes."""

import shlex
from pathlib import Path

import yaml

from judge.classroom.assignment import FORMAT, Assignment, Task
from judge.errors import UsageError
from judge.problem import catalogue
from judge.problem.solution_files import CHECKSUMS, is_untouched_starter
from judge.problem.starters import PYTHON_LANGUAGES, python_starter
from judge.sandbox.paths import PACKAGE

Files = dict[str, bytes]


def under(folder: str, files: Files) -> Files:
    return {f"{folder}/{name}": content for name, content in files.items()}


def own_tasks(assignment: Assignment) -> list[Task]:
    """Those whose problem an installed judge lacks."""
    built_in = catalogue.built_in_root() / "problems"
    return [task for task in assignment.tasks if task.problem.folder.resolve().parent != built_in]


def assignment_text(assignment: Assignment) -> str:
    """What scoring needs, with each problem named by its slug. Comments and dates stay behind."""
    problems = {
        task.slug: {
            "points": task.points,
            **({"speed": dict(task.speed)} if task.speed else {}),
            "libraries": list(task.libraries),
        }
        for task in assignment.tasks
    }
    title = " ".join(assignment.title.split()).replace("${{", "$ {{")  # Actions would expand it
    languages = list(assignment.languages)
    document = {"format": FORMAT, "title": title, "languages": languages, "problems": problems}
    return yaml.safe_dump(document, sort_keys=False, allow_unicode=True)


def starting_files(task: Task, language: str) -> Files:
    """The statement, and the starter under the name that is graded."""
    files = {solution_name(language): _starter(task, language)}
    return under(task.slug, files | _matching(task.problem.folder, "spec.md"))


def solution_name(language: str) -> str:
    return {"cuda": "solution.cu", "musa": "solution.mu"}.get(language, "solution.py")


def _starter(task: Task, language: str) -> bytes:
    if language in PYTHON_LANGUAGES:
        return python_starter(task.problem, language).encode()
    folder = task.problem.folder
    starter = (folder / solution_name(language)).with_stem("starter")
    if not starter.is_file():
        raise UsageError(f"{task.slug} has no {starter.name}; add one, or change --lang.")
    if (folder / CHECKSUMS).is_file() and not is_untouched_starter(task.problem, starter):
        raise UsageError(
            f"{starter} has been edited, so it may hold an answer. Restore it, or if it is the "
            f"new starter, run: judge seal {shlex.quote(str(folder))}"
        )
    return starter.read_bytes()


def problem_files(task: Task) -> Files:
    """All that judging needs, the reference and the baseline included."""
    files = _matching(task.problem.folder, *catalogue.PROBLEM_FILES)
    if task.speed:
        files["solutions/accepted/baseline.cu"] = catalogue.baseline(task.problem).read_bytes()
    return under(f"problems/{task.slug}", files)


def package_files() -> Files:
    """This very judge, with its catalogue's index but none of its problems."""
    paths = (path for path in sorted(PACKAGE.rglob("*")) if path.is_file())
    names = (path.relative_to(PACKAGE) for path in paths)
    kept = (n for n in names if n.parts[0] != "catalogue" and "__pycache__" not in n.parts)
    index = under("catalogue", _matching(catalogue.built_in_root(), "problems.yaml"))
    return under("judge", {str(name): (PACKAGE / name).read_bytes() for name in kept} | index)


def _matching(folder: Path, *patterns: str) -> Files:
    paths = (path for pattern in patterns for path in sorted(folder.glob(pattern)))
    return {path.name: path.read_bytes() for path in paths if path.is_file()}
