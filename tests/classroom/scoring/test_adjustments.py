import pytest

pytestmark = pytest.mark.usefixtures("judged")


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


@pytest.mark.parametrize("entry", ["{total: 6}", "{scores: {vector_add: 6}}"])
def test_a_score_set_by_hand_is_listed_once_the_work_earns_more(course, entry):
    course.write("hw.adjustments.yaml", f"students: {{ann: {entry}}}")
    course.write("class/ann/vector_add.cu", "race")
    assert "attention" not in course.grade()
    course.write("class/ann/vector_add.cu", "accepted")
    assert "gives 6, but the work now earns 10" in course.grade()
    assert "now earns 10" in course.column("attention")["ann"]


@pytest.mark.parametrize(
    ("entry", "total", "status"),
    [
        ("{}", "", "held"),
        ("{manual: {report: 6}}", "", "held"),
        ("{manual: {report: 6, style: 1.5}}", "17.5", "graded"),
        ("{manual: {report: 6, style: 2}, bonus: 3, deduction: 0.5}", "20.5", "graded"),
        ("{manual: {report: 0, style: 0}, deduction: 15}", "0", "graded"),
        ("{manual: {report: 6, style: 2}, excused: [softmax]}", "36", "graded"),
        ("{excused: [softmax, report, style]}", "40", "graded"),
        ("{excused: true}", "", "excused"),
    ],
)
def test_manual_points_bonuses_deductions_and_excusals(course, entry, total, status):
    course.write("hw.yaml", "manual: {report: 8, style: 2}\nproblems: [vector_add, softmax]")
    course.write("class/ann/vector_add.cu", "accepted")
    course.write("class/ann/softmax.cu", "race")
    course.write("hw.adjustments.yaml", f"students: {{ann: {entry}}}")
    assert ("Give the points under `manual`" in course.grade()) == (status == "held")
    (row,) = course.table()
    assert (row["total"], row["out_of"], row["status"]) == (total, "40", status)


@pytest.mark.parametrize(
    "name",
    [
        *("hw-adjustments.yaml", "hw_adjustments.yml", "HW.Adjustments.YAML", "adjustments.yaml"),
        *("hw.adjustment.yaml", "hw.adjustments.yaml.txt", "hw.adjustments", "hw.ajustments.yaml"),
        *("adjustments-hw.yaml", "hw.yaml.adjustments.yaml"),
    ],
)
def test_an_adjustments_file_with_nearly_the_right_name_is_not_ignored(course, name):
    course.write("class/ann/vector_add.cu", "accepted")
    course.write(name, "students: {ann: {total: 3}}")
    assert f"{name} would be ignored" in course.grade(status=2)


def test_other_assignments_files_and_backups_are_left_alone(course):
    course.write("class/ann/vector_add.cu", "accepted")
    for name in ("hw2.adjustments.yaml", "hwb.adjustments.yaml", "hw.adjustments.yaml~"):
        course.write(name, "students: {ann: {total: 3}}")
    course.write("hwb.yaml", "problems: [softmax]")
    course.write("hw.adjustments.yaml.bak", "students: {ann: {total: 3}}")
    course.grade()
    assert course.column("total") == {"ann": "10"}


@pytest.mark.parametrize(
    ("entry", "complaint"),
    [
        ("anne: {total: 1}", "did you mean ann"),
        ("ann: {total: 11}", "expected 0 to 10"),
        ("ann: {total: 8/10}", "the points alone"),
        ("ann: {deduction: 10%}", "the points alone"),
        ("ann: {deduction: -2}", "expected 0 to 10"),
        ("ann: {scores: {softmax: 1}}", "unknown key 'softmax'"),
        ("ann: {extension: 2 days}", "no deadline to extend"),
        ("ann: {manual: {report: 1}}", "has no `manual` parts"),
        ("ann: {total: 5, bonus: 1}", "would have no effect"),
        ("ann: {submission: bob}", "use one of ann"),
        ("\nteams: {A: {bonus: 1}}", "no such team"),
    ],
)
def test_an_adjustment_that_cannot_apply_is_an_error(course, entry, complaint):
    course.write("class/ann/vector_add.cu", "accepted")
    course.write("hw.adjustments.yaml", f"students:\n  {entry}")
    assert complaint in course.grade(status=2)
