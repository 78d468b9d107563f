"""`judge grade`: from an assignment and a class's submissions to an output folder."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from judge.classroom import publishing
from judge.classroom.assignment import Assignment
from judge.classroom.enrolment import Candidate, enrol
from judge.classroom.gradebook import Gradebook
from judge.classroom.intake import take_in
from judge.classroom.ledger import Ledger
from judge.classroom.pool import Pool, require_confinement, seats
from judge.classroom.roster import Student, read_roster
from judge.classroom.slurm import Cluster, SlurmOptions
from judge.classroom.summary import Summary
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
    ledger = Ledger(out / "ledger")
    _check_out(out, ledger, submissions, options)
    listing = options.roster or options.gradebook
    local = assignment.timezone if assignment.deadline else None
    roster = read_roster(listing, local) if listing else None
    export = options.gradebook
    gradebook = Gradebook.load(export, assignment, options.column) if export else None
    judges = _judges(assignment, ledger, options)
    summary = Summary(assignment)
    with ledger.held():
        candidates = _candidates(summary, submissions, roster, ledger, judges.device)
        jobs = {entry.job: None for c in candidates for entry in c.entries if entry.job}
        pending = [job for job in jobs if options.regrade or not ledger.is_decided(job)]
        for job in pending:
            ledger.forget(job)
        summary.reused = len(jobs) - len(pending)

        def finished() -> None:
            summary.judged += 1
            progress(summary.judged, len(pending))

        if pending:
            progress(0, len(pending))
            judges.run(pending, finished)
        publishing.publish(summary, candidates, ledger, gradebook, out, options.similarity)
    return summary


def _check_out(out: Path, ledger: Ledger, submissions: Path, options: Options) -> None:
    if out.exists() and not out.is_dir():
        raise UsageError(f"--out {out} is a file; name a folder.")
    if out.resolve() == submissions.resolve():
        raise UsageError("--out must not be the folder of submissions; name another.")
    own = [(out / name).resolve() for name in publishing.NAMES]
    if not ledger.folder.is_dir() and (taken := [path for path in own if path.exists()]):
        raise UsageError(f"{taken[0]} would be overwritten; choose another --out.")
    for given in (options.roster, options.gradebook):
        if given and given.resolve() in own:
            raise UsageError(f"{given} would be overwritten; copy it out of {out} first.")


def _judges(assignment: Assignment, ledger: Ledger, options: Options) -> Pool | Cluster:
    device = options.device or assignment.device
    if options.slurm:
        unconfined = options.allow_unconfined
        return Cluster(assignment, ledger, device, options.slurm, options.jobs, unconfined)
    if not options.allow_unconfined:
        require_confinement()
    device = choose_target(device).kind
    return Pool(assignment, ledger, device, seats(assignment, device, options.jobs))


def _candidates(
    summary: Summary, submissions: Path, roster: list[Student] | None, ledger: Ledger, device: str
) -> list[Candidate]:
    scratch = ledger.folder / "unpacked"
    shutil.rmtree(scratch, ignore_errors=True)  # a killed run leaves it behind
    try:
        intake = take_in(submissions, scratch, ignore=ledger.folder.parent)
        if intake.unclaimed:
            summary.notices.append(f"Files of no student: {', '.join(intake.unclaimed)}.")
        return enrol(summary.assignment, intake.submissions, roster, ledger, device)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
