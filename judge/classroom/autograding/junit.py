"""JUnit XML, within the strictest schema in use: Jenkins's junit-10.xsd."""

from collections.abc import Sequence
from xml.etree import ElementTree

from judge.classroom.autograding.scorecard import Row, Scorecard, is_undecided
from judge.classroom.marking import Mark
from judge.report.wording import printable


def junit_xml(gpu: Scorecard) -> str:
    """A suite for each task and a case for each part. An undecided part is an error."""
    root = ElementTree.Element("testsuites", _counts(gpu.rows))
    root.set("name", printable(gpu.assignment.title))
    root.extend(_suite(gpu, mark) for mark in gpu.marks)
    ElementTree.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n'


def _suite(gpu: Scorecard, mark: Mark) -> ElementTree.Element:
    rows, slug = gpu.rows_of(mark), mark.task.slug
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
        case = ElementTree.SubElement(suite, "testcase", name=row.part.name, classname=slug)
        if not row.passed:
            tag = "failure" if row.state == "failed" else "error"
            told = {"type": mark.status, "message": gpu.heading(mark)}
            ElementTree.SubElement(case, tag, told).text = row.detail
        elif row.detail:
            ElementTree.SubElement(case, "system-out").text = row.detail
    return suite


def _counts(rows: Sequence[Row]) -> dict[str, str]:
    states = [row.state for row in rows]
    failures, errors = states.count("failed"), states.count("undecided")
    return {"tests": str(len(rows)), "failures": str(failures), "errors": str(errors)}
