"""`judge grade`: from an assignment and a class's submissions to an output folder."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from judge.classroom.assignment import Assignment
from judge.classroom.exports import folder
from judge.classroom.exports.folder import Earlier
from judge.classroom.exports.gradebook import Gradebook
from judge.classroom.exports.summary import Run, Summary
from judge.classroom.intake.class_list import read_class
from judge.classroom.intake.matching import Directory
from judge.classroom.intake.owners import Work, share_out
from judge.classroom.intake.roster import Student, team_key
from judge.classroom.intake.submissions import read_submissions
from judge.classroom.scoring.adjustments import read_adjustments
from judge.classroom.scoring.entries import Candidate, Registrar
from judge.classroom.scoring.late_days import Bank
from judge.classroom.settling import Settlement
from judge.classroom.store import ResultStore
from judge.errors import UsageError
from judge.files.document import nearest
from judge.grading.speed.baseline_runner import ExclusiveGpuError
from judge.jobs.pool import Pool, require_sandbox
from judge.jobs.slurm import Cluster, SlurmOptions
from judge.runner.targets import choose_targets

Progress = Callable[[int, int], None]  # how many jobs are done, of how many


@dataclass(frozen=True)
class Options:
    roster: Path | None = None
    gradebook: Path | None = None  # it serves as the roster too, unless there is one
    column: str | None = None
    students: Sequence[str] = ()  # if any are named, the others keep their grades
    allow_lower: bool = False
    zip_encoding: str | None = None
    device: str | None = None  # in place of the assignment's
    jobs: int | None = None
    regrade: bool = False
    similarity: bool = True
    allow_unconfined: bool = False
    slurm: SlurmOptions | None = None


def grade_class(
    assignment: Assignment,
    submissions: Path,
    out: Path,
    options: Options,
    progress: Progress = lambda done, total: None,
) -> Run:
    """Every input is read and checked before the first submission is judged."""
    folder.check_is_free(out, submissions, (options.roster, options.gradebook))
    store, export = ResultStore(out / folder.STORE), options.gradebook
    class_list = read_class(assignment, options.roster, export)
    gradebook = Gradebook.load(export, assignment, options.column) if export else None
    bank = Bank.load(assignment)
    run = Run(Summary(assignment))
    judges = _judges(assignment, store, options, run)
    scratch = store.folder / "unpacked"
    with store.held():
        shutil.rmtree(scratch, ignore_errors=True)  # a killed run leaves it behind
        try:
            intake = read_submissions(submissions, scratch, out, options.zip_encoding)
            run.notices += intake.notices
            class_work = share_out(class_list, intake.submissions)
            earlier = Earlier.read(out, assignment, class_work)
            students = list(dict.fromkeys([*(w.student for w in class_work), *earlier.by_student]))
            adjustments = read_adjustments(assignment, students)
            settlement = Settlement(run, students, earlier, adjustments, gradebook, bank)
            unmatched = not all(work.on_roster for work in class_work)
            registrar = Registrar(assignment, store, judges.device, scratch / "commit", unmatched)
            candidates = [
                registrar.candidate(work, settlement.adjustment(work.student))
                for work in _selected(class_work, options.students)
            ]
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
        _judge(candidates, judges, store, options.regrade, run, progress)
        settlement.publish(candidates, store, out, options.allow_lower, options.similarity)
    return run


def _judges(
    assignment: Assignment, store: ResultStore, options: Options, run: Run
) -> Pool | Cluster:
    device = options.device or assignment.device
    if options.slurm:
        pool = Pool(device, options.jobs)
        return Cluster(pool, store.folder, options.slurm, options.allow_unconfined)
    if not options.allow_unconfined:
        require_sandbox()
    # One device judges the whole class, so that nobody's speed is modelled and another's timed.
    targets = choose_targets(device)
    gpu = targets.main.backend.gpu
    is_timed = any(task.speed for task in assignment.tasks)
    if device == "auto" and is_timed and gpu and gpu.exclusive:
        targets = replace(choose_targets("sim"), why_not_gpu=str(ExclusiveGpuError(gpu.name)))
    run.notices += [found.message for found in targets.notes]
    return Pool(targets.main.backend.device.kind, options.jobs)


def _selected(class_work: Sequence[Work], names: Sequence[str]) -> Sequence[Work]:
    """Naming a team, or one of its members, selects the whole team."""
    students = [work.student for work in class_work]
    directory = Directory(students)
    chosen: set[Student] = set()
    for name in names:
        student = directory.find(name)
        team = team_key(student.team if student else name)
        members = {s for s in students if s == student or (team and team_key(s.team) == team)}
        if not members:
            near = nearest(name, [student.id for student in students])
            fix = f"did you mean {near}?" if near else "use a name from grades.csv."
            raise UsageError(f"--student {name} is not one student or team of this class; {fix}")
        chosen |= members
    return [work for work in class_work if work.student in chosen] if names else class_work


def _judge(
    candidates: Sequence[Candidate],
    judges: Pool | Cluster,
    store: ResultStore,
    regrade: bool,
    run: Run,
    progress: Progress,
) -> None:
    jobs = dict.fromkeys(v.job for candidate in candidates for v in candidate.versions if v.job)
    pending = [job for job in jobs if regrade or not store.is_decided(job)]
    for job in pending:
        store.results.delete(job.key)
    run.reused = len(jobs) - len(pending)

    def finished() -> None:
        run.judged += 1
        progress(run.judged, len(pending))

    if pending:
        progress(0, len(pending))
        judges.run(pending, store.results, finished)
