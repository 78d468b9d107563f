"""Every course database that a release stored still opens. write_course.py wrote the folders."""

import contextlib
import shutil
import sqlite3
import zipfile
from pathlib import Path

import pytest

from tests.course.conftest import new_course  # noqa: F401
from tests.course.hosted import PASSWORD, Visitor, rows, run_judge

pytestmark = pytest.mark.parametrize(
    "stored", sorted(Path(__file__).parent.glob("course-*")), ids=lambda folder: folder.name
)


@pytest.fixture
def course(new_course, stored, tmp_path):  # noqa: F811
    """As the release left it. Its last migration of Django's own is undone, so one is pending."""
    course = new_course()
    with zipfile.ZipFile(stored / "backup.zip") as backup:
        backup.extractall(tmp_path / "unpacked")
    shutil.copytree(tmp_path / "unpacked/files", course.folder, dirs_exist_ok=True)
    (course.folder / "state").mkdir()
    shutil.copy(tmp_path / "unpacked/course.sqlite3", course.folder / "state")
    change(
        course, "DROP TABLE django_session; DELETE FROM django_migrations WHERE app = 'sessions'"
    )
    return course


def change(course, script):
    with contextlib.closing(sqlite3.connect(course.folder / "state/course.sqlite3")) as database:
        database.executescript(script)


def test_the_server_migrates_it_and_everything_is_there(course, stored):
    prof, bob = Visitor(course.start()), Visitor(course)
    assert len(list(course.folder.glob("state/before-upgrade-*.sqlite3"))) == 1
    for visitor, name in ((prof, "prof"), (bob, "bob")):
        assert visitor.post("/sign-in/", login=name, password=PASSWORD).status_code == 302
    assert prof.totals() == {"ann": "", "bob": "15", "cy": "23.5", "dee": "23.5"}
    table = rows(prof.get("/assignments/hw1/grades.csv").text)
    for old, new in zip(rows((stored / "grades/hw1.csv").read_text()), table, strict=True):
        assert old.items() <= new.items()
    problem = "/assignments/hw1/problems/row_max/"
    for visitor, page, words in [
        (prof, "/submissions/1/", "Tier: coalesced"),
        (prof, "/submissions/2/", "off the leaderboard. Its points stay"),
        (prof, "/rejudges/1/", "It was applied"),
        (prof, "/log/", "A test of voiding."),
        (bob, "/submissions/3/", "Smallest failing input"),
        (bob, "/assignments/hw1/", "Half of the points."),
        (bob, problem, "Give each row to one thread."),
        (bob, f"{problem}code/cuda/", "float most = 0;"),
        (bob, f"{problem}history/", "Backups"),
    ]:
        assert words in visitor.get(page).text, page


def test_its_backup_restores(stored, tmp_path):
    assert run_judge("course", "restore", stored / "backup.zip", tmp_path / "new").returncode == 0
    assert run_judge("course", "export", tmp_path / "new", "-o", tmp_path / "out").returncode == 0
    for name in ("gradebook.csv", "log.csv"):
        assert (tmp_path / "out" / name).read_bytes() == (stored / name).read_bytes()


def test_a_database_from_a_later_release_is_refused(course):
    change(course, "INSERT INTO django_migrations VALUES (999, 'course', '9999_later', 0)")
    assert "A newer judge" in run_judge("course", "serve", course.folder).stderr
