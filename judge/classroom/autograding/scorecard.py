"""One student's marks, cut into parts that each pass or fail whole."""

import re
import shlex
import textwrap
from dataclasses import dataclass

from judge.classroom.assignment import Assignment, Task
from judge.classroom.marking import Mark
from judge.report.terminal import plain_text
from judge.report.wording import printable
from judge.result import Verdict

_DETAIL_CHARACTERS = 6000


@dataclass(frozen=True)
class Part:
    """A task's correctness, or the further points of one speed tier."""

    slug: str
    tier: str | None
    points: int

    @property
    def name(self) -> str:
        return f"{self.slug}: speed ({self.tier})" if self.tier else f"{self.slug}: correctness"


@dataclass(frozen=True)
class Row:
    part: Part
    state: str  # passed, failed or undecided
    detail: str = ""

    @property
    def passed(self) -> bool:
        return self.state == "passed"

    @property
    def score(self) -> int:
        return self.part.points if self.passed else 0


def parts_of(task: Task) -> list[Part]:
    parts, earlier = [Part(task.slug, None, task.correctness_points)], 0
    for tier, total in task.speed.items():
        if total > earlier:
            parts.append(Part(task.slug, tier, total - earlier))
        earlier = total
    return parts


def is_undecided(mark: Mark) -> bool:
    """A file that is missing or misnamed is not: the student is told, and can push again."""
    return mark.result is not None and not mark.result.verdict.decided


@dataclass(frozen=True)
class Scorecard:
    assignment: Assignment
    marks: tuple[Mark, ...]
    seed_is_private: bool = False

    @property
    def score(self) -> int | None:
        """None if any task is undecided, since a partial total would read as a low one."""
        if any(map(is_undecided, self.marks)):
            return None
        return sum(mark.points or 0 for mark in self.marks)

    @property
    def rows(self) -> list[Row]:
        return [row for mark in self.marks for row in self.rows_of(mark)]

    def rows_of(self, mark: Mark) -> list[Row]:
        first, *tiers = parts_of(mark.task)
        if is_undecided(mark):
            return [Row(part, "undecided", self.detail(mark)) for part in (first, *tiers)]
        if mark.status not in (Verdict.ACCEPTED, Verdict.TOO_SLOW):
            waiting = (Row(part, "failed", "Not run: the answers come first.") for part in tiers)
            return [Row(first, "failed", self.detail(mark)), *waiting]
        left, rows = (mark.points or 0) - first.points, [Row(first, "passed")]
        for part in tiers:
            left -= part.points
            rows.append(Row(part, "passed" if left >= 0 else "failed"))
        # The report goes with the first tier missed, or else with the last part.
        told = next((i for i, row in enumerate(rows) if not row.passed), len(rows) - 1)
        rows[told] = Row(rows[told].part, rows[told].state, self.detail(mark))
        return rows

    def headline(self) -> str:
        title = printable(" ".join(self.assignment.title.split()))
        if self.score is None:
            return f"{title}: no score, as the judge could not decide. Tell your instructor."
        return f"{title}: {self.score} of {self.assignment.points} points"

    def heading(self, mark: Mark) -> str:
        earned = "undecided" if is_undecided(mark) else f"{mark.points or 0}/{mark.task.points}"
        return f"{mark.task.slug}: {mark.status.replace('_', ' ')} ({earned})"

    def detail(self, mark: Mark) -> str:
        """Plain text, much of it the student's own."""
        if not (result := mark.result):
            return shortened(_clean(mark.note))
        words = ["judge", "test", result.problem, result.file, "--seed", str(result.seed)]
        body = plain_text(result, None if self.seed_is_private else shlex.join(words))
        where = "" if result.device.name == "no device" else f" on {result.device.name}"
        return shortened(_clean(f"{result.file}{where}\n{textwrap.dedent(body)}"))

    def markdown(self) -> str:
        lines = [f"## {_literal(self.headline())}", "", "| Part | Result | Points |", "|-|-|-:|"]
        for row in self.rows:
            points = "" if row.state == "undecided" else f"{row.score}/{row.part.points}"
            lines.append(f"| {_literal(row.part.name)} | {row.state} | {points} |")
        for mark in self.marks:
            detail = self.detail(mark)
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", detail))])
            lines += ["", f"### {_literal(self.heading(mark))}", "", f"{fence}text", detail, fence]
            lines += ["", f"Problem version `{mark.task.problem.digest[:12]}`"]
        return "\n".join(lines) + "\n"


def shortened(text: str, most: int = _DETAIL_CHARACTERS) -> str:
    return text if len(text) <= most else f"{text[: most - 4]}\n..."


def _clean(text: str) -> str:
    """XML forbids these two characters, besides those that a terminal would obey."""
    return re.sub("[\ufffe\uffff]", "\ufffd", printable(text))


def _literal(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$#])", r"\\\1", text)
