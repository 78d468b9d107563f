"""Judging one student's folder against an assignment."""

import dataclasses
import os
import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from judge.classroom.assignment import Assignment, Task
from judge.classroom.intake.locating import locate
from judge.grading.pipeline import submit
from judge.result import Finding, Result, Verdict


@dataclass(frozen=True)
class Mark:
    """What one task earned, before lateness and overrides."""

    task: Task
    status: str  # the verdict, or else missing, misnamed, ambiguous or unreadable
    file: str | None = None  # relative to the student's folder, as are the result's paths
    result: Result | None = None
    note: str = ""  # why there is no result

    @classmethod
    def of(cls, task: Task, result: Result) -> "Mark":
        return cls(task, str(result.verdict), result.file, result)

    @property
    def points(self) -> int | None:
        """None if nothing was judged, or the judge could not decide."""
        return self.task.earned(self.result) if self.result else None


def new_seed() -> int:
    """Too large to find by trying seeds against a counterexample."""
    return 1 << 62 | secrets.randbits(62)


def mark_folder(assignment: Assignment, folder: Path, **settings: Any) -> tuple[Mark, ...]:
    """One mark for each task. `settings` go to `judge.submit`: `seed`, `device`, `progress`."""
    settings.setdefault("device", assignment.device)
    marks = []
    for task, found in zip(assignment.tasks, locate(assignment, folder).values(), strict=True):
        if found.source and found.file:
            marks.append(Mark.of(task, judge_file(task, folder, found.file, **settings)))
        else:
            marks.append(Mark(task, found.status, found.file, note=found.note))
    return tuple(marks)


def judge_file(task: Task, folder: Path, file: str, **settings: Any) -> Result:
    """The result names files as they are named inside `folder`."""
    folder = Path(os.path.abspath(folder))
    result = submit(
        task.problem,
        folder / file,
        speed=bool(task.speed),
        within=folder,
        libraries=task.libraries,
        **settings,
    )

    if task.speed and result.verdict is Verdict.ACCEPTED and result.speed is None:
        result = _held_for_timing(result)

    def inside(path: str | None) -> str | None:
        return path and path.removeprefix(f"{folder}/")

    def moved(finding: Finding) -> Finding:
        return dataclasses.replace(
            finding, file=inside(finding.file), other_file=inside(finding.other_file)
        )

    return dataclasses.replace(result, file=file, findings=tuple(map(moved, result.findings)))


def _held_for_timing(result: Result) -> Result:
    """Taken as it is, it would lose the points for speed through no fault of the student's."""
    kind = "speed_not_judged"
    reasons = [finding.message for finding in result.findings if finding.kind == kind]
    message = " ".join(["The answers are right, but speed earns points here.", *reasons])
    others = (finding for finding in result.findings if finding.kind != kind)
    findings = (Finding(kind, "error", message), *others)
    return dataclasses.replace(result, verdict=Verdict.UNSUPPORTED, findings=findings)


def without_seed(result: Result) -> Result:
    """For a student's eyes: the seed, and the one derived from it, read 0."""
    example = result.counterexample and dataclasses.replace(result.counterexample, case_seed=0)
    return dataclasses.replace(result, seed=0, counterexample=example)
