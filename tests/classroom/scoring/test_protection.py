import random
import shutil
from pathlib import Path

import pytest

pytestmark = pytest.mark.usefixtures("judged")

ZEROING = "title: Homework 1\nmissing: zero\nproblems: {vector_add: 10}\n"


def export(course, **cells):
    rows = [f"{name},{n},{name},{cell}" for n, (name, cell) in enumerate(cells.items(), 100)]
    text = "\n".join(["Student,ID,SIS Login ID,Homework 1 (55)", *rows])
    return "--gradebook", course.write("export.csv", text)


def gradebook(course):
    return {row["Student"]: row["Homework 1 (55)"] for row in course.table("gradebook.csv")}


def changes(course):
    rows = course.table("changes.csv")
    return {(r["student"], r["table"], r["before"], r["after"], r["outcome"]) for r in rows}


def hand_in(course, **answers):
    shutil.rmtree(course.folder / "class", ignore_errors=True)
    for student, answer in answers.items():
        course.write(f"class/{student}/vector_add.cu", answer)


@pytest.mark.parametrize("options", [[], ["--allow-lower"]])
def test_a_missing_submission_never_replaces_a_grade_in_the_gradebook(course, options):
    course.write("hw.yaml", ZEROING)
    hand_in(course, ann="accepted")
    said = course.grade(*export(course, ann="4.0E+00", bob="9.50", cy="B+", di=""), *options)
    assert gradebook(course) == {"ann": "10.00", "bob": "9.50", "cy": "B+", "di": "0.00"}
    assert "ann: 4 to 10 in gradebook.csv" in said
    assert {change for change in changes(course) if change[1] == "gradebook.csv"} == {
        ("ann", "gradebook.csv", "4", "10", "changed"),
        ("di", "gradebook.csv", "", "0", "changed"),
    }


def test_a_lower_grade_is_held_until_it_is_allowed_and_then_stays_allowed(course):
    hand_in(course, ann="race", bob="race")
    options = export(course, ann="7.00", bob="8.00")
    assert "ann: lower, held. The gradebook has 7, and the new grade is 0" in course.grade(*options)
    assert gradebook(course) == {"ann": "7.00", "bob": "8.00"}
    assert "Not graded yet" in (course.out / "feedback/ann.html").read_text()
    course.grade(*options, "--student", "ann", "--allow-lower")
    assert course.column("status") == {"ann": "graded", "bob": "held"}
    assert "ann: lower" not in course.grade(*options)
    assert gradebook(course) == {"ann": "0.00", "bob": "8.00"}


@pytest.mark.parametrize(("answer", "status"), [("race", 0), ("unsupported", 3)])
def test_an_earlier_grade_and_its_page_stay_while_a_worse_one_is_held(course, answer, status):
    hand_in(course, ann="accepted")
    course.grade()
    page = (course.out / "feedback/ann.html").read_text()
    hand_in(course, ann=answer)
    course.grade(status=status)
    assert (course.column("total"), course.column("status")) == ({"ann": "10"}, {"ann": "held"})
    assert (course.out / "feedback/ann.html").read_text() == page
    assert answer in (course.out / "held/ann.html").read_text()


def test_a_subset_keeps_the_grades_and_feedback_of_the_others(course):
    hand_in(course, ann="race", bob="accepted")
    course.write("hw.adjustments.yaml", "students: {bob: {note: Well done.}}")
    course.grade()
    hand_in(course, ann="accepted")
    assert "attention" not in course.grade()
    assert course.column("total") == {"ann": "10", "bob": "10"}
    assert "Well done." in (course.out / "feedback/bob.html").read_text()
    course.write("hw.adjustments.yaml", "students: {bob: {bonus: 1}}")
    assert "bob: out of date. The adjustments changed" in course.grade()


def test_a_resubmission_without_one_problem_is_held_even_if_the_total_rises(course):
    course.write("hw.yaml", "missing: zero\nproblems: {vector_add: 10, softmax: 20}")
    first = course.write("class/ann/vector_add.cu", "accepted")
    course.grade()
    first.rename(first.with_stem("softmax"))
    assert "the new grade is 20 (vector_add: 10 to 0, missing)" in course.grade()
    assert course.column("total") == {"ann": "10"}


def test_only_the_named_students_are_regraded(course, judged):
    hand_in(course, ann="race 1", bob="race 2", cy="accepted")
    course.grade()
    hand_in(course, ann="race 1", bob="accepted 2", cy="accepted")
    judged.clear()
    options = export(course, ann="0", bob="0", cy="3")
    said = course.grade("--student", "ann", "--regrade", *options)
    assert judged == ["race 1"]
    assert gradebook(course) == {"ann": "0", "bob": "0", "cy": "3"}
    assert "cy: differs" in said
    assert "did you mean ann" in course.grade("--student", "anne", status=2)


def test_another_assignment_cannot_use_the_same_folder(course):
    hand_in(course, ann="accepted")
    course.grade()
    course.assignment = course.write("hw2.yaml", "problems: [vector_add]")
    assert "holds the grades of another assignment, 'Homework 1'" in course.grade(status=2)


def test_a_grade_is_still_protected_when_a_roster_changes_the_students_id(course):
    hand_in(course, **{"hw-ann": "accepted", "hw-bob": "accepted"})
    course.grade()
    hand_in(course, **{"hw-ann": "race", "hw-bob": "accepted"})
    said = course.grade("--roster", course.write("roster.csv", "username\nann\nbob\n"))
    assert "hw-ann: lower, held" in said
    assert course.column("total") == {"hw-ann": "10", "bob": "10"}
    assert sorted(path.stem for path in course.out.glob("feedback/*")) == ["bob", "hw-ann"]


def test_a_submission_that_was_renamed_leaves_a_row_that_says_how_to_remove_it(course):
    roster = "--roster", course.write("roster.csv", "username\nann\n")
    hand_in(course, anne="accepted")
    course.grade(*roster)
    hand_in(course, ann="accepted")
    assert "delete results/anne.json and feedback/anne.html" in course.grade(*roster)
    (course.out / "results/anne.json").unlink()
    assert "attention" not in course.grade(*roster)


def test_judging_the_folder_of_version_0_1_0_again_lowers_and_erases_nothing(course):
    """The fake judge cannot decide the stored class's files, and rejects Ann's new one."""
    shutil.copytree(Path(__file__).parents[2] / "releases/0.1.0", course.folder, dirs_exist_ok=True)
    course.assignment, course.out = course.folder / "course/hw1.yaml", course.folder / "graded"
    columns = ("total", "submitted", "time_source", "late")
    before = [course.column(name) for name in columns]
    course.write("class/ann/row_max.cu", "race")
    said = course.grade("--gradebook", course.folder / "course/export.csv", status=3)
    assert [course.column(name) for name in columns] == before
    assert "ann: lower, held" in said and "bob, row_max: judge error, held" in said


def test_a_damaged_record_is_named_and_not_overwritten(course):
    hand_in(course, ann="accepted")
    course.grade()
    record = course.out / "results/ann.json"
    record.write_text(record.read_text().replace('"total": 10', '"total": "ten", "x": 10'))
    assert "ann.json is damaged" in course.grade(status=2)


STUDENTS = ("ann", "bob", "cy", "di")
ANSWERS = ("accepted", "accepted", "wrong_answer example", "race", "unsupported", "")
ENTRIES = (
    *("{total: 3}", "{total: 0}", "{scores: {vector_add: 5}}", "{bonus: 2}", "{deduction: 4}"),
    *("{excused: true}", "{submitted: 2027-03-03}", "{submitted: 2027-03-03, extension: 1 day}"),
)


def went_down(before, after):
    if before in ("", after) or after == "EX":
        return False
    return "EX" in before or after == "" or float(after) < float(before)


def prepare_a_run(course, draw):
    """Returns the students whose own work or adjustments are in the run."""
    missing, groups = draw.choice(["zero", "hold"]), draw.choice(["equal", "none"])
    late = "timezone: UTC\ndeadline: 2027-03-01\nlate: {penalty: 10%, per: day}"
    settings = f"title: Homework 1\n{late}\nmissing: {missing}\ngroups: {groups}"
    course.write("hw.yaml", f"{settings}\nproblems: [vector_add]")
    answers = {name: draw.choice(ANSWERS) for name in draw.sample(STUDENTS, draw.randint(1, 4))}
    hand_in(course, **answers)
    adjusted = draw.sample([*answers], draw.randint(0, 1))
    entries = ", ".join(f"{name}: {draw.choice(ENTRIES)}" for name in adjusted)
    course.write("hw.adjustments.yaml", f"students: {{{entries}}}")
    return [name for name, answer in answers.items() if answer or name in adjusted]


@pytest.mark.parametrize("seed", range(8))
def test_no_sequence_of_runs_lowers_or_erases_a_grade_without_listing_it(course, seed):
    """The instructor sometimes imports the gradebook, and sometimes edits it by hand."""
    draw = random.Random(seed)
    online, totals = dict.fromkeys(STUDENTS, ""), {}
    for _ in range(20):
        active = prepare_a_run(course, draw)
        if draw.random() < 0.3:
            online[draw.choice(STUDENTS)] = draw.choice(["", "1.00", "9.50", "EX"])
        with_export, allowed = draw.random() < 0.7, draw.random() < 0.3
        options = [*export(course, **online)] * with_export + ["--allow-lower"] * allowed
        if active and draw.random() < 0.3:
            active = [draw.choice(active)]
            options += ["--student", *active]
        pages = set(course.out.glob("feedback/*"))

        said = course.grade(*options, status=None)

        statuses = course.column("status")
        now = course.column("total") | {n: "EX" for n in statuses if statuses[n] == "excused"}
        tables = {"grades.csv": (totals, now)}
        tables |= {"gradebook.csv": (online, gradebook(course))} if with_export else {}
        listed = {(who, table) for who, table, _, _, how in changes(course) if how == "changed"}
        for table, (before, after) in tables.items():
            for name, old in before.items():
                assert after[name] == old or (name, table) in listed
                assert after[name] or not old
                if not went_down(old, after[name]):
                    continue
                assert f"- {name}: " in said.partition("Changes to existing grades")[2]
                if table == "grades.csv":
                    lowered_earlier = statuses[name] == "kept"  # by hand, in the gradebook
                else:  # with --allow-lower, and the export does not show it yet
                    lowered_earlier = name in totals and not went_down(totals[name], after[name])
                assert lowered_earlier or (allowed and name in active)
        assert pages <= set(course.out.glob("feedback/*"))
        totals = now
        if with_export and draw.random() < 0.6:
            online = gradebook(course)
