import stat
import zipfile

import pytest

from judge.classroom.intake import submissions

pytestmark = pytest.mark.usefixtures("judged")


def test_a_canvas_zip_is_sorted_by_student(course):
    inner = course.zip("inner.zip", {"hw\\vector_add.cu": "race"}).read_bytes()
    entries = {
        "leeann_101_9001_vector_add-1.cu": "accepted",
        "leeann_101_9002_notes_2_3_final.pdf": "",
        "o_neilbob_LATE_102_9003_vector_add.cu": "wrong_answer",
        "王芳_103_9004_homework.zip": inner,
        "doejo_104_text.html": "see my repository",
        "__MACOSX/._leeann_101_9001_vector_add-1.cu": "",
        "stray.cu": "accepted",
    }
    course.zip("submissions.zip", entries)
    assert "belong to no student: stray.cu" in course.grade(submissions="submissions.zip")
    assert course.column("vector_add_verdict") == {
        "doejo_104": "missing",
        "leeann_101": "accepted",
        "o_neilbob_102": "wrong_answer",
        "王芳_103": "race",
    }
    assert course.column("late")["o_neilbob_102"] == "marked late"


def test_an_included_file_that_canvas_renamed_is_still_found(course):
    includes = "".join(f'\n#include "{name}"' for name in ("tile.h", "step-2.cuh", "k.cu"))
    entries = {
        "leeann_101_1_vector_add-1.cu": f"accepted{includes}",
        "leeann_101_4_k-3.cu": "k",
        "leeann_101_2_tile-1.h": "tile",
        "leeann_101_3_step-2.cuh": "step",
    }
    course.zip("class.zip", entries)
    course.grade(submissions="class.zip")
    stored = {path.name: path.read_text() for path in course.out.glob("ledger/sources/*/[!v]*")}
    assert stored == {"tile.h": "tile", "step-2.cuh": "step", "k.cu": "k"}


@pytest.mark.parametrize("joint", ["/", "_/", "_"])
@pytest.mark.parametrize("zipped", [True, False])
def test_each_of_moodles_layouts_reads_alike(course, joint, zipped):
    entries = {
        f"Ann Lee_7_assignsubmission_file{joint}vector_add.cu": "accepted",
        f"Ann Lee_8_assignsubmission_file{joint}vector_add.cu": "race",
        f"Ann Lee_8_assignsubmission_onlinetext{joint}onlinetext.html": "hello",
    }
    course.zip("class.zip", entries)
    for name, text in entries.items():
        course.write(f"class/{name}", text)
    course.grade(submissions="class.zip" if zipped else "class")
    assert course.column("total") == {"Ann Lee_7": "10", "Ann Lee_8": "0"}


def test_a_zipped_folder_of_students_reads_as_the_folder(course):
    course.zip("class.zip", {"hw/ann/vector_add.cu": "accepted", "hw/bob/vector_add.cu": "race"})
    course.grade(submissions="class.zip")
    assert course.column("total") == {"ann": "10", "bob": "0"}


@pytest.mark.parametrize(
    "name", ["../../../../escaped.cu", "a\\..\\..\\escaped.cu", "{}/escaped.cu"]
)
def test_a_zip_that_leaves_its_folder_is_refused(course, name):
    course.zip("class.zip", {"ann/vector_add.cu": "accepted", name.format(course.folder): "x"})
    assert "leads out of its folder" in course.grade(submissions="class.zip", status=2)
    assert not list(course.folder.rglob("escaped.cu"))


def test_a_zip_that_expands_too_far_is_refused(course, monkeypatch):
    monkeypatch.setattr(submissions, "CLASS_BYTES", 1 << 20)
    course.zip("class.zip", {"ann/zeros": bytes(2 << 20)})
    assert "past the limit of 1 MiB" in course.grade(submissions="class.zip", status=2)


def test_one_students_bad_zip_holds_back_that_student_alone(course):
    course.write("class/ann/vector_add.cu", "accepted")
    course.zip("class/bob/hw.zip", {"../vector_add.cu": "accepted"})
    course.write("class/cy.zip", "not a zip at all")
    link = zipfile.ZipInfo("vector_add.cu")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    course.zip("class/di.zip", {link: "../ann/vector_add.cu"})
    (course.folder / "class/ed").symlink_to("ann")
    course.grade()
    assert course.column("total") == {"ann": "10", "bob": "", "cy": "", "di": "", "ed": ""}
    assert "leads out of its folder" in course.column("attention")["bob"]


def test_an_output_folder_among_the_submissions_is_no_student(course):
    course.write("class/ann/vector_add.cu", "accepted")
    course.out = course.folder / "class/out"
    course.grade()
    course.grade()
    assert course.column("total") == {"ann": "10"}


def zip_with_names_in(course, encoding, names):
    """zipfile writes other names than ASCII only as UTF-8, so the bytes are put in afterwards."""
    stored = {f"{n}".ljust(len(name.encode(encoding)), "~"): name for n, name in enumerate(names)}
    path = course.zip("class.zip", {f"{key}/vector_add.cu": "accepted" for key in stored})
    data = path.read_bytes()
    for key, name in stored.items():
        data = data.replace(f"{key}/".encode(), f"{name}/".encode(encoding))
    path.write_bytes(data)


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
@pytest.mark.parametrize("names", [["李玥"], ["谢伟"], ["李玥", "谢伟"], ["王芳", "谢伟", "Ann"]])
def test_chinese_names_are_read_from_a_zip_that_states_no_encoding(course, encoding, names):
    zip_with_names_in(course, encoding, names)
    assert "--zip-encoding" in course.grade(submissions="class.zip")
    assert set(course.column("total")) == set(names)


def test_the_encoding_of_a_zips_names_can_be_given(course):
    zip_with_names_in(course, "cp866", ["Иванов"])
    assert "not in utf-8" in course.grade("--zip-encoding=utf-8", submissions="class.zip", status=2)
    assert "not an encoding" in course.grade("--zip-encoding=rus", status=2)
    assert (
        "encoding"
        not in course.grade("--zip-encoding=cp866", submissions="class.zip").partition("Wrote")[0]
    )
    assert course.column("total") == {"Иванов": "10"}
