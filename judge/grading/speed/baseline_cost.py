"""The modelled cost of a problem's baseline."""

import json
from pathlib import Path

from judge.errors import JudgeError
from judge.files.cache import content_key, leased
from judge.grading.revision import code_digest
from judge.grading.scope import Scope
from judge.grading.speed.counting import Counted, count
from judge.grading.stage import Failure
from judge.problem.catalogue import baseline
from judge.problem.reference import Reference
from judge.runner.backend import Backend
from judge.runner.targets import Target
from judge.toolchain.languages import CUDA, Nvcc
from judge.toolchain.source import Source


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
    assert problem.speed is not None
    opening = scope.runner(simulator, problem, problem.bytes(problem.speed.modelled))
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
