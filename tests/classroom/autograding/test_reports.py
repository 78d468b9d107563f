"""Each service's form of a score, from constructed results."""

import base64
import dataclasses
import json
import re
import shutil
from xml.etree import ElementTree

import pytest

from judge.classroom.assignment import Assignment
from judge.classroom.autograding import actions, classroom50, gradescope, reporter
from judge.classroom.autograding.junit import junit_xml
from judge.classroom.autograding.scorecard import Scorecard
from judge.classroom.marking import Mark
from judge.result import Device, Finding, Group, GroupStatus, Result, Speed, Verdict

AWKWARD = (
    "a<<<1, 2>>>()\n  ::error::x\r::stop-commands::y ##[error]z 100% ```\n\x1b[2J\0\uffff\udc80"
)


def mark(task, verdict="accepted", tier=None, findings=None):
    speed = None
    if task.speed and verdict in ("accepted", "too_slow"):
        tiers = {each.name: each.ratio for each in task.problem.speed.tiers}
        speed = Speed(0.5, tier, True, 1, 2, tiers, {}, 1, False)
    if findings is None:
        findings = [] if verdict == "accepted" else [Finding("k", "error", "It went wrong.")]
    device, file = Device("sim", "the simulator"), f"{task.slug}/solution.cu"
    result = Result(task.slug, Verdict(verdict), 10, 7, file, device, 1, (*findings,), speed=speed)
    return Mark.of(task, result)


def scorecard_of(lab, verdict="accepted", tier=None, findings=None):
    return Scorecard(lab, (mark(lab.tasks[0]), mark(lab.tasks[1], verdict, tier, findings)))


def decoded(output):
    return json.loads(base64.b64decode(output))


@pytest.mark.parametrize(
    ("verdict", "tier", "score"),
    [
        ("wrong_answer", None, 10),
        ("too_slow", None, 22),
        ("accepted", "pass", 24),
        ("accepted", "add_on_load", 27),
        ("accepted", "streaming", 30),
    ],
)
def test_every_form_gives_the_same_partial_credit(lab, verdict, tier, score):
    scorecard = scorecard_of(lab, verdict, tier)
    outputs = reporter.step_outputs(scorecard)
    runners = [decoded(outputs[name]) for name in reporter.runner_names(lab)]
    assert scorecard.score == score == sum(t["score"] for t in decoded(outputs["result"])["tests"])
    assert sum(r["max_score"] for r in runners if r["status"] == "pass") == score
    assert sum(r["max_score"] for r in runners) == 30
    for record in (classroom50.result(scorecard, {}), gradescope.results(scorecard)):
        scores = [test["score"] for test in record["tests"]]
        assert record["score"] == sum(scores) == score and {*map(type, scores)} == {int}
    junit = ElementTree.fromstring(junit_xml(scorecard))
    assert sum(int(p.get("value")) for p in junit.findall(".//*[@name='score']")) == score
    failed = sum(runner["status"] == "fail" for runner in runners)
    assert len(junit.findall(".//failure")) == int(junit.get("failures")) == failed


@pytest.fixture
def in_groups(lab):
    """Gives the scorecard of a wrong answer whose test groups ended as stated."""
    lab.path.write_text(
        "problems: {reduction: {points: 12, speed: 2, groups: {small: 2, uneven: 3, safety: 5}}}"
    )
    assignment = Assignment.load(lab.path)

    def scorecard(**statuses):
        groups = tuple(Group(name, GroupStatus(status)) for name, status in statuses.items())
        result = dataclasses.replace(
            mark(assignment.tasks[0], "wrong_answer").result, groups=groups
        )
        return Scorecard(assignment, (Mark.of(assignment.tasks[0], result),))

    return scorecard


def test_every_form_reports_each_test_group(in_groups):
    scorecard = in_groups(small="passed", uneven="failed", safety="not_run")
    titles = ("small sizes", "uneven shapes", "memory and race safety", "speed (pass)")
    names = [f"reduction: {title}" for title in titles]
    expected = list(zip(names, [2, 0, 0, 0], [2, 3, 5, 2], strict=True))
    outputs = reporter.step_outputs(scorecard)
    runners = [decoded(outputs[name]) for name in reporter.runner_names(scorecard.assignment)]
    assert [
        (r["tests"][0]["name"], r["tests"][0]["score"], r["max_score"]) for r in runners
    ] == expected
    tests = classroom50.result(scorecard, {})["tests"]
    assert [(t["test-name"], t["score"], t["max-score"]) for t in tests] == expected
    tests = gradescope.results(scorecard)["tests"]
    assert [(t["name"], t["score"], t["max_score"]) for t in tests] == expected
    assert "It went wrong." in tests[1]["output"] and tests[2]["output"].startswith("Not run.")
    cases = ElementTree.fromstring(junit_xml(scorecard)).findall(".//testcase")
    assert [(c.get("name"), c.find("failure") is None) for c in cases] == [
        (name, bool(score)) for name, score, _ in expected
    ]
    assert "| reduction: memory and race safety | not run | 0/5 |" in scorecard.markdown()
    assert scorecard.score == 2 and "uneven shapes: failed 0/3" in scorecard.text()


def test_a_wrong_answer_that_fails_no_group_gets_no_score(in_groups):
    scorecard = in_groups(small="passed", uneven="passed", safety="passed")
    assert scorecard.score is None and reporter.step_outputs(scorecard) == {}


@pytest.mark.parametrize("verdict", ["unsupported", "judge_error"])
def test_an_undecided_task_leaves_no_total(lab, verdict):
    scorecard = scorecard_of(lab, verdict)
    assert scorecard.score is None and reporter.step_outputs(scorecard) == {}
    assert "0/20" not in scorecard.markdown() and "no score" in scorecard.markdown()
    suite = ElementTree.fromstring(junit_xml(scorecard))[1]
    assert (suite.get("failures"), suite.get("errors")) == ("0", "4")
    assert suite.find(".//*[@name='score']") is None
    assert [line.split()[0] for line in actions.annotations(scorecard)] == ["::warning"]


def test_a_misnamed_file_says_why_it_scores_nothing(lab):
    absent = Mark(lab.tasks[1], "misnamed", note="Expected reduction.cu, but found sum.cu.")
    scorecard = Scorecard(lab, (mark(lab.tasks[0]), absent))
    assert (
        scorecard.score == 10
        and "found sum.cu" in gradescope.results(scorecard)["tests"][1]["output"]
    )
    assert "found sum.cu" in next(actions.annotations(scorecard))


def test_a_students_text_stays_text(lab):
    finding = Finding("k", "error", AWKWARD, None, "a,b:c\n::notice::.cu", 3, AWKWARD)
    scorecard = scorecard_of(lab, "compile_error", findings=[finding])
    (annotation,) = actions.annotations(scorecard)
    assert ",file=a%2Cb%3Ac%0A%3A %3Anotice%3A%3A.cu,line=3::a<<<1, 2>>>()%0A" in annotation
    assert "100%25" in annotation and not re.search(r"[\x00-\x1f]|##\[", annotation)
    logged = decoded(reporter.step_outputs(scorecard)["ReductionCorrect"])["tests"][0]["test_code"]
    assert "error::x" in logged and not re.search(r"(^|[\r\n])\s*::|##\[|\x1b", logged)
    assert "\n````text\n" in scorecard.markdown() and r"\<sums\>" in scorecard.markdown()
    assert "a<<<1, 2>>>()" in ElementTree.fromstring(junit_xml(scorecard).encode()).findtext(
        ".//failure"
    )


def test_long_reports_fit_the_services_limits(lab):
    long = [Finding("k", "error", "😀" * 50_000)] * 30
    scorecard = Scorecard(
        lab, tuple(mark(task, "compile_error", findings=long) for task in lab.tasks)
    )
    assert max(map(len, reporter.step_outputs(scorecard).values())) < 127 << 10
    lines = list(actions.annotations(scorecard))
    assert len(lines) == 10 and "reduction" in lines[1]
    assert len(scorecard.markdown().encode()) < 1 << 20


def test_runner_names_differ_even_where_slugs_nearly_agree(own_lab):
    folder = own_lab.tasks[0].problem.folder
    shutil.copytree(folder, folder.with_name("my-add"))
    own_lab.path.write_text("problems: [private/my_add, private/my-add]\n")
    names = reporter.runner_names(Assignment.load(own_lab.path))
    assert len({name.upper() for name in names}) == 2 and all(map(str.isalnum, names))
