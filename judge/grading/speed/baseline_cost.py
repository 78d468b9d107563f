"""The modelled cost of a problem's baseline, and the record of it that a handout holds."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec

from judge.errors import JudgeError, UsageError
from judge.files.cache import content_key, leased
from judge.files.text import read_text
from judge.grading.events import OnEvent
from judge.grading.revision import code_digest
from judge.grading.scope import Scope
from judge.grading.speed.counting import Counted, count, counting_bytes, reduced
from judge.grading.stage import Failure
from judge.problem.catalogue import COST_RECORD, baseline
from judge.problem.model import Problem
from judge.problem.reference import Reference
from judge.result import Finding, Kind, warning
from judge.runner.backend import Backend
from judge.runner.backends.simulator import SimulatorBackend
from judge.runner.targets import Target
from judge.toolchain.languages import CUDA, Nvcc
from judge.toolchain.source import Source

FORMAT = 1
_Microseconds = Annotated[float, msgspec.Meta(gt=0)]


@dataclass(frozen=True)
class CostRecord:
    """What takes the place of a baseline that students must not see."""

    format: int
    problem: str  # the digest of the copy that holds this record
    cost_model: str  # the digest of the code that computed it
    microseconds: _Microseconds
    reduced_microseconds: _Microseconds  # counted at the sizes of `reduced`

    @classmethod
    def compute(cls, problem: Problem, copy: Problem, on_event: OnEvent | None) -> "CostRecord":
        """`problem` has the baseline, and `copy` will hold the record."""
        with Scope(on_event) as scope:
            full, smaller = (
                baseline_microseconds(scope, Reference(posed), SimulatorBackend())
                for posed in (problem, reduced(problem))
            )
        return cls(FORMAT, copy.digest, _cost_model_digest(), full, smaller)

    @classmethod
    def read(cls, problem: Problem) -> "CostRecord | Finding":
        """The record in the problem's folder, or a finding that says why it cannot be used."""
        try:
            record = msgspec.json.decode(read_text(problem.folder / COST_RECORD), type=cls)
        except (UsageError, msgspec.MsgspecError):
            return warning(Kind.SPEED_NOT_JUDGED, "record_damaged", file=COST_RECORD)
        if (record.format, record.cost_model) != (FORMAT, _cost_model_digest()):
            return warning(Kind.SPEED_NOT_JUDGED, "record_of_other_judge")
        if record.problem != problem.digest:
            return warning(Kind.SPEED_NOT_JUDGED, "record_of_other_problem")
        return record

    def to_json(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self)) + b"\n"


def _cost_model_digest() -> str:
    return code_digest(parts=("sim", "grading/speed"))


def baseline_microseconds(scope: Scope, reference: Reference, simulator: Backend) -> float:
    """It is computed once for each problem, compiler and version of the simulator."""
    problem, compiler = reference.problem, simulator.compiler
    assert problem.speed is not None and isinstance(compiler, Nvcc)
    source = Source.load(baseline(problem))

    def fill(draft: Path) -> None:
        counted = count_source(scope, reference, simulator, source)
        if counted.cut_short:
            raise JudgeError(f"The modelled sizes of {problem.slug} are too large to simulate.")
        (draft / "microseconds").write_text(repr(counted.cost.microseconds))

    sizes, imitated = json.dumps(dict(problem.speed.modelled)), repr(simulator.capabilities.musa)
    tools = compiler.toolkit.identity, imitated, code_digest()
    key = content_key([problem.digest, sizes, source.digest, *tools])
    lease = leased("costs", key, fill)
    return float((lease.folder / "microseconds").read_text())


def count_source(scope: Scope, reference: Reference, simulator: Backend, source: Source) -> Counted:
    """For a CUDA file that is known to be right."""
    problem = reference.problem
    opening = scope.runner(simulator, problem, counting_bytes(problem))
    program = scope.build(Target(CUDA, simulator), source).result()
    if not program.build.succeeded:
        raise JudgeError(f"{source.main}, a solution of {problem.slug}, does not compile.")
    counted = count(reference, opening.result(), program)
    opening.result().close()
    if isinstance(counted, Failure):
        raise JudgeError(
            f"{source.main} fails at the modelled sizes of {problem.slug}: "
            f"{counted.findings[0].message}"
        )
    return counted
