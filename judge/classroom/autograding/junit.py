"""JUnit XML that fits the strictest schema in use, Jenkins's junit-10.xsd."""

from collections.abc import Sequence
from xml.etree import ElementTree

from judge.classroom.autograding.scorecard import Row, Scorecard, is_undecided
from judge.classroom.marking import Mark
from judge.report.wording import printable


def junit_xml(scorecard: Scorecard) -> str:
    """A suite for each task and a case for each part. An undecided part is an error."""
    root = ElementTree.Element("testsuites", _counts(scorecard.rows))
    root.set("name", printable(scorecard.assignment.title))
    root.extend(_suite(scorecard, mark) for mark in scorecard.marks)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _suite(scorecard: Scorecard, mark: Mark) -> ElementTree.Element:
    rows, slug = scorecard.rows_of(mark), mark.task.slug
    seconds = f"{mark.result.seconds if mark.result else 0:.3f}"
    suite = ElementTree.Element("testsuite", _counts(rows), name=slug, time=seconds)
    facts = {
        "status": mark.status,
        **({} if is_undecided(mark) else {"score": mark.points or 0}),
        "max_score": mark.task.points,
        "problem_hash": mark.task.problem.digest,
    }
    properties = ElementTree.SubElement(suite, "properties")
    for name, value in facts.items():
        ElementTree.SubElement(properties, "property", name=name, value=str(value))
    for row in rows:
        case = ElementTree.SubElement(suite, "testcase", name=row.name, classname=slug)
        if not row.passed:
            tag = "failure" if row.status else "error"
            attributes = {"type": mark.status, "message": scorecard.heading(mark)}
            ElementTree.SubElement(case, tag, attributes).text = row.detail
        elif row.detail:
            ElementTree.SubElement(case, "system-out").text = row.detail
    return suite


def _counts(rows: Sequence[Row]) -> dict[str, str]:
    errors = sum(row.status is None for row in rows)
    failures = sum(not row.passed for row in rows) - errors
    return {"tests": str(len(rows)), "failures": str(failures), "errors": str(errors)}
