"""A reason not to accept a submission, and placing findings in the learner's files."""

import dataclasses
import os
from dataclasses import dataclass

from judge.result import Counterexample, Finding, Verdict
from judge.toolchain.source import Source


@dataclass(frozen=True)
class Failure:
    verdict: Verdict
    findings: tuple[Finding, ...]
    counterexample: Counterexample | None = None

    @classmethod
    def of(cls, verdict: Verdict, kind: str, message: str, advice: str | None = None) -> "Failure":
        return cls(verdict, (Finding(kind, "error", message, advice),))

    def adding(self, *findings: Finding) -> "Failure":
        return dataclasses.replace(self, findings=(*self.findings, *findings))


def out_of_budget(failure: Failure | None) -> bool:
    return failure is not None and failure.findings[0].kind == "budget"


def sentence(text: str) -> str:
    return text if text.endswith((".", "?", "!")) else f"{text}."


def ratio_words(ratio: float) -> str:
    return f"{ratio:.3g}" if ratio < 999 else f"{ratio:,.0f}"


def placed(finding: Finding, source: Source) -> Finding:
    """Swap staged file names for the learner's own, and quote the lines."""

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
