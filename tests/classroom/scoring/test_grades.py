import dataclasses

import pytest

from judge.classroom.store import ResultStore

DATED = """\
timezone: America/Chicago
deadline: 2027-03-01 23:59
late: {penalty: 10%, per: day}
problems: {vector_add: 10, softmax: 20}
"""

pytestmark = pytest.mark.usefixtures("judged")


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


def test_test_groups_earn_partial_credit_and_lateness_applies_to_it(course):
    groups = "groups: {example: 1, small: 3, full_size: 6}"
    course.write(
        "hw.yaml",
        f"deadline: 2027-03-01 12:00Z\nlate: {{penalty: 50%}}\n{groups}\nproblems: [vector_add]",
    )
    course.write("class/ann/vector_add.cu", "wrong_answer example small")
    course.write("class/bob_LATE_1_2_vector_add.cu", "wrong_answer example small")
    course.grade()
    assert course.column("total") == {"ann": "4", "bob_1": "2"}
    assert "full size" in (course.out / "feedback/ann.html").read_text()


def test_a_solution_in_a_folder_of_another_name_counts_only_if_it_is_right(course):
    for student, answer in {"ann": "accepted", "bob": "wrong_answer"}.items():
        course.write(f"class/{student}/other_problem/solution.cu", answer)
    course.write("class/cy/other_problem/solution.cu", "wrong_answer")
    course.write("class/cy/vector_add/solution.cu", "accepted")
    course.write("class/di/homework-1/src/solution.cu", "wrong_answer")
    assert "bob, vector_add: misnamed, held" in course.grade()
    assert course.column("total") == {"ann": "10", "bob": "", "cy": "10", "di": "0"}


def test_what_the_judge_could_not_check_is_listed_and_holds_nothing(course, monkeypatch):
    stored, gap = ResultStore.result, ("The largest size was not run.",)

    def with_gap(store, job):
        return (result := stored(store, job)) and dataclasses.replace(result, unchecked=gap)

    monkeypatch.setattr(ResultStore, "result", with_gap)
    course.write("class/ann/vector_add.cu", "accepted")
    assert "could not be fully checked: 1" in course.grade()
    report = (course.out / "report.html").read_text()
    assert "feedback/ann.html" in report.partition(gap[0])[2].partition("</details>")[0]
    assert course.column("total") == {"ann": "10"}
