"""Each service's form of a score, from results made by hand."""

import base64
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
from judge.result import Device, Finding, Result, Speed, Verdict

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


def gpu_of(lab, verdict="accepted", tier=None, findings=None):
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
    gpu = gpu_of(lab, verdict, tier)
    outputs = reporter.step_outputs(gpu)
    runners = [decoded(outputs[name]) for name in reporter.runner_names(lab)]
    assert gpu.score == score == sum(t["score"] for t in decoded(outputs["result"])["tests"])
    assert sum(r["max_score"] for r in runners if r["status"] == "pass") == score
    assert sum(r["max_score"] for r in runners) == 30
    for record in (classroom50.result(gpu, {}), gradescope.results(gpu)):
        scores = [test["score"] for test in record["tests"]]
        assert record["score"] == sum(scores) == score and {*map(type, scores)} == {int}
    junit = ElementTree.fromstring(junit_xml(gpu))
    assert sum(int(p.get("value")) for p in junit.findall(".//*[@name='score']")) == score
    failed = sum(runner["status"] == "fail" for runner in runners)
    assert len(junit.findall(".//failure")) == int(junit.get("failures")) == failed


@pytest.mark.parametrize("verdict", ["unsupported", "judge_error"])
def test_an_undecided_task_leaves_no_total(lab, verdict):
    gpu = gpu_of(lab, verdict)
    assert gpu.score is None and reporter.step_outputs(gpu) == {}
    assert "0/20" not in gpu.markdown() and "no score" in gpu.markdown()
    suite = ElementTree.fromstring(junit_xml(gpu))[1]
    assert (suite.get("failures"), suite.get("errors")) == ("0", "4")
    assert suite.find(".//*[@name='score']") is None
    assert [line.split()[0] for line in actions.annotations(gpu)] == ["::warning"]


def test_a_misnamed_file_says_why_it_scores_nothing(lab):
    absent = Mark(lab.tasks[1], "misnamed", note="Expected reduction.cu, but found sum.cu.")
    gpu = Scorecard(lab, (mark(lab.tasks[0]), absent))
    assert gpu.score == 10 and "found sum.cu" in gradescope.results(gpu)["tests"][1]["output"]
    assert "found sum.cu" in next(actions.annotations(gpu))


def test_a_students_text_stays_text(lab):
    finding = Finding("k", "error", AWKWARD, None, "a,b:c\n::notice::.cu", 3, AWKWARD)
    gpu = gpu_of(lab, "compile_error", findings=[finding])
    (annotation,) = actions.annotations(gpu)
    assert ",file=a%2Cb%3Ac%0A%3A %3Anotice%3A%3A.cu,line=3::a<<<1, 2>>>()%0A" in annotation
    assert "100%25" in annotation and not re.search(r"[\x00-\x1f]|##\[", annotation)
    logged = decoded(reporter.step_outputs(gpu)["ReductionCorrect"])["tests"][0]["test_code"]
    assert "error::x" in logged and not re.search(r"(^|[\r\n])\s*::|##\[|\x1b", logged)
    assert "\n````text\n" in gpu.markdown() and r"\<sums\>" in gpu.markdown()
    assert "a<<<1, 2>>>()" in ElementTree.fromstring(junit_xml(gpu).encode()).findtext(".//failure")


def test_long_reports_fit_the_services_limits(lab):
    long = [Finding("k", "error", "😀" * 50_000)] * 30
    gpu = Scorecard(lab, tuple(mark(task, "compile_error", findings=long) for task in lab.tasks))
    assert max(map(len, reporter.step_outputs(gpu).values())) < 127 << 10
    lines = list(actions.annotations(gpu))
    assert len(lines) == 10 and "reduction" in lines[1]
    assert len(gpu.markdown().encode()) < 1 << 20


def test_runner_names_differ_even_where_slugs_nearly_agree(own_lab):
    folder = own_lab.tasks[0].problem.folder
    shutil.copytree(folder, folder.with_name("my-add"))
    own_lab.path.write_text("problems: [private/my_add, private/my-add]\n")
    names = reporter.runner_names(Assignment.load(own_lab.path))
    assert len({name.upper() for name in names}) == 2 and all(map(str.isalnum, names))
