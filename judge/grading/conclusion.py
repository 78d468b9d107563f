"""Making the Result out of what the stages returned."""

import re

from judge.grading.compile.musa import in_musa_names
from judge.grading.request import JudgeRequest
from judge.grading.stage import Failure, StageResult, placed
from judge.problem.catalogue import points
from judge.problem.model import Problem
from judge.problem.solution_files import is_starter_text
from judge.result import (
    Device,
    Finding,
    Group,
    GroupName,
    GroupStatus,
    Isolation,
    Kind,
    Result,
    Severity,
    Verdict,
    note,
)
from judge.toolchain.source import Source

_NOT_RUN = tuple(Group(name, GroupStatus.NOT_RUN) for name in GroupName)
_UNCHECKED = (Kind.NOT_REACHED, Kind.CHECKS_SKIPPED)
# A starter that fails in one of these ways is there to be debugged or improved. Its report matters.
_TO_STUDY = (
    *(Verdict.RACE, Verdict.MEMORY_ERROR, Verdict.TOO_SLOW),
    *(Kind.COUNT, Kind.BAD_MASK, Kind.BARRIER_DIVERGENCE, Kind.DEADLOCK),
)


def conclude(
    request: JudgeRequest,
    problem: Problem,
    known: StageResult,
    isolation: Isolation,
    seconds: float,
) -> Result:
    failure, source = known.failure, request.source
    others = sorted(known.findings, key=lambda finding: finding.severity != Severity.WARNING)
    findings = [*(failure.findings if failure else ()), *others]
    decided = failure if failure and failure.verdict.decided else None
    if decided:
        findings += [*_beyond_untimed(problem, decided), *_how_to_begin(problem, source, decided)]
    if source.language == "musa":
        findings = [*map(in_musa_names, findings)]
    verdict = failure.verdict if failure else Verdict.ACCEPTED
    correct = verdict in (Verdict.ACCEPTED, Verdict.TOO_SLOW)
    return Result(
        problem=problem.slug,
        verdict=verdict,
        max_score=points(problem),
        seed=request.seed,
        file=str(source.path),
        device=known.device or Device(request.device),
        cases=known.cases,
        findings=tuple(placed(finding, source) for finding in findings),
        counterexample=decided.counterexample if decided else None,
        speed=known.speed if correct else None,
        checks=tuple(map(str, known.checks)),
        worst_error=known.worst_error,
        problem_hash=problem.digest,
        source_hash=source.digest,
        environment=known.environment,
        isolation=isolation,
        seconds=round(seconds, 3),
        groups=_groups(known.groups, verdict),
        unchecked=tuple(f.message for f in findings if correct and f.kind in _UNCHECKED),
    )


def _groups(groups: tuple[Group, ...], verdict: Verdict) -> tuple[Group, ...]:
    """A file that breaks a rule passes no group, and a failure while timing fails one."""
    if not groups or verdict is Verdict.RULE_VIOLATION:
        return _NOT_RUN
    all_passed = all(group.status is GroupStatus.PASSED for group in groups)
    if not all_passed or not verdict.decided or verdict in (Verdict.ACCEPTED, Verdict.TOO_SLOW):
        return groups
    unsafe = verdict in (Verdict.RACE, Verdict.MEMORY_ERROR)
    failed = GroupName.SAFETY if unsafe else GroupName.FULL_SIZE
    return tuple(Group(failed, GroupStatus.FAILED) if g.name == failed else g for g in groups)


def _beyond_untimed(problem: Problem, failure: Failure) -> list[Finding]:
    if (example := failure.counterexample) is None:
        return []
    passed = (limit.text for limit in problem.untimed_constraints if not limit(example.sizes))
    limits = [re.sub(r"(?<=\d)_(?=\d)", ",", text) for text in passed]
    return [note(Kind.BEYOND_UNTIMED, "limits", limits=limits)] if limits else []


def _how_to_begin(problem: Problem, source: Source, failure: Failure) -> list[Finding]:
    if failure.verdict in _TO_STUDY or failure.kind in _TO_STUDY:
        return []
    if not is_starter_text(problem, source.texts[source.main]):
        return []
    if source.path.stem == "solution":
        return [note(Kind.UNTOUCHED_STARTER, "copy", slug=problem.slug, file=source.path.name)]
    return [note(Kind.UNTOUCHED_STARTER, "original", slug=problem.slug)]
