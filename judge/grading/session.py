"""The way in: a Session judges requests, and `submit` judges one file."""

import logging
import os
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Self

from judge.errors import UsageError
from judge.grading.caches import Caches
from judge.grading.events import OnEvent
from judge.grading.pipeline import run_pipeline
from judge.grading.request import JudgeRequest, ProblemId, Rules, random_seed
from judge.grading.scope import Scope
from judge.i18n import ENGLISH, speaking
from judge.problem.catalogue import find_problem
from judge.problem.loading import load_problem
from judge.problem.model import Problem
from judge.problem.solution_files import default_file
from judge.result import Result
from judge.runner.targets import Targets, choose_targets
from judge.toolchain.languages import Language, language_of
from judge.toolchain.source import Source

PathLike = str | os.PathLike[str]
ChooseTargets = Callable[[str, Language, int, str | None], Targets]

log = logging.getLogger(__name__)
logging.getLogger("judge").addHandler(logging.NullHandler())  # the application chooses a handler


class Session:
    """Keeps test cases and staged baselines between requests. Many threads may use one at once.

    With `reuse=False` it keeps only as much as one request needs. `among` sessions share the
    machine's memory.
    """

    def __init__(
        self, *, reuse: bool = True, among: int = 1, choose: ChooseTargets = choose_targets
    ) -> None:
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // among
        ahead = len(os.sched_getaffinity(0)) * (384 << 20)
        case_bytes = min(memory // 8, 8 << 30 if reuse else ahead)
        self.caches = Caches(case_bytes, keep_baselines=reuse, are_only=among == 1)
        self._choose = choose

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.caches.clear()

    def judge(
        self,
        request: JudgeRequest,
        on_event: OnEvent | None = None,
        cancel: threading.Event | None = None,
        *,
        gpu: int = 0,
    ) -> Result:
        """`gpu` picks one of several GPUs. Setting `cancel` ends the call with CancelledError.

        Raises UsageError for a bad request. Anything else that keeps the judge from deciding
        gives the verdict `judge_error`.
        """
        problem, language = self._problem(request.problem), language_of(request.source)

        def choose(device: str) -> Targets:
            return self._choose(device, language, gpu, request.musa_card)

        name = f"{request.source.path} for {problem.slug}, seed {request.seed}"
        log.debug("Judging %s", name)
        with speaking(ENGLISH):  # a result is stored, and is translated only when it is shown
            result = run_pipeline(
                request, problem, choose, self.caches, lambda: Scope(on_event, cancel)
            )
        if result.verdict.decided:
            log.info("%s: %s in %.1f s", name, result.verdict, result.seconds)
        else:
            log.warning("%s: %s: %s", name, result.verdict, result.findings[0].message)
        return result

    def _problem(self, wanted: ProblemId) -> Problem:
        def load() -> Problem:
            if (problem := load_problem(wanted.folder)).digest != wanted.digest:
                raise UsageError(f"{wanted.slug} has changed since this request; submit it again.")
            return problem

        with self.caches.problems.lease(wanted, load) as problem:
            return problem


def submit(
    problem: Problem | PathLike,
    file: PathLike | None = None,
    device: str = "auto",
    seed: int | None = None,
    speed: bool = True,
) -> Result:
    """Judge `file`: its answers, and then its speed unless `speed` is false.

    Raises UsageError for an unknown problem or an unreadable file.
    """
    problem = problem if isinstance(problem, Problem) else find_problem(problem)
    source = Source.load(default_file(problem) if file is None else Path(file))
    seed = random_seed() if seed is None else seed
    request = JudgeRequest(ProblemId.of(problem), source, seed, device, Rules(speed=speed))
    with Session(reuse=False) as session:
        return session.judge(request)
