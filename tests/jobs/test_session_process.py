"""A session in another process, on the real simulator."""

import dataclasses
import os
import signal
import threading
from pathlib import Path

import pytest

from judge.errors import UsageError
from judge.grading.request import ProblemId, Rules
from judge.jobs import pool
from judge.jobs.job import Job
from judge.jobs.session_process import ProcessEndedError, SessionProcess
from judge.problem.catalogue import find_problem
from judge.sandbox.process import CancelledError
from tests.support import request_for

ROOT = Path(__file__).parents[2]
SOLUTIONS = ROOT / "solutions/vector_add"
WRONG = "wrong_answer/ignores_block_index.cu"


def test_it_outlives_a_bad_request_a_cancelled_one_and_a_crash():
    request = request_for(ROOT / "problems/vector_add", SOLUTIONS / WRONG, speed=False)
    changed = dataclasses.replace(request.problem, digest="another")
    slow = request_for(ROOT / "problems/sort", ROOT / "solutions/sort/accepted/baseline.cu")
    cancel = threading.Event()
    cancel.set()
    with SessionProcess() as session:
        with pytest.raises(UsageError, match="has changed"):
            session.judge(dataclasses.replace(request, problem=changed))
        with pytest.raises(CancelledError):
            session.judge(slow, cancel=cancel)
        threading.Timer(0.1, os.kill, [session._child._process.pid, signal.SIGKILL]).start()
        with pytest.raises(ProcessEndedError, match="signal 9"):
            session.judge(slow)
        assert session.judge(request).verdict == "wrong_answer"


def test_a_pool_with_many_slots_uses_several_processes(results, monkeypatch):
    monkeypatch.setattr(pool, "JOBS_FOR_A_SESSION", 1)
    monkeypatch.setattr(pool, "Session", None)
    problem, rules = ProblemId.of(find_problem("vector_add")), Rules(speed=False, full_size=False)
    files = {"accepted": "accepted/baseline.cu", "wrong_answer": WRONG}
    jobs = [Job(key, problem, SOLUTIONS, file, 0, rules) for key, file in files.items()]
    pool.Pool("sim", 2).run(jobs, results)
    assert [results.read(key).verdict for key in files] == list(files)
