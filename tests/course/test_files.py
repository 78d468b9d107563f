"""judge course init, export and restore, and the course's own files."""

import os
import stat
import subprocess
import sys
import zipfile

import pytest

from judge.course.config import ServerConfig
from judge.course.files import Course
from judge.errors import UsageError
from tests.course.hosted import PASSWORD, ROSTER, Visitor, run_judge

HW1 = "release: now\nproblems: {row_max: 10}\nmanual: {report: 5}\n"


def test_a_new_course_works_as_it_is(new_course):
    course = new_course()
    assert (
        run_judge("course", "init", course.folder, "--instructor", "Dr O'Neil: 1").returncode == 0
    )
    assert "already holds" in run_judge("course", "init", course.folder).stderr
    assert stat.S_IMODE((course.folder / "server.yaml").stat().st_mode) == 0o600
    instructor = Visitor(course).accept(course.start().process.stdout.readline().split()[-1])
    assert "no students yet" in instructor.get("/gradebook/").text
    number = instructor.hand_in("vector_add/accepted/baseline.cu")
    assert instructor.result(number)["verdict"] == "accepted"


def test_a_backup_restores_the_whole_course(new_course, tmp_path):
    course = new_course()
    prof, ann = course.create(hw1=HW1).start().join("prof", "ann")
    result = ann.result(ann.hand_in("row_max/accepted/baseline.cu"))
    assert prof.enter(course.page_of("ann"), {"manual.report": "4"}).ok
    out = tmp_path / "out"
    assert run_judge("course", "export", course.folder, "--out", out).returncode == 0
    assert (out / "gradebook.csv").read_bytes() == prof.get("/gradebook.csv").content
    with zipfile.ZipFile(out / "backup.zip") as backup:
        assert not [name for name in backup.namelist() if "server.yaml" in name or "secret" in name]

    again = new_course()
    assert run_judge("course", "restore", out / "backup.zip", again.folder).returncode == 0
    assert (
        "already holds" in run_judge("course", "restore", out / "backup.zip", again.folder).stderr
    )
    returned = Visitor(again.start())
    assert returned.post("/sign-in/", login="prof", password=PASSWORD).status_code == 302
    assert returned.totals() == prof.totals() and returned.totals()["ann"] == "14"
    returned.token = ann.token
    assert returned.state(1)["result"] == result
    assert returned.hand_in("row_max/accepted/baseline.cu") == 2

    (tmp_path / "cut.zip").write_bytes((out / "backup.zip").read_bytes()[:-100])
    cut = run_judge("course", "restore", tmp_path / "cut.zip", tmp_path / "cut")
    assert "not a whole backup" in cut.stderr and not (tmp_path / "cut").exists()


def test_every_change_to_the_models_has_a_migration():
    settings = {**os.environ, "DJANGO_SETTINGS_MODULE": "judge.course.development"}
    command = [sys.executable, "-m", "django", "makemigrations", "course", "--check"]
    assert subprocess.run(command, env=settings).returncode == 0


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("listen: 0.0.0.0:8700", "unencrypted"),
        ("url: http://gpu.example.edu", "unencrypted"),
        ("url: https://example.edu/gpu", "no path"),
        ("listen: 127.0.0.1:port", "an address and a port"),
        ("database: mysql://judge:hunter2@localhost/judge", "starts with postgresql://"),
        ("broker: amqp://judge:hunter2/@localhost/judge", "%2F"),
        ("oidc: {issuer: 'http://example.edu', client_id: a, client_secret: hunter2}", "https"),
    ],
)
def test_a_mistake_in_server_yaml_is_named_without_the_password(tmp_path, text, words):
    (tmp_path / "server.yaml").write_text(text)
    with pytest.raises(UsageError, match=words) as refusal:
        ServerConfig.load(tmp_path)
    assert "server.yaml:1" in str(refusal.value) and "hunter2" not in str(refusal.value)


def test_an_assignment_is_hidden_unless_it_has_a_release_time_that_has_come(new_course):
    times = {"a": "release: now", "b": "", "c": "release: 2020-01-01", "d": "release: 2999-01-01"}
    files = {name: f"{line}\ntimezone: UTC\nproblems: [relu]\n" for name, line in times.items()}
    postings = Course.load(new_course().create(**files).folder).postings
    assert [name for name, posting in postings.items() if posting.is_released] == ["a", "c"]


def test_a_student_keeps_the_account_when_the_roster_gets_other_ids(new_course):
    course = new_course().create(hw1=HW1)
    course.invitations()
    before = course.query("SELECT id, name FROM course_person ORDER BY id")
    course.write("roster.csv", "\n".join(line.partition(",")[2] for line in ROSTER.split("\n")))
    assert "bob@example.edu" in course.invitations()
    assert course.query("SELECT id, name FROM course_person ORDER BY id") == before
