"""`judge grade`: from an assignment and a class's submissions to an output folder."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from judge.classroom.assignment import Assignment
from judge.classroom.exports import publishing
from judge.classroom.exports.gradebook import Gradebook
from judge.classroom.exports.summary import Summary
from judge.classroom.intake.roster import Student, read_roster
from judge.classroom.intake.submissions import take_in
from judge.classroom.pool import Pool, require_sandbox, slots
from judge.classroom.scoring.entries import Candidate, enrol
from judge.classroom.slurm import Cluster, SlurmOptions
from judge.classroom.store import ResultStore
from judge.errors import UsageError
from judge.runner.targets import choose_target

Progress = Callable[[int, int], None]  # how many jobs are done, of how many


@dataclass(frozen=True)
class Options:
    roster: Path | None = None
    gradebook: Path | None = None  # it serves as the roster too, unless there is one
    column: str | None = None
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
) -> Summary:
    """Every input is read and checked before the first submission is judged."""
    store = ResultStore(out / "ledger")
    _check_out(out, store, submissions, options)
    listing = options.roster or options.gradebook
    local = assignment.timezone if assignment.deadline else None
    roster = read_roster(listing, local) if listing else None
    export = options.gradebook
    gradebook = Gradebook.load(export, assignment, options.column) if export else None
    judges = _judges(assignment, store, options)
    summary = Summary(assignment)
    with store.held():
        candidates = _candidates(summary, submissions, roster, store, judges.device)
        jobs = {entry.job: None for c in candidates for entry in c.entries if entry.job}
        pending = [job for job in jobs if options.regrade or not store.is_decided(job)]
        for job in pending:
            store.forget(job)
        summary.reused = len(jobs) - len(pending)

        def finished() -> None:
            summary.judged += 1
            progress(summary.judged, len(pending))

        if pending:
            progress(0, len(pending))
            judges.run(pending, finished)
        publishing.publish(summary, candidates, store, gradebook, out, options.similarity)
    return summary


def _check_out(out: Path, store: ResultStore, submissions: Path, options: Options) -> None:
    if out.exists() and not out.is_dir():
        raise UsageError(f"--out {out} is a file; name a folder.")
    if out.resolve() == submissions.resolve():
        raise UsageError("--out must not be the folder of submissions; name another.")
    own = [(out / name).resolve() for name in publishing.NAMES]
    if not store.folder.is_dir() and (taken := [path for path in own if path.exists()]):
        raise UsageError(f"{taken[0]} would be overwritten; choose another --out.")
    for given in (options.roster, options.gradebook):
        if given and given.resolve() in own:
            raise UsageError(f"{given} would be overwritten; copy it out of {out} first.")


def _judges(assignment: Assignment, store: ResultStore, options: Options) -> Pool | Cluster:
    device = options.device or assignment.device
    if options.slurm:
        unconfined = options.allow_unconfined
        return Cluster(assignment, store, device, options.slurm, options.jobs, unconfined)
    if not options.allow_unconfined:
        require_sandbox()
    device = choose_target(device).kind
    return Pool(assignment, store, device, slots(assignment, device, options.jobs))


def _candidates(
    summary: Summary,
    submissions: Path,
    roster: list[Student] | None,
    store: ResultStore,
    device: str,
) -> list[Candidate]:
    scratch = store.folder / "unpacked"
    shutil.rmtree(scratch, ignore_errors=True)  # a killed run leaves it behind
    try:
        intake = take_in(submissions, scratch, ignore=store.folder.parent)
        if intake.unclaimed:
            summary.notices.append(f"Files of no student: {', '.join(intake.unclaimed)}.")
        return enrol(summary.assignment, intake.submissions, roster, store, device)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
