import dataclasses
import json
import logging
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from judge.errors import UsageError
from judge.grading.events import Step
from judge.grading.request import JudgeRequest
from judge.grading.shared_cache import SharedCache
from judge.problem.case_spec import CaseSpec
from judge.sandbox.process import CancelledError
from tests.fake_backend import Adder


def test_a_request_crosses_a_queue_without_its_file(machine):
    request = machine.request(Adder(), speed=False, libraries=("cub",))
    request = dataclasses.replace(request, first=(CaseSpec((("N", 3),), "wide", 1, ((0, 1, 2),)),))
    request.source.path.unlink()
    received = JudgeRequest.from_dict(json.loads(json.dumps(request.to_dict())))
    assert received == request
    assert machine.session.judge(received).verdict == "accepted"


def test_a_request_for_another_version_of_the_problem_is_refused(machine):
    request = machine.request(Adder())
    machine.edit_problem("131_072", "65_536")
    with pytest.raises(UsageError, match="has changed"):
        machine.session.judge(request)


def test_events_follow_the_stages_and_the_verdict_is_logged(machine, caplog):
    events = []
    with caplog.at_level(logging.INFO, "judge"):
        machine.session.judge(machine.request(Adder(), full_size=True), events.append)
    steps = list(dict.fromkeys(event.step for event in events))
    assert steps == [Step.COMPILING, Step.SMALL_CASES, Step.LARGE_CASES, Step.TIMING]
    assert "vector_add, seed 1: accepted" in caplog.text


def test_cancelling_ends_the_run_and_its_workers(machine):
    cancel = threading.Event()

    def cancel_at_first_case(event):
        if event.step is Step.SMALL_CASES:
            cancel.set()

    with pytest.raises(CancelledError):
        machine.session.judge(machine.request(Adder(), speed=False), cancel_at_first_case, cancel)
    assert all(worker.closed for worker in machine.gpus[0].workers)


def test_each_gpu_stages_the_baseline_once_and_keeps_only_the_last(machine):
    def staged_and_open():
        return [sum(w.staged is not None and not w.closed for w in g.workers) for g in machine.gpus]

    for gpu in (0, 1, 0, 1):
        assert machine.session.judge(machine.request(Adder()), gpu=gpu).verdict == "accepted"
    assert [len(backend.workers) for backend in machine.gpus] == [3, 3]
    machine.judge(Adder(), seed=2)
    assert staged_and_open() == [1, 1]
    machine.session.close()
    assert staged_and_open() == [0, 0]


def test_the_caches_stay_within_their_bounds(machine):
    caches = machine.session.caches
    caches.suites, caches.large_cases.bound = SharedCache(2), 70 << 20
    for seed in range(4):
        machine.judge(Adder(), device="sim", speed=False, full_size=True, seed=seed)
    assert caches.suites.weight == 2
    assert 0 < caches.large_cases.weight <= 70 << 20


def test_two_failures_are_shrunk_at_the_same_time(machine):
    both_shrinking = threading.Barrier(2, timeout=60)

    class MeetsWhileShrinking(Adder):
        failed = met = False

        def solve(self, A, B, C, N):
            if self.failed and not self.met:
                self.met = both_shrinking.wait() is not None
            self.failed |= N > 300
            C[:300] = (A + B)[:300]

    programs = [MeetsWhileShrinking(), MeetsWhileShrinking()]
    requests = [machine.request(program, device="sim", speed=False) for program in programs]
    with ThreadPoolExecutor(2) as pool:
        verdicts = [result.verdict for result in pool.map(machine.session.judge, requests)]
    assert verdicts == ["wrong_answer"] * 2
    assert all(program.met for program in programs)


def test_a_cache_closes_only_what_nobody_uses_and_forgets_what_caused_an_error():
    closed = []
    cache = SharedCache(1, closed.append)
    with cache.lease("a", lambda: "A"), cache.lease("b", lambda: "B"):
        assert closed == []
    assert closed == ["B"]
    with pytest.raises(KeyError), cache.lease("a", lambda: "unused"):
        raise KeyError
    with cache.lease("a", lambda: "new") as value:
        assert (value, closed) == ("new", ["B", "A"])
