import os
import subprocess

import pytest

DATED = """\
timezone: America/Chicago
deadline: 2027-03-01 23:59
late: {penalty: 10%, per: day}
problems: {vector_add: 10, softmax: 20}
"""

pytestmark = pytest.mark.usefixtures("judged")


def commit(course, student, name, date):
    clone = course.write(f"class/{student}/{name}", "accepted").parent
    environment = {**os.environ, "GIT_COMMITTER_DATE": f"{date} -0600"}
    git = ["git", "-c", "user.name=A", "-c", "user.email=a@example.edu", "-c", "commit.gpgsign=0"]
    for command in (["init"], ["add", "."], ["commit", "-m", name]):
        subprocess.run(
            [*git, *command], cwd=clone, env=environment, check=True, capture_output=True
        )


def test_nothing_doubtful_is_silently_zeroed(course):
    files = {
        "absent/README.md": "",
        "misnamed/add.cu": "accepted",
        "ambiguous/vector_add.cu": "accepted",
        "ambiguous/vector_add-1.cu": "race",
        "unsupported/vector_add.cu": "unsupported",
        "broken/vector_add.cu": "judge_error",
        "wrong/vector_add.cu": "wrong_answer",
    }
    for name, text in files.items():
        course.write(f"class/{name}", text)
    held = dict.fromkeys(["absent", "misnamed", "ambiguous", "unsupported", "broken"], "")
    said = course.grade(status=3)
    assert course.column("total") == {**held, "wrong": "0"}
    assert all(f"- {student}, vector_add" in said for student in held)

    course.write("hw.yaml", "missing: zero\nproblems: [vector_add]")
    assert "- absent, vector_add: missing." in course.grade(status=3)
    assert course.column("total") == {**held, "wrong": "0", "absent": "0"}


def test_each_file_is_as_late_as_its_last_commit_and_an_extension_moves_the_deadline(course):
    course.write("hw.yaml", DATED)
    for student in ("ann", "bob", "cy"):
        commit(course, student, "vector_add.cu", "2027-03-01 23:59:40")
        commit(course, student, "softmax.cu", "2027-03-03 08:00:00")
        commit(course, student, "README.md", "2027-04-01 08:00:00")
    adjustments = "students:\n  bob: {extension: 1 day}\n  cy: {submitted: 2027-03-01 12:00}"
    course.write("hw.adjustments.yaml", adjustments)
    assert "commit dates, which a student can set: 2" in course.grade()
    assert course.column("total") == {"ann": "26", "bob": "28", "cy": "30"}
    assert course.column("time_source") == {"ann": "commit", "bob": "commit", "cy": "instructor"}
    assert course.column("late")["ann"] == "1 day 8 hours 1 minute"


def test_a_plain_folder_has_no_time_and_says_so(course):
    course.write("hw.yaml", DATED.replace("2027", "2001"))
    course.write("class/ann/vector_add.cu", "accepted")
    assert "no time, taken as on time: 1" in course.grade()
    assert course.column("vector_add") == {"ann": "10"}


@pytest.mark.parametrize(
    ("policy", "total"), [("{penalty: 10%}", "9"), ("{penalty: 10%, per: day}", ""), ("{}", "10")]
)
def test_canvass_late_mark_is_charged_only_where_the_time_cannot_matter(course, policy, total):
    course.write("hw.yaml", f"deadline: 2027-03-01 23:59Z\nlate: {policy}\nproblems: [vector_add]")
    course.write("class/ann_LATE_1_2_vector_add.cu", "accepted")
    course.grade()
    assert course.column("total") == {"ann_1": total}


def test_overrides_survive_a_regrade(course):
    course.write("class/ann/vector_add.cu", "race")
    course.write("class/bob/final.cu", "accepted")
    course.write("class/cy/README.md", "")
    adjustments = """\
students:
  Ann: {scores: {vector_add: 7.5}, note: One barrier short.}
  bob: {files: {vector_add: final.cu}}
  cy: {total: 0}
"""
    course.write("hw.adjustments.yaml", adjustments)
    for options in ([], ["--regrade"]):
        assert "attention" not in course.grade(*options)
        assert course.column("total") == {"ann": "7.5", "bob": "10", "cy": "0"}
    assert "One barrier short." in (course.out / "feedback/ann.html").read_text()


@pytest.mark.parametrize(
    ("entry", "complaint"),
    [
        ("anne: {total: 1}", "did you mean ann"),
        ("ann: {total: 11}", "expected 0 to 10"),
        ("ann: {total: 8/10}", "the points alone"),
        ("ann: {scores: {softmax: 1}}", "unknown key 'softmax'"),
        ("ann: {extension: 2 days}", "no deadline to extend"),
    ],
)
def test_an_adjustment_that_cannot_apply_is_an_error(course, entry, complaint):
    course.write("class/ann/vector_add.cu", "accepted")
    course.write("hw.adjustments.yaml", f"students:\n  {entry}")
    assert complaint in course.grade(status=2)
