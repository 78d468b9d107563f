"""One case, run so that the learner can look at it. It is not graded."""

import threading
from dataclasses import dataclass, replace

import numpy as np

from judge.grading.compile.builds import start_builds, wrong_architecture
from judge.grading.compile.checks import check_build, missing_symbol
from judge.grading.correctness.budget import LIMITS
from judge.grading.correctness.inspection import Inspection, inspect
from judge.grading.events import OnEvent
from judge.grading.fallback import check_gpu_is_new_enough, with_fallback
from judge.grading.layout import with_either_layout
from judge.grading.scope import Scope
from judge.grading.stage import placed
from judge.problem.case import Case
from judge.problem.model import LIBRARIES, Array
from judge.problem.patterns import Values
from judge.problem.tolerance import compare
from judge.result import Finding, Verdict
from judge.runner.backend import Engine
from judge.runner.runner import MissingSymbolError, Outcome
from judge.runner.targets import Targets, choose_targets
from judge.sim.protocol import SimOptions
from judge.sim.trace import Trace, TraceBounds
from judge.toolchain.languages import language_of
from judge.toolchain.source import Source


@dataclass(frozen=True)
class CaseRun:
    case: Case
    file: str
    device: str
    verdict: Verdict  # on this case alone
    findings: tuple[Finding, ...]
    outputs: dict[str, Values]  # flat; empty if the call did not finish
    printed: str
    trace: Trace | None = None  # if one was asked for, and the simulator got to the end of the call

    def wrong(self, array: Array) -> Values:
        """For each element of an output, whether it is wrong."""
        marks = np.zeros(self.outputs[array.name].size, bool)
        if array.name not in self.case.reference.checked:  # those have more than one right answer
            marks[compare(self.case.expected[array.name], self.outputs[array.name]).wrong] = True
        return marks


def run_once(
    case: Case,
    source: Source,
    device: str,
    on_event: OnEvent | None = None,
    cancel: threading.Event | None = None,
    *,
    trace: TraceBounds | None = None,
) -> CaseRun:
    def run(targets: Targets) -> CaseRun:
        targets.main.versions()  # a missing compiler or extra is an error, and not a verdict
        with Scope(on_event, cancel) as scope:
            return _shown(scope, case, source, replace(targets, checker=None), trace)

    def run_on(targets: Targets) -> CaseRun:
        return with_either_layout(case.problem, targets, run, lambda shown: (shown.verdict, 0))

    return with_fallback(
        device, case.problem, lambda name: choose_targets(name, language_of(source)), run_on
    )


def _shown(
    scope: Scope, case: Case, source: Source, targets: Targets, trace: TraceBounds | None
) -> CaseRun:
    outcome, inspection = _run(scope, case, source, targets, trace)
    names = (array.name for array in case.problem.outputs if outcome.arrays)
    outputs = {name: outcome.arrays[name].copy() for name in names}
    failure = inspection.failure
    findings = (*(failure.findings if failure else ()), *inspection.warnings, *targets.notes)
    return CaseRun(
        case,
        str(source.path),
        targets.main.backend.device.name,
        failure.verdict if failure else Verdict.ACCEPTED,
        tuple(placed(finding, source) for finding in findings),
        outputs,
        outcome.printed,
        outcome.simulated.trace,
    )


def _run(
    scope: Scope, case: Case, source: Source, targets: Targets, trace: TraceBounds | None
) -> tuple[Outcome, Inspection]:
    problem, backend = case.problem, targets.main.backend
    if failure := wrong_architecture(problem, backend):
        return Outcome(), Inspection(failure)
    builds = start_builds(scope, problem, source, targets)
    opening = scope.runner(backend, problem, problem.bytes(case.sizes), builds.linkage)
    program = builds.main.result()
    check_gpu_is_new_enough(targets, program.build)
    if failure := check_build(program.build, problem, LIBRARIES):
        return Outcome(), Inspection(failure)
    try:
        options = SimOptions(budget=LIMITS[Engine.SIMULATOR].case, trace=trace)
        outcome = opening.result().run(program, case, options)
    except MissingSymbolError as missing:
        failure = missing_symbol(str(missing), program.build, backend.device.name)
        return Outcome(), Inspection(failure)
    return outcome, inspect(case, outcome, program.build, on_gpu=backend.gpu is not None)
