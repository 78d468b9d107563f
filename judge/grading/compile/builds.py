"""From a source to its builds. `submit`, `run` and `profile` all start here."""

from concurrent.futures import Future
from dataclasses import dataclass

from judge.errors import UsageError
from judge.grading.events import Event, Step
from judge.grading.scope import Scope
from judge.grading.stage import Failure
from judge.problem.model import Feature, Problem
from judge.problem.starters import takes_python
from judge.result import Kind, Verdict, error
from judge.runner.backend import Backend, Program
from judge.runner.targets import Targets
from judge.sim.build import LIBRARY_HEADERS
from judge.toolchain.languages import Nvcc
from judge.toolchain.linkage import (
    UNLINKED,
    Linkage,
    link_cublas,
    link_device_runtime,
    link_simulated_libraries,
)
from judge.toolchain.source import Source


@dataclass(frozen=True)
class Builds:
    problem: Problem
    source: Source
    targets: Targets
    linkage: Linkage  # of the main build
    main: Future[Program]
    checker: Future[Program] | None


def wrong_architecture(problem: Problem, backend: Backend) -> Failure | None:
    """If the problem is for one kind of GPU, and this is another device."""
    needed, gpu = problem.architecture, backend.gpu
    if needed is None or (gpu and gpu.architecture == needed.number):
        return None
    found = error(Kind.NEEDS_GPU, "architecture", family=needed.family, device=backend.device.name)
    return Failure.of(Verdict.UNSUPPORTED, found)


def start_builds(scope: Scope, problem: Problem, source: Source, targets: Targets) -> Builds:
    if source.language == "python" and not takes_python(problem):
        raise UsageError(f"{problem.slug} is about CUDA C++; submit a .cu or .mu file.")
    linkage, checker = linkage_for(problem, targets.main.backend), None
    scope.emit(Event(Step.COMPILING, source.path.name))
    main = scope.build(targets.main, source, linkage)
    if targets.checker:
        checker = scope.build(
            targets.checker, source, linkage_for(problem, targets.checker.backend)
        )
    return Builds(problem, source, targets, linkage, main, checker)


def linkage_for(problem: Problem, backend: Backend) -> Linkage:
    """Every solution must call a linked library, but only some use dynamic parallelism."""
    compiler, linkage = backend.compiler, UNLINKED
    if problem.links and isinstance(compiler, Nvcc):
        simulated = compiler.simulated
        linkage = (
            link_simulated_libraries(LIBRARY_HEADERS)
            if simulated
            else link_cublas(compiler.toolkit)
        )
    nests = Feature.DYNAMIC_PARALLELISM in backend.capabilities.features
    return link_device_runtime(linkage) if problem.dynamic_parallelism and nests else linkage
