"""Making a job from a task and a file, and judging one student's folder."""

import dataclasses
import secrets
from dataclasses import dataclass
from pathlib import Path

from judge.classroom.assignment import Assignment, Task
from judge.classroom.intake.locating import locate
from judge.grading.request import ProblemId, Rules
from judge.grading.session import Session
from judge.jobs.job import Job
from judge.result import Result


@dataclass(frozen=True)
class Mark:
    """What one task earned, before lateness and adjustments."""

    task: Task
    status: str  # the verdict, or else missing, misnamed, ambiguous or unreadable
    file: str | None = None  # relative to the student's folder, like the paths in the result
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
    """It is too large for a student to find by trying seeds until a counterexample matches."""
    return 1 << 62 | secrets.randbits(62)


def rules_of(task: Task) -> Rules:
    return Rules(
        speed=bool(task.speed),
        libraries=task.libraries,
        all_groups=bool(task.groups),
        ranked=task.leaderboard,
    )


def job_for(task: Task, folder: Path, file: str, seed: int, key: str) -> Job:
    return Job(key, ProblemId.of(task.problem), folder, file, seed, rules_of(task))


def mark_folder(
    assignment: Assignment, folder: Path, *, seed: int, device: str | None = None
) -> tuple[Mark, ...]:
    """One mark for each task."""
    marks, device = [], device or assignment.device
    with Session(reuse=False) as session:
        for task, found in zip(assignment.tasks, locate(assignment, folder).values(), strict=True):
            if found.source and found.file:
                job = job_for(task, folder, found.file, seed, task.slug)
                marks.append(Mark.of(task, job.judge(session, device)))
            else:
                marks.append(Mark(task, found.status, found.file, note=found.note))
    return tuple(marks)


def without_seed(result: Result) -> Result:
    """A copy that a student may see. The seed and the case's seed are set to 0."""
    example = result.counterexample and dataclasses.replace(result.counterexample, case_seed=0)
    return dataclasses.replace(result, seed=0, counterexample=example)
