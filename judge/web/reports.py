"""What a finished task sends to its page: HTML, and the data that the page's script needs."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from judge.grading.single import CaseRun
from judge.learning.editing import source_language
from judge.learning.tracing import BOUNDS, TracedRun, can_trace
from judge.learning.walkthrough import Comparison
from judge.problem.model import Problem
from judge.profiling.assembly import Listing
from judge.profiling.profile import Profile
from judge.report.profile_page import profile_page
from judge.report.terminal import distinct
from judge.result import Finding, Verdict
from judge.translation.findings import translated
from judge.web.desk import Desk, Judged, Report
from judge.web.display.scene import scene
from judge.web.responses import fragment, url

PROFILE_PAGE = "profile_page"  # its key in a report


def report(problem: Problem, task: str, value: object) -> Report:
    match value:
        case CaseRun() as run:
            viewable = not run.file.endswith(".py") and can_trace(problem, run.case.sizes)
            html = fragment("parts/run.html", problem=problem, run=run, viewable=viewable)
            return {"html": html, "marks": list(marks(run.findings, problem.folder))}
        case TracedRun() as traced:
            html = fragment("parts/trace.html", problem=problem, traced=traced, bounds=BOUNDS)
            return {"html": html, "scene": scene(traced)}
        case Profile() as profile:
            address = url("profile_report", problem.slug, task)
            html = fragment("parts/profile.html", profile=profile, address=address)
            return {"html": html, PROFILE_PAGE: None if profile.verdict else profile_page(profile)}
        case Comparison() as compared:
            return {"html": fragment("parts/comparison.html", compared=compared)}
        case Listing() as listing:
            return {"html": fragment("parts/listing.html", listing=listing)}
    raise TypeError(f"no page shows a {type(value)}")


def verdict_report(desk: Desk, problem: Problem, judged: Judged) -> Report:
    result, source = judged.result, judged.source
    solved = result.verdict is Verdict.ACCEPTED and judged.submitted
    language, example = source and source_language(source), result.counterexample
    drawn = example and not result.file.endswith(".py") and can_trace(problem, example.sizes)
    html = fragment(
        "parts/verdict.html",
        problem=problem,
        judged=judged,
        viewable=bool(drawn and judged.number),
        following=desk.following() if solved else None,
        explained=solved and desk.explained(problem) is not None,
        warnings=desk.warnings,
    )
    return {
        "html": html,
        "marks": list(marks(result.findings, problem.folder)),
        "language": language,
        "text": source and source.texts[source.main],
    }


def marks(findings: Sequence[Finding], problem: Path | str = "") -> Iterator[dict[str, Any]]:
    """For the editor. A race is marked at both of its lines."""
    for finding in (translated(each, problem) for each in distinct(findings)):
        places = [(finding.file, finding.line), (finding.other_file, finding.other_line)]
        message = "\n".join(filter(None, [finding.message, finding.advice]))
        for file, line in dict.fromkeys(places):
            if line:
                yield {"file": file, "line": line, "severity": finding.severity, "message": message}
