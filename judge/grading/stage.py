"""What a stage of the pipeline returns."""

import dataclasses
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from judge.result import Counterexample, Device, Finding, Group, Kind, Place, Speed, Verdict, error
from judge.toolchain.build import Build
from judge.toolchain.source import Source
from judge.toolchain.symbols import source_lines


@dataclass(frozen=True)
class Failure:
    """A reason not to accept a submission. Its first finding is the main one."""

    verdict: Verdict
    findings: tuple[Finding, ...]
    counterexample: Counterexample | None = None

    @classmethod
    def of(cls, verdict: Verdict, *findings: Finding) -> "Failure":
        return cls(verdict, findings)

    @classmethod
    def from_error(cls, trouble: Exception) -> "Failure":
        return cls.of(Verdict.JUDGE_ERROR, error(Kind.JUDGE_ERROR, "text", text=str(trouble)))

    @property
    def kind(self) -> str:
        return self.findings[0].kind

    def adding(self, *findings: Finding) -> "Failure":
        return dataclasses.replace(self, findings=(*self.findings, *findings))


@dataclass(frozen=True)
class StageResult:
    """A stage sets only the fields that it has learned something about."""

    failure: Failure | None = None
    findings: tuple[Finding, ...] = ()  # warnings and notes
    device: Device | None = None
    environment: Mapping[str, str] = field(default_factory=dict)
    cases: int = 0
    checks: tuple[str, ...] = ()
    groups: tuple[Group, ...] = ()
    worst_error: float | None = None
    techniques: frozenset[str] | None = None  # that the kernels used; None if that is not known
    speed: Speed | None = None

    def then(self, later: "StageResult") -> "StageResult":
        return StageResult(
            failure=self.failure or later.failure,
            findings=self.findings + later.findings,
            device=later.device or self.device,
            environment={**self.environment, **later.environment},
            cases=self.cases + later.cases,
            checks=self.checks + later.checks,
            groups=later.groups or self.groups,
            worst_error=self.worst_error if later.worst_error is None else later.worst_error,
            techniques=self.techniques if later.techniques is None else later.techniques,
            speed=later.speed or self.speed,
        )


def placed(finding: Finding, source: Source) -> Finding:
    """Replace the names under which files were compiled by the learner's own, and quote lines."""

    def resolve(name: str | None, line: int | None) -> tuple[str | None, int | None, str | None]:
        staged = os.path.normpath(name or "")
        if staged not in source.origins:
            return None, None, None
        code = source.line(staged, line or 0)
        return str(source.origins[staged]), line or None, code and code.strip()[:200]

    file, line, code = resolve(finding.file, finding.line)
    other_file, other_line, other_code = resolve(finding.other_file, finding.other_line)
    return dataclasses.replace(
        finding,
        file=file,
        line=line,
        code=code,
        other_file=other_file,
        other_line=other_line,
        other_code=other_code,
    )


def host_place(build: Build, frames: Sequence[int]) -> Place:
    """The first of these offsets into the host code that is in the user's own files."""
    places = (
        Place(os.path.relpath(file, build.source_root), line)
        for file, line in source_lines(build.library, frames)
    )
    return next((at for at in places if at.file in build.source.texts and at.line), Place())
