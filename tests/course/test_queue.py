"""The local pool, and `judge submit --to`."""

import contextlib
import json
import os
import pty
import signal
import socket
import stat
import threading
import time
from datetime import UTC, datetime, timedelta

import pytest

from judge.course.arrival import ARRIVED
from judge.course.server import THREADS, web_server
from judge.sandbox.isolation import SWITCH
from tests.course.hosted import PRIVATE, ROOT, gate, run_judge, solution, start_judge, until

HW1 = "release: now\nmissing: zero\nproblems: {row_max: 10, vector_add: 10}\n"
RIGHT = "row_max/accepted/baseline.cu"


def test_two_jobs_wait_for_each_student_and_the_time_of_submitting_counts(new_course):
    course = new_course(jobs=1).create(hw1=HW1)
    closed = gate(course)
    prof, ann, bob = course.start().join("prof", "ann", "bob")
    running = bob.hand_in(RIGHT)
    until(lambda: bob.state(running)["state"] == "running")
    first, second = ann.hand_in(RIGHT), ann.hand_in(RIGHT)
    assert ann.state(second)["place"] == "Number 2 in the queue"
    refused = ann.send("row_max", solution(RIGHT))
    assert refused.status_code == 429 and "already have 2" in refused.json()["error"]
    other_problem = ann.hand_in("vector_add/accepted/baseline.cu")
    assert ann.state(other_problem)["state"] == "held"
    assert bob.post(f"/jobs/{first}/withdraw/").status_code == 404
    assert bob.post(f"/jobs/{running}/withdraw/").status_code == 400
    assert ann.post(f"/jobs/{first}/withdraw/").status_code == 302
    assert [ann.state(each)["state"] for each in (first, other_problem)] == ["cancelled", "waiting"]
    assert prof.totals()["ann"] == ""  # and not the 0 that she has so far

    deadline = datetime.now(UTC) + timedelta(seconds=1)
    late = f"deadline: {deadline:%Y-%m-%d %H:%M:%S} +00:00\nlate: {{penalty: 50%}}\n"
    course.write("assignments/hw1.yaml", HW1 + late)
    until(lambda: "loses 50%" in ann.get("/assignments/hw1/").text)
    until(lambda: datetime.now(UTC) > deadline + timedelta(seconds=1))
    too_late = bob.hand_in("vector_add/accepted/baseline.cu")
    closed.unlink()
    prof.result(too_late)
    assert (prof.totals()["ann"], prof.totals()["bob"]) == ("20", "15")


def test_a_request_that_waits_for_a_thread_keeps_its_time():
    released, arrivals = threading.Event(), []

    def pages(environment, start_response):
        released.wait()
        arrivals.append(environment[ARRIVED])
        start_response("200 OK", [])
        return [b""]

    with socket.create_server(("127.0.0.1", 0)) as listener, contextlib.ExitStack() as stack:
        server = web_server(pages, listener)
        for _ in range(THREADS + 1):
            client = stack.enter_context(socket.create_connection(listener.getsockname()))
            client.sendall(b"GET / HTTP/1.0\r\n\r\n")
        for _ in range(3 * THREADS):
            server.asyncore.loop(0.01, map=server._map, count=1)
        until(lambda: len(server.task_dispatcher.queue) == 1)
        deadline = datetime.now(UTC)
        released.set()
        until(lambda: len(arrivals) > THREADS)
        server.task_dispatcher.shutdown()
        server.asyncore.close_all(server._map)
    assert max(arrivals) < deadline


def test_students_go_before_a_rejudge(new_course):
    course = new_course(jobs=1).create(hw1=HW1)
    (closed := gate(course)).unlink()
    prof, ann = course.start().join("prof", "ann")
    for _ in range(3):
        ann.result(ann.hand_in(RIGHT))
    reference = course.folder / "assignments/problems/row_max/reference.py"
    reference.write_text(reference.read_text() + "\n")  # so that no case is cached
    closed.touch()
    until(lambda: "changed after 3" in prof.get("/assignments/hw1/grades/").text)
    assert prof.post("/assignments/hw1/rejudge/", scope="all", why="A test.").ok
    until(lambda: course.query("SELECT 1 FROM course_job WHERE state = 'running'"))
    assert ann.state(ann.hand_in(RIGHT))["place"] == "Number 1 in the queue"
    closed.unlink()
    until(lambda: "a preview" in prof.get("/rejudges/1/").text)
    order = course.query("SELECT id FROM course_job WHERE id > 3 ORDER BY finished")
    assert [number for (number,) in order] == [4, 7, 5, 6]


def test_a_killed_server_judges_each_submission_once_when_it_is_back(new_course):
    course = new_course().create(hw1=HW1)
    closed = gate(course)
    students = course.start().join("ann", "bob", "cy")
    sent = [(student, student.hand_in(RIGHT)) for student in students]
    until(lambda: students[1].state(2)["state"] == "running")
    course.stop(signal.SIGKILL)
    closed.unlink()
    course.start()
    assert {student.result(number)["verdict"] for student, number in sent} == {"accepted"}
    assert course.query("SELECT count(*), sum(counts) FROM course_job") == [(3, 3)]
    assert course.query("SELECT count(*) FROM course_logentry WHERE what = 'Grade'") == [(3,)]


def test_a_second_server_and_one_without_a_sandbox_do_not_start(new_course):
    course = new_course().create(hw1=HW1)
    unconfined = run_judge("course", "serve", course.folder, environment={SWITCH: "off"})
    assert unconfined.returncode == 2 and "sandbox is not complete" in unconfined.stderr
    assert "already serving" in run_judge("course", "serve", course.start().folder).stderr


class TestSubmitTo:
    @pytest.fixture
    def to(self, new_course, tmp_path):
        course = new_course().create(hw1=HW1, hw2="release: now\nproblems: [vector_add]\n").start()
        [self.ann], self.course = course.join("ann"), course
        self.settings = {"XDG_CONFIG_HOME": str(tmp_path / "config")}

        def submit(*arguments, page="", token=self.ann.token):
            environment = {**self.settings, "JUDGE_TOKEN": token}
            return run_judge(
                "submit", *arguments, "--to", course.url + page, environment=environment
            )

        return submit

    def test_a_private_problem_with_a_header_gives_its_verdict_and_no_seed(self, to, tmp_path):
        (tmp_path / "k.cuh").write_text(solution("row_max/wrong_answer/starts_at_zero.cu"))
        (tmp_path / "mine.cu").write_text('#include "k.cuh"  // é\n')
        done = to("row_max", tmp_path / "mine.cu")
        assert done.returncode == 1 and f"{self.course.url}/submissions/1/" in done.stderr
        assert done.stdout.startswith("row_max: wrong answer") and "seed" not in done.stdout
        right = ROOT / "solutions/vector_add/accepted/baseline.cu"
        done = to("vector_add", right, "--json", page="/assignments/hw2/problems/vector_add/")
        assert done.returncode == 0 and json.loads(done.stdout)["verdict"] == "accepted"

        for refused, words in [
            (to("vector_add", right), "Several assignments have vector_add"),
            (to("row_mx", right), "row_max"),
            (to("row_max", right, "--seed", "0"), "--seed cannot go with --to"),
            (to("row_max", PRIVATE / "problems/row_max/starter.cu"), "still the starter"),
            (to("row_max", right, token=""), "Make a token"),
            (to("row_max", right, token="judge_" + "x" * 43), "not valid"),
        ]:
            assert refused.returncode == 2 and words in refused.stderr

    def test_a_terminal_asks_for_the_token_once(self, to, tmp_path):
        file, (keyboard, terminal) = PRIVATE / "solutions" / RIGHT, pty.openpty()
        arguments = "submit", "row_max", file, "--to", self.course.url
        asking = start_judge(*arguments, environment=self.settings, stdin=terminal, stderr=terminal)
        assert b"Paste your token" in os.read(keyboard, 200)
        while asking.poll() is None:  # what is typed before the echo is off is dropped
            os.write(keyboard, f"{self.ann.token}\n".encode())
            time.sleep(0.5)
        assert "accepted" in asking.communicate()[0]
        os.close(keyboard), os.close(terminal)
        assert to("row_max", file, token="").returncode == 0
        assert stat.S_IMODE((tmp_path / "config/judge/tokens").stat().st_mode) == 0o700
