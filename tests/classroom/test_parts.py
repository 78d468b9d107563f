import pytest

from judge.classroom.assignment import Assignment
from judge.result import Device, Finding, Group, GroupName, GroupStatus, Result, Verdict

WEIGHTED = "{points: 14, speed: 4, groups: {safety: 3, example: 1, small: 6}}"


def task_with(course, settings, top=""):
    text = f"{top}\nproblems:\n  softmax: {settings}"
    return Assignment.load(course.write("hw.yaml", text)).tasks[0]


def result(verdict, **statuses):
    findings = () if verdict == "accepted" else (Finding("wrong_value", "error", "Wrong."),)
    groups = tuple(Group(name, GroupStatus(status)) for name, status in statuses.items())
    device = Device("sim", "the simulator")
    return Result("softmax", Verdict(verdict), 20, 1, "a.cu", device, 1, findings, groups=groups)


@pytest.mark.parametrize(
    ("settings", "top", "shares"),
    [
        (WEIGHTED, "", [1, 6, 3, 4]),
        ("10", "groups: equal", [1, 1, 2, 2, 2, 2]),
        ("20", "groups: {small: 25%, full_size: 75%}", [5, 15]),
        ("{points: 10, groups: none}", "groups: equal", [10]),
    ],
)
def test_weights_become_whole_points_that_add_up(course, settings, top, shares):
    task = task_with(course, settings, top)
    assert [part.points for part in task.parts] == shares
    assert sum(shares) == task.points


@pytest.mark.parametrize(
    ("judged_as", "earned"),
    [
        (result("wrong_answer", example="passed", small="failed", safety="passed"), 4),
        (result("time_limit", example="passed", small="not_run", safety="not_run"), 1),
        (result("accepted"), 10),
        (result("compile_error"), 0),
        (result("rule_violation", **dict.fromkeys(GroupName, "passed")), 0),
        (result("unsupported", example="passed", small="not_run"), None),
        (result("wrong_answer"), None),
        (result("wrong_answer", **dict.fromkeys(GroupName, "passed")), None),
    ],
)
def test_each_passed_group_earns_its_points(course, judged_as, earned):
    assert task_with(course, WEIGHTED).earned(judged_as) == earned


def test_groups_earn_nothing_unless_the_assignment_gives_them_weights(course):
    partly = result("wrong_answer", example="passed", small="failed")
    assert task_with(course, "10").earned(partly) == 0
