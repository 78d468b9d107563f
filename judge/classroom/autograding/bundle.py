"""What an autograder needs to score a submission, and nothing else from the course's folder."""

import yaml

from judge.classroom.assignment import FORMAT, Assignment, Task
from judge.classroom.handout.files import Files, under
from judge.classroom.handout.problem_copy import format_files, with_cost_record
from judge.problem import catalogue
from judge.sandbox.paths import PACKAGE


def own_tasks(assignment: Assignment) -> list[Task]:
    """The tasks whose problem is not built into the judge."""
    built_in = catalogue.built_in_root() / "problems"
    return [task for task in assignment.tasks if task.problem.folder.resolve().parent != built_in]


def bundle_files(assignment: Assignment, tasks: list[Task], *, baselines: bool) -> Files:
    """The assignment, and the problems of `tasks` with either their baselines or their costs."""
    files = {"assignment.yaml": _assignment_text(assignment).encode()}
    for task in tasks:
        copy = format_files(task.problem)
        if task.speed and baselines:
            copy["solutions/accepted/baseline.cu"] = catalogue.baseline(task.problem).read_bytes()
        elif task.speed:
            copy = with_cost_record(task, copy)
        files |= under(f"problems/{task.slug}", copy)
    return files


def package_files() -> Files:
    """This copy of the judge, with the index of its catalogue but none of the problems."""
    names = (path.relative_to(PACKAGE) for path in sorted(PACKAGE.rglob("*")) if path.is_file())
    kept = (n for n in names if n.parts[0] != "catalogue" and "__pycache__" not in n.parts)
    index = {"catalogue/problems.yaml": (catalogue.built_in_root() / "problems.yaml").read_bytes()}
    return under("judge", {str(name): (PACKAGE / name).read_bytes() for name in kept} | index)


def _assignment_text(assignment: Assignment) -> str:
    """Only the points and the rules. Comments, dates and paths are left out."""
    problems = {
        task.slug: {
            "points": task.points,
            **({"speed": dict(task.speed)} if task.speed else {}),
            **({"groups": dict(task.groups)} if task.groups else {}),
            "libraries": list(task.libraries),
        }
        for task in assignment.tasks
    }
    document = {
        "format": FORMAT,
        "title": " ".join(assignment.title.split()),
        "languages": list(assignment.languages),
        "problems": problems,
    }
    return yaml.safe_dump(document, sort_keys=False, allow_unicode=True)
