"""What an examination has established."""

from dataclasses import dataclass, field

from judge.grading.failure import Failure
from judge.result import Finding, Speed


@dataclass
class Evidence:
    """What is known so far. It outlasts an error that ends the examination early."""

    failure: Failure | None = None
    findings: list[Finding] = field(default_factory=list)
    cases: int = 0
    checks: list[str] = field(default_factory=list)
    worst_error: float | None = None
    speed: Speed | None = None
