import errno
import os
import shutil
import signal
import time

import pytest

from judge.classroom.store import ResultStore
from judge.grading.revision import code_digest
from judge.jobs import job
from judge.problem.catalogue import find_problem


def test_only_what_changed_is_judged_again(course, judged):
    shutil.copytree(find_problem("vector_add").folder, course.folder / "vector_add")
    course.write("class/ann/vector_add.cu", 'accepted\n#include "lib/ann.h"')
    course.write("class/ann/lib/ann.h", "1")
    course.write("class/bob/vector_add.cu", "race")

    def after_writing(name, text):
        judged.clear()
        course.write(name, text)
        course.grade("--allow-lower")
        return sorted(text.split()[0] for text in judged)

    assert after_writing("class/bob/notes.txt", "") == ["accepted", "race"]
    assert after_writing("hw.yaml", "problems: {vector_add: 50}") == []
    assert course.column("total") == {"ann": "50", "bob": "0"}
    assert after_writing("class/ann/lib/ann.h", "2") == ["accepted"]
    assert after_writing("class/bob/vector_add.cu", "time_limit") == ["time_limit"]
    everyone = ["accepted", "time_limit"]
    assert after_writing("hw.yaml", "problems: {vector_add: {libraries: [cub]}}") == everyone
    reference = (course.folder / "vector_add/reference.py").read_text()
    assert after_writing("vector_add/reference.py", f"{reference}\nFIXED = True\n") == everyone


def test_a_changed_judge_keeps_no_old_result(course, judged, monkeypatch):
    course.write("class/ann/vector_add.cu", "accepted")
    monkeypatch.setattr(job, "code_digest", lambda: code_digest.__wrapped__(course.folder))
    course.grade()
    for name, count in [
        ("sim/core/checks/races.cpp", 1),
        ("grading/trial.py", 1),
        ("grading/__pycache__/trial.pyc", 0),
        ("report/terminal.py", 0),
    ]:
        course.write(name, "changed")
        assert f"Answers: {count} judged" in course.grade()


def test_a_failure_of_the_judge_or_a_damaged_result_is_tried_again(course, judged):
    course.write("class/ann/vector_add.cu", "accepted")
    course.grade()
    course.stored()[0].write_text('{"schema": 1, "prob')
    course.write("class/bob/vector_add.cu", "this_makes_the_judge_raise")
    assert "The judge failed on this file" in course.grade(status=3)
    assert course.column("total") == {"ann": "10", "bob": ""}
    assert "Answers: 1 judged, 1 unchanged" in course.grade(status=3)


def test_what_one_machine_could_not_run_is_tried_on_the_next(course, judged):
    course.write("class/ann/vector_add.cu", "unsupported")
    course.write("class/bob/vector_add.cu", "race")
    for _ in range(2):
        course.grade(status=3)
    assert sorted(judged) == ["race", "unsupported", "unsupported"]


def test_a_full_disk_at_any_write_loses_nothing(course, judged, monkeypatch):
    for student in ("ann", "bob"):
        course.write(f"class/{student}/vector_add.cu", f"accepted {student}")
    room = [0]

    def fsync(descriptor):
        room[0] -= 1
        if room[0] < 0:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", fsync)
    for writes in range(12):  # the seed, four files for each student, and three for the class
        shutil.rmtree(course.out, ignore_errors=True)
        room[0] = writes
        assert "no space left on device. Finished work is kept" in course.grade(status=3)
        assert not list(course.out.rglob("*.draft"))
        kept, room[0] = len(course.stored()), 99
        assert f"Answers: {2 - kept} judged" in course.grade()
        assert course.column("total") == {"ann": "10", "bob": "10"}


def test_it_resumes_after_kill_9(course):
    for student in "abcde":
        course.hand_in(f"{student}/{student}/vector_add.cu", "vector_add/accepted/baseline.cu")
    with course.start("--jobs", "1") as first:
        while len(course.stored()) < 2:
            assert first.poll() is None, first.stdout.read()
            time.sleep(0.01)
        first.send_signal(signal.SIGKILL)
    kept = {path: path.stat().st_mtime_ns for path in course.stored()}
    assert len(kept) < 5
    assert f"Answers: {5 - len(kept)} judged, {len(kept)} unchanged" in course.grade()
    assert {path: path.stat().st_mtime_ns for path in kept} == kept
    assert [row["total"] for row in course.table()] == ["10"] * 5


def test_two_graders_cannot_share_a_folder(course):
    with ResultStore(course.out / "ledger").held():
        assert "Another judge is grading" in course.grade(status=2)


@pytest.mark.parametrize("name", ["grades.csv", "feedback/notes.html"])
def test_files_that_the_judge_did_not_write_are_not_overwritten(course, name):
    mine = course.write(f"out/{name}", "mine")
    assert "would be overwritten" in course.grade(status=2)
    assert mine.read_text() == "mine"
