import shutil

import pytest

from judge.classroom.scoring import entries

DATED = "deadline: 2027-03-01 23:59Z\nlate: {penalty: 10%, per: day, cutoff: 3 days}\n"
EARLY, ON_TIME = "2027-02-20 12:00:00", "2027-03-01 23:59:40"
LATE, TOO_LATE = "2027-03-03 08:00:00", "2027-03-20 08:00:00"


@pytest.fixture(autouse=True)
def assignment(course, judged):
    course.write("hw.yaml", f"{DATED}problems: [vector_add]")


def test_each_file_is_as_late_as_its_last_commit_and_an_extension_moves_the_deadline(course):
    course.write("hw.yaml", f"{DATED}problems: {{vector_add: 10, softmax: 20}}")
    for student in ("ann", "bob", "cy"):
        course.commit(student, "vector_add.cu", "accepted", ON_TIME)
        course.commit(student, "softmax.cu", "accepted", LATE)
        course.commit(student, "README.md", "", TOO_LATE)
    adjustments = "students:\n  bob: {extension: 1 day}\n  cy: {submitted: 2027-03-01 12:00}"
    course.write("hw.adjustments.yaml", adjustments)
    assert "commit dates, which a student can set: 2" in course.grade()
    assert course.column("total") == {"ann": "26", "bob": "28", "cy": "30"}
    assert course.column("time_source") == {"ann": "commit", "bob": "commit", "cy": "instructor"}
    assert course.column("late")["ann"] == "1 day 8 hours 1 minute"


@pytest.mark.parametrize(
    ("history", "total"),
    [
        ([("accepted", ON_TIME), ("accepted // a comment", TOO_LATE)], "10"),
        ([("race", ON_TIME), ("accepted", LATE), ("race again", TOO_LATE)], "8"),
        ([("accepted", EARLY), ("race", ON_TIME)], "0"),
        ([("accepted", ON_TIME), ("race", LATE), ("accepted", TOO_LATE)], "10"),
        ([("accepted", ON_TIME), ("", LATE)], "10"),
    ],
)
def test_the_best_of_the_last_commit_on_time_and_the_later_ones_counts(course, history, total):
    for text, date in history:
        course.commit("ann", "vector_add.cu", text, date)
    assert "attention" not in course.grade()
    assert course.column("total") == {"ann": total}


def test_right_work_that_earns_nothing_because_of_the_cutoff_is_listed(course):
    course.commit("ann", "vector_add.cu", "accepted", TOO_LATE)
    assert "ann, vector_add: late. It would earn 10 points" in course.grade()
    assert course.column("total") == {"ann": "0"}


def test_work_that_was_on_time_on_a_branch_counts_after_a_late_merge(course):
    course.commit("ann", "vector_add.cu", "race", EARLY)
    course.git("ann", "checkout", "-b", "work")
    course.commit("ann", "vector_add.cu", "accepted", "2027-02-25 12:00:00")
    course.git("ann", "checkout", "main")
    course.commit("ann", "other.cu", "other", ON_TIME)
    course.git("ann", "merge", "work", date=TOO_LATE)
    course.commit("ann", "vector_add.cu", "accepted // a comment", TOO_LATE)
    course.grade()
    assert course.column("total") == {"ann": "10"}


def test_feedback_shows_the_version_that_counts(course):
    course.commit("ann", "tile.h", "the old header", EARLY)
    course.commit("ann", "vector_add.cu", 'accepted\n#include "tile.h"', ON_TIME)
    course.commit("ann", "tile.h", "the new header", LATE)
    course.grade()
    page = (course.out / "feedback/ann.html").read_text()
    assert "the old header" in page and "the new header" not in page


@pytest.mark.parametrize(("committed", "total"), [("race", ""), ("accepted", "10"), (None, "")])
def test_an_uncommitted_version_holds_the_grade_if_it_could_earn_more(course, committed, total):
    course.commit("ann", "vector_add.cu" if committed else "README.md", committed or "", ON_TIME)
    course.write("class/ann/vector_add.cu", "accepted, but not committed")
    assert ("is in no commit" in course.grade()) == (not total)
    assert course.column("total") == {"ann": total}


def test_a_shallow_clone_with_only_late_work_is_held(course):
    course.commit("full", "vector_add.cu", "accepted", ON_TIME)
    course.commit("full", "README.md", "", TOO_LATE)
    course.git(".", "clone", "--depth=1", f"file://{course.folder}/class/full", "shallow")
    assert "git fetch --unshallow" in course.grade()
    assert course.column("total") == {"full": "10", "shallow": ""}


def test_a_history_that_cannot_be_read_whole_holds_the_grade(course, monkeypatch):
    monkeypatch.setattr(entries, "MOST_LATE_COMMITS", 1)
    for student in ("ann", "bob"):
        course.commit(student, "vector_add.cu", "accepted", ON_TIME)
    course.commit("ann", "vector_add.cu", "race", LATE)
    shutil.rmtree(course.folder / "class/bob/.git/objects")
    course.grade()
    assert course.column("total") == {"ann": "", "bob": ""}


def test_a_link_in_an_earlier_commit_is_not_followed_out_of_the_clone(course):
    theirs = course.write("elsewhere.cu", "accepted")
    (link := course.folder / "class/ann/vector_add.cu").parent.mkdir(parents=True)
    link.symlink_to(theirs)
    course.commit("ann", "README.md", "", ON_TIME)
    link.unlink()
    course.commit("ann", "vector_add.cu", "race", LATE)
    course.grade()
    assert course.column("total") == {"ann": "0"}
