"""The record of one judging. docs/result-format.md describes its JSON."""

import dataclasses
import enum
import json
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from judge.errors import UsageError
from judge.result.finding import Finding, Severity
from judge.result.verdict import Verdict

SCHEMA = 1
_NO_DEVICE = "no device"

Number = float | int


@dataclass(frozen=True)
class Mismatch:
    """The first wrong element of one output. Small outputs are also kept whole, flattened."""

    output: str
    shape: tuple[int, ...]
    index: tuple[int, ...]
    expected: Number
    got: Number
    written: bool  # False if the element still holds its poison
    error: float  # as a multiple of the bound; infinite where the answer is exact
    wrong_count: int
    wrong: tuple[int, ...]  # the first flat indices
    all_expected: tuple[Number, ...] | None
    all_got: tuple[Number, ...] | None


@dataclass(frozen=True)
class Counterexample:
    sizes: Mapping[str, int]
    scalars: Mapping[str, Number]
    inputs: Mapping[str, tuple[Number, ...] | None]  # flattened; None if too long to keep
    shapes: Mapping[str, tuple[int, ...]]
    pattern: str  # these three rebuild the case, however long
    case_seed: int
    plants: tuple[tuple[int, int, int], ...]
    mismatch: Mismatch | None
    printed: str


@dataclass(frozen=True)
class Speed:
    ratio: float  # the submission's time over the baseline's
    tier: str | None  # None if it missed the pass mark
    modelled: bool
    microseconds: float
    baseline_microseconds: float
    thresholds: Mapping[str, float]  # by tier, the pass mark first
    sizes: Mapping[str, int]
    samples: int
    calibrated: bool  # whether the thresholds were measured on this kind of GPU

    def __post_init__(self) -> None:
        # A faster tier has a lower ratio. JSON tools and databases may reorder an object's keys.
        ordered = dict(sorted(self.thresholds.items(), key=lambda tier: -tier[1]))
        object.__setattr__(self, "thresholds", ordered)


@dataclass(frozen=True)
class Device:
    kind: str
    name: str = _NO_DEVICE

    @property
    def was_found(self) -> bool:
        return self.name != _NO_DEVICE


@dataclass(frozen=True)
class Isolation:
    """How much of the sandbox the compiler and the worker got."""

    level: str  # full, partial, none, or off if it was switched off
    landlock: int = 0  # the version of its ABI; 0 if it is not used
    seccomp: bool = False

    @property
    def complete(self) -> bool:
        return self.level == "full"


class GroupName(enum.StrEnum):
    EXAMPLE = "example"
    SMALL = "small"
    UNEVEN = "uneven"
    SPECIAL = "special"
    FULL_SIZE = "full_size"
    SAFETY = "safety"


class GroupStatus(enum.StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    NOT_RUN = "not_run"


@dataclass(frozen=True)
class Group:
    """A named part of the test suite, for partial credit."""

    name: str  # a GroupName; a later version may add others
    status: GroupStatus


@dataclass(frozen=True)
class Result:
    problem: str
    verdict: Verdict
    max_score: int
    seed: int
    file: str
    device: Device
    cases: int = 0
    findings: tuple[Finding, ...] = ()
    counterexample: Counterexample | None = None
    speed: Speed | None = None
    checks: tuple[str, ...] = ()  # which ran to the end
    worst_error: float | None = None  # over the passing cases, as a multiple of the bound
    problem_hash: str = ""
    source_hash: str = ""
    environment: Mapping[str, str] = field(default_factory=dict)
    isolation: Isolation | None = None  # of the compiler and the worker
    seconds: float = 0.0
    groups: tuple[Group, ...] = ()
    unchecked: tuple[str, ...] = ()  # what could not be checked in a correct submission

    def __post_init__(self) -> None:
        correct = self.verdict in (Verdict.ACCEPTED, Verdict.TOO_SLOW)
        failed = any(finding.severity == Severity.ERROR for finding in self.findings)
        if failed == (self.verdict is Verdict.ACCEPTED):
            raise ValueError("a result has an error among its findings unless it is accepted")
        if self.counterexample if correct else self.speed:
            raise ValueError("only a correct submission has a speed, and it has no counterexample")
        missed = self.speed is not None and self.speed.tier is None
        if missed != (self.verdict is Verdict.TOO_SLOW):
            raise ValueError("a submission is too slow exactly when its speed reaches no tier")

    @property
    def schema(self) -> int:
        return SCHEMA

    @property
    def score(self) -> int:
        return self.max_score if self.verdict is Verdict.ACCEPTED else 0

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON values. Those that JSON lacks become "nan", "inf" and "-inf"."""
        fields = _plain(dataclasses.asdict(self))
        head = {name: fields.pop(name) for name in ("problem", "verdict")}
        return {"schema": SCHEMA, **head, "score": self.score, **fields}

    def to_json(self) -> str:
        return json.dumps(self.to_dict(), allow_nan=False)

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> "Result":
        """Raises ValueError if a field is missing or has the wrong type."""
        if data.get("schema") != SCHEMA:
            raise UsageError(f"This judge reads results of schema {SCHEMA}; upgrade it.")
        import msgspec  # only here, because a build must not wait for the import

        # Not strict, so that "nan" and "inf" become numbers again.
        return msgspec.convert(data, cls, strict=False)


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return [_plain(item) for item in value]
    if isinstance(value, enum.Enum) or (isinstance(value, float) and not math.isfinite(value)):
        return str(value)
    return value
