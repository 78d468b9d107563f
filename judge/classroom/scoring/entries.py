"""The versions of each student's answers, with their times, entered in the result store."""

import enum
import functools
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path

from judge.classroom.assignment import Assignment, Task
from judge.classroom.intake.clones import MOST_LATE_COMMITS, Clone, HistoryError
from judge.classroom.intake.locating import NOT_HANDED_IN, Located, Status, locate
from judge.classroom.intake.owners import Work
from judge.classroom.intake.roster import Student
from judge.classroom.intake.submissions import Platform, Submission
from judge.classroom.scoring.adjustments import Adjustment
from judge.classroom.store import ResultStore, config_digest
from judge.errors import UsageError
from judge.jobs.job import Job


class TimeSource(enum.StrEnum):
    INSTRUCTOR = enum.auto()
    SERVER = enum.auto()  # a course server's clock
    ROSTER = enum.auto()
    CANVAS = enum.auto()
    COMMIT = enum.auto()
    UNCOMMITTED = enum.auto()
    UNKNOWN = enum.auto()


@dataclass(frozen=True, slots=True)
class Timing:
    """When work was handed in, and who says so."""

    at: datetime | None = None
    source: TimeSource = TimeSource.UNKNOWN
    marked_late: bool = False  # by Canvas, which gives no time
    doubt: str = ""  # why work that has no time may be late


@dataclass(frozen=True, slots=True)
class Version:
    """One state of an answer. If it has no job, `status` and `note` say why."""

    status: Status
    note: str = ""
    job: Job | None = None
    timing: Timing = Timing()
    uncertain: bool = False  # as in Located
    commit: str | None = None  # if it comes from the history of a clone


@dataclass(frozen=True, slots=True)
class Entry:
    """One student's answer to one task. The version that earns the most counts."""

    task: Task
    versions: tuple[Version, ...]


@dataclass(frozen=True, slots=True)
class Candidate:
    work: Work
    adjustment: Adjustment
    deadline: datetime | None  # with any extension
    entries: tuple[Entry, ...]

    @property
    def versions(self) -> list[Version]:
        return [version for entry in self.entries for version in entry.versions]

    @property
    def handed_in(self) -> bool:
        return any(version.status not in NOT_HANDED_IN for version in self.versions)


@dataclass(frozen=True)
class Registrar:
    """Finds students' answers, and copies them into the result store."""

    assignment: Assignment
    store: ResultStore
    device: str
    scratch: Path
    has_unmatched: bool  # whether some submission matches nobody on the roster

    def candidate(self, work: Work, adjustment: Adjustment) -> Candidate:
        deadline = self.assignment.deadline
        if deadline:
            deadline = adjustment.deadline or max(deadline, work.student.extension or deadline)
        submissions = _chosen(work, adjustment)
        labels = ", ".join(submission.label for submission, _ in submissions)
        several = Version(Status.AMBIGUOUS, f"There are several submissions: {labels}.")
        if not submissions and self.has_unmatched:  # that submission may be this student's
            found = [self._all(Version(Status.UNMATCHED, "No submission has this name."))]
        elif not submissions:
            found = [self._all(Version(Status.MISSING, "Nothing was handed in."))]
        elif len(submissions) > 1 and not work.student.team:
            found = [self._all(several)]
        else:
            found = [self._versions(*pair, adjustment, deadline) for pair in submissions]
        entries = (
            Entry(task, _combined([versions[task.slug] for versions in found]) or (several,))
            for task in self.assignment.tasks
        )
        return Candidate(work, adjustment, deadline, tuple(entries))

    @functools.cached_property
    def _digests(self) -> dict[str, str]:
        return {task.slug: config_digest(task, self.device) for task in self.assignment.tasks}

    def _all(self, version: Version) -> dict[str, list[Version]]:
        return {task.slug: [version] for task in self.assignment.tasks}

    def _versions(
        self,
        submission: Submission,
        sender: Student,
        adjustment: Adjustment,
        deadline: datetime | None,
    ) -> dict[str, list[Version]]:
        """The time comes from the most reliable source. File dates are never used."""
        if submission.error:
            return self._all(Version(Status.UNREADABLE, submission.error))
        located = locate(self.assignment, submission.folder, adjustment.files)
        timing = Timing()
        if adjustment.submitted:
            timing = Timing(adjustment.submitted, TimeSource.INSTRUCTOR)
        elif sender.submitted:
            timing = Timing(sender.submitted, TimeSource.ROSTER)
        elif submission.platform is Platform.CANVAS:
            late = submission.marked_late
            doubt = "Canvas marks this as late, but does not say when it came." * late
            timing = Timing(None, TimeSource.CANVAS, late, doubt)
        elif clone := Clone.at(submission.folder):
            return self._history(clone, located, adjustment.files, deadline)
        return {
            slug: [self._version(slug, found, submission.folder, timing)]
            for slug, found in located.items()
        }

    def _version(self, slug: str, found: Located, folder: Path, timing: Timing) -> Version:
        if found.source is None or found.file is None:
            return Version(found.status, found.note)
        task = self.assignment.task(slug)
        job = self.store.enter(task, self._digests[slug], found.source, folder, found.file)
        return Version(found.status, job=job, timing=timing, uncertain=found.uncertain)

    def _history(
        self,
        clone: Clone,
        present: Mapping[str, Located],
        files: Mapping[str, str],
        deadline: datetime | None,
    ) -> dict[str, list[Version]]:
        """The last version that was on time, the later ones, and the files as they are now."""
        by_digest: dict[str, dict[str, Version]] = defaultdict(dict)
        doubt, gap = "This version of the answer is in no commit, so it has no date.", []
        try:
            for commit, slug, found, at in self._committed(clone, files, deadline):
                assert found.source is not None
                earlier = by_digest[slug].get(found.source.digest)
                if not (earlier and earlier.timing.at and earlier.timing.at <= at):
                    timing = Timing(at, TimeSource.COMMIT)
                    version = self._version(slug, found, self.scratch, timing)
                    by_digest[slug][found.source.digest] = replace(version, commit=commit)
            policy = self.assignment.late
            if deadline and policy.highest_cost and clone.is_cut_off_after(deadline + policy.grace):
                raise HistoryError(
                    "This clone is shallow, so its state at the deadline is not known. Run "
                    "`git fetch --unshallow` in it."
                )
        except HistoryError as error:
            doubt, gap = str(error), [Version(Status.UNREADABLE, str(error))]
        history, undated = {}, Timing(None, TimeSource.UNCOMMITTED, doubt=doubt)
        for slug, found in present.items():
            versions = list(by_digest[slug].values())[::-1]
            now = self._version(slug, found, clone.folder, undated)
            if found.source and not deadline:
                versions = [by_digest[slug].get(found.source.digest, now)]
            elif found.source:
                versions += [now] * (found.source.digest not in by_digest[slug])
            elif not (versions and deadline):
                versions = [now]
            elif found.status is not Status.MISSING:
                versions.append(now)
            if any(version.job and not version.uncertain for version in versions):
                versions = [version for version in versions if not version.uncertain]
            history[slug] = versions + gap * bool(by_digest[slug] and deadline)
        return history

    def _committed(
        self, clone: Clone, files: Mapping[str, str], deadline: datetime | None
    ) -> Iterator[tuple[str, str, Located, datetime]]:
        """Each answer in each commit that may count, with the date of its last change."""
        commits = clone.commits_from(deadline or datetime.max.replace(tzinfo=UTC))
        for commit in commits[:MOST_LATE_COMMITS]:
            clone.write_sources(commit, self.scratch)
            for slug, found in locate(self.assignment, self.scratch, files).items():
                if found.source is None:
                    continue
                # The commit of a link does not say when the file behind it last changed.
                real = (path.resolve() for path in found.source.origins.values())
                names = sorted(os.path.relpath(path, self.scratch.resolve()) for path in real)
                if at := clone.last_change(names, commit):
                    yield commit, slug, found, at
        if len(commits) > MOST_LATE_COMMITS:
            raise HistoryError(
                f"Only the newest {MOST_LATE_COMMITS} of {len(commits)} late commits were read. "
                "Check out the commit that should count."
            )


def _chosen(work: Work, adjustment: Adjustment) -> Sequence[tuple[Submission, Student]]:
    if adjustment.submission is None or not work.submissions:
        return work.submissions
    named = [pair for pair in work.submissions if pair[0].label == adjustment.submission]
    if not named:
        labels = ", ".join(submission.label for submission, _ in work.submissions)
        raise UsageError(
            f"The adjustments give {work.student.id} the submission '{adjustment.submission}', "
            f"which is not theirs; use one of {labels}."
        )
    return named


def _combined(submitted: Sequence[Sequence[Version]]) -> tuple[Version, ...] | None:
    """One answer from the submissions of a team's members. None if their answers differ."""
    given = [own for own in submitted if any(v.status is not Status.MISSING for v in own)]
    if len({own[-1].job for own in given}) > 1:
        return None
    return tuple(version for own in given or submitted[:1] for version in own)
