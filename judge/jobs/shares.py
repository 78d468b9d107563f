"""Dealing jobs to sessions so that few sessions have to make each problem's cases."""

import itertools
import threading
from collections import deque
from collections.abc import Sequence

from judge.jobs.job import Job


class Shares:
    """Each session has a run of the jobs, in the order of their problems."""

    def __init__(self, jobs: Sequence[Job], sessions: int) -> None:
        ordered = sorted(jobs, key=lambda job: job.problem.slug)
        cuts = [len(ordered) * index // sessions for index in range(sessions + 1)]
        self._shares = [deque(ordered[start:end]) for start, end in itertools.pairwise(cuts)]
        self._known: list[set[str]] = [set() for _ in range(sessions)]
        self._lock = threading.Lock()

    def take(self, session: int) -> Job | None:
        """After its own jobs, a session helps others: first with the problems that it knows."""
        with self._lock:
            own, known = self._shares[session], self._known[session]
            if own:
                job = own.popleft()
            elif others := [share for share in self._shares if share]:
                job = max(others, key=lambda s: (s[-1].problem.slug in known, len(s))).pop()
            else:
                return None
            known.add(job.problem.slug)
            return job
