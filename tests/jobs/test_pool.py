"""The pool, on the fake machine with two GPUs."""

import logging
import threading

import pytest

from judge.grading.session import Session
from judge.jobs import pool, slots
from judge.jobs.pool import Pool
from judge.problem.catalogue import find_problem
from judge.runner.backends.nvidia import NvidiaBackend
from tests.fake_backend import fake_gpu


@pytest.fixture
def sessions(machine, monkeypatch):
    """Makes the pool use the fake machine, and lists the sessions that it opens."""
    opened = []

    def open_session():
        opened.append(Session(choose=machine.choose))
        return opened[-1]

    monkeypatch.setattr(pool, "Session", open_session)
    monkeypatch.setattr(slots, "choose_backend", lambda device, index: machine.gpus[index])
    return opened


def test_every_gpu_is_used_and_stages_the_baseline_once(
    machine, sessions, make_job, results, monkeypatch
):
    all_started, judge = threading.Barrier(4, timeout=20), Session.judge

    def judge_together(*arguments, **settings):
        all_started.wait()
        return judge(*arguments, **settings)

    monkeypatch.setattr(Session, "judge", judge_together)
    jobs, counted = [make_job(key) for key in "abcd"], []
    Pool("cuda", 4).run(jobs, results, lambda: counted.append(1))
    assert [results.read(job.key).speed.modelled for job in jobs] == [False] * 4
    assert (len(counted), len(sessions)) == (4, 1)
    for gpu in machine.gpus:
        assert sum(worker.staged is not None for worker in gpu.workers) == 3  # 2 jobs, 1 baseline
        assert all(worker.closed for worker in gpu.workers)


def test_a_job_on_which_the_judge_fails_is_tried_once_more_alone(
    sessions, make_job, results, monkeypatch, caplog
):
    tried, judge = [], Session.judge

    def unreliable(session, request, **settings):
        tried.append(name := request.source.path.stem)
        if name == "always" or (name == "once" and tried.count(name) == 1):
            raise RuntimeError("broken")
        return judge(session, request, **settings)

    monkeypatch.setattr(Session, "judge", unreliable)
    jobs = [make_job(key, speed=False) for key in ("always", "once", "never")]
    Pool("sim", 2).run(jobs, results)
    assert [results.read(job.key).verdict for job in jobs] == [
        "judge_error",
        "accepted",
        "accepted",
    ]
    assert sorted(tried) == ["always", "always", "never", "once", "once"]
    assert "RuntimeError('broken')" in results.read("always").findings[0].message
    assert sum(record.levelno == logging.ERROR for record in caplog.records) == 3


def test_an_exception_in_the_caller_stops_the_pool_and_keeps_what_is_done(
    sessions, make_job, results
):
    def interrupt():
        raise KeyboardInterrupt

    jobs = [make_job(key, speed=False) for key in "abc"]
    with pytest.raises(KeyboardInterrupt):
        Pool("sim", 1).run(jobs, results, interrupt)
    assert [results.has(job.key) for job in jobs] == [True, False, False]


def test_jobs_are_spread_over_every_gpu_as_far_as_its_memory_allows(monkeypatch):
    gpus = [fake_gpu(memory=gib << 30) for gib in (80, 2, 80)]
    monkeypatch.setattr(slots, "choose_backend", lambda _, index: NvidiaBackend(gpus[index], index))
    problems = [find_problem("vector_add")]
    assert slots.slots(problems, "cuda", 7) == [0, 1, 2, 0, 2, 0, 2]
    assert set(slots.slots(problems, "cuda", None)) == {0, 1, 2}
