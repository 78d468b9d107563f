"""Triton compiles a kernel when it is first launched. Here that is done ahead of the cases.

A second worker goes through the cases' sizes, and compiles on all cores into a folder that both
workers use. The folder is cached for the same text only, because a submission can write to it.
"""

import contextlib
import shutil
import stat
import tempfile
from collections.abc import Iterator, Mapping
from concurrent.futures import Future
from pathlib import Path

from judge.errors import JudgeError
from judge.files.cache import MANIFEST, content_key, existing, leased
from judge.grading.compile.builds import Builds
from judge.grading.correctness.suite import TestSuite
from judge.problem.case import draw_scalars, typed_scalars
from judge.problem.model import Sizes
from judge.runner.runner import Runner

_SHELF = "triton"
_MOST_BYTES, _MOST_FILES = 50 << 20, 4000  # that are cached for one submission
_SHARE_OF_GPU = 8  # the second worker leaves out cases that need more than 1 part in this many


@contextlib.contextmanager
def kernel_folder(builds: Builds) -> Iterator[Path]:
    """Leave this only after the workers have ended."""
    main = builds.targets.main
    key = content_key(
        [builds.source.digest, builds.problem.digest, repr([main.versions(), main.backend.device])]
    )
    with tempfile.TemporaryDirectory(prefix="judge-triton-", ignore_cleanup_errors=True) as name:
        folder = Path(name)
        if earlier := existing(_SHELF, key):
            others = shutil.ignore_patterns(MANIFEST)
            shutil.copytree(earlier.folder, folder, ignore=others, dirs_exist_ok=True)
        yield folder
        if not earlier:
            with contextlib.suppress(JudgeError):  # the verdict does not depend on it
                leased(_SHELF, key, lambda draft: _copy_builds(folder, draft))


def _copy_builds(folder: Path, to: Path) -> None:
    """Each build is a folder of plain files. Whatever else the submission left is ignored."""
    room, count = _MOST_BYTES, 0
    for build in folder.iterdir():
        if build.name == MANIFEST or not stat.S_ISDIR(build.lstat().st_mode):
            continue
        files = [file for file in build.iterdir() if stat.S_ISREG(file.lstat().st_mode)]
        room -= sum(file.lstat().st_size for file in files)
        if (count := count + 1 + len(files)) > _MOST_FILES or room < 0:
            return
        (to / build.name).mkdir()
        for file in files:
            shutil.copyfile(file, to / build.name / file.name)


def compile_ahead(opening: Future[Runner], builds: Builds, suite: TestSuite) -> None:
    """No kernel runs, so solve may fail on the values that it reads. That decides nothing."""
    with contextlib.suppress(JudgeError):
        runner, program, seen = opening.result(), builds.main.result(), set()
        for sizes, scalars in _arguments(suite) if program.build.succeeded else ():
            key = *sizes.values(), *(value for value in scalars.values() if isinstance(value, int))
            if key in seen or suite.problem.bytes(sizes) > runner.free_bytes // _SHARE_OF_GPU:
                continue
            seen.add(key)
            outcome = runner.compile_for(program, suite.problem, sizes, scalars)
            if outcome.death or outcome.report.fault:
                return


def _arguments(suite: TestSuite) -> Iterator[tuple[Sizes, Mapping[str, float]]]:
    yield from ((case.sizes, case.scalars) for case in suite.small_cases())
    yield from ((case.sizes, case.scalars) for case in suite.medium_cases())
    for spec in suite.full_size:
        yield spec.shape, typed_scalars(suite.problem, draw_scalars(suite.problem, spec)[0])
