"""The stages, in order: build, static checks, correctness, speed.

Each stage returns a value, and the first failure ends the run. Slow preparation starts early, in
the scope's threads, so that it overlaps the compiler.
"""

import importlib.metadata
import platform
import time
from collections.abc import Callable, Iterator

from judge import __version__
from judge.errors import JudgeError
from judge.grading.caches import Caches
from judge.grading.compile.builds import start_builds, wrong_architecture
from judge.grading.conclusion import conclude
from judge.grading.fallback import with_fallback
from judge.grading.layout import with_either_layout
from judge.grading.request import JudgeRequest
from judge.grading.scope import Scope
from judge.grading.stage import Failure, StageResult
from judge.problem.model import Problem
from judge.result import Result, Verdict
from judge.runner.targets import Targets
from judge.sandbox.isolation import probe_isolation


def run_pipeline(
    request: JudgeRequest,
    problem: Problem,
    choose_targets: Callable[[str], Targets],
    caches: Caches,
    new_scope: Callable[[], Scope],
) -> Result:
    started, isolation = time.monotonic(), probe_isolation()
    environment = {"judge": __version__, "python": platform.python_version()}
    known = StageResult(environment=environment)

    def run_stages(targets: Targets) -> StageResult:
        nonlocal known
        known = StageResult(environment=environment, findings=targets.notes)
        with new_scope() as scope:
            for stage in _stages(request, problem, targets, caches, scope):
                known = known.then(stage)
                if known.failure:
                    break
        return known

    def run_on(targets: Targets) -> StageResult:
        return with_either_layout(problem, targets, run_stages, _progress)

    try:
        known = with_fallback(request.device, problem, choose_targets, run_on)
    except (JudgeError, OSError) as trouble:
        known = known.then(StageResult(Failure.from_error(trouble)))
    return conclude(request, problem, known, isolation, time.monotonic() - started)


def _progress(known: StageResult) -> tuple[Verdict, int]:
    return known.failure.verdict if known.failure else Verdict.ACCEPTED, known.cases


def _stages(
    request: JudgeRequest, problem: Problem, targets: Targets, caches: Caches, scope: Scope
) -> Iterator[StageResult]:
    yield StageResult(device=targets.main.backend.device)
    yield StageResult(wrong_architecture(problem, targets.main.backend))
    yield StageResult(environment=targets.main.versions())
    if targets.main.backend.gpu:
        scope.share_machine()
    builds = start_builds(scope, problem, request.source, targets)

    # Imported only now, so that the compiler does not wait for NumPy.
    from judge.grading.compile.static import check_statically
    from judge.grading.correctness.stage import CorrectnessStage
    from judge.grading.correctness.suite import lease_suite
    from judge.grading.speed.meter import start_meter

    yield StageResult(
        environment={n: importlib.metadata.version(n) for n in ("hypothesis", "numpy")}
    )
    rules = request.rules
    posed = problem if rules.speed else problem.untimed()
    suite = scope.enter_context(lease_suite(caches.suites, caches.large_cases, posed, request.seed))
    correctness = CorrectnessStage(scope, builds, suite, rules, request.first, caches.are_only)
    is_timed = rules.speed and problem.speed
    meter = start_meter(scope, builds, suite, caches, rules.ranked) if is_timed else None

    yield check_statically(builds, rules.libraries, scope.cancel)
    if meter:
        meter.begin()
    yield (correct := correctness.run())
    if meter:
        yield meter.judge(correctness.runner, correct.techniques)
