import pytest

BANK = "days: 3\nassignments: [hw1.yaml, hw2.yaml, hw3.yaml]\n"


@pytest.fixture
def grade(course, judged):
    """Grades assignment N, which is due on day 1 of month N. Ann's work is some days late."""
    course.write("days.yaml", BANK)

    def grade(number, days_late, answer="accepted", *options, student="ann", **named):
        late = "late: {penalty: 10%, per: day, cutoff: 5 days, bank: days.yaml}"
        text = f"timezone: UTC\ndeadline: 2027-0{number}-01\n{late}\nproblems: [vector_add]"
        course.assignment = course.write(f"hw{number}.yaml", text)
        course.out = course.folder / f"out{number}"
        course.write(f"class{number}/{student}/vector_add.cu", answer)
        roster = f"username,submitted\n{student},2027-0{number}-{1 + days_late} 12:00"
        options = ("--roster", course.write("roster.csv", roster), *options)
        course.said = course.grade(*options, submissions=f"class{number}", **named)
        row = course.table()[0] if course.out.exists() else {}
        return row.get("total"), row.get("late_days"), row.get("late_days_left")

    return grade


def test_late_days_are_spent_in_order_until_none_are_left(grade):
    assert grade(1, 2) == ("10", "2", "1")
    assert grade(1, 2) == ("10", "2", "1")
    assert grade(2, 3) == ("8", "1", "0")
    assert grade(3, 1) == ("9", "0", "0")
    assert grade(1, 2) == ("10", "2", "1")


@pytest.mark.parametrize(("days_late", "answer"), [(2, "race"), (20, "accepted")])
def test_no_days_are_spent_where_they_earn_nothing(grade, days_late, answer):
    assert grade(1, days_late, answer) == ("0", "0", "3")


def test_the_bank_can_limit_each_assignment_and_give_a_student_more(course, grade):
    course.write("days.yaml", f"{BANK}per_assignment: 2\nstudents: {{ann: 7}}")
    assert grade(1, 3) == ("9", "2", "5")


def test_late_work_is_held_until_the_earlier_assignments_are_settled(course, grade):
    assert grade(2, 1) == ("", "", "")
    assert "until hw1.yaml is graded" in course.said
    assert grade(1, 1, "unsupported", status=3) == ("", "", "")
    assert grade(2, 1)[0] == "" and "while hw1.yaml is held" in course.said
    grade(1, 1)
    assert "Grade hw2.yaml again" in course.said
    assert grade(2, 1) == ("10", "1", "1")


def test_work_on_time_does_not_wait_for_earlier_assignments(grade):
    assert grade(2, 0)[0] == "10"


def test_a_student_under_another_name_does_not_get_a_new_bank(course, grade):
    grade(1, 3, student="alee")
    assert grade(2, 1)[0] == ""
    assert "alee spent some there" in course.said


def test_canvass_late_mark_needs_a_time_before_days_are_spent(course, grade):
    grade(1, 0)
    course.write("canvas/bob_LATE_2_9_vector_add.cu", "accepted")
    assert "does not say when" in course.grade(submissions="canvas")


def test_an_assignment_must_be_in_the_banks_list(course, grade):
    grade(4, 0, status=2)
    assert "add hw4.yaml" in course.said
