"""Everything that decides a result. It holds the source's text, so it can cross a queue."""

import secrets
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from judge.errors import UsageError
from judge.problem.case_spec import CaseSpec
from judge.problem.model import Problem
from judge.toolchain.source import Source


@dataclass(frozen=True)
class ProblemId:
    slug: str
    folder: Path
    digest: str  # a session refuses the request if the folder holds another version

    @classmethod
    def of(cls, problem: Problem) -> "ProblemId":
        return cls(problem.slug, problem.folder.absolute(), problem.digest)


@dataclass(frozen=True)
class Rules:
    speed: bool = True
    libraries: tuple[str, ...] | None = None  # those allowed, in place of the problem's own list
    all_groups: bool = False  # go on after a failure, to decide every test group
    full_size: bool = True  # only `judge verify --quick` leaves out the largest cases
    ranked: bool = False  # time as precisely as a ranking needs, and not only as the tier needs


@dataclass(frozen=True)
class JudgeRequest:
    problem: ProblemId
    source: Source
    seed: int
    device: str = "auto"
    rules: Rules = Rules()
    musa_card: str | None = None  # a MUSA GPU for the simulator to imitate
    first: tuple[CaseSpec, ...] = ()  # cases that failed in earlier attempts, to be tried first

    def __post_init__(self) -> None:
        if self.seed < 0:
            raise UsageError("The seed must not be negative.")

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON values."""
        plain: dict[str, Any] = msgspec.to_builtins(self, enc_hook=str)
        return plain

    @classmethod
    def from_dict(cls, data: Any) -> "JudgeRequest":
        """Raises ValueError if a field is missing or has the wrong type."""
        return msgspec.convert(data, cls, dec_hook=lambda kind, text: kind(text))


def random_seed() -> int:
    """Short enough to type again."""
    return secrets.randbelow(100_000)
