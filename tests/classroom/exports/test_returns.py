"""The checks of names follow the import code of Canvas and Moodle."""

import io
import re
import zipfile

import pytest

pytestmark = pytest.mark.usefixtures("judged")


def returned(course, name="feedback.zip"):
    with zipfile.ZipFile(course.out / name) as archive:
        return {entry: archive.read(entry) for entry in archive.namelist()}


def test_canvas_gets_each_source_back_under_its_own_name_with_comments(course):
    inner = course.zip("inner.zip", {"vector_add.cu": "accepted"}).read_bytes()
    source = 'race */ \\\n  more\n#include "kernels.cuh"\n'
    entries = {
        "leeann_LATE_101_9001_vector_add-1.cu": source,
        "leeann_LATE_101_9002_kernels-1.cuh": "kernel",
        "leeann_LATE_101_9003_notes.pdf": "",
        "raybob_102_9004_homework.zip": inner,
        "wucy_103_9005_final.cu": "held, so it gets nothing yet",
    }
    course.zip("class.zip", entries)
    course.grade(submissions="class.zip")
    files = returned(course)
    assert list(files) == [name for name in entries if not re.search("notes|final", name)]
    lines = files["leeann_LATE_101_9001_vector_add-1.cu"].decode().splitlines()
    assert lines[2].startswith("// ^^^ error in line 1: race")
    assert "// 0 / 10 points" in lines
    comments = [line for line in lines if line.startswith("//")]
    assert not any("*/" in line or line.endswith("\\") for line in comments)
    assert [line for line in lines if line and line not in comments] == source.splitlines()
    with zipfile.ZipFile(io.BytesIO(files["raybob_102_9004_homework.zip"])) as archive:
        assert b"10 / 10" in archive.read("feedback.html")


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
def test_moodle_gets_a_page_in_each_students_folder(course, joint):
    course.zip("class.zip", {f"李 玥_7_assignsubmission_file{joint}vector_add.cu": "race\nsecond"})
    course.grade(submissions="class.zip")
    ((name, page),) = returned(course).items()
    assert name == "李 玥_7_assignsubmission_file/feedback.html"
    at_its_line = r'data-line="1" class="marked">race</pre>\s*<div class="finding error">'
    assert re.search(at_its_line, page.decode())


def test_a_teams_feedback_has_nothing_about_one_member(course):
    course.write("hw.yaml", "teams: teams.csv\nproblems: [vector_add]")
    course.write("teams.csv", "username,team\nalee,Red\nbray,Red\n")
    course.write("hw.adjustments.yaml", "students: {alee: {deduction: 3, note: See me.}}")
    course.write("class/Red_5_assignsubmission_file/vector_add.cu", "accepted")
    course.grade()
    ((name, page),) = returned(course).items()
    assert name == "Red_5_assignsubmission_file/feedback.html"
    assert b"10 / 10" in page and not re.search(b"alee|bray|See me|Deduction", page)


def test_a_regrade_gets_a_zip_of_its_own_and_the_full_one_stays_whole(course):
    for name in ("ann_1_8", "bob_2_9"):
        course.write(f"class/{name}_vector_add.cu", "accepted")
    course.grade()
    course.grade("--student", "bob_2")
    assert list(returned(course)) == ["ann_1_8_vector_add.cu", "bob_2_9_vector_add.cu"]
    assert list(returned(course, "feedback-regraded.zip")) == ["bob_2_9_vector_add.cu"]
