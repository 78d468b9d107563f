"""What judging produces: a Result, its findings, their words and their JSON."""

from judge.result.finding import Finding, Kind, Place, Severity, error, note, warning
from judge.result.result import (
    Counterexample,
    Device,
    Group,
    GroupName,
    GroupStatus,
    Isolation,
    Mismatch,
    Number,
    Result,
    Speed,
)
from judge.result.verdict import Verdict

__all__ = [
    "Counterexample",
    "Device",
    "Finding",
    "Group",
    "GroupName",
    "GroupStatus",
    "Isolation",
    "Kind",
    "Mismatch",
    "Number",
    "Place",
    "Result",
    "Severity",
    "Speed",
    "Verdict",
    "error",
    "note",
    "warning",
]
