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
from judge.toolchain.languages import Nvcc
from judge.toolchain.linkage import UNLINKED, Linkage, link_cublas, link_device_runtime
from judge.toolchain.source import Source


@dataclass(frozen=True)
class Builds:
    problem: Problem
    source: Source
    targets: Targets
    linkage: Linkage  # of the main build
    main: Future[Program]
    checker: Future[Program] | None


def start_builds(
    scope: Scope, problem: Problem, source: Source, targets: Targets
) -> Builds | Failure:
    """A Failure if the back end lacks something that the problem needs."""
    if source.language == "python" and not takes_python(problem):
        raise UsageError(f"{problem.slug} is about CUDA C++; submit a .cu or .mu file.")
    linkage = _match_needs(problem, targets.main.backend)
    if isinstance(linkage, Failure):
        return linkage
    scope.emit(Event(Step.COMPILING, source.path.name))
    main = scope.build(targets.main, source, linkage)
    checker = scope.build(targets.checker, source) if targets.checker else None
    return Builds(problem, source, targets, linkage, main, checker)


def _match_needs(problem: Problem, backend: Backend) -> Linkage | Failure:
    """Every solution must call a linked library, but only some use dynamic parallelism."""
    features, compiler = backend.capabilities.features, backend.compiler
    if problem.links:
        if Feature.CUBLAS in features and isinstance(compiler, Nvcc):
            return link_cublas(compiler.toolkit)
        found = error(Kind.NEEDS_GPU, "cublas", slug=problem.slug, device=backend.device.name)
        return Failure.of(Verdict.UNSUPPORTED, found)
    if problem.dynamic_parallelism and Feature.DYNAMIC_PARALLELISM in features:
        return link_device_runtime()
    return UNLINKED
