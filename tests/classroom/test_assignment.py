import shutil
from datetime import timedelta

import pytest

from judge.classroom.assignment import Assignment
from judge.classroom.lateness import LatePolicy
from judge.errors import UsageError
from judge.problem.catalogue import find_problem


def load(course, text):
    return Assignment.load(course.write("hw.yaml", text))


def test_defaults_come_from_the_catalogue(course):
    assignment = load(course, "problems: [vector_add, softmax]")
    assert [task.points for task in assignment.tasks] == [10, 20]
    assert [(task.speed, task.groups) for task in assignment.tasks] == [({}, {})] * 2


def test_an_assignment_without_libraries_follows_the_problem(course):
    folder = shutil.copytree(find_problem("vector_add").folder, course.folder / "own")
    course.write("own/problem.yaml", f"libraries: [cub]\n{(folder / 'problem.yaml').read_text()}")
    assert load(course, "problems: [own]").tasks[0].libraries == ("cub",)
    assert load(course, "libraries: []\nproblems: [own]").tasks[0].libraries == ()


def test_a_problems_libraries_replace_the_assignments(course):
    text = "libraries: [cub]\nproblems:\n  vector_add:\n  softmax: {libraries: []}"
    assert [task.libraries for task in load(course, text).tasks] == [("cub",), ()]


@pytest.mark.parametrize(
    ("speed", "answers"),
    [
        ("speed: 40%", {"too_slow": "12", "accepted pass": "20", "race": "0"}),
        ("speed: 8, tier: fused", {"accepted pass": "12", "accepted online": "20"}),
        ("speed: {online: 8, pass: 3}", {"accepted fused": "15", "accepted online": "20"}),
    ],
)
def test_points_are_split_between_correctness_and_tiers(course, judged, speed, answers):
    course.write("hw.yaml", f"problems:\n  softmax: {{points: 20, {speed}}}")
    for answer in answers:
        course.write(f"class/{answer}/softmax.cu", answer)
    course.grade()
    assert course.column("total") == answers


def test_problems_are_found_beside_the_file_and_never_in_the_current_folder(course, monkeypatch):
    original = find_problem("vector_add").folder
    shutil.copytree(original, course.folder / "private/secret_sum")
    shutil.copytree(original, course.folder / "student/problems/vector_add")
    course.write("student/problems.yaml", "problems: {vector_add: {}}")
    monkeypatch.chdir(course.folder / "student")
    tasks = load(course, "problems: [private/secret_sum, vector_add]").tasks
    assert [task.problem.folder for task in tasks] == [
        course.folder / "private/secret_sum",
        original,
    ]


def test_a_mistyped_catalogue_does_not_fall_back_on_a_built_in_problem(course, monkeypatch):
    monkeypatch.setenv("JUDGE_CATALOGUE", str(course.folder / "corse"))
    with pytest.raises(UsageError, match="JUDGE_CATALOGUE names"):
        load(course, "problems: [softmax]")


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("problems: [sofmax]", "did you mean softmax"),
        ("problems: []", "at least one"),
        ("problems: [softmax]\nlanguages: []", "at least one language"),
        ("problems: [softmax, problems/softmax]", "two problems are called"),
        ("problems: {softmax: {speed: 30}}", "cannot be more"),
        ("problems: {softmax: {speed: 33%}}", "6.6 points"),
        ("problems: {softmax: {tier: fused}}", "with `speed`"),
        ("problems: {softmax: {speed: 5, tier: fuse}}", "did you mean fused"),
        ("problems: {softmax: {speed: {pass: 5, fused: 3}}}", "cannot earn less"),
        ("problems: [softmax]\ngroups: {smal: 1}", "did you mean small"),
        ("problems: [softmax]\ngroups: {small: 0}", "above 0"),
        ("problems: [softmax]\ngroups: {small: -1}", "0 or more"),
        ("problems: [softmax]\ngroups: [small]", "give each group a weight"),
        ("problems: [softmax]\nmanual: {softmax: 5}", "a problem has this name"),
        (
            "problems: [softmax]\ndeadline: 2027-03-01 1:00Z\nlate: {bank: b.yaml}",
            "add a `penalty`",
        ),
        ("problems: [softmax]\nformat: 2", "hw.yaml:2: .*upgrade"),
        ("problems: [softmax]\ndeadline: 2027-03-01 23:59", "no time zone"),
        ("problems: [softmax]\ndeadline: 03/01/2027 23:59 UTC", "cannot tell"),
        ("problems: [softmax]\ntimezone: America/Chicgo", "did you mean America/Chicago"),
        ("problems: [softmax]\nlate: {penalty: 10%}", "needs a `deadline`"),
        ("problems: [softmax]\ndeadline: 2027-03-01 1:00Z\nlate: {penalty: 0.1}", "percentage"),
    ],
)
def test_a_mistake_names_its_fix(course, text, complaint):
    with pytest.raises(UsageError, match=complaint):
        load(course, text)


@pytest.mark.parametrize(
    ("minutes", "cost"), [(15, 0), (16, 0.25), (1440, 0.25), (1441, 0.5), (2880, 0.5), (2881, 1)]
)
def test_each_period_begun_is_charged_from_the_deadline(minutes, cost):
    policy = LatePolicy(0.25, timedelta(days=1), timedelta(minutes=15), timedelta(days=2))
    assert policy.cost(timedelta(minutes=minutes)) == cost


def test_a_starter_that_is_already_right_earns_nothing(tmp_path):
    def task(settings):
        (tmp_path / "hw.yaml").write_text(f"problems: {{find_the_bottleneck: {settings}}}")
        return Assignment.load(tmp_path / "hw.yaml").tasks[0]

    assert (task(10).correctness_points, task(10).speed) == (0, {"pass": 10})
    assert task("{points: 10, speed: {pass: 6, fused: 10}}").correctness_points == 0
    with pytest.raises(UsageError, match="give all 10 points to speed"):
        task("{points: 10, speed: 4}")
