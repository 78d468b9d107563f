"""The HTML pages. Each is a single file that runs no script and fetches nothing."""

import functools
import statistics
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import jinja2

from judge.classroom.exports.feedback import TIME_SOURCES, Feedback, when
from judge.classroom.exports.similarity import Resemblance
from judge.classroom.exports.summary import Run, Summary
from judge.classroom.scoring.adjustments import adjustments_path
from judge.classroom.scoring.records import Standing
from judge.classroom.scoring.values import points_text
from judge.report import wording
from judge.report.html import page_templates
from judge.result import GroupStatus, Verdict

_TONES = {verdict.value: "bad" for verdict in Verdict if verdict.decided}
_TONES |= {Verdict.ACCEPTED: "good", Verdict.TOO_SLOW: "fair"}
_TONES |= {GroupStatus.PASSED: "good", GroupStatus.FAILED: "bad", GroupStatus.NOT_RUN: "faint"}


def feedback_page(feedback: Feedback) -> str:
    return _templates().get_template("feedback.html").render(feedback=feedback)


def class_report(
    run: Run, summary: Summary, resemblances: Sequence[Resemblance], sections: Mapping[str, str]
) -> Iterator[str]:
    """`summary` is of the class or of one section. `sections` has the page of each section."""
    totals, shown = summary.totals, {row.person.id for row in summary.rows}
    template = _templates().get_template("report.html")
    return template.generate(
        assignment=summary.assignment,
        summary=summary,
        notices=[] if summary.section else run.notices,
        changes=[
            c for c in run.changes if c.before and (c.student in shown or not summary.section)
        ],
        mean=statistics.fmean(totals) if totals else None,
        median=statistics.median(totals) if totals else None,
        failures=sorted(summary.failures.items(), key=lambda item: (-item[1].count, item[0])),
        resemblances=[found.among(shown) if summary.section else found for found in resemblances],
        people={row.person.id: row.person for row in run.summary.rows},
        sections=sections,
        root="../" if summary.section else "",
        adjustments=adjustments_path(summary.assignment).name,
    )


def _tone(status: str) -> str:
    return _TONES.get(status, "open")


@functools.cache
def _templates() -> jinja2.Environment:
    environment = page_templates(Path(__file__).parent / "templates")
    environment.filters |= {"points": points_text, "tone": _tone, "when": when}
    environment.globals |= {"wording": wording, "time_sources": TIME_SOURCES, "Standing": Standing}
    return environment
