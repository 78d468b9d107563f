"""One case, run to be looked at and not to be graded."""

from dataclasses import dataclass

from judge.grading.compilation import check_build, missing_symbol
from judge.grading.equipment import equip
from judge.grading.failure import Failure, placed
from judge.grading.inspection import inspect
from judge.grading.ration import CASE_BUDGET
from judge.grading.workshop import Progress, Workshop
from judge.problem.case import Case
from judge.problem.patterns import Values
from judge.result import Finding, Verdict
from judge.runner.runner import MissingSymbolError, Simulate
from judge.runner.targets import Target
from judge.toolchain.source import Source


@dataclass(frozen=True)
class Showing:
    case: Case
    file: str
    device: str
    verdict: Verdict  # on this case alone
    findings: tuple[Finding, ...]
    outputs: dict[str, Values]  # flat; empty if the call did not finish
    printed: str


def run_once(
    case: Case, source: Source, target: Target, progress: Progress | None = None
) -> Showing:
    problem, outputs, printed = case.problem, {}, ""
    warnings: tuple[Finding, ...] = ()
    target.versions()
    target, source = equip(problem, target, source)
    with Workshop(progress, watched=problem.is_watched) as workshop:
        workshop.progress(f"Compiling {source.path.name}")
        opening = workshop.runner(target, problem.bytes(case.sizes))
        program = workshop.build(target, source).result()
        failure: Failure | None = check_build(program.build, problem, problem.libraries)
        try:
            if failure is None:
                outcome = opening.result().run(program, case, Simulate(budget=CASE_BUDGET))
                inspection = inspect(case, outcome, program.build, on_gpu=target.gpu is not None)
                failure, warnings, printed = (
                    inspection.failure,
                    inspection.warnings,
                    outcome.printed,
                )
                names = (array.name for array in problem.outputs if outcome.arrays)
                outputs = {name: outcome.arrays[name].copy() for name in names}
        except MissingSymbolError as error:
            failure = missing_symbol(str(error), target.name)
    findings = (*(failure.findings if failure else ()), *warnings)
    return Showing(
        case,
        str(source.path),
        target.name,
        failure.verdict if failure else Verdict.ACCEPTED,
        tuple(placed(finding, source) for finding in findings),
        outputs,
        printed,
    )
