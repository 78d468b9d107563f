"""The HTML pages. Each stands alone, runs no script and fetches nothing."""

import dataclasses
import functools
import statistics
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path

import jinja2

from judge.classroom.assignment import Assignment
from judge.classroom.deadlines import describe
from judge.classroom.exports.similarity import Resemblance
from judge.classroom.exports.summary import Summary
from judge.classroom.marking import without_seed
from judge.classroom.scoring.adjustments import adjustments_path
from judge.classroom.scoring.grades import TIME_SOURCES, Grade
from judge.report import wording
from judge.report.html import page_templates
from judge.result import Verdict

_TONES = {verdict.value: "bad" for verdict in Verdict if verdict.decided}
_TONES |= {Verdict.ACCEPTED: "good", Verdict.TOO_SLOW: "fair"}


def points(value: float | None) -> str:
    return "" if value is None else f"{value:.2f}".rstrip("0").rstrip(".")


def feedback(assignment: Assignment, grade: Grade) -> str:
    lines = [
        dataclasses.replace(line, result=line.result and without_seed(line.result))
        for line in grade.lines
    ]
    public = dataclasses.replace(grade, lines=tuple(lines))
    return _templates().get_template("feedback.html").render(assignment=assignment, grade=public)


def class_report(summary: Summary, resemblances: Sequence[Resemblance]) -> Iterator[str]:
    totals = summary.totals
    template = _templates().get_template("report.html")
    return template.generate(
        assignment=summary.assignment,
        summary=summary,
        mean=statistics.fmean(totals) if totals else None,
        median=statistics.median(totals) if totals else None,
        failures=sorted(summary.failures.items(), key=lambda item: (-item[1].count, item[0])),
        resemblances=resemblances,
        pages={standing.student.id: standing.page for standing in summary.standings},
        adjustments=adjustments_path(summary.assignment).name,
    )


def _tone(status: str) -> str:
    return _TONES.get(status, "open")


def _when(moment: datetime, assignment: Assignment) -> str:
    return moment.astimezone(assignment.timezone).strftime("%Y-%m-%d %H:%M:%S %Z")


@functools.cache
def _templates() -> jinja2.Environment:
    environment = page_templates(Path(__file__).parent / "templates")
    environment.filters |= {"points": points, "tone": _tone, "when": _when, "span": describe}
    environment.globals |= {"wording": wording, "time_sources": TIME_SOURCES}
    return environment
