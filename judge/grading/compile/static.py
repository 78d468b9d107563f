"""The stage of static checks: all that can be said before anything runs."""

import threading
from collections.abc import Collection

from judge.grading.compile.builds import Builds
from judge.grading.compile.checks import check_build, compiler_warnings
from judge.grading.compile.musa import review_for_musa
from judge.grading.fallback import check_gpu_is_new_enough
from judge.grading.stage import StageResult


def check_statically(
    builds: Builds, libraries: Collection[str] | None, cancel: threading.Event
) -> StageResult:
    """`libraries` replaces the problem's list of those allowed."""
    problem = builds.problem
    allowed = problem.libraries if libraries is None else libraries
    musa = review_for_musa(builds, allowed, cancel)
    if musa.failure:
        return musa
    build = builds.main.result().build
    check_gpu_is_new_enough(builds.targets, build)
    return StageResult(check_build(build, problem, allowed), compiler_warnings(build)).then(musa)
