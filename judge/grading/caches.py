"""What a session keeps from one submission to the next. Each part has a bound."""

import threading
from concurrent.futures import Future
from typing import TYPE_CHECKING

from judge.grading.shared_cache import SharedCache
from judge.problem.model import Problem

if TYPE_CHECKING:  # these need NumPy
    from judge.grading.correctness.suite import TestSuite
    from judge.grading.speed.baseline_runner import BaselineRunner
    from judge.problem.case import Case

_PROBLEMS, _SUITES = 64, 4


class Caches:
    def __init__(self, case_bytes: int, keep_baselines: bool, are_only: bool = True) -> None:
        self.are_only = are_only  # no other session runs beside theirs
        self.problems: SharedCache[Problem] = SharedCache(_PROBLEMS)
        self.suites: SharedCache[TestSuite] = SharedCache(_SUITES)
        self.large_cases: SharedCache[Future[Case]] = SharedCache(case_bytes)
        self._baselines: dict[str, SharedCache[BaselineRunner]] = {}
        self._idle_baselines, self._lock = int(keep_baselines), threading.Lock()

    def baselines(self, gpu: str) -> "SharedCache[BaselineRunner]":
        """A staged baseline holds much of its GPU's memory, so at most one is kept unused."""
        with self._lock:
            if gpu not in self._baselines:
                self._baselines[gpu] = SharedCache(self._idle_baselines, lambda old: old.close())
            return self._baselines[gpu]

    def clear(self) -> None:
        self.problems.trim(0)
        self.suites.trim(0)
        self.large_cases.trim(0)
        for baselines in self._baselines.values():
            baselines.trim(0)
