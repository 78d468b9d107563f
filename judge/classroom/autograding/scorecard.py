"""One student's marks, as a row for each part of each problem."""

import dataclasses
import re
import shlex
import textwrap
from dataclasses import dataclass

from judge.classroom.assignment import Assignment
from judge.classroom.handout.files import markdown_text
from judge.classroom.marking import Mark
from judge.classroom.parts import Part, PartKind
from judge.report.terminal import plain_text
from judge.report.wording import printable
from judge.result import GroupStatus, Result

_DETAIL_CHARACTERS = 6000


@dataclass(frozen=True)
class Row:
    slug: str
    part: Part
    status: GroupStatus | None  # None if the judge could not decide
    detail: str = ""

    @property
    def name(self) -> str:
        return f"{self.slug}: {self.part.title}"

    @property
    def passed(self) -> bool:
        return self.status is GroupStatus.PASSED

    @property
    def score(self) -> int:
        return self.part.points if self.passed else 0


def is_undecided(mark: Mark) -> bool:
    """A missing or misnamed file is decided: the student is told, and can submit again."""
    return mark.result is not None and mark.points is None


@dataclass(frozen=True)
class Scorecard:
    assignment: Assignment
    marks: tuple[Mark, ...]
    seed_is_private: bool = False

    @property
    def score(self) -> int | None:
        """None if any task is undecided, because a partial total would look like a low score."""
        if any(map(is_undecided, self.marks)):
            return None
        return sum(mark.points or 0 for mark in self.marks)

    @property
    def rows(self) -> list[Row]:
        return [row for mark in self.marks for row in self.rows_of(mark)]

    def rows_of(self, mark: Mark) -> list[Row]:
        """The report goes with the first part that failed, or else with the last that passed."""
        slug, parts = mark.task.slug, mark.task.parts
        if is_undecided(mark):
            return [Row(slug, part, None, self.detail(mark)) for part in parts]
        outcomes = mark.task.outcomes(mark.result) if mark.result else None
        statuses = [o.status for o in outcomes] if outcomes else [GroupStatus.NOT_RUN] * len(parts)
        rows = [Row(slug, part, status) for part, status in zip(parts, statuses, strict=True)]
        missed = [row for row in rows if not row.passed]
        failed = [row for row in missed if row.status is GroupStatus.FAILED]
        reported = [*failed, *missed, rows[-1]][0]
        return [
            dataclasses.replace(
                row, detail=self.detail(mark) if row is reported else _pointer(row, reported)
            )
            for row in rows
        ]

    def headline(self) -> str:
        title = printable(" ".join(self.assignment.title.split()))
        if self.score is None:
            return f"{title}: no score, because the judge could not decide. Tell your instructor."
        return f"{title}: {self.score} of {self.assignment.points} points"

    def heading(self, mark: Mark) -> str:
        earned = "undecided" if is_undecided(mark) else f"{mark.points or 0}/{mark.task.points}"
        return f"{mark.task.slug}: {mark.status.replace('_', ' ')} ({earned})"

    def detail(self, mark: Mark) -> str:
        """Plain text. Much of it comes from the student's file."""
        if not (result := mark.result):
            return shortened(_clean(mark.note))
        again = None if self.seed_is_private else _repeat_command(mark, result)
        body = textwrap.dedent(plain_text(result, again))
        where = f" on {result.device.name}" if result.device.was_found else ""
        return shortened(_clean(f"{result.file}{where}\n{body}"))

    def text(self) -> str:
        """A section for each problem. It lists the parts if there are several."""
        sections = []
        for mark in self.marks:
            rows = self.rows_of(mark)
            listed = [f"{row.part.title}: {_state(row)} {_points(row)}".strip() for row in rows]
            lines = [f"== {self.heading(mark)}", *(listed if len(rows) > 1 else [])]
            sections.append("\n".join([*lines, self.detail(mark)]))
        return "\n\n".join(sections)

    def markdown(self) -> str:
        lines = [f"## {markdown_text(self.headline())}", ""]
        lines += ["| Part | Result | Points |", "|-|-|-:|"]
        lines += [f"| {markdown_text(r.name)} | {_state(r)} | {_points(r)} |" for r in self.rows]
        for mark in self.marks:
            detail = self.detail(mark)
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", detail))])
            lines += ["", f"### {markdown_text(self.heading(mark))}", ""]
            lines += [f"{fence}text", detail, fence]
            lines += ["", f"Problem version `{mark.task.problem.digest[:12]}`"]
        return "\n".join(lines) + "\n"


def shortened(text: str, most: int = _DETAIL_CHARACTERS) -> str:
    return text if len(text) <= most else f"{text[: most - 4]}\n..."


def _repeat_command(mark: Mark, result: Result) -> str:
    """It works in the top folder of the template, which holds each problem with its rules."""
    words = ["judge", "submit" if mark.task.speed else "test", result.problem, result.file]
    words += ["--device", "sim"] if result.device.kind == "sim" else []
    return shlex.join([*words, "--seed", str(result.seed)])


def _pointer(row: Row, reported: Row) -> str:
    """The text of a part that does not hold the report."""
    if row.passed:
        return ""
    if row.status is GroupStatus.NOT_RUN and row.part.kind is PartKind.SPEED:
        return "Not run: speed is judged only when all the answers are right."
    return f"{_state(row).capitalize()}. The report for this problem is under '{reported.name}'."


def _state(row: Row) -> str:
    return row.status.replace("_", " ") if row.status else "undecided"


def _points(row: Row) -> str:
    return f"{row.score}/{row.part.points}" if row.status else ""


def _clean(text: str) -> str:
    """Replace control characters, and two more that XML forbids."""
    return re.sub("[\ufffe\uffff]", "\ufffd", printable(text))
