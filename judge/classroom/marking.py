"""Judging one student's folder against an assignment."""

import dataclasses
import os
import secrets
import threading
from dataclasses import dataclass
from pathlib import Path

from judge.classroom.assignment import Assignment, Task
from judge.classroom.intake.locating import locate
from judge.grading.request import JudgeRequest, ProblemId, Rules
from judge.grading.session import Session
from judge.result import Finding, Kind, Result, Verdict, error
from judge.toolchain.source import Source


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


def mark_folder(
    assignment: Assignment, folder: Path, *, seed: int, device: str | None = None
) -> tuple[Mark, ...]:
    """One mark for each task."""
    marks, device = [], device or assignment.device
    with Session(reuse=False) as session:
        for task, found in zip(assignment.tasks, locate(assignment, folder).values(), strict=True):
            if found.source and found.file:
                result = judge_file(task, folder, found.file, session, seed=seed, device=device)
                marks.append(Mark.of(task, result))
            else:
                marks.append(Mark(task, found.status, found.file, note=found.note))
    return tuple(marks)


def judge_file(
    task: Task,
    folder: Path,
    file: str,
    session: Session,
    *,
    seed: int,
    device: str,
    gpu: int = 0,
    cancel: threading.Event | None = None,
) -> Result:
    """The result names files as they are named inside `folder`."""
    folder = Path(os.path.abspath(folder))
    rules = Rules(
        speed=bool(task.speed), libraries=tuple(task.libraries), all_groups=bool(task.groups)
    )
    source = Source.load(folder / file, within=folder)
    request = JudgeRequest(ProblemId.of(task.problem), source, seed, device, rules)
    result = session.judge(request, cancel=cancel, gpu=gpu)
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
    kind = Kind.SPEED_NOT_JUDGED
    reason = next((finding.phrase for finding in result.findings if finding.kind == kind), None)
    others = (finding for finding in result.findings if finding.kind != kind)
    findings = (error(kind, "earns_points", reason=reason), *others)
    return dataclasses.replace(result, verdict=Verdict.UNSUPPORTED, findings=findings)


def without_seed(result: Result) -> Result:
    """For a student's eyes: the seed, and the one derived from it, read 0."""
    example = result.counterexample and dataclasses.replace(result.counterexample, case_seed=0)
    return dataclasses.replace(result, seed=0, counterexample=example)
