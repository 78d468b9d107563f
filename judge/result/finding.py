"""One thing that the judge found: a kind, a variant of it, and parameters.

Code never writes a finding's words and never reads them. They come from `wording/`.
"""

import enum
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from judge.result import wording


class Severity(enum.StrEnum):
    ERROR = enum.auto()
    WARNING = enum.auto()
    NOTE = enum.auto()


class Kind(enum.StrEnum):
    # Before anything runs.
    COMPILER = enum.auto()
    SIGNATURE = enum.auto()
    UNDEFINED_SYMBOL = enum.auto()
    LIBRARY = enum.auto()
    UNTOUCHED_STARTER = enum.auto()

    # The judge cannot decide.
    UNSUPPORTED = enum.auto()
    NEEDS_GPU = "needs_card"
    TOO_HEAVY = enum.auto()
    JUDGE_ERROR = enum.auto()

    # Kernels, as the simulator sees them.
    OUT_OF_BOUNDS = enum.auto()
    MISALIGNED = enum.auto()
    USE_AFTER_FREE = enum.auto()
    HOST_POINTER = enum.auto()
    BAD_FREE = enum.auto()
    UNINITIALIZED = enum.auto()
    RACE = enum.auto()
    WARP_HAZARD = enum.auto()
    SAME_VALUE_WRITE = enum.auto()
    BARRIER_DIVERGENCE = enum.auto()
    BAD_MASK = enum.auto()
    ASSERTION = enum.auto()
    TRAP = enum.auto()
    STACK_OVERFLOW = enum.auto()
    DEADLOCK = enum.auto()
    BUDGET = enum.auto()
    WRONG_DEVICE = enum.auto()
    COLLECTIVE = enum.auto()

    # Host code and the runtime.
    CRASH = enum.auto()
    EXIT = enum.auto()
    EXCEPTION = enum.auto()
    TIME_LIMIT = enum.auto()
    MEMORY_LIMIT = enum.auto()
    OUTPUT_LIMIT = enum.auto()
    TASK_LIMIT = enum.auto()
    DISK_LIMIT = enum.auto()
    DEVICE_POINTER = enum.auto()
    DEVICE_FAULT = enum.auto()
    FAILED_CALL = enum.auto()
    FAILED_LAUNCH = enum.auto()
    UNAWAITED = enum.auto()
    LATE_WORK = enum.auto()
    LEAK = enum.auto()
    PROGRAM = enum.auto()

    # Harnesses.
    RESOURCE = enum.auto()
    UNORDERED = enum.auto()
    CALLER_FAILED = enum.auto()
    RUNTIME_RULE = enum.auto()
    INJECTED_FAILURE = enum.auto()

    # Answers.
    WRONG_VALUE = enum.auto()
    WRONG_RESULT = enum.auto()
    WRONG_WHEN_TIMED = enum.auto()
    INPUT_MODIFIED = enum.auto()
    HOST_COMPUTED = enum.auto()
    NO_KERNEL = enum.auto()
    TECHNIQUE = enum.auto()
    COUNT = enum.auto()
    CAUSE = enum.auto()
    NOT_REPEATABLE = enum.auto()
    EARLIER_CASE = enum.auto()
    BEYOND_UNTIMED = enum.auto()

    # What was not checked.
    NOT_REACHED = enum.auto()
    CHECKS_SKIPPED = enum.auto()
    GPU_NOT_USED = enum.auto()

    # Speed.
    TOO_SLOW = enum.auto()
    SLOW_CAUSE = enum.auto()
    SPEED_NOT_JUDGED = enum.auto()
    NOT_MODELLED = enum.auto()
    CUT_SHORT = enum.auto()
    UNCALIBRATED = enum.auto()
    OLD_CALIBRATION = enum.auto()
    ADVISORY_SPEED = enum.auto()
    UNTIMED = enum.auto()

    # Moving between CUDA and MUSA.
    MUSA_NOT_RUN = enum.auto()
    MCC_NOT_RUN = enum.auto()
    PORTED = enum.auto()
    CUDA_NAME = enum.auto()
    SHARED_MEMORY = enum.auto()
    INLINE_PTX = enum.auto()
    ARCH_GUARD = enum.auto()
    WARP_SIZE = enum.auto()
    DRIVER_API = enum.auto()
    SDK_VERSION = enum.auto()
    BUILT_IN = enum.auto()


class Place(NamedTuple):
    file: str | None = None
    line: int | None = None


NOWHERE = Place()


@dataclass(frozen=True)
class Finding:
    kind: str  # a Kind; a result from a later version may hold others
    severity: Severity
    message: str
    advice: str | None = None
    file: str | None = None
    line: int | None = None
    code: str | None = None  # the text of that line
    other_file: str | None = None  # the second access of a race
    other_line: int | None = None
    other_code: str | None = None
    variant: str = ""  # with the kind, it selects the words
    parameters: Mapping[str, Any] = field(default_factory=dict, hash=False)

    @classmethod
    def of(
        cls,
        severity: Severity,
        kind: Kind,
        variant: str,
        parameters: Mapping[str, Any],
        at: Place = NOWHERE,
        other: Place = NOWHERE,
    ) -> "Finding":
        """`parameters` must be plain JSON values. Raises WordingError if they do not fit."""
        message, advice = wording.word(f"{kind}.{variant}", parameters)
        return cls(
            kind, severity, message, advice, *at, None, *other, None, variant, dict(parameters)
        )

    @property
    def phrase(self) -> wording.Phrase:
        """This finding's message, as a parameter of another finding."""
        return wording.phrase(f"{self.kind}.{self.variant}", **self.parameters)


def error(kind: Kind, variant: str, /, at: Place = NOWHERE, **parameters: Any) -> Finding:
    return Finding.of(Severity.ERROR, kind, variant, parameters, at)


def warning(kind: Kind, variant: str, /, at: Place = NOWHERE, **parameters: Any) -> Finding:
    return Finding.of(Severity.WARNING, kind, variant, parameters, at)


def note(kind: Kind, variant: str, /, at: Place = NOWHERE, **parameters: Any) -> Finding:
    return Finding.of(Severity.NOTE, kind, variant, parameters, at)
